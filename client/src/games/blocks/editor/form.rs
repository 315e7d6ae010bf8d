//! A field for every setting. Each is read by the reader of files, so both refuse alike.

use leptos::prelude::*;
use parlor_shared::games::blocks::{
    BASE_SCORES, COMBO_LEVELS, COMBO_PERCENTS, Family, GRID_SIZES, TRAY_SIZES,
};
use strum::VariantArray;

use super::{
    Editor, section,
    wording::{colour_path, demand, family_name, field_name, weight_path},
};
use crate::text::{format, t};

const COLOURS: [&str; 4] =
    ["colors.gridBackground", "colors.gridLines", "colors.page", "colors.score"];

/// What a slider runs over.
#[derive(Clone, Copy)]
struct Scale {
    least: f64,
    most: f64,
    step: f64,
}

impl Scale {
    /// `per_unit` of the range's numbers make 1 in the field.
    fn new(range: std::ops::RangeInclusive<u32>, step: u32, per_unit: f64) -> Self {
        let [least, most, step] =
            [*range.start(), *range.end(), step].map(|n| f64::from(n) / per_unit);
        Self { least, most, step }
    }
}

pub fn sections(editor: Editor) -> AnyView {
    let card = |title, rows: Vec<AnyView>| {
        section(title, view! { <div class="card blocks-rows">{rows}</div> }.into_any())
    };
    let whole = |path, range| number_row(editor, path, Scale::new(range, 1, 1.0));
    let families = Memo::new(move |_| editor.reading.read().settings.families());
    let pieces = move || (0..families.get()).map(|family| piece_row(editor, family)).collect_view();
    let board = vec![whole("gridSize", GRID_SIZES), whole("blocksPerTurn", TRAY_SIZES)];
    let scoring = vec![
        number_row(editor, "scoring.baseScore", Scale::new(BASE_SCORES, 10, 1.0)),
        number_row(editor, "scoring.comboMultiplier", Scale::new(COMBO_PERCENTS, 5, 100.0)),
        whole("scoring.maxComboLevel", COMBO_LEVELS),
        sample_points(editor),
    ];
    let weights = view! { <small>{t!("blocks.edit.weights")}</small> }.into_any();
    [
        card(t!("blocks.edit.board"), board),
        card(t!("blocks.edit.scoring"), scoring),
        card(t!("blocks.edit.colours"), COLOURS.map(|path| colour_row(editor, path)).into()),
        card(t!("blocks.edit.pieces"), vec![piece_sets(editor), weights, pieces.into_any()]),
    ]
    .into_iter()
    .collect_view()
    .into_any()
}

fn number_row(editor: Editor, path: &'static str, Scale { least, most, step }: Scale) -> AnyView {
    let slider = view! {
        <input
            type="range"
            aria-label=t!("blocks.edit.slider", field = field_name(path))
            prop:min=least
            prop:max=most
            prop:step=step
            prop:value=move || editor.reading.read().settings.field(path)
            on:input=move |event| editor.draft.write().type_in(path, event_target_value(&event))
        />
    };
    let controls = vec![slider.into_any(), text_field(editor, path, "decimal")];
    row(editor, field_name(path).into_any(), controls, vec![path.to_owned()])
}

fn colour_row(editor: Editor, path: &str) -> AnyView {
    row(editor, field_name(path).into_any(), colour_fields(editor, path), vec![path.to_owned()])
}

fn piece_row(editor: Editor, family: usize) -> AnyView {
    let weight = weight_path(family);
    let colour = colour_path(family);
    let name = view! { {shape(editor, family)} {family_name(family)} }.into_any();
    let mut controls = colour_fields(editor, &colour);
    controls.push(text_field(editor, &weight, "decimal"));
    row(editor, name, controls, vec![colour, weight])
}

/// Under the controls stands what each refused field would have to be.
fn row(editor: Editor, name: AnyView, controls: Vec<AnyView>, paths: Vec<String>) -> AnyView {
    let refusal = |path: String| {
        let id = refusal_id(&path);
        let words =
            move || Some(demand(&field_name(&path), editor.reading.read().problem_at(&path)?));
        view! { <small id=id class="bad" aria-live="polite">{words}</small> }
    };
    view! {
        <div class="blocks-row">
            <span>{name}</span>
            {controls}
            {paths.into_iter().map(refusal).collect_view()}
        </div>
    }
    .into_any()
}

fn refusal_id(path: &str) -> String {
    format!("refusal-{path}")
}

fn text_field(editor: Editor, path: &str, input_mode: &'static str) -> AnyView {
    let label = field_name(path);
    let refusal = refusal_id(path);
    let path = StoredValue::new(path.to_owned());
    let is_refused = move || editor.reading.read().problem_at(&path.read_value()).is_some();
    view! {
        <input
            inputmode=input_mode
            autocomplete="off"
            spellcheck="false"
            aria-label=label
            aria-describedby=refusal
            aria-invalid=move || is_refused().then_some("true")
            prop:value=move || editor.draft.read().text(&path.read_value())
            on:input=move |event| {
                editor.draft.write().type_in(&path.read_value(), event_target_value(&event));
            }
        />
    }
    .into_any()
}

fn colour_fields(editor: Editor, path: &str) -> Vec<AnyView> {
    let label = field_name(path);
    let text = text_field(editor, path, "text");
    let path = StoredValue::new(path.to_owned());
    let picker = view! {
        <input
            type="color"
            aria-label=t!("blocks.edit.picker", field = label)
            prop:value=move || editor.reading.read().settings.field(&path.read_value())
            on:input=move |event| {
                let colour = event_target_value(&event).to_ascii_uppercase();
                editor.draft.write().type_in(&path.read_value(), colour);
            }
        />
    };
    vec![picker.into_any(), text]
}

fn piece_sets(editor: Editor) -> AnyView {
    let choice = |is_wide: bool, name: String| {
        let is_chosen = move || (editor.reading.read().settings.wide == is_wide).to_string();
        view! {
            <button aria-pressed=is_chosen on:click=move |_| editor.draft.write().choose_set(is_wide)>
                {name}
            </button>
        }
    };
    view! {
        <div class="tabs" role="group" aria-label=field_name("pieceSet")>
            {choice(false, t!("blocks.edit.classic_set"))} {choice(true, t!("blocks.edit.wide_set"))}
        </div>
    }
    .into_any()
}

/// What the scoring comes to.
fn sample_points(editor: Editor) -> AnyView {
    let sample = move || {
        let rules = editor.reading.read().settings.setup().rules();
        let points =
            (0..=rules.max_combo).map(|level| format::number(rules.points(1, level).into()));
        t!("blocks.edit.sample_points", points = points.collect::<Vec<_>>().join(" · "))
    };
    view! { <small>{sample}</small> }.into_any()
}

/// A family's first piece, small and in its colour.
fn shape(editor: Editor, family: usize) -> AnyView {
    let piece = Family::VARIANTS[family].pieces(false)[0];
    let cell = |(row, column): (u8, u8)| {
        let centred = |line: u8, span: u8| (4 - span) * 5 + line * 10;
        format!("M{} {}h9v9h-9z", centred(column, piece.width()), centred(row, piece.height()))
    };
    let outline: String = piece.cells().map(cell).collect();
    let colour = move || editor.reading.read().settings.colours.blocks[family].to_string();
    view! {
        <svg viewBox="0 0 39 39" aria-hidden="true">
            <path d=outline fill=colour />
        </svg>
    }
    .into_any()
}
