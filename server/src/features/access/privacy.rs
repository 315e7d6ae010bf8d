//! Whom a player lets see them: by their audience, their friends, their clubs and their blocks.

use parlor_shared::protocol::{Audience, PlayerId, api::Relationship};

use crate::{
    features::{friends::store::Relation, players::Account},
    platform::population::Population,
};

#[derive(Clone, Copy)]
pub struct Viewer<'a> {
    /// `None` for whoever fetches a link's preview.
    pub account: Option<&'a Account>,
    /// The watch code, or the code of a private race, that they came with.
    pub link: Option<&'a str>,
}

impl<'a> From<&'a Account> for Viewer<'a> {
    fn from(account: &'a Account) -> Self {
        Self { account: Some(account), link: None }
    }
}

/// Whom a player lets in, as it was when it was read.
#[derive(PartialEq)]
pub struct Privacy {
    pub owner: Account,
    pub(super) relations: Vec<Relation>,
    /// In order.
    pub(super) clubmates: Vec<PlayerId>,
}

impl Privacy {
    /// Whether the viewer is let in only as a rival, which ends with no change to the privacy.
    pub fn admits_only_as_rival(&self, viewer: Viewer<'_>) -> bool {
        matches!(self.admit(viewer), Admission::AsRival)
    }

    /// Whether a ban, a block or their population keeps the viewer out, whatever the audience.
    pub(super) fn bars(&self, Viewer { account, .. }: Viewer<'_>) -> bool {
        let population = account.map_or(Population::People, |account| account.population);
        self.owner.is_banned
            || self.owner.population != population
            || self.relation_to(account).is_some_and(Relation::is_barred)
    }

    fn relation_to(&self, account: Option<&Account>) -> Option<&Relation> {
        self.relations.iter().find(|relation| account.is_some_and(|it| it.id == relation.player.id))
    }

    pub(super) fn admit(&self, viewer: Viewer<'_>) -> Admission {
        let Viewer { account, link } = viewer;
        let owner = &self.owner;
        let id = account.map(|account| account.id);
        let relation = self.relation_to(account);
        match owner.audience {
            _ if id == Some(owner.id) => Admission::Allowed,
            _ if self.bars(viewer) => Admission::Refused,
            Audience::Nobody => Admission::Refused,
            Audience::Link if link == Some(&owner.watch_code) => Admission::Allowed,
            _ if relation.is_some_and(|relation| relation.relationship == Relationship::Friend) => {
                Admission::Allowed
            }
            _ if id.is_some_and(|id| self.clubmates.binary_search(&id).is_ok()) => {
                Admission::AsClubmate
            }
            _ => Admission::AsRival,
        }
    }
}

pub enum Admission {
    Allowed,
    /// To their boards and replays, but not to their profile.
    AsClubmate,
    /// Only to the runs of a private race that is open, by being in its lobby or by its code.
    AsRival,
    Refused,
}
