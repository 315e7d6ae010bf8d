//! A button that opens a text file.

use leptos::{prelude::*, task::spawn_local};
use parlor_shared::text::{MAX_BYTES, decode};
use web_sys::{Event, HtmlInputElement};

use super::icon::Icon;
use crate::{
    platform::browser,
    text::{self, t},
};

/// `on_pick` gets the file's text, whatever its encoding, or the words for why it has none.
pub fn file_picker(on_pick: Callback<Result<String, String>>) -> AnyView {
    let read = move |event: Event| {
        let field: HtmlInputElement = event_target(&event);
        if field.value().is_empty() {
            return;
        }
        spawn_local(async move {
            // One byte too many is enough to refuse a file of any size.
            on_pick.try_run(match browser::take_file(&field, MAX_BYTES + 1).await {
                Some(bytes) => decode(&bytes).map_err(text::unreadable),
                None => Err(t!("file.unreadable")),
            });
        });
    };
    view! {
        <label class="button">
            {Icon::File.view()} {t!("file.open")}
            <input class="unseen" type="file" on:change=read />
        </label>
    }
    .into_any()
}
