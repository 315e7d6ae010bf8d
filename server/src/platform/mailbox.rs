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
    waiting: Mutex<VecDeque<Notice>>,
    arrived: Notify,
}

impl Mailbox {
    pub fn post(&self, notice: Notice) {
        let mut waiting = self.waiting.lock();
        if matches!(waiting.back(), Some(Notice::Disconnect(_))) {
            return;
        }
        if waiting.len() < MAX_WAITING_NOTICES {
            waiting.push_back(notice);
        } else {
            let disconnect = Disconnect::new(CloseCode::TryAgain, TOO_SLOW);
            *waiting = VecDeque::from([Notice::Disconnect(Box::new(disconnect))]);
        }
        drop(waiting);
        self.arrived.notify_one();
    }

    pub fn disconnect(&self, code: CloseCode, reason: &str) {
        self.post(Notice::Disconnect(Box::new(Disconnect::new(code, reason))));
    }

    /// Waits for notices and takes them all. Cancelling it loses none.
    pub async fn collect(&self) -> VecDeque<Notice> {
        self.arrived.notified().await;
        std::mem::take(&mut self.waiting.lock())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
