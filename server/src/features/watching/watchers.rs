//! This node's watchers of one player, and what each of them may see.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use parlor_shared::protocol::{Event, Player, PlayerId, RunId, View, Watched};

use super::{messages::Crowd, watched_run::Sighting};
use crate::{
    features::{
        access::{Access, Door, Sight, Subject, Viewer},
        players::Account,
    },
    platform::{
        error::{Error, Result},
        mailbox::Broadcast,
        rooms::{Member, Members},
    },
};

pub struct Watcher {
    account: Account,
    link: Option<String>,
    gives_up_rank: bool,
    shown: Shown,
    /// For a rival, the codes of the races that they shared with the player when last checked.
    races: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shown {
    /// They are owed a `watching`, and get nothing until they have it.
    NotYet,
    NoRun,
    Run(RunId, Sight),
    /// They have been told that they may no longer watch.
    Ended,
}

impl Watcher {
    pub fn new(account: Account, link: Option<String>, gives_up_rank: bool) -> Self {
        Self { account, link, gives_up_rank, shown: Shown::NotYet, races: Vec::new() }
    }

    pub fn sight(&self) -> Sight {
        if let Shown::Run(_, sight) = self.shown { sight } else { Sight::Nothing }
    }

    fn viewer(&self) -> Viewer<'_> {
        Viewer { account: Some(&self.account), link: self.link.as_deref() }
    }
}

pub struct Gallery {
    pub player: PlayerId,
    access: Arc<Access>,
    /// `None` before it is read, and once the player is erased.
    door: Option<Door>,
    /// Those who are seated were judged by an earlier door.
    has_door_changed: bool,
    /// Each watcher but the player, with their number of sockets.
    onlookers: BTreeMap<PlayerId, (Player, u32)>,
    /// The `watching` for each sight and link, while the replica has not changed.
    introductions: HashMap<(Sight, Option<String>), Arc<Broadcast>>,
}

impl Gallery {
    pub fn new(access: Arc<Access>, player: PlayerId) -> Self {
        let (onlookers, introductions) = Default::default();
        Self { player, access, door: None, has_door_changed: false, onlookers, introductions }
    }

    pub fn crowd(&self) -> Crowd {
        let named =
            self.onlookers.values().take(Crowd::MAX_NAMED).map(|(player, _)| player.clone());
        Crowd { count: self.onlookers.len() as u32, named: named.collect() }
    }

    /// Call it when the replica changes.
    pub fn forget_introductions(&mut self) {
        self.introductions.clear();
    }

    /// Fails unless the newcomer may watch.
    pub async fn check(&mut self, newcomer: &Watcher) -> Result<()> {
        // The news of a friendship that was just made may still be on its way.
        self.read_door().await?;
        if self.may_stay(newcomer).await? { Ok(()) } else { Err(Error::not_found("player")) }
    }

    pub async fn seat(
        &mut self,
        newcomer: &mut Member<Watcher>,
        seen: Option<&Sighting>,
    ) -> Result<()> {
        if let Some(seen) = seen.filter(|_| newcomer.guest.gives_up_rank)
            && self.sight(&newcomer.guest, seen).await? == Sight::ProgressOnly
        {
            self.access.give_up_rank(&newcomer.guest.account, &seen.info).await?;
        }
        self.introduce(newcomer, seen).await?;
        let account = &newcomer.guest.account;
        if account.id != self.player {
            self.onlookers.entry(account.id).or_insert_with(|| (account.player(), 0)).1 += 1;
        }
        Ok(())
    }

    pub fn unseat(&mut self, watcher: &Watcher) {
        let id = watcher.account.id;
        if let Some((_, sockets)) =
            self.onlookers.get_mut(&id).filter(|_| watcher.shown != Shown::Ended)
        {
            *sockets -= 1;
            if *sockets == 0 {
                self.onlookers.remove(&id);
            }
        }
    }

    /// Reads the door again. If it has changed, everyone is judged anew, and some are shown out.
    pub async fn check_all(
        &mut self,
        members: &mut Members<Watcher>,
        seen: Option<&Sighting>,
    ) -> Result<()> {
        self.read_door().await?;
        if !self.has_door_changed {
            return Ok(());
        }
        for member in members.values_mut().filter(|member| member.guest.shown != Shown::Ended) {
            if self.may_stay(&member.guest).await? {
                member.guest.shown = Shown::NotYet;
            } else {
                self.show_out(member);
            }
        }
        self.has_door_changed = false;
        self.introduce_where_owed(members, seen).await
    }

