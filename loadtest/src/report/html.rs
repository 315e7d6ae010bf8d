//! A report as one page that needs nothing else, not even a script.

use super::{
    Moment, Report,
    plot::{Line, Plot, plain},
    timings::{Spread, Timings},
};

const STYLE: &str = include_str!("style.css");
/// The plot of percentiles has a nine more at each of these steps: 90, 99, 99.9 and 99.99.
const NINES: u32 = 4;
const POINTS_PER_NINE: u32 = 10;

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn list(class: &str, items: impl IntoIterator<Item = impl ToString>) -> String {
    let items = items.into_iter().map(|item| format!("<li>{}</li>", escape(&item.to_string())));
    format!(r#"<ul class="{class}">{}</ul>"#, items.collect::<String>())
}

fn share_below(nines: f64) -> f64 {
    1.0 - 10_f64.powf(-nines)
}

impl Report {
    pub fn to_html(&self) -> String {
        let verdict = self.verdict;
        let headline = self.headline();
        let warnings = list("warnings", self.warnings());
        let ramp = list("ramp", &self.ramp);
        let total = |(label, text)| format!("<dt>{label}</dt><dd>{text}</dd>");
        let totals: String = self.totals().into_iter().map(total).collect();
        let row = |(label, Spread { p50, p99, max, count, .. }): (_, &Spread)| {
            format!("<tr><th>{label}<td>{p50:.2}<td>{p99:.2}<td>{max:.2}<td>{count}")
        };
        let times: String = self.times().map(row).collect();
        let plots: String = self.plots().iter().map(Plot::to_string).collect();
        format!(
            r#"<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{verdict}: Parlor load test</title><style>{STYLE}</style>
<h1><span class="{verdict}">{verdict}</span> Parlor load test</h1><p>{headline}</p>{warnings}{ramp}
<main><dl>{totals}</dl><table><tr><th>ms<th>p50<th>p99<th>max<th>of{times}</table>
{plots}</main></html>
"#
        )
    }

    fn plots(&self) -> [Plot; 6] {
        let line = |name, value: fn(&Moment) -> Option<f64>| {
            let points = self.timeline.iter().filter_map(|at| Some((at.second, value(at)?)));
            Line { name, points: points.collect() }
        };
        let over_time = |title, lines| Plot { title, x_title: "seconds", x_label: plain, lines };
        let latencies = vec![
            line("p99", |at| (at.moves_per_second > 0.0).then_some(at.p99_ms)),
            line("p50", |at| (at.moves_per_second > 0.0).then_some(at.p50_ms)),
        ];
        let faults = (!self.problems.is_empty()).then(|| line("", |at| Some(at.faults as f64)));
        [
            self.ramp_plot(),
            over_time("Move latency, ms", latencies),
            self.percentile_plot(),
            over_time("Moves a second", vec![line("", |at| Some(at.moves_per_second))]),
            over_time("Server memory, MiB", vec![line("", |at| at.server_mib)]),
            over_time("Faults", faults.into_iter().collect()),
        ]
    }

    fn percentile_plot(&self) -> Plot {
        let line = |name, spread: &Spread| {
            let timings = Timings::of([spread]);
            let steps = (0..=NINES * POINTS_PER_NINE).filter(|_| spread.count > 0);
            let nines = steps.map(|step| f64::from(step) / f64::from(POINTS_PER_NINE));
            Line {
                name,
                points: nines.map(|it| (it, timings.millis_at(share_below(it)))).collect(),
            }
        };
        Plot {
            title: "By percentile, ms",
            x_title: "percentile",
            x_label: |nines| plain(share_below(nines) * 100.0),
            lines: vec![line("latency", &self.latency_ms), line("lag", &self.generator.lag_ms)],
        }
    }

    fn ramp_plot(&self) -> Plot {
        let mut points: Vec<_> =
            self.ramp.iter().map(|it| (it.players.into(), it.p99_ms)).collect();
        points.sort_by(|one: &(f64, _), other| one.0.total_cmp(&other.0));
        let lines = vec![Line { name: "", points }];
        Plot { title: "p99 at each step, ms", x_title: "players", x_label: plain, lines }
    }
}
