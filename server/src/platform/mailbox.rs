//! How the rest of the server reaches a socket without ever waiting for it.

use std::{
    collections::VecDeque,
    sync::{Arc, OnceLock},
};

use bytes::Bytes;
use parking_lot::Mutex;
use parlor_shared::protocol::{CloseCode, Format, ServerMessage};
use tokio::sync::Notify;

/// A socket that falls this far behind is closed, and resynchronises when it returns.
const MAX_WAITING_NOTICES: usize = 1024;

pub const TOO_SLOW: &str = "the client reads too slowly";

/// A message for many sockets, encoded at most once per format.
pub struct Broadcast {
    message: ServerMessage,
    encoded: [OnceLock<Bytes>; 2],
}

impl Broadcast {
    pub fn of(message: impl Into<ServerMessage>) -> Arc<Self> {
        Arc::new(Self { message: message.into(), encoded: Default::default() })
    }

    pub fn encoded(&self, format: Format) -> Bytes {
        self.encoded[format as usize].get_or_init(|| format.encode(&self.message).into()).clone()
    }
}

/// Why the server closes a socket.
#[derive(Debug, Clone)]
pub struct Disconnect {
    pub code: CloseCode,
    pub reason: String,
}

impl Disconnect {
    pub fn new(code: CloseCode, reason: impl ToString) -> Self {
        Self { code, reason: reason.to_string() }
    }
}

pub enum Notice {
    /// One from a room is dropped if the socket has left the room since.
    Broadcast {
        membership: Option<u64>,
        broadcast: Arc<Broadcast>,
    },
    /// The socket's run has started, expired or been opened elsewhere.
    Wake,
    /// The socket has been silent; ask for a sign of life.
    Heartbeat,
    Disconnect(Box<Disconnect>),
}

/// A bounded queue that holds no memory while it is empty, unlike a channel.
#[derive(Default)]
pub struct Mailbox {
    waiting: Mutex<Waiting>,
    arrived: Notify,
}

#[derive(Default)]
struct Waiting {
    notices: VecDeque<Notice>,
    /// A room's broadcast, with the membership, that goes out with the socket's next write.
    deferred: Option<(u64, Arc<Broadcast>)>,
}

impl Waiting {
    /// What is deferred keeps its place in the order.
    fn queue_deferred(&mut self) {
        if let Some((membership, broadcast)) = self.deferred.take() {
            self.notices.push_back(Notice::Broadcast { membership: Some(membership), broadcast });
        }
    }
}

impl Mailbox {
    pub fn post(&self, notice: Notice) {
        let mut waiting = self.waiting.lock();
        if matches!(waiting.notices.back(), Some(Notice::Disconnect(_))) {
            return;
        }
        waiting.queue_deferred();
        if waiting.notices.len() < MAX_WAITING_NOTICES {
            waiting.notices.push_back(notice);
        } else {
            let disconnect = Disconnect::new(CloseCode::TryAgain, TOO_SLOW);
            waiting.notices = VecDeque::from([Notice::Disconnect(Box::new(disconnect))]);
        }
        drop(waiting);
        self.arrived.notify_one();
    }

    /// A write costs far more than its bytes, so this waits for the socket's next one. If an earlier
    /// broadcast still waits, this one replaces it and goes out at once.
    pub fn defer(&self, membership: u64, broadcast: Arc<Broadcast>) {
        let earlier = self.waiting.lock().deferred.replace((membership, broadcast));
        if earlier.is_some() {
            self.flush_deferred();
        }
    }

    pub fn flush_deferred(&self) {
        if self.waiting.lock().deferred.is_some() {
            self.arrived.notify_one();
        }
    }

    /// For a write that is about to be made anyway. It never overtakes a notice.
    pub fn take_deferred(&self) -> Option<(u64, Arc<Broadcast>)> {
        let mut waiting = self.waiting.lock();
        if waiting.notices.is_empty() { waiting.deferred.take() } else { None }
    }

    pub fn disconnect(&self, code: CloseCode, reason: &str) {
        self.post(Notice::Disconnect(Box::new(Disconnect::new(code, reason))));
    }

    /// Waits for notices and takes them all. Cancelling it loses none.
    pub async fn collect(&self) -> VecDeque<Notice> {
        self.arrived.notified().await;
        let mut waiting = self.waiting.lock();
        waiting.queue_deferred();
        std::mem::take(&mut waiting.notices)
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use parlor_shared::protocol::Event;

    use super::*;

    #[test]
    fn a_deferred_broadcast_waits_for_a_write_but_not_for_ever_and_overtakes_nothing() {
        let mailbox = Mailbox::default();
        let defer = |membership| mailbox.defer(membership, Broadcast::of(Event::Saving));
        let collect = || {
            let membership = |notice| match notice {
                Notice::Broadcast { membership, .. } => membership,
                _ => None,
            };
            Some(Vec::from_iter(mailbox.collect().now_or_never()?.into_iter().map(membership)))
        };
        defer(1);
        assert_eq!(collect(), None);
        assert!(matches!(mailbox.take_deferred(), Some((1, _))));
        mailbox.flush_deferred();
        assert_eq!(collect(), None);

        defer(2);
        defer(3);
        assert_eq!(collect(), Some(vec![Some(3)]));
        defer(4);
        mailbox.flush_deferred();
        assert_eq!(collect(), Some(vec![Some(4)]));

        defer(5);
        mailbox.post(Notice::Heartbeat);
        defer(6);
        assert!(mailbox.take_deferred().is_none());
        assert_eq!(collect(), Some(vec![Some(5), None, Some(6)]));
    }

    #[tokio::test]
    async fn a_reader_that_falls_behind_is_left_with_only_a_hangup() {
        let mailbox = Mailbox::default();
        (0..MAX_WAITING_NOTICES).for_each(|_| mailbox.post(Notice::Heartbeat));
        assert_eq!(mailbox.collect().await.len(), MAX_WAITING_NOTICES);

        (0..MAX_WAITING_NOTICES * 3).for_each(|_| mailbox.post(Notice::Heartbeat));
        let left = Vec::from(mailbox.collect().await);
        assert!(
            matches!(&left[..], [Notice::Disconnect(disconnect)] if disconnect.code == CloseCode::TryAgain)
        );
    }
}
