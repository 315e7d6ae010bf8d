//! This node's watchers of one player, and what each of them may see.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use parlor_shared::protocol::{Event, Player, PlayerId, RunId, View, Watched};

use super::{messages::WatcherList, watched_run::WatchedRun};
use crate::{
    features::{
        access::{Access, Privacy, Subject, Viewer, Visibility},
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
    Run(RunId, Visibility),
    /// They have been told that they may no longer watch.
    Ended,
}

impl Watcher {
    pub fn new(account: Account, link: Option<String>, gives_up_rank: bool) -> Self {
        Self { account, link, gives_up_rank, shown: Shown::NotYet, races: Vec::new() }
    }

    pub fn visibility(&self) -> Visibility {
        if let Shown::Run(_, visibility) = self.shown { visibility } else { Visibility::Nothing }
    }

    fn viewer(&self) -> Viewer<'_> {
        Viewer { account: Some(&self.account), link: self.link.as_deref() }
    }
}

pub struct Watchers {
    pub player: PlayerId,
    access: Arc<Access>,
    /// `None` before it is read, and once the player is erased.
    privacy: Option<Privacy>,
    /// The present watchers were admitted under an earlier privacy.
    has_privacy_changed: bool,
    /// Each watcher but the player, with their number of sockets.
    others: BTreeMap<PlayerId, (Player, u32)>,
    /// The `watching` for each visibility and link, while the replica has not changed.
    views: HashMap<(Visibility, Option<String>), Arc<Broadcast>>,
}

impl Watchers {
    pub fn new(access: Arc<Access>, player: PlayerId) -> Self {
        Self {
            player,
            access,
            privacy: None,
            has_privacy_changed: false,
            others: BTreeMap::new(),
            views: HashMap::new(),
        }
    }

    pub fn list(&self) -> WatcherList {
        let named =
            self.others.values().take(WatcherList::MAX_NAMED).map(|(player, _)| player.clone());
        WatcherList { count: self.others.len() as u32, named: named.collect() }
    }

    /// Call it when the replica changes.
    pub fn forget_views(&mut self) {
        self.views.clear();
    }

    /// Fails unless the newcomer may watch.
    pub async fn check(&mut self, newcomer: &Watcher) -> Result<()> {
        // The message about a friendship that was just made may still be on its way.
        self.read_privacy().await?;
        if self.may_stay(newcomer).await? { Ok(()) } else { Err(Error::not_found("player")) }
    }

    pub async fn add(
        &mut self,
        newcomer: &mut Member<Watcher>,
        seen: Option<&WatchedRun>,
    ) -> Result<()> {
        if let Some(seen) = seen.filter(|_| newcomer.state.gives_up_rank)
            && self.visibility(&newcomer.state, seen).await? == Visibility::ProgressOnly
        {
            self.access.give_up_rank(&newcomer.state.account, &seen.info).await?;
        }
        self.send_view(newcomer, seen).await?;
        let account = &newcomer.state.account;
        if account.id != self.player {
            self.others.entry(account.id).or_insert_with(|| (account.player(), 0)).1 += 1;
        }
        Ok(())
    }

    pub fn remove(&mut self, watcher: &Watcher) {
        let id = watcher.account.id;
        if let Some((_, sockets)) =
            self.others.get_mut(&id).filter(|_| watcher.shown != Shown::Ended)
        {
            *sockets -= 1;
            if *sockets == 0 {
                self.others.remove(&id);
            }
        }
    }

    /// Reads the privacy again. If it has changed, everyone is checked anew, and some are evicted.
    pub async fn check_all(
        &mut self,
        members: &mut Members<Watcher>,
        seen: Option<&WatchedRun>,
    ) -> Result<()> {
        self.read_privacy().await?;
        if !self.has_privacy_changed {
            return Ok(());
        }
        for member in members.values_mut().filter(|member| member.state.shown != Shown::Ended) {
            if self.may_stay(&member.state).await? {
                member.state.shown = Shown::NotYet;
            } else {
                self.evict(member);
            }
        }
        self.has_privacy_changed = false;
        self.send_owed_views(members, seen).await
    }

