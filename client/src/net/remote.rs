//! An answer of the HTTP API that a screen shows.

use leptos::{prelude::*, task::spawn_local};
use parlor_shared::protocol::ErrorCode;

use super::{api::Reply, connection::Connection};

/// It is fetched again [whenever it may be out of date](Connection::refetches), and keeps its last
/// value meanwhile.
pub struct Remote<T> {
    reply: RwSignal<Option<Reply<T>>>,
    refetch: Trigger,
}

impl<T> Clone for Remote<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Remote<T> {}

impl<T: Clone + PartialEq + Send + Sync + 'static> Remote<T> {
    /// Signals that `fetch` reads before it returns its future are tracked.
    pub fn new<F: Future<Output = Reply<T>> + 'static>(fetch: impl Fn() -> F + 'static) -> Self {
        Self::asking(false, fetch)
    }

    /// For a `fetch` that falls back on a copy, and so is worth calling with no connection.
    pub fn or_kept<F: Future<Output = Reply<T>> + 'static>(
        fetch: impl Fn() -> F + 'static,
    ) -> Self {
        Self::asking(true, fetch)
    }

    fn asking<F: Future<Output = Reply<T>> + 'static>(
        has_copy: bool,
        fetch: impl Fn() -> F + 'static,
    ) -> Self {
        let connection = Connection::get();
        let remote = Self { reply: RwSignal::new(None), refetch: Trigger::new() };
        let latest = StoredValue::new(0_u32);
        Effect::new(move || {
            remote.refetch.track();
            connection.refetches();
            if connection.welcomes() == 0 {
                if !connection.is_lost() {
                    return;
                } else if !has_copy {
                    return remote.take(Err(ErrorCode::Unavailable));
                }
            }
            latest.update_value(|latest| *latest += 1);
            let number = latest.get_value();
            let answer = fetch();
            spawn_local(async move {
                let reply = answer.await;
                if latest.try_get_value() == Some(number) {
                    remote.take(reply);
                }
            });
        });
        remote
    }

    /// `None` until the first answer.
    pub fn reply(self) -> Option<Reply<T>> {
        self.reply.get()
    }

    pub fn value(self) -> Option<T> {
        self.reply()?.ok()
    }

    pub fn refetch(self) {
        self.refetch.notify();
    }

    /// A failure that passes leaves the value on show, but a refusal takes it away.
    fn take(self, reply: Reply<T>) {
        use ErrorCode::{Forbidden, NotFound, Spoiler};
        self.reply.maybe_update(|known| {
            let is_news = match (&reply, &*known) {
                (Ok(value), Some(Ok(known))) => value != known,
                (Err(code), Some(Ok(_))) => matches!(code, Forbidden | NotFound | Spoiler),
                _ => true,
            };
            if is_news {
                *known = Some(reply);
            }
            is_news
        });
    }
}
