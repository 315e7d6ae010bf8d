//! The invitations by which people get into a members-only site. Whoever has an account is a member.

mod routes;
mod store;

use std::sync::Arc;

use parlor_shared::{
    day::DAY_MS,
    protocol::api::{Act, MAX_INVITATION_NOTE, NewSiteInvitation, SiteInvitation},
};

pub use self::routes::routes;
use crate::{
    features::{
        clubs,
        players::{Newcomer, Players, store::no_invitation},
        staff::{Moderator, Object},
    },
    platform::{
        codes,
        error::Result,
        http::{plain_text, within},
        node::Node,
    },
};

const JOIN_PATH: &str = "/join";
/// 60 bits, and wrong ones are counted.
const CODE_LENGTH: usize = 12;
const MAX_DAYS: u32 = 3650;
const MAX_USES: u32 = 1_000_000;

pub struct Membership {
    node: Arc<Node>,
    players: Arc<Players>,
}

impl Membership {
    pub fn new(node: Arc<Node>, players: Arc<Players>) -> Self {
        Self { node, players }
    }

    async fn invite(&self, by: &Moderator, wanted: NewSiteInvitation) -> Result<SiteInvitation> {
        let days = wanted.days.map(|days| within("days", days, MAX_DAYS)).transpose()?;
        let code = codes::generate(CODE_LENGTH);
        let invitation = SiteInvitation {
            link: self.node.link_with_code(JOIN_PATH, &code),
            code,
            note: plain_text("the note", &wanted.note, MAX_INVITATION_NOTE)?,
            created_at: by.asked_at,
            expires_at: days.map(|days| by.asked_at + i64::from(days) * DAY_MS),
            max_uses: wanted.max_uses.map(|uses| within("max_uses", uses, MAX_USES)).transpose()?,
            uses: 0,
        };
        let entry = by.log_entry(Act::Invite, Object::Text(&invitation.note));
        store::add(&self.node.db, &invitation, entry).await?;
        Ok(invitation)
    }

    /// Those who came by it stay.
    async fn withdraw(&self, by: Moderator, code: &str) -> Result<()> {
        let code = codes::read(code).ok_or_else(no_invitation)?;
        let entry = move |note: &str| by.log_entry(Act::WithdrawInvitation, Object::Text(note));
        store::remove(&self.node.db, code, entry).await
    }

    fn invited<'a>(&self, newcomer: Newcomer<'a>, code: &str) -> Result<Newcomer<'a>> {
        let code = codes::read(code).ok_or_else(no_invitation)?;
        let invitation = match code.len() {
            clubs::CODE_LENGTH => clubs::store::admits_to_site(code),
            _ => store::use_once(code, self.node.clock.now()),
        };
        Ok(Newcomer { invitation: Some(invitation), ..newcomer })
    }
}
