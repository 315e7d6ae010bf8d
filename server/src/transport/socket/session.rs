//! What one socket has open, and which feature serves each of its requests.

use std::{sync::Arc, time::Instant};

use parlor_shared::{
    game::Refusal,
    protocol::{self, ClientMessage, ErrorCode, Event, Request, ServerMessage, Site},
};

use crate::{
    features::{
        Features,
        free_play::StartRequest,
        leaderboards::Choice,
        play::{Deliveries, Driver, Opened, Replies, Requester, RunSession},
        players::Account,
        presence::OnlineGuard,
        watching::{Target, Watchlist},
    },
    platform::{
        codes,
        error::{Error, Result},
        mailbox::{Broadcast, Mailbox, Notice},
        rooms::Membership,
    },
};

/// Dropping it lets go of the run and leaves every room.
pub struct Session {
    features: Arc<Features>,
    account: Account,
    mailbox: Arc<Mailbox>,
    playing: Option<RunSession>,
    deliveries: Deliveries,
    watchlist: Watchlist,
    leaderboard: Option<Membership>,
    friends: Option<Membership>,
    club: Option<Box<Membership>>,
    screen: Option<Box<Membership>>,
    /// With the code that it was joined by.
    lobby: Option<(String, Membership)>,
    online: Arc<OnlineGuard>,
}

impl Session {
    pub fn new(features: Arc<Features>, account: Account, mailbox: Arc<Mailbox>) -> Self {
        let online = features.presence.mark_online(&account, &mailbox);
        if let Some(watchers) = features.watching.watchers_of(account.id) {
            mailbox
                .post(Notice::Broadcast { membership: None, broadcast: Broadcast::of(watchers) });
        }
        Self {
            features,
            account,
            mailbox,
            playing: None,
            deliveries: Deliveries::new(),
            watchlist: Watchlist::default(),
            leaderboard: None,
            friends: None,
            club: None,
            screen: None,
            lobby: None,
            online,
        }
    }

