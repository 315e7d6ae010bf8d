//! The messages of the language on show. The bundler joins each language's files into one, which
//! is fetched when it is needed.

use std::cell::RefCell;

use js_sys::futures::JsFuture;
use leptos::{prelude::*, task::spawn_local};

use crate::{platform::shell, settings::Language};

/// Sorted by key.
pub(super) type Messages = Vec<(&'static str, &'static str)>;

thread_local! {
    #[cfg(not(test))]
    static MESSAGES: RefCell<Messages> = RefCell::default();
    #[cfg(test)]
    static MESSAGES: RefCell<Messages> = RefCell::new(super::tests::messages(Language::English));
}

pub fn find(key: &str) -> Option<&'static str> {
    MESSAGES.with_borrow(|messages| {
        Some(messages[messages.binary_search_by_key(&key, |&(key, _)| key).ok()?].1)
    })
}

pub(super) fn parse(text: String) -> Messages {
    let mut messages = Messages::new();
    add(&mut messages, text);
    messages
}

fn add(messages: &mut Messages, text: String) {
    for line in text.leak().lines().filter(|line| !line.starts_with('#')) {
        if let Some((key, text)) = line.split_once('=') {
            let place = messages.partition_point(|&(other, _)| other < key.trim());
            messages.insert(place, (key.trim(), text.trim()));
        }
    }
}

/// Fetches a set of messages and its style, beginning at once. One of its keys is its name.
pub fn fetch_feature(name: &'static str) -> impl Future<Output = Option<()>> {
    let ask = move || {
        let language = shell::language();
        find(name).is_none().then(|| (JsFuture::from(shell::feature(name, &language)), language))
    };
    let mut asked = ask();
    async move {
        while let Some((answer, language)) = asked {
            let text = answer.await.ok()?.as_string()?;
            if shell::language() == language && find(name).is_none() {
                MESSAGES.with_borrow_mut(|messages| add(messages, text));
                break;
            }
            asked = ask();
        }
        Some(())
    }
}

/// Begins with the messages that the page came with, and follows the player's choice. Returns the
/// language on show, which changes once its messages have arrived.
pub fn start(messages: String) -> ReadSignal<Language> {
    MESSAGES.set(parse(messages));
    let (shown, show) = signal(Language::of_code(&shell::language()).unwrap_or(Language::English));
    Effect::new(move || {
        let Some(wanted) = Language::chosen().filter(|&wanted| wanted != shown.get()) else {
            return;
        };
        spawn_local(async move {
            match JsFuture::from(shell::messages(wanted.code())).await {
                _ if Language::chosen() != Some(wanted) => {}
                Ok(messages) => {
                    MESSAGES.set(parse(messages.as_string().unwrap_or_default()));
                    shell::set_language(wanted.code());
                    show.set(wanted);
                }
                Err(_) => shown.get_untracked().choose(),
            }
        });
    });
    shown
}