    /// Shows out the rivals who no longer share a race with the player, and judges anew those who
    /// have left one of several. No news tells of that, so call it often.
    pub async fn check_rivals(&mut self, members: &mut Members<Watcher>) -> Result<()> {
        let Some(door) = &self.door else { return Ok(()) };
        let is_rival = |member: &&mut Member<Watcher>| {
            member.guest.shown != Shown::Ended && door.needs_a_race(member.guest.viewer())
        };
        let watching: Vec<_> = members.values_mut().filter(is_rival).collect();
        if watching.is_empty() {
            return Ok(());
        }
        let rivals = self.access.rivals(door).await?;
        for member in watching {
            let shared = rivals.iter().filter(|(rival, _)| *rival == member.guest.account.id);
            let races: Vec<_> = shared.map(|(_, code)| code.clone()).collect();
            if races.is_empty() {
                self.show_out(member);
            } else if member.guest.races.iter().any(|code| !races.contains(code)) {
                member.guest.shown = Shown::NotYet;
            }
            member.guest.races = races;
        }
        Ok(())
    }

    fn show_out(&mut self, member: &mut Member<Watcher>) {
        self.unseat(&member.guest);
        member.guest.shown = Shown::Ended;
        member.send(&Broadcast::of(Event::WatchEnded { player: self.player }));
    }

    pub async fn introduce_to_all(
        &mut self,
        members: &mut Members<Watcher>,
        seen: Option<&Sighting>,
    ) -> Result<()> {
        self.forget_introductions();
        let mut introduced = Ok(());
        for member in members.values_mut().filter(|member| member.guest.shown != Shown::Ended) {
            match introduced {
                Ok(()) => introduced = self.introduce(member, seen).await,
                // The database is down, and the next tick tries again.
                Err(_) => member.guest.shown = Shown::NotYet,
            }
        }
        introduced
    }

    pub async fn introduce_where_owed(
        &mut self,
        members: &mut Members<Watcher>,
        seen: Option<&Sighting>,
    ) -> Result<()> {
        for member in members.values_mut().filter(|member| member.guest.shown == Shown::NotYet) {
            self.introduce(member, seen).await?;
        }
        Ok(())
    }

    async fn introduce(
        &mut self,
        member: &mut Member<Watcher>,
        seen: Option<&Sighting>,
    ) -> Result<()> {
        let watcher = &mut member.guest;
        // Until access is decided, the watcher gets nothing of this run.
        let sight = match (seen, std::mem::replace(&mut watcher.shown, Shown::NotYet)) {
            (None, _) => Sight::Nothing,
            (Some(seen), Shown::Run(run, Sight::Full)) if run == seen.info.id => Sight::Full,
            (Some(seen), _) => self.sight(watcher, seen).await?,
        };
        let Some(door) = &self.door else { return Ok(()) };
        watcher.shown = seen.map_or(Shown::NoRun, |seen| Shown::Run(seen.info.id, sight));
        let seen = seen.filter(|_| sight != Sight::Nothing);
        let link = watcher.link.clone();
        member.send(self.introductions.entry((sight, link.clone())).or_insert_with(|| {
            Broadcast::of(Event::Watching(Watched {
                code: link.unwrap_or_default(),
                player: door.owner.player(),
                run: seen.map(|seen| seen.info.clone()),
                is_live: seen.is_some_and(|seen| seen.shown_at.is_some()),
                view: seen.map_or(View::Nothing, |seen| seen.view(sight)),
                outcome: seen.and_then(|seen| seen.run.outcome()),
            }))
        }));
        Ok(())
    }

    async fn read_door(&mut self) -> Result<()> {
        let door = self.access.door(self.player).await?;
        if door != self.door {
            self.has_door_changed = self.door.is_some();
            self.door = door;
            self.forget_introductions();
        }
        Ok(())
    }

    async fn may_stay(&self, watcher: &Watcher) -> Result<bool> {
        let Some(door) = &self.door else { return Ok(false) };
        Ok(self.access.sight(watcher.viewer(), Subject::Feed(door)).await? == Sight::Full)
    }

    async fn sight(&self, watcher: &Watcher, seen: &Sighting) -> Result<Sight> {
        let Some(door) = &self.door else { return Ok(Sight::Nothing) };
        self.access.sight(watcher.viewer(), Subject::Run(door, &seen.info)).await
    }
}
