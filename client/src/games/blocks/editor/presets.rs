//! Settings that are saved under a name.

use leptos::prelude::*;
use web_sys::SubmitEvent;

use super::{Editor, Note, note_line};
use crate::{
    games::blocks::own::PRESETS,
    text::t,
    ui::{Confirm, Icon},
};

const LONGEST_NAME: usize = 40;

pub fn section(editor: Editor) -> AnyView {
    let changed = Trigger::new();
    let names = Memo::new(move |_| {
        changed.track();
        PRESETS.names()
    });
    let name = RwSignal::new(String::new());
    let note = Note::new(None);
    let keep = move |()| note.set(Some(save(editor, name.read().trim())));
    let is_replacing = RwSignal::new(false);
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        match (PRESETS.find(name.read().trim()), editor.sound.get()) {
            (Some(saved), Some(wanted)) if saved != wanted => is_replacing.set(true),
            _ => keep(()),
        }
    };
    let load = move |chosen: String| {
        let settings = PRESETS.find(&chosen).ok_or_else(|| t!("blocks.presets.gone"));
        let loaded = settings.map(|settings| editor.load(settings));
        note.set(Some(loaded.map(|()| t!("blocks.presets.loaded", name = chosen))));
        name.set(chosen);
    };
    let is_asking = RwSignal::new(false);
    let doomed = StoredValue::new(String::new());
    let delete = move |()| {
        PRESETS.remove(&doomed.read_value());
        note.set(Some(Ok(t!("blocks.presets.deleted", name = doomed.get_value()))));
        // One from an earlier release is no setting.
        changed.notify();
    };
    let row = move |name: String| {
        let name = StoredValue::new(name);
        let ask = move |_| {
            doomed.set_value(name.get_value());
            is_asking.set(true);
        };
        view! {
            <li>
                <button class="button" on:click=move |_| load(name.get_value())>
                    <bdi class="name">{name.get_value()}</bdi>
                </button>
                <button
                    class="button round"
                    aria-label=t!("blocks.presets.delete_named", name = name.get_value())
                    on:click=ask
                >
                    {Icon::Bin.view()}
                </button>
            </li>
        }
    };
    let save_label = move || {
        let typed = name.read().trim().to_owned();
        if names.read().contains(&typed) { t!("blocks.presets.replace") } else { t!("name.save") }
    };
    let content = view! {
        <form class="card field" on:submit=save>
            <label for="preset">{Icon::Star.view()} {t!("blocks.presets.name")}</label>
            <input
                id="preset"
                autocomplete="off"
                maxlength=LONGEST_NAME
                prop:value=name
                on:input=move |event| name.set(event_target_value(&event))
            />
            <button class="button">{Icon::Check.view()} {save_label}</button>
            <small hidden=move || note.read().is_some()>{t!("blocks.presets.purpose")}</small>
            {note_line(note)}
        </form>
        <ul class="blocks-presets">{move || names.get().into_iter().map(row).collect_view()}</ul>
        <Confirm
            is_open=is_replacing
            question=t!("blocks.presets.replace_question")
            consequence=t!("blocks.presets.replace_consequence")
            yes=t!("blocks.presets.replace")
            on_yes=keep
        />
        <Confirm
            is_open=is_asking
            question=t!("blocks.presets.delete_question")
            consequence=t!("blocks.presets.delete_consequence")
            yes=t!("blocks.presets.delete")
            on_yes=delete
        />
    };
    super::section(t!("blocks.presets"), content.into_any())
}

fn save(editor: Editor, name: &str) -> Result<String, String> {
    let settings = editor.sound.get().ok_or_else(|| t!("blocks.edit.mend_first"))?;
    if name.is_empty() {
        return Err(t!("blocks.presets.unnamed"));
    }
    let is_known = PRESETS.find(name).is_some();
    match PRESETS.save(name, &settings) {
        true if is_known => Ok(t!("blocks.presets.updated", name = name)),
        true => Ok(t!("blocks.presets.saved", name = name)),
        false => Err(t!("blocks.presets.no_room")),
    }
}