    /// Evicts the rivals who no longer share a race with the player, and checks anew those who
    /// have left one of several. No message tells of that, so call it often.
    pub async fn check_rivals(&mut self, members: &mut Members<Watcher>) -> Result<()> {
        let Some(privacy) = &self.privacy else { return Ok(()) };
        let is_rival = |member: &&mut Member<Watcher>| {
            member.state.shown != Shown::Ended
                && privacy.admits_only_as_rival(member.state.viewer())
        };
        let watching: Vec<_> = members.values_mut().filter(is_rival).collect();
        if watching.is_empty() {
            return Ok(());
        }
        let viewers = watching.iter().map(|member| member.state.account.id).collect();
        let ways_in = self.access.through_races(privacy, viewers).await?;
        for member in watching {
            let shared = ways_in.iter().filter(|way| way.admits(member.state.viewer()));
            let races: Vec<_> = shared.map(|way| way.code.clone()).collect();
            if races.is_empty() {
                self.evict(member);
            } else if member.state.races.iter().any(|code| !races.contains(code)) {
                member.state.shown = Shown::NotYet;
            }
            member.state.races = races;
        }
        Ok(())
    }

    fn evict(&mut self, member: &mut Member<Watcher>) {
        self.remove(&member.state);
        member.state.shown = Shown::Ended;
        member.send(&Broadcast::of(Event::WatchEnded { player: self.player }));
    }

    pub async fn send_views(
        &mut self,
        members: &mut Members<Watcher>,
        seen: Option<&WatchedRun>,
    ) -> Result<()> {
        self.forget_views();
        let mut sent = Ok(());
        for member in members.values_mut().filter(|member| member.state.shown != Shown::Ended) {
            match sent {
                Ok(()) => sent = self.send_view(member, seen).await,
                // The database is down, and the next tick tries again.
                Err(_) => member.state.shown = Shown::NotYet,
            }
        }
        sent
    }

    pub async fn send_owed_views(
        &mut self,
        members: &mut Members<Watcher>,
        seen: Option<&WatchedRun>,
    ) -> Result<()> {
        for member in members.values_mut().filter(|member| member.state.shown == Shown::NotYet) {
            self.send_view(member, seen).await?;
        }
        Ok(())
    }

    async fn send_view(
        &mut self,
        member: &mut Member<Watcher>,
        seen: Option<&WatchedRun>,
    ) -> Result<()> {
        let watcher = &mut member.state;
        // Until access is decided, the watcher gets nothing of this run.
        let visibility = match (seen, std::mem::replace(&mut watcher.shown, Shown::NotYet)) {
            (None, _) => Visibility::Nothing,
            (Some(seen), Shown::Run(run, Visibility::Full)) if run == seen.info.id => {
                Visibility::Full
            }
            (Some(seen), _) => self.visibility(watcher, seen).await?,
        };
        let Some(privacy) = &self.privacy else { return Ok(()) };
        watcher.shown = seen.map_or(Shown::NoRun, |seen| Shown::Run(seen.info.id, visibility));
        let seen = seen.filter(|_| visibility != Visibility::Nothing);
        let link = watcher.link.clone();
        member.send(self.views.entry((visibility, link.clone())).or_insert_with(|| {
            Broadcast::of(Event::Watching(Watched {
                code: link.unwrap_or_default(),
                player: privacy.owner.player(),
                run: seen.map(|seen| seen.info.clone()),
                is_live: seen.is_some_and(|seen| seen.shown_at.is_some()),
                view: seen.map_or(View::Nothing, |seen| seen.view(visibility)),
                outcome: seen.and_then(|seen| seen.run.outcome()),
            }))
        }));
        Ok(())
    }

    async fn read_privacy(&mut self) -> Result<()> {
        let privacy = self.access.privacy(self.player).await?;
        if privacy != self.privacy {
            self.has_privacy_changed = self.privacy.is_some();
            self.privacy = privacy;
            self.forget_views();
        }
        Ok(())
    }

    async fn may_stay(&self, watcher: &Watcher) -> Result<bool> {
        let Some(privacy) = &self.privacy else { return Ok(false) };
        Ok(self.access.visibility(watcher.viewer(), Subject::Feed(privacy)).await?
            == Visibility::Full)
    }

    async fn visibility(&self, watcher: &Watcher, seen: &WatchedRun) -> Result<Visibility> {
        let Some(privacy) = &self.privacy else { return Ok(Visibility::Nothing) };
        self.access.visibility(watcher.viewer(), Subject::Run(privacy, &seen.info)).await
    }
}
