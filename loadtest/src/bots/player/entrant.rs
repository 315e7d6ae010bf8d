//! What a bot in a tournament knows of its rounds.

use parlor_shared::protocol::{Lobby, Request};

pub struct Entrant {
    code: String,
    /// The round that is called, if one is.
    called: Option<u32>,
    /// The round that its latest request for a lane was meant for.
    asked_for: u32,
    /// The latest round that it has finished, or was too late for.
    done: u32,
    /// `None` until the first lobby.
    is_over: Option<bool>,
}

impl Entrant {
    pub fn new(code: String) -> Self {
        Self { code, called: None, asked_for: 0, done: 0, is_over: None }
    }

    pub fn join(&self) -> Request {
        Request::JoinLobby { code: self.code.clone() }
    }

    pub fn see(&mut self, lobby: &Lobby) {
        self.called = lobby.starts_at.map(|_| lobby.round).filter(|_| !lobby.is_over);
        self.is_over = Some(lobby.is_over);
    }

    pub fn has_joined(&self) -> bool {
        self.is_over.is_some()
    }

    pub fn has_seen_the_end(&self) -> bool {
        self.is_over == Some(true)
    }

    /// `None` between rounds.
    pub fn ask_for_a_lane(&mut self) -> Option<Request> {
        self.asked_for = self.called.filter(|&round| round > self.done)?;
        Some(Request::EnterRace { code: self.code.clone(), rules_version: None })
    }

    pub fn finish_round(&mut self) {
        self.done = self.asked_for;
    }
}
