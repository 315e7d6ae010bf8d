//! Settings on their way in and out: links, text and files.

use leptos::prelude::*;
use parlor_shared::games::blocks::settings::{Settings, SettingsError};

use super::{Editor, Note, note_line, section, wording};
use crate::{
    address,
    text::t,
    ui::{self, CopyField, Icon},
};

const FILE_NAME: &str = "blocks-settings.json";

pub fn sections(editor: Editor) -> AnyView {
    let is_sound = Memo::new(move |_| editor.sound.read().is_some());
    let share = move || {
        if is_sound.get() {
            export(editor)
        } else {
            view! { <p class="card">{t!("blocks.edit.mend_first")}</p> }.into_any()
        }
    };
    let share = section(t!("blocks.share"), share.into_any());
    (share, section(t!("blocks.import"), import(editor))).into_any()
}

pub fn bad_link(error: &SettingsError) -> String {
    match error {
        SettingsError::Field { .. } => {
            t!("blocks.edit.link_refused", reason = wording::refusal(error))
        }
        _ => t!("blocks.edit.link_broken"),
    }
}

fn export(editor: Editor) -> AnyView {
    let link =
        Signal::derive(move || address::in_full(&super::link_to(&editor.reading.read().settings)));
    let text = Signal::derive(move || editor.reading.read().settings.export());
    let file =
        move || format!("data:application/json,{}", js_sys::encode_uri_component(&text.read()));
    view! {
        <CopyField
            id="rules-link"
            icon=Icon::Devices
            label=t!("blocks.share.link")
            purpose=t!("blocks.share.link_purpose")
            text=link
        />
        <CopyField
            id="rules-text"
            icon=Icon::File
            label=t!("blocks.share.text")
            purpose=t!("blocks.share.text_purpose")
            text
            has_lines=true
        />
        <a class="button" href=file download=FILE_NAME>
            {Icon::Download.view()} {t!("blocks.share.download")}
        </a>
    }
    .into_any()
}

fn import(editor: Editor) -> AnyView {
    let pasted = RwSignal::new(String::new());
    let note = Note::new(None);
    let take = move |text: Result<String, String>| {
        let settings = text.and_then(|text| {
            pasted.set(text.clone());
            Settings::import(&text).map_err(|error| wording::refusal(&error))
        });
        let loaded = settings.map(|settings| editor.load(settings));
        note.set(Some(loaded.map(|()| t!("blocks.import.done"))));
    };
    view! {
        <div class="card field">
            <label for="pasted">{Icon::Pencil.view()} {t!("blocks.import.paste")}</label>
            <textarea
                id="pasted"
                rows="4"
                spellcheck="false"
                placeholder="window.gameConfig = { gridSize: 9 }"
                prop:value=pasted
                on:input=move |event| pasted.set(event_target_value(&event))
            />
            <div class="actions">
                {ui::file_picker(Callback::new(take))}
                <button class="button" on:click=move |_| take(Ok(pasted.get()))>
                    {Icon::Check.view()} {t!("blocks.import")}
                </button>
            </div>
            {note_line(note)}
        </div>
    }
    .into_any()
}
