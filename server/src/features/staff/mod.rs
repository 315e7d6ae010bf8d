//! The site's owners and moderators, and the log of what they do.

mod act_log;
mod audit_log;
mod caller;
mod routes;
mod store;

use std::{sync::Arc, time::Duration};

use parlor_shared::protocol::{
    PlayerId, Role,
    api::{Act, OwnerLink, Session},
};

use self::act_log::Acts;
pub use self::{
    act_log::log_acts,
    audit_log::Object,
    caller::{Moderator, Owner, forbidden},
    routes::routes,
};
use crate::{
    features::players::{Account, Browser, Newcomer, Players, account_topic},
    platform::{clock::millis, codes, db::Statement, error::Result, node::Node, tokens},
};

/// 100 bits, like a recovery code.
const LINK_CODE_LENGTH: usize = 20;
/// It is printed, and so may lie in a log that others read later.
const LINK_LIFETIME: Duration = Duration::from_hours(24);

pub struct Staff {
    node: Arc<Node>,
    players: Arc<Players>,
}

impl Staff {
    pub fn new(node: Arc<Node>, players: Arc<Players>) -> Self {
        Self { node, players }
    }

    /// `None` once the site has an owner.
    pub async fn first_owner_link(&self) -> Result<Option<OwnerLink>> {
        if store::has_owner(&self.node.db).await? {
            return Ok(None);
        }
        self.make_link(None).await.map(Some)
    }

    async fn make_link(&self, entry: Option<Statement>) -> Result<OwnerLink> {
        let code = codes::generate(LINK_CODE_LENGTH);
        let now = self.node.clock.now();
        let expires_at = now + millis(LINK_LIFETIME);
        store::add_link(&self.node.db, tokens::hash(&code), (now, expires_at), entry).await?;
        Ok(OwnerLink { link: self.node.link_with_code("/admin", &code), code, expires_at })
    }

    /// Makes the browser's player an owner. The link also lets a stranger into a members-only site.
    async fn use_link(
        &self,
        browser: &mut Browser,
        newcomer: Newcomer<'_>,
        code: &str,
        acts: Acts,
    ) -> Result<Session> {
        let hash = tokens::hash(&codes::read(code).ok_or_else(store::no_link)?);
        let asked_at = self.node.clock.now();
        let mut is_new = false;
        if browser.current().is_none() {
            let invitation = Some(store::find_link(hash, asked_at));
            self.players.add_guest_to(browser, Newcomer { invitation, ..newcomer }).await?;
            is_new = true;
        }
        let (account, _) = browser.current().ok_or_else(store::no_link)?;
        account.refuse_if_banned()?;
        let opener = Moderator { account: Some(account.clone()), asked_at, acts };
        let entry = opener.log_entry(Act::UseOwnerLink, Object::Site);
        let owner = store::use_link(&self.node.db, hash, account.id, asked_at, entry).await?;
        self.publish(&owner);
        Ok(Session { is_new, ..owner.session() })
    }

    async fn set_role(&self, by: &Moderator, player: PlayerId, role: Option<Role>) -> Result<()> {
        // So a site is never left without an owner by mistake.
        if by.account.as_ref().is_some_and(|account| account.id == player) {
            return Err(forbidden("only another owner can change an owner's role"));
        }
        let act = match role {
            Some(Role::Owner) => Act::MakeOwner,
            Some(Role::Moderator) => Act::MakeModerator,
            None => Act::RemoveRole,
        };
        let entry = by.log_entry(act, Object::Player(player));
        self.publish(&store::set_role(&self.node.db, player, role, entry).await?);
        Ok(())
    }

    fn publish(&self, account: &Account) {
        self.node.pubsub.publish(&account_topic(), &account.me());
    }
}
