//! What one socket has open, and which feature serves each of its requests.

use std::sync::Arc;

use parlor_shared::{
    protocol::{self, ClientMessage, ErrorCode, Event, Request, ServerMessage},
    run::Refusal,
};

use super::playing::Playing;
use crate::{
    app::App,
    error::{Error, Result},
    mailbox::Mailbox,
    play::{Opened, StartRequest},
    rooms::Membership,
    store::Account,
};

const MAX_WATCHED_PLAYERS: usize = 16;

pub type Replies = Vec<ServerMessage>;

/// Dropping it lets go of the run and leaves every room.
pub struct Session {
    app: Arc<App>,
    account: Account,
    mailbox: Arc<Mailbox>,
    playing: Option<Playing>,
    watching: Vec<(String, Membership)>,
    following: Option<Membership>,
}

impl Session {
    pub fn new(app: Arc<App>, account: Account, mailbox: Arc<Mailbox>) -> Self {
        Self { app, account, mailbox, playing: None, watching: Vec::new(), following: None }
    }

    pub fn welcome(&self) -> Event {
        let node = &self.app.node;
        let games = node
            .catalog
            .games()
            .map(|game| (game.name().to_owned(), game.rules_version()))
            .collect();
        Event::Welcome {
            protocol: protocol::VERSION,
            me: self.account.me(),
            now: node.clock.now(),
            games,
        }
    }

    pub fn holds(&self, membership: u64) -> bool {
        let heat = self.playing.as_ref().and_then(Playing::heat);
        let watching = self.watching.iter().map(|(_, membership)| membership);
        heat.into_iter().chain(&self.following).chain(watching).any(|held| held.id() == membership)
    }

    /// An error ends the socket; a request that fails is answered instead.
    pub async fn handle(&mut self, message: ClientMessage) -> Result<Replies> {
        match (message, &mut self.playing) {
            (ClientMessage::Act { seq, action }, Some(playing)) => {
                playing.act(&self.app, seq, &action).await
            }
            (ClientMessage::Act { seq, .. }, None) => {
                Ok(vec![Event::Refused { seq, reason: Refusal::NotStarted }.into()])
            }
            (ClientMessage::Request(request), _) => {
                let name = <&str>::from(&request);
                let failed = |error: Error| {
                    Some(Event::Error { request: name.to_owned(), error: error.into_problem() })
                };
                let reply = Box::pin(self.serve(request)).await.unwrap_or_else(failed);
                Ok(reply.map(ServerMessage::from).into_iter().collect())
            }
        }
    }

    pub async fn check_run(&mut self) -> Result<Replies> {
        match &mut self.playing {
            Some(playing) => playing.check(&self.app, &self.mailbox).await,
            None => Ok(Replies::new()),
        }
    }

    async fn serve(&mut self, request: Request) -> Result<Option<Event>> {
        if matches!(request, Request::Start { .. } | Request::Race { .. } | Request::Resume { .. })
        {
            self.playing = None;
        }
        let (app, account, mailbox) = (&self.app, &self.account, &self.mailbox);
        match request {
            Request::Start { game, mode, day, setup, rules_version } => {
                let game = app.node.game_with_rules(&game, rules_version)?;
                let opened = app
                    .free_play
                    .start(account, &StartRequest { game, mode, day, setup }, mailbox)
                    .await?;
                return self.take_up(opened).await.map(Some);
            }
            Request::Race { game, rules_version } => {
                let game = app.node.game_with_rules(&game, rules_version)?;
                let opened = app.races.enter(account, game, mailbox).await?;
                return self.take_up(opened).await.map(Some);
            }
            Request::Resume { run, epoch } => {
                let opened = app.play.resume(account, run, epoch, mailbox).await?;
                return self.take_up(opened).await.map(Some);
            }
            Request::Ping { sent } => {
                let saved = self.playing.as_ref().and_then(Playing::saved);
                return Ok(Some(Event::Pong { sent, now: app.node.clock.now(), saved }));
            }
            Request::Leave => self.playing = None,
            Request::Watch { code, give_up_rank } => self.watch(code, give_up_rank).await?,
            Request::Unwatch { code } => self.watching.retain(|(watched, _)| *watched != code),
            Request::Follow { game, board } => {
                self.following =
                    Some(app.leaderboards.follow(account, &game, &board, mailbox).await?);
            }
            Request::Unfollow => self.following = None,
            Request::Hello { .. } => return Ok(Some(self.welcome())),
            Request::Unknown => {
                return Err(Error::denied(ErrorCode::BadRequest, "no such type of message"));
            }
        }
        Ok(None)
    }

    async fn take_up(&mut self, opened: Opened) -> Result<Event> {
        match opened {
            Opened::Elsewhere(run) => Ok(Event::Superseded { run }),
            Opened::Driving(driver) => {
                let heat = self.app.races.follow_heat(driver.run(), &self.mailbox).await?;
                Ok(self
                    .playing
                    .insert(Playing::new(driver, heat))
                    .present(&self.app, &self.mailbox))
            }
        }
    }

    async fn watch(&mut self, code: String, give_up_rank: bool) -> Result<()> {
        if self.watching.iter().filter(|(watched, _)| *watched != code).count()
            >= MAX_WATCHED_PLAYERS
        {
            let message = format!("a socket can watch at most {MAX_WATCHED_PLAYERS} players");
            return Err(Error::denied(ErrorCode::TooLarge, message));
        }
        let player = self.app.players.with_watch_code(&code, self.account.league).await?;
        let membership =
            self.app.watching.watch(&self.account, player, give_up_rank, &self.mailbox).await?;
        self.watching.retain(|(watched, _)| *watched != code);
        self.watching.push((code, membership));
        Ok(())
    }
}
