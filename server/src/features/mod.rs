//! The features of a node, wired together. Each uses only those made before it.

pub mod access;
pub mod coins;
pub mod deals;
pub mod erasure;
pub mod export;
pub mod free_play;
pub mod friends;
pub mod heats;
pub mod history;
pub mod leaderboards;
pub mod merging;
pub mod moderation;
pub mod play;
pub mod player_jobs;
pub mod players;
pub mod presence;
pub mod private_races;
pub mod qr;
pub mod results;
pub mod runs;
pub mod streaks;
pub mod watching;

use std::sync::Arc;

use self::{
    access::Access, deals::Deals, free_play::FreePlay, friends::Friends, heats::Races,
    history::History, leaderboards::Leaderboards, moderation::Moderation, play::Play,
    players::Players, presence::Presence, private_races::PrivateRaces, watching::Watching,
};
use crate::{
    app::WriteCheck,
    platform::{node::Node, tasks::Tasks, timers::Alarms, tokens::OperatorToken},
    transport::{http::Assets, socket::Roster},
};

pub struct App {
    pub node: Arc<Node>,
    pub players: Players,
    pub presence: Arc<Presence>,
    pub friends: Friends,
    pub access: Arc<Access>,
    pub play: Arc<Play>,
    pub free_play: FreePlay,
    pub races: Races,
    pub private_races: PrivateRaces,
    pub watching: Watching,
    pub history: History,
    pub leaderboards: Leaderboards,
    pub moderation: Moderation,
    pub sockets: Arc<Roster>,
    pub alarms: Arc<Alarms>,
    pub operator_token: OperatorToken,
    pub assets: Assets,
    pub write_check: WriteCheck,
}

impl App {
    pub async fn start(
        node: Arc<Node>,
        operator_token: OperatorToken,
        assets: Assets,
        tasks: &Tasks,
    ) -> Arc<Self> {
        let players = Players::new(node.clone());
        let presence = Presence::start(node.clone(), tasks).await;
        let deals = Arc::new(Deals::new(node.clone()));
        let access = Arc::new(Access::new(node.clone()));
        let play = Play::start(node.clone(), tasks).await;
        let sockets = Arc::new(Roster::new(node.metrics.sockets.clone()));
        let alarms = Arc::new(Alarms::default());
        tasks.spawn(sockets.clone().find_silent_forever());
        tasks.spawn(sockets.clone().keep_vigil_forever());
        tasks.spawn(players.clone().sweep_forever());
        tasks.spawn(players.clone().finish_jobs_forever());
        tasks.spawn(alarms.clone().ring_forever(node.clock.clone()));
        tasks.spawn(node.clone().align_clock_forever());
        Arc::new(Self {
            friends: Friends::new(node.clone(), players.clone()),
            races: Races::new(node.clone(), deals.clone(), access.clone(), play.clone()),
            private_races: PrivateRaces::new(
                node.clone(),
                deals.clone(),
                access.clone(),
                play.clone(),
            ),
            watching: Watching::start(node.clone(), presence.clone(), access.clone(), tasks).await,
            history: History::new(node.clone(), access.clone()),
            moderation: Moderation::new(node.clone(), players.clone()),
            leaderboards: Leaderboards::start(node.clone(), deals.clone(), tasks),
            free_play: FreePlay {
                node: node.clone(),
                deals,
                access: access.clone(),
                play: play.clone(),
            },
            node,
            players,
            presence,
            access,
            play,
            sockets,
            alarms,
            operator_token,
            assets,
            write_check: WriteCheck::default(),
        })
    }
}
