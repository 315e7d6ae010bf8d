//! One folder for each feature, with its rules, SQL (`store`), routes and messages.
//!
//! Each uses only those that `tests/layers` lists before it, and they are made here in that order.

pub mod access;
pub mod analysis;
pub mod backups;
pub mod barred_words;
pub mod challenges;
pub mod clubs;
pub mod coins;
pub mod deals;
pub mod erasure;
pub mod export;
pub mod free_play;
pub mod friends;
pub mod heats;
pub mod history;
pub mod home;
pub mod leaderboards;
pub mod membership;
pub mod merging;
pub mod moderation;
pub mod play;
pub mod player_jobs;
pub mod players;
pub mod presence;
pub mod private_races;
pub mod profiles;
pub mod qr;
pub mod read_keys;
pub mod results;
pub mod runs;
pub mod site;
pub mod staff;
pub mod streaks;
pub mod uploads;
pub mod watching;

use std::sync::Arc;

use self::{
    access::Access,
    analysis::Analyses,
    challenges::Challenges,
    clubs::Clubs,
    deals::Deals,
    erasure::Erasure,
    export::Export,
    free_play::FreePlay,
    friends::Friends,
    heats::{FinishPublisher, Heats},
    history::History,
    home::Home,
    leaderboards::Leaderboards,
    membership::Membership,
    merging::Merging,
    moderation::Moderation,
    play::{Play, RunObserver},
    player_jobs::PlayerJobs,
    players::Players,
    presence::Presence,
    private_races::{PrivateRaces, ProgressPublisher},
    profiles::Profiles,
    results::Results,
    site::{SiteOptions, SiteSettings},
    staff::Staff,
    uploads::Uploads,
    watching::{Publisher, Watching},
};
use crate::platform::{error::Result, http::Routes, node::Node, tasks::Tasks};

pub struct Features {
    pub node: Arc<Node>,
    pub players: Arc<Players>,
    pub presence: Arc<Presence>,
    pub staff: Arc<Staff>,
    pub site: Arc<SiteSettings>,
    pub friends: Arc<Friends>,
    pub access: Arc<Access>,
    pub leaderboards: Arc<Leaderboards>,
    pub play: Arc<Play>,
    pub free_play: Arc<FreePlay>,
    pub heats: Arc<Heats>,
    pub challenges: Arc<Challenges>,
    pub private_races: Arc<PrivateRaces>,
    pub watching: Arc<Watching>,
    pub clubs: Arc<Clubs>,
    pub history: Arc<History>,
    uploads: Arc<Uploads>,
    analyses: Arc<Analyses>,
    moderation: Arc<Moderation>,
    profiles: Arc<Profiles>,
    home: Arc<Home>,
    erasure: Arc<Erasure>,
    membership: Arc<Membership>,
    merging: Arc<Merging>,
    export: Arc<Export>,
}

impl Features {
    /// Makes the features, and starts their background tasks.
    pub async fn start(node: Arc<Node>, site: SiteOptions, tasks: &Tasks) -> Result<Self> {
        let players = Arc::new(Players::start(node.clone(), tasks));
        let presence = Presence::start(node.clone(), tasks).await;
        let staff = Arc::new(Staff::new(node.clone(), players.clone()));
        let site = SiteSettings::start(node.clone(), presence.clone(), site, tasks).await?;
        let friends = Arc::new(Friends::start(node.clone(), tasks));
        let deals = Arc::new(Deals::new(node.clone()));
        let access = Arc::new(Access::new(node.clone(), deals.clone()));
        let leaderboards = Arc::new(Leaderboards::start(node.clone(), deals.clone(), tasks).await?);
        let results = Results::new(node.clone(), leaderboards.clone());
        let observers: Vec<Arc<dyn RunObserver>> = vec![
            Arc::new(FinishPublisher(node.pubsub.clone())),
            ProgressPublisher::start(node.clone(), tasks),
            Publisher::start(node.clone(), tasks).await,
        ];
        let play = Play::start(node.clone(), access.clone(), results, observers, tasks).await;
        let free_play = FreePlay::new(node.clone(), deals.clone(), access.clone(), play.clone());
        let uploads = Arc::new(Uploads::new(node.clone()));
        let heats = Heats::start(node.clone(), deals.clone(), access.clone(), play.clone(), tasks);
        let heats = Arc::new(heats);
        let challenges = Challenges {
            node: node.clone(),
            access: access.clone(),
            play: play.clone(),
            heats: heats.clone(),
        };
        let private_races =
            PrivateRaces::start(node.clone(), deals, access.clone(), play.clone(), tasks);
        let watching =
            Watching::start(node.clone(), players.clone(), presence.clone(), access.clone(), tasks)
                .await;
        let history = Arc::new(History::start(node.clone(), access.clone(), tasks));
        let analyses = Arc::new(Analyses { node: node.clone(), access: access.clone() });
        let profiles = Arc::new(Profiles::new(node.clone(), access.clone()));
        let home = Home::start(&node, presence.clone(), leaderboards.clone(), tasks);
        let jobs = Arc::new(PlayerJobs::new(node.clone(), leaderboards.clone()));
        tasks.spawn(jobs.clone().finish_jobs_forever());
        let erasure = Arc::new(Erasure::new(node.clone(), jobs.clone()));
        tasks.spawn(erasure.clone().sweep_forever());
        let moderation = Moderation {
            node: node.clone(),
            players: players.clone(),
            access: access.clone(),
            leaderboards: leaderboards.clone(),
            history: history.clone(),
            profiles: profiles.clone(),
            jobs: jobs.clone(),
        };
        let merging = Merging::new(node.clone(), players.clone(), jobs);
        let export = Export::new(node.clone(), players.clone(), friends.clone(), history.clone());
        let clubs = Arc::new(Clubs::new(node.clone()));
        let membership = Arc::new(Membership::new(node.clone(), players.clone()));
        Ok(Self {
            node,
            players,
            presence,
            staff,
            site,
            membership,
            friends,
            access,
            leaderboards,
            play,
            free_play: Arc::new(free_play),
            uploads,
            heats,
            challenges: Arc::new(challenges),
            analyses,
            private_races,
            watching: Arc::new(watching),
            clubs,
            history,
            profiles,
            home: Arc::new(home),
            erasure,
            moderation: Arc::new(moderation),
            merging: Arc::new(merging),
            export: Arc::new(export),
        })
    }

    /// Those under `/api/v1`.
    pub fn routes(&self) -> Routes {
        Routes::new()
            .merge(players::routes::routes(&self.players))
            .merge(staff::routes(&self.staff))
            .merge(read_keys::routes())
            .merge(site::routes(&self.site))
            .merge(membership::routes(&self.membership))
            .merge(barred_words::routes())
            .merge(backups::routes())
            .merge(friends::routes(&self.friends))
            .merge(leaderboards::routes(&self.leaderboards))
            .merge(free_play::routes(&self.free_play))
            .merge(uploads::routes(&self.uploads))
            .merge(challenges::routes(&self.challenges))
            .merge(private_races::routes(&self.private_races))
            .merge(clubs::routes(&self.clubs))
            .merge(history::routes(&self.history))
            .merge(analysis::routes(&self.analyses))
            .merge(profiles::routes(&self.profiles))
            .merge(home::routes(&self.home))
            .merge(erasure::routes(&self.erasure))
            .merge(moderation::routes(&self.moderation))
            .merge(merging::routes(&self.merging))
            .merge(export::routes(&self.export))
            .merge(qr::routes())
    }
}
