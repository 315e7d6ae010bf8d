//! A player on the replica that the browser uses.

use std::{
    net::SocketAddr,
    ops::{Deref, DerefMut},
};

use parlor_shared::{
    flat::Ints,
    game::{Advice, Catalog, Document, Refusal},
    protocol::{
        Answer, Audience, ClientMessage, ErrorCode, Event, Format, FriendList, PlayerId, Request,
        RunInfo, RunResult, ServerMessage, Snapshot, api::Guest,
    },
    replica::{Confirmation, Replica, Tail},
    run::{Action, Run},
};
use serde_json::json;

use super::{Api, Client, Site, await_event, eventually};

pub struct Player {
    pub guest: Guest,
    pub api: Api,
    client: Client,
    catalog: Catalog,
    replica: Option<Replica>,
}

impl Deref for Player {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl DerefMut for Player {
    fn deref_mut(&mut self) -> &mut Client {
        &mut self.client
    }
}

impl Player {
    pub async fn connect(address: SocketAddr, guest: Guest, catalog: Catalog) -> Self {
        let client = Client::greeted(address, Format::MessagePack, &guest.token).await;
        let api = Api { address, token: guest.token.clone() };
        Self { guest, api, client, catalog, replica: None }
    }

    pub fn id(&self) -> PlayerId {
        self.guest.me.id
    }

    pub fn replica(&self) -> &Replica {
        self.replica.as_ref().expect("a run is open")
    }

    pub fn run(&self) -> &Run {
        self.replica().confirmed()
    }

    pub fn info(&self) -> RunInfo {
        self.replica().info().clone()
    }

    pub async fn ask_to_start(&mut self, game: &str, mode: &str, setup: Option<Document>) {
        self.send(Request::Start {
            game: game.into(),
            mode: mode.into(),
            day: None,
            setup,
            rules_version: None,
        })
        .await;
    }

    pub async fn start(&mut self, game: &str, mode: &str) -> Snapshot {
        self.ask_to_start(game, mode, None).await;
        self.snapshot().await
    }

    pub async fn ask_to_race(&mut self, game: &str) {
        self.send(Request::Race { game: game.into(), rules_version: None }).await;
    }

    /// Presses "Race now" and stops at the countdown.
    pub async fn enter_race(&mut self, game: &str) -> RunInfo {
        self.ask_to_race(game).await;
        self.entered().await
    }

    /// Presses "Race now" and skips the countdown.
    pub async fn race(&mut self, site: &Site, game: &str) -> Snapshot {
        site.advance_to(self.enter_race(game).await.starts_at);
        self.snapshot().await
    }

    pub async fn show_to(&self, audience: Audience) {
        self.api.text("PUT /me/privacy", json!({ "audience": audience })).await;
    }

    pub async fn befriend(&self, other: &Player) {
        let code = other.api.get::<FriendList>("/me/friends").await.friend_code;
        self.api.text("POST /me/friends", json!({ "code": code })).await;
        other.api.order(&format!("PUT /me/friends/{}", self.id())).await;
    }

    pub async fn watch_by_id(&mut self, player: &Player, give_up_rank: bool) {
        self.send(Request::WatchPlayer { player: player.id(), race: None, give_up_rank }).await;
    }

    /// The other player opens their link to all, and this one follows it.
    pub async fn watch(&mut self, player: &Player, give_up_rank: bool) {
        player.show_to(Audience::Link).await;
        self.follow_link(player, give_up_rank).await;
    }

    pub async fn follow_link(&mut self, player: &Player, give_up_rank: bool) {
        self.send(Request::Watch { code: player.guest.me.watch_code.clone(), give_up_rank }).await;
    }

    pub async fn snapshot(&mut self) -> Snapshot {
        self.snapshot_keeping(None).await
    }

    pub async fn error(&mut self) -> ErrorCode {
        await_event!(self, Event::Error { error, .. } => error.code)
    }

