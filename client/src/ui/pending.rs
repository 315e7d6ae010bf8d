//! The calls that presses have begun. A press does nothing while its call is still under way.

use std::pin::Pin;

use leptos::{prelude::*, task::spawn_local};

use super::toast;
use crate::{net::api::Reply, platform::signals::follow, text};

pub(super) type Call = Pin<Box<dyn Future<Output = Reply<()>>>>;

thread_local! {
    /// By name and not by button, since a button is made anew when its list changes.
    static UNDER_WAY: ArcRwSignal<Vec<String>> = ArcRwSignal::default();
}

pub fn is_under_way(name: &str) -> bool {
    UNDER_WAY.with(|names| {
        follow(names);
        names.read_untracked().iter().any(|other| other == name)
    })
}

/// For the `aria-busy` of whatever begins the call.
pub fn busy(name: &str) -> Option<&'static str> {
    is_under_way(name).then_some("true")
}

/// Makes the call unless one of that name is under way, and says why if it fails.
pub fn run(name: &str, call: impl Future<Output = Reply<()>> + 'static) {
    run_boxed(name.to_owned(), Box::pin(call));
}

pub(super) fn run_boxed(name: String, call: Call) {
    if untrack(|| is_under_way(&name)) {
        return;
    }
    UNDER_WAY.with(|names| names.write().push(name.clone()));
    spawn_local(async move {
        if let Err(code) = call.await {
            toast::say(text::error(code));
        }
        UNDER_WAY.with(|names| names.write().retain(|other| *other != name));
    });
}
