//! The features of a node, wired together. Each uses only those made before it.

use std::sync::Arc;

use crate::{
    access::Access,
    alarms::Alarms,
    deals::Deals,
    http::Assets,
    leaderboard::Leaderboards,
    node::Node,
    play::{FreePlay, Play},
    players::Players,
    race::Races,
    socket::Roster,
    tasks::Tasks,
    tokens::OperatorToken,
    watch::Watching,
};

pub struct App {
    pub node: Arc<Node>,
    pub players: Players,
    pub play: Arc<Play>,
    pub free_play: FreePlay,
    pub races: Races,
    pub watching: Watching,
    pub leaderboards: Leaderboards,
    pub sockets: Arc<Roster>,
    pub alarms: Arc<Alarms>,
    pub operator_token: OperatorToken,
    pub assets: Assets,
}

impl App {
    pub async fn start(
        node: Node,
        operator_token: OperatorToken,
        assets: Assets,
        tasks: &Tasks,
    ) -> Arc<Self> {
        let node = Arc::new(node);
        let deals = Arc::new(Deals::new(node.clone()));
        let access = Arc::new(Access::new(node.clone(), deals.clone()));
        let play = Play::start(node.clone(), tasks).await;
        let sockets = Arc::new(Roster::new(node.metrics.sockets.clone()));
        let alarms = Arc::new(Alarms::default());
        tasks.spawn(sockets.clone().find_silent_forever());
        tasks.spawn(sockets.clone().keep_vigil_forever());
        tasks.spawn(alarms.clone().ring_forever(node.clock.clone()));
        tasks.spawn(node.clone().align_clock_forever());
        Arc::new(Self {
            players: Players::new(node.clone()),
            races: Races::new(node.clone(), deals.clone(), play.clone()),
            watching: Watching::new(node.clone(), access.clone()),
            leaderboards: Leaderboards::start(node.clone(), deals.clone(), tasks),
            free_play: FreePlay { node: node.clone(), deals, access, play: play.clone() },
            node,
            play,
            sockets,
            alarms,
            operator_token,
            assets,
        })
    }
}