    pub fn welcome(&self) -> Event {
        let node = &self.features.node;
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
            site: Site::clone(&node.site()),
        }
    }

    pub fn holds(&self, membership: Option<u64>) -> bool {
        let heat = self.playing.as_ref().and_then(RunSession::heat);
        let lobby = self.lobby.as_ref().map(|(_, membership)| membership);
        let single = [
            heat,
            lobby,
            self.leaderboard.as_ref(),
            self.friends.as_ref(),
            self.club.as_deref(),
            self.screen.as_deref(),
        ];
        let mut held = single.into_iter().flatten().chain(self.watchlist.memberships());
        membership.is_none_or(|membership| held.any(|held| held.id() == membership))
    }

    /// An error ends the socket; a request that fails is answered instead.
    pub async fn handle(&mut self, message: ClientMessage) -> Result<Replies> {
        match (message, &mut self.playing) {
            (ClientMessage::Act { seq, action }, Some(playing)) => {
                playing.act(&self.account, seq, &action).await
            }
            (ClientMessage::Act { seq, .. }, None) => {
                Ok(vec![Event::Refused { seq, reason: Refusal::NotStarted }.into()])
            }
            (ClientMessage::Request(request), _) => {
                let name = <&str>::from(&request);
                let is_delivery = matches!(request, Request::Deliver { .. });
                let player = self.account.id.0;
                let failed = |error: Error| {
                    let _about = tracing::error_span!("request", kind = name, player).entered();
                    Some(Event::Error { request: name.to_owned(), error: error.into_problem() })
                };
                let reply = Box::pin(self.serve_and_time(request)).await.unwrap_or_else(failed);
                // A delivery may take this socket's own run, which must not be told after it.
                let takeover = self.playing.as_mut().filter(|_| is_delivery);
                let takeover = takeover.and_then(RunSession::report_takeover);
                Ok(takeover.into_iter().chain(reply).map(ServerMessage::from).collect())
            }
        }
    }

    pub async fn check_run(&mut self) -> Result<Replies> {
        match &mut self.playing {
            Some(playing) => playing.check(&self.mailbox).await,
            None => Ok(Replies::new()),
        }
    }

    async fn serve_and_time(&mut self, request: Request) -> Result<Option<Event>> {
        let joining_since = request.opens_a_run().then(Instant::now);
        let reply = self.serve(request).await;
        if let Some(since) = joining_since {
            self.features.node.metrics.join_seconds.observe(since.elapsed().as_secs_f64());
        }
        reply
    }

    async fn serve(&mut self, request: Request) -> Result<Option<Event>> {
        let requester =
            Requester { mailbox: self.mailbox.clone(), at: self.features.node.clock.now() };
        let play = self.features.play.clone();
        let mut _permit = None;
        if request.opens_a_run() {
            self.playing = None;
            // Races begin in batches. An own board waits for the solver, and must not hold up others.
            if !matches!(
                request,
                Request::Race { .. }
                    | Request::EnterRace { .. }
                    | Request::Start { setup: Some(_), .. }
            ) {
                _permit = Some(play.permit_to_open().await?);
            }
        }
        let Self { features, account, mailbox, deliveries, watchlist, lobby, .. } = self;
        let races = &features.private_races;
        let joined =
            || lobby.as_ref().map(|(code, _)| code).ok_or_else(|| Error::not_found("lobby"));
        let mut opened = None;
        match request {
            Request::Start { game, mode, day, setup, rules_version } => {
                let game = features.node.game_with_rules(&game, rules_version)?;
                let request = StartRequest { game, mode, day, setup };
                opened = Some(features.free_play.start(account, &request, &requester).await?);
            }
            Request::Race { game, rules_version } => {
                let game = features.node.game_with_rules(&game, rules_version)?;
                opened = Some(features.heats.enter(account, game, &requester).await?);
            }
            Request::RaceGhost { run, code, rules_version } => {
                let ghost = (run, code.as_deref());
                opened = Some(
                    features.heats.race_replay(account, ghost, rules_version, &requester).await?,
                );
            }
            Request::RaceChallenge { code, rules_version } => {
                let challenges = &features.challenges;
                opened = Some(challenges.race(account, &code, rules_version, &requester).await?);
            }
            Request::EnterRace { code, rules_version } => {
                opened = Some(races.enter(account, &code, rules_version, &requester).await?);
            }
            Request::Resume { run, epoch } => {
                opened = Some(features.play.resume(account, run, epoch, &requester).await?);
            }
            Request::Deliver { run, after, actions } => {
                let delivered = deliveries
                    .take(&features.play, account, &requester, run, after, &actions)
                    .await?;
                return Ok(Some(Event::Delivered(delivered)));
            }
            Request::Leave => self.playing = None,

            Request::Watch { code, give_up_rank } => {
                let player = features.players.with_watch_code(&code).await?.id;
                let target = Target { player, link: Some(code) };
                watchlist.watch(&features.watching, account, mailbox, target, give_up_rank).await?;
            }
            Request::WatchPlayer { player, race, give_up_rank } => {
                let target = Target { player, link: race.as_deref().and_then(codes::read) };
                watchlist.watch(&features.watching, account, mailbox, target, give_up_rank).await?;
            }
            Request::Unwatch { code } => watchlist.unwatch(|it| it.link.as_ref() == Some(&code)),
            Request::UnwatchPlayer { player } => watchlist.unwatch(|it| it.player == player),
            Request::Cheer { player, cheer } => {
                watchlist.cheer(&features.watching, account, player, cheer).await?
            }

            Request::Follow { game, board, friends } => {
                let choice = Choice { game: &game, leaderboard: &board, among_friends: friends };
                self.leaderboard = Some(features.leaderboards.follow(account, choice, mailbox)?);
            }
            Request::Unfollow => self.leaderboard = None,
            Request::FollowFriends => {
                self.friends = Some(features.friends.follow(account.id, mailbox).await?);
            }
            Request::UnfollowFriends => self.friends = None,
            Request::FollowClub { club } => {
                self.club = Some(features.clubs.follow(account, club, mailbox).await?.into());
            }
            Request::UnfollowClub => self.club = None,

            Request::JoinLobby { code } => {
                let membership = races.join(account, &code, mailbox).await?;
                *lobby = Some((code, membership));
            }
            Request::LeaveLobby => {
                // If it fails, they count as one whose connection has dropped.
                if let Some((code, _membership)) = lobby.take() {
                    races.leave(account, &code).await.ok();
                }
            }
            Request::Ready { is_ready } => races.set_ready(account, joined()?, is_ready).await?,
            Request::StartRace => races.start_round(account, joined()?).await?,
            Request::Rematch { round } => races.rematch(account, joined()?, round).await?,
            Request::FollowScreen { code } => {
                self.screen = Some(races.follow_screen(account, &code, mailbox).await?.into());
            }
            Request::UnfollowScreen => self.screen = None,

            Request::Ping { sent } => {
                let saved = self.playing.as_ref().and_then(RunSession::saved);
                return Ok(Some(Event::Pong { sent, now: features.node.clock.now(), saved }));
            }
            Request::Hello { .. } => return Ok(Some(self.welcome())),
            Request::Unknown => {
                return Err(Error::denied(ErrorCode::BadRequest, "no such type of message"));
            }
        }
        match opened {
            None => Ok(None),
            Some(Opened::Elsewhere(run)) => Ok(Some(Event::Superseded { run })),
            Some(Opened::Driving(driver)) => self.take_up(driver).await.map(Some),
        }
    }

    async fn take_up(&mut self, driver: Driver) -> Result<Event> {
        let heat =
            self.features.heats.follow_heat(&self.account, driver.run(), &self.mailbox).await?;
        let playing = self.playing.insert(RunSession::new(driver, heat, &self.online));
        Ok(playing.present(&self.mailbox))
    }
}
