//! An editor's unsaved work, which the device keeps, with the drafts that others have replaced.

use leptos::prelude::*;

use super::icon::Icon;
use crate::{platform::browser::StorageKey, text::t};

const MOST_DRAFTS: usize = 20;

/// A draft is one line of text. The latest comes first.
#[derive(Clone, Copy)]
pub struct Drafts {
    key: StorageKey,
    /// What this editor last stored. Any other draft is a link's, another tab's or set aside.
    own: RwSignal<Option<String>>,
}

impl Drafts {
    pub fn new(key: &'static str) -> Self {
        Self { key: StorageKey::Local(key), own: RwSignal::new(None) }
    }

    /// The latest draft, which the editor goes on with.
    pub fn resume(self) -> Option<String> {
        let latest = self.all().into_iter().next();
        self.own.set(latest.clone());
        latest
    }

    /// Stores the draft in place of the editor's own last one, and of no other.
    pub fn keep(self, draft: String) {
        let mut drafts = self.others();
        drafts.retain(|other| *other != draft);
        drafts.insert(0, draft.clone());
        drafts.truncate(MOST_DRAFTS);
        self.key.set(&drafts.join("\n"));
        self.own.set(Some(draft));
    }

    /// Call this before replacing work, so that it can be brought back.
    pub fn set_aside(self) {
        self.own.set(None);
    }

    /// Shows while there is another draft. Pressing on goes round them all.
    pub fn button(self, show: Callback<String>) -> AnyView {
        let has_others = move || {
            self.own.track();
            !self.others().is_empty()
        };
        let bring_back = move |_| {
            let mut drafts = self.others();
            drafts.extend(self.own.get_untracked());
            self.key.set(&drafts.join("\n"));
            if let Some(draft) = self.resume() {
                show.run(draft);
            }
        };
        view! {
            <button class="button" hidden=move || !has_others() on:click=bring_back>
                {Icon::Undo.view()} {t!("draft.bring_back")}
            </button>
        }
        .into_any()
    }

    fn others(self) -> Vec<String> {
        let own = self.own.get_untracked();
        self.all().into_iter().filter(|draft| Some(draft) != own.as_ref()).collect()
    }

    fn all(self) -> Vec<String> {
        self.key.get().unwrap_or_default().lines().map(String::from).collect()
    }
}
