//! Edit mode: a form for one's own rules and colours, beside a picture of them.

mod draft;
mod exchange;
mod form;
mod presets;
mod preview;
mod wording;

use leptos::prelude::*;
use parlor_shared::{
    game::Game,
    games::{
        CUSTOM,
        blocks::{Blocks, settings::Settings},
    },
};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, MouseEvent};

use self::draft::{Draft, Reading};
use super::{
    best_in,
    own::{self, PLAYED, game_config},
};
use crate::{
    address,
    games::api,
    platform::browser,
    text::t,
    ui::{self, Confirm, Drafts, Icon},
};

const PATH: &str = "edit";
const DRAFTS_KEY: &str = "parlor.blocks.draft";

/// A line of news, which is bad if it is an error.
type Note = RwSignal<Option<Result<String, String>>>;

#[derive(Clone, Copy)]
struct Editor {
    draft: RwSignal<Draft>,
    drafts: Drafts,
    reading: Memo<Reading>,
    /// `None` while any field is refused.
    sound: Memo<Option<Settings>>,
}

pub fn address() -> String {
    address::game_page(Blocks::NAME, PATH)
}

pub fn link_to(settings: &Settings) -> String {
    format!("{}/{}", address(), settings.to_link())
}

/// The editor is at `edit`, and a shared link adds its settings after a slash.
pub fn page(path: &str) -> Option<AnyView> {
    let (PATH, link) = path.split_once('/').unwrap_or((path, "")) else { return None };
    let shared = (!link.is_empty()).then(|| Settings::from_link(link));
    let welcome = RwSignal::new(shared.as_ref().map(|shared| match shared {
        Ok(_) => Ok(t!("blocks.edit.link_opened")),
        Err(error) => Err(exchange::bad_link(error)),
    }));
    let editor = Editor::new(shared.and_then(Result::ok));
    let show = Callback::new(move |line: String| {
        editor.draft.set(Draft::parse(&line).unwrap_or_else(|| Draft::new(Settings::default())));
        welcome.set(None);
    });

    let record = api::record(Blocks::NAME);
    let mode =
        Memo::new(move |_| own::mode_name(&editor.reading.read().settings).unwrap_or_default());
    let best = Memo::new(move |_| best_in(record.value(), &mode.read()));
    let open_modes = Memo::new(move |_| {
        Some(Vec::from_iter(record.value()?.open.into_iter().map(|run| run.mode)))
    });
    Effect::new(move || {
        if let Some(settings) = &*editor.sound.read() {
            game_config::publish(settings, best.get());
        }
    });

    let content = view! {
        <div class="blocks-editor">
            {preview::picture(editor, best)}
            <div class="blocks-form">
                {note_line(welcome)} {editor.drafts.button(show)} {form::sections(editor)}
                {presets::section(editor)} {exchange::sections(editor)} {reset_button(editor)}
            </div>
            {play_button(editor, mode, open_modes)}
        </div>
    };
    Some(ui::page(t!("blocks.mode.custom"), address::game(Blocks::NAME), content.into_any()))
}

impl Editor {
    /// It opens on a link's settings, or else on the device's last draft or the last ones played.
    fn new(linked: Option<Settings>) -> Self {
        let drafts = Drafts::new(DRAFTS_KEY);
        let first = linked.map(Draft::new).or_else(|| Draft::parse(&drafts.resume()?));
        let first = first.unwrap_or_else(|| Draft::new(PLAYED.latest().unwrap_or_default()));
        let draft = RwSignal::new(first);
        let reading = Memo::new(move |_| draft.read().read());
        let sound = Memo::new(move |_| reading.read().sound().cloned());
        let editor = Self { draft, drafts, reading, sound };
        // Only looking at a shared link leaves the player's own draft alone.
        Effect::new(move |before: Option<()>| {
            draft.track();
            if before.is_some() {
                editor.keep();
            }
        });
        editor
    }

    fn load(self, settings: Settings) {
        self.drafts.set_aside();
        self.draft.set(Draft::new(settings));
    }

    /// Makes this the draft that a reload or Back finds, in place of any link's.
    fn keep(self) {
        self.drafts.keep(self.draft.read_untracked().to_line());
        if location().pathname().is_ok_and(|path| path.starts_with(&(address() + "/"))) {
            browser::rename_address(&address());
        }
    }
}

/// While a field is refused, it leads there.
fn play_button(
    editor: Editor,
    mode: Memo<String>,
    open_modes: Memo<Option<Vec<String>>>,
) -> AnyView {
    let is_open =
        move || open_modes.read().as_ref().is_some_and(|open| open.contains(&mode.read()));
    let start = move || {
        let setup = editor.reading.read().settings.setup().to_document();
        address::start_with(Blocks::NAME, CUSTOM, &setup)
    };
    let press = move |event: MouseEvent| match editor.sound.get() {
        Some(settings) => {
            editor.keep();
            PLAYED.save(&mode.read(), &settings, open_modes.read().as_deref());
        }
        None => {
            event.prevent_default();
            if let Ok(Some(field)) = document().query_selector("[aria-invalid]") {
                _ = field.unchecked_into::<HtmlElement>().focus();
            }
        }
    };
    let caption = move || match editor.reading.read().problems.len() {
        0 if is_open() => (Icon::Play, t!("mode.continue")),
        0 => (Icon::Play, t!("blocks.edit.play")),
        count => (Icon::Alert, t!("blocks.edit.mend", count = count)),
    };
    view! {
        <div class="blocks-start">
            <a class="button" class:primary=move || editor.sound.read().is_some() href=start on:click=press>
                {move || caption().0.view()} {move || caption().1}
            </a>
        </div>
    }
    .into_any()
}

fn reset_button(editor: Editor) -> AnyView {
    let is_asking = RwSignal::new(false);
    view! {
        <button class="button" on:click=move |_| is_asking.set(true)>
            {Icon::Restart.view()} {t!("blocks.edit.reset")}
        </button>
        <Confirm
            is_open=is_asking
            question=t!("blocks.edit.reset_question")
            consequence=t!("blocks.edit.reset_consequence")
            yes=t!("blocks.edit.reset_yes")
            on_yes=move |()| editor.load(Settings::default())
        />
    }
    .into_any()
}

fn section(title: String, content: AnyView) -> AnyView {
    view! { <section class="section"><h2>{title}</h2> {content}</section> }.into_any()
}

fn note_line(note: Note) -> AnyView {
    view! {
        <p class="blocks-note" role="status" class:bad=move || matches!(*note.read(), Some(Err(_)))>
            {move || note.get().map(|(Ok(text) | Err(text))| text)}
        </p>
    }
    .into_any()
}
