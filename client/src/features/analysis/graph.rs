//! Lines and bars. They are only pictures, so whatever stands beside them says the same in words.

use leptos::prelude::*;
use parlor_shared::protocol::api::Milestone;

use crate::ui;

/// In thousandths of the narrowest graph. A mark that is nearer to the last label is only a dot.
const LABEL_WIDTH: u64 = 150;

/// A gap in a line is `None`.
pub type Points = Vec<Option<(u64, u64)>>;

#[derive(Default)]
pub struct Graph {
    /// Each with its class.
    pub lines: Vec<(&'static str, Points)>,
    pub marks: Vec<Mark>,
}

pub struct Mark {
    pub at: (u64, u64),
    pub class: &'static str,
    pub text: String,
}

pub fn track(milestones: &[Milestone]) -> Points {
    let points = milestones.iter().map(|it| (it.clock_ms, it.progress));
    [(0, 0)].into_iter().chain(points).map(Some).collect()
}

impl Graph {
    /// `ends` writes the greatest value across and upwards. `cursor` is a place across.
    pub fn view(
        self,
        label: String,
        ends: &dyn Fn(u64, u64) -> [String; 2],
        cursor: Signal<Option<u64>>,
    ) -> AnyView {
        let points = || self.lines.iter().flat_map(|(_, points)| points).flatten();
        let width =
            points().chain(self.marks.iter().map(|it| &it.at)).map(|it| it.0).fold(1, u64::max);
        let height = points().map(|it| it.1).fold(1, u64::max);
        let place =
            move |(x, y): (u64, u64)| (x * 1_000 / width, 1_000 - y.min(height) * 1_000 / height);
        let percent = |thousandths: u64| format!("{}.{}%", thousandths / 10, thousandths % 10);
        let line = |(class, points): &(&'static str, Points)| {
            let pieces =
                points.split(Option::is_none).filter(|piece| !piece.is_empty()).map(|piece| {
                    let pairs = piece.iter().flatten().map(|&point| place(point));
                    pairs.fold("M".to_owned(), |path, (x, y)| format!("{path} {x},{y}"))
                });
            let path: String = pieces.collect();
            view! { <path class={*class} d=path /> }.into_any()
        };
        let mut free_from = 0;
        let mark = |Mark { at, class, text }: &Mark| {
            let (x, y) = place(*at);
            let has_room = x >= free_from;
            if has_room {
                free_from = x + LABEL_WIDTH;
            }
            let label = has_room.then(|| text.clone());
            view! { <b class={*class} class:dot=!has_room style:left=percent(x) style:top=percent(y)>{label}</b> }.into_any()
        };
        let lines: Vec<_> = self.lines.iter().map(line).collect();
        let marks: Vec<_> = self.marks.iter().map(mark).collect();
        let cursor = move || {
            cursor.get().map(|x| view! { <i style:left=percent(place((x.min(width), 0)).0) /> })
        };
        let [across, upwards] = ends(width, height);
        view! {
            <div class="graph" role="img" aria-label=label>
                {ui::span("caption", upwards)}
                <div>
                    <svg viewBox="0 0 1000 1000" preserveAspectRatio="none">{lines}</svg>
                    {cursor} {marks}
                </div>
                {ui::span("caption", across)}
            </div>
        }
        .into_any()
    }
}

/// The bars for which `is_marked` holds stand out.
pub fn bars(label: String, values: &[u64], is_marked: &dyn Fn(usize) -> bool) -> AnyView {
    let most = values.iter().copied().fold(1, u64::max);
    let bar = |(index, value): (usize, &u64)| {
        view! { <i class:top=is_marked(index) style:height=format!("{}%", value * 100 / most) /> }
            .into_any()
    };
    let bars: Vec<_> = values.iter().enumerate().map(bar).collect();
    view! { <div class="chart bars" role="img" aria-label=label>{bars}</div> }.into_any()
}
