//! Reports from players, and moderators' decisions on names, bans and results.

mod details;
mod names;
mod results;
mod routes;
pub mod store;

use std::sync::Arc;

use parlor_shared::protocol::{
    PlayerId,
    api::{Act, Report},
};

pub use self::routes::routes;
use crate::{
    features::{
        access::Access,
        erasure::publish_removal,
        friends,
        history::History,
        leaderboards::Leaderboards,
        player_jobs::PlayerJobs,
        players::{Account, Players},
        profiles::Profiles,
        staff::{Moderator, Object, forbidden},
    },
    platform::{
        error::{Error, Result},
        node::Node,
    },
};

pub struct Moderation {
    pub node: Arc<Node>,
    pub players: Arc<Players>,
    pub access: Arc<Access>,
    pub leaderboards: Arc<Leaderboards>,
    pub history: Arc<History>,
    pub profiles: Arc<Profiles>,
    pub jobs: Arc<PlayerJobs>,
}

impl Moderation {
    async fn report(&self, reporter: &Account, Report { player, run }: Report) -> Result<()> {
        if self.players.with_id(player).await?.population != reporter.population {
            return Err(Error::not_found("player"));
        }
        match run {
            Some(run) => store::results::add_report(&self.node.db, reporter.id, player, run).await,
            None => store::names::add_report(&self.node.db, reporter.id, player).await,
        }
    }

    async fn ban(&self, by: &Moderator, player: PlayerId) -> Result<()> {
        // An owner who banned themselves would be locked out.
        if self.subject(by, player).await?.role.is_some() && by.account.is_some() {
            return Err(forbidden("an owner or a moderator must lose that role before a ban"));
        }
        let relations = friends::store::relations(&self.node.db, player).await?;
        let entry = by.log_entry(Act::Ban, Object::Player(player));
        store::bans::ban(&self.node.db, player, self.node.clock.now(), entry).await?;
        self.leaderboards.note_outbox_filled();
        publish_removal(&self.node.pubsub, player, &relations);
        Ok(())
    }

    async fn lift_ban(&self, by: &Moderator, player: PlayerId) -> Result<()> {
        self.subject(by, player).await?;
        let entry = by.log_entry(Act::LiftBan, Object::Player(player));
        store::bans::lift_ban(&self.node.db, player, entry).await?;
        self.jobs.work_on_job(player).await;
        Ok(())
    }

    /// The player, if this moderator may act on them.
    async fn subject(&self, by: &Moderator, player: PlayerId) -> Result<Account> {
        let account = self.players.with_id(player).await?;
        by.refuse_if_outranked(&account)?;
        Ok(account)
    }
}
