//! "Show more". Rows of different moments do not fit together, so all are fetched again as one.

use leptos::prelude::*;
use parlor_shared::protocol::Standing;

use super::{api, live::LiveLeaderboard};
use crate::{
    net::api::PAGE_LENGTH,
    platform::browser,
    text::{self, t},
    ui::{self, Icon, pending},
};

pub const LIVE_ROWS: usize = 10;
const REFRESH_MS: u32 = 3_000;

/// The rows that take the place of the live ones once more are asked for, and the button for that.
pub fn longer_list(live: LiveLeaderboard) -> (RwSignal<Option<Vec<Standing>>>, AnyView) {
    let rows = RwSignal::new(None);
    let length = RwSignal::new(LIVE_ROWS);
    let failure = RwSignal::new(None);
    let is_outdated = StoredValue::new(false);
    let wanted = move || Some((live.id.try_get()??, live.friends_only.try_get()?));
    Effect::new(move || {
        wanted();
        rows.set(None);
        length.set(LIVE_ROWS);
        failure.set(None);
    });
    Effect::new(move || {
        live.top.track();
        live.neighbours.track();
        is_outdated.set_value(true);
    });
    let fetch = move |more: usize| async move {
        let Some((id, friends_only)) = untrack(wanted) else { return Ok(()) };
        let asked = length.get_untracked();
        is_outdated.set_value(false);
        let reply = api::first_rows(&id, friends_only, asked + more).await;
        if untrack(wanted) == Some((id, friends_only)) && length.get_untracked() == asked {
            failure.set(reply.as_ref().err().copied());
            match reply {
                Ok(fetched) => {
                    rows.set(Some(fetched));
                    length.set(asked + more);
                }
                Err(_) => is_outdated.set_value(true),
            }
        }
        Ok(())
    };
    browser::every(REFRESH_MS, move || {
        if rows.read_untracked().is_some() && is_outdated.get_value() {
            pending::run("refresh rows", fetch(0));
        }
    });
    let button = ui::live(move || {
        let has_more = matches!(live.total.get(), Some(Ok(total)) if total > length.get() as u64);
        let problem = failure.get().map(|code| ui::paragraph("note", text::error(code)));
        let more = ui::button_look("", Icon::Plus, t!("more"));
        let more = has_more.then(|| more.calls("more rows", move || fetch(PAGE_LENGTH as usize)));
        vec![ui::maybe(problem), ui::maybe(more)].into_any()
    });
    (rows, button)
}