    /// Opens a new socket, asks for the run as a client does, and returns the old socket.
    pub async fn reconnect_without_waiting(&mut self, address: SocketAddr) -> Client {
        let mut client = Client::greeted(address, Format::MessagePack, &self.guest.token).await;
        client.send(self.replica().tail().resume()).await;
        self.api.address = address;
        std::mem::replace(&mut self.client, client)
    }

    /// Reconnects and sends again what the server does not have. Returns what it did have.
    pub async fn reconnect(&mut self, address: SocketAddr) -> Snapshot {
        self.reconnect_without_waiting(address).await;
        let snapshot = self.snapshot_keeping(Some(self.replica().tail().clone())).await;
        for message in self.replica().unanswered().collect::<Vec<_>>() {
            self.send(message).await;
        }
        self.await_answers().await;
        snapshot
    }

    /// Predicts an action and sends it.
    pub async fn act_without_waiting(&mut self, action: &Action) {
        let time_ms = self.run().tally().time_ms;
        let (_, message) =
            self.replica.as_mut().unwrap().act(action, time_ms).expect("a legal action");
        self.send(message).await;
    }

    pub async fn act(&mut self, action: &Action) -> Answer {
        self.act_without_waiting(action).await;
        self.answer().await
    }

    pub async fn await_answers(&mut self) {
        while self.replica().unanswered().next().is_some() {
            self.answer().await;
        }
    }

    /// The next answer, which must be what the replica predicted.
    pub async fn answer(&mut self) -> Answer {
        let (answer, confirmation) = self.any_answer().await;
        assert_eq!(confirmation, Confirmation::AsPredicted, "{answer:?}");
        answer
    }

    pub async fn any_answer(&mut self) -> (Answer, Confirmation) {
        let pick = |message: &ServerMessage| match message {
            ServerMessage::Answer(answer) => Some(answer.clone()),
            _ => None,
        };
        let answer = self.message("an answer", pick).await;
        let confirmation = self.replica.as_mut().unwrap().confirm(&answer).unwrap();
        (answer, confirmation)
    }

    /// Sends an action past the replica, which might refuse it itself, and returns the refusal.
    pub async fn be_refused(&mut self, action: &Action) -> Refusal {
        let next = self.run().seq() + 1;
        self.send(ClientMessage::act(next, action)).await;
        await_event!(self, Event::Refused { seq, reason } if seq == next => reason)
    }

    /// The solver's line from the predicted board.
    pub fn line(&self) -> Vec<Action> {
        let moves: Vec<Ints> = match self.replica().predicted().board().advise() {
            Advice::Line { moves, .. } => moves,
            Advice::Lost | Advice::Unknown => panic!("the solver has no move"),
        };
        moves.into_iter().map(Action::Move).collect()
    }

    pub async fn play(&mut self, moves: usize) {
        for _ in 0..moves {
            self.act(&self.line()[0]).await;
        }
    }

    /// Plays the solver's moves until the run ends.
    pub async fn win(&mut self) -> RunResult {
        while !self.run().is_over() {
            for action in self.line() {
                self.act_without_waiting(&action).await;
            }
            self.await_answers().await;
        }
        self.result().await
    }

    pub async fn resign(&mut self) -> RunResult {
        self.act(&Action::Resign).await;
        self.result().await
    }

    pub async fn result(&mut self) -> RunResult {
        let result = await_event!(self, Event::Finished { result, .. } => result);
        assert_eq!(Some(result.outcome), self.run().outcome(), "the replica judges alike");
        result
    }

    pub async fn until_saved(&mut self) {
        let seq = self.run().seq();
        eventually("the saved watermark", async || self.round_trip().await == Some(seq)).await;
        self.replica.as_mut().unwrap().mark_saved(seq);
    }

    async fn snapshot_keeping(&mut self, tail: Option<Tail>) -> Snapshot {
        let snapshot = await_event!(self, Event::Snapshot(snapshot) => snapshot);
        self.replica = Some(Replica::open(self.catalog, &snapshot, tail).unwrap());
        snapshot
    }
}
