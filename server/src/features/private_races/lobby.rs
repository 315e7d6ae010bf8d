//! A private race as it stands, and what of that each reader is sent.

use std::collections::HashMap;

use parlor_shared::{
    day::Timestamp,
    protocol::{Counts, Entrant, Lobby, MAX_LISTED_ENTRANTS, Pacing, PlayerId},
};

use super::{
    points,
    race::PrivateRace,
    store::{
        entrants::{self, Entry, Roles},
        results::{self, Score},
        rounds::{self, RoundRun},
    },
};
use crate::platform::{error::Result, node::Node};

/// How long ready racers wait for a host who is gone, or idle where all have to be ready.
const PATIENCE_MS: i64 = 60_000;
/// A host who sets the pace may be explaining something, or waiting for more to arrive.
const LONG_PATIENCE_MS: i64 = 5 * 60_000;
/// In each list of a crowd's lobby.
pub const LEADERS: usize = 10;

pub struct Reading {
    pub race: PrivateRace,
    pub entries: Vec<Entry>,
    /// With its lists whole.
    pub lobby: Lobby,
}

pub async fn read(node: &Node, race: PrivateRace) -> Result<Reading> {
    let scores = results::scores(&node.db, &race.code).await?;
    read_with(node, race, &scores).await
}

/// For a reader who keeps the scores, which change only when a round is scored.
pub async fn read_with(node: &Node, race: PrivateRace, scores: &[Score]) -> Result<Reading> {
    let db = &node.db;
    let round = &race.round;
    let entries = entrants::entries(db, &race.code).await?;
    let roles = entrants::roles(db, &race).await?;
    let runs = match round.starts_at {
        Some(_) => rounds::runs(db, race.heat()).await?,
        None => Vec::new(),
    };
    let now = node.clock.now();
    let racers = list(&entries, &roles, runs, now);
    let mut last_round = Vec::new();
    if round.number > 1 && entries.len() <= MAX_LISTED_ENTRANTS {
        let runs = rounds::runs(db, race.heat_of(round.number - 1)).await?;
        last_round = list(&entries, &roles, runs, now);
        last_round.retain(|racer| racer.run.is_some());
    }
    let ranked = entries.iter().filter(|entry| !entry.is_removed);
    let table = points::table(scores, ranked.map(|entry| &entry.player));
    let count = |is_counted: fn(&Entrant) -> bool| {
        racers.iter().filter(|racer| racer.plays && is_counted(racer)).count() as u32
    };
    let counts = Counts {
        present: count(|racer| racer.is_present),
        ready: count(|racer| racer.is_present && racer.is_ready),
        racing: count(|racer| racer.run.is_some() && racer.outcome.is_none()),
        finished: count(|racer| racer.outcome.is_some()),
        ranked: table.len() as u32,
    };
    let host = acting_host(&race, &roles, &racers);
    let lobby = Lobby {
        code: race.code.clone(),
        title: race.title.clone(),
        club: race.club,
        pacing: race.pacing,
        rounds: race.last_round,
        scored: race.scored_rounds,
        is_over: race.is_over,
        is_locked: race.is_locked,
        shows_boards: race.shows_boards,
        hosts: roles.hosts.clone(),
        host: host.map(|host| host.player.id),
        round: round.number,
        game: round.game.clone(),
        mode: round.mode.clone(),
        limit_ms: round.limit_ms(node)?.into(),
        is_daily: round.is_daily,
        day: round.day(node),
        planned_at: round.planned_at,
        starts_at: round.starts_at,
        ends_at: round.ends_at,
        is_overdue: is_overdue(&race, host, &entries, counts, now),
        counts,
        racers,
        last_round,
        table,
    };
    Ok(Reading { race, entries, lobby })
}

/// Those who have a run, or are present and not shut out.
fn list(entries: &[Entry], roles: &Roles, runs: Vec<RoundRun>, now: Timestamp) -> Vec<Entrant> {
    let runs: HashMap<_, _> = runs.into_iter().map(|run| (run.player, run)).collect();
    let entrant = |entry: &Entry| {
        let run = runs.get(&entry.player.id);
        let is_present = entry.present_until > now && !roles.shut_out.contains(&entry.player.id);
        (!entry.is_removed && (is_present || run.is_some())).then(|| Entrant {
            player: entry.player.clone(),
            plays: entry.plays || run.is_some(),
            is_present,
            is_ready: entry.ready_since.is_some(),
            run: run.map(|run| run.id),
            outcome: run.and_then(|run| Some(run.outcome?.0)),
            unplaced: run.is_some_and(|run| run.is_unplaced),
        })
    };
    entries.iter().filter_map(entrant).collect()
}

fn acting_host<'a>(
    race: &PrivateRace,
    roles: &Roles,
    racers: &'a [Entrant],
) -> Option<&'a Entrant> {
    let present = || racers.iter().filter(|racer| racer.is_present);
    let appointed = present().find(|racer| roles.hosts.contains(&racer.player.id));
    appointed.or_else(|| present().next().filter(|_| race.pacing == Pacing::Ready))
}

/// Whether half of those who are present have been ready for too long.
fn is_overdue(
    race: &PrivateRace,
    host: Option<&Entrant>,
    entries: &[Entry],
    counts: Counts,
    now: Timestamp,
) -> bool {
    let round = &race.round;
    let patience_ms = match (race.pacing, host) {
        _ if race.is_over || round.starts_at.or(round.planned_at).is_some() => return false,
        (Pacing::Ready, Some(host)) if host.is_ready => return false,
        (Pacing::Ready, _) => PATIENCE_MS,
        (_, None) if round.number > 1 => PATIENCE_MS,
        _ => LONG_PATIENCE_MS,
    };
    let has_waited = |entry: &&Entry| {
        entry.present_until > now && entry.ready_since.is_some_and(|at| at <= now - patience_ms)
    };
    counts.ready > 0 && 2 * entries.iter().filter(has_waited).count() >= counts.present as usize
}

impl Reading {
    pub fn is_crowd(&self) -> bool {
        self.entries.len() > MAX_LISTED_ENTRANTS
    }

    /// What all readers are sent: of a crowd, the first racers and the top of the table.
    pub fn common_part(&self) -> Lobby {
        let listed = if self.is_crowd() { LEADERS } else { usize::MAX };
        let mut lobby = self.lobby.clone();
        lobby.racers.truncate(listed);
        lobby.table.truncate(listed);
        lobby
    }

    /// Adds the reader's own rows to the [common part](Self::common_part).
    pub fn for_reader(&self, mut lobby: Lobby, reader: PlayerId) -> Lobby {
        let racers = &self.lobby.racers[lobby.racers.len()..];
        lobby.racers.extend(racers.iter().find(|it| it.player.id == reader).cloned());
        let table = &self.lobby.table[lobby.table.len()..];
        lobby.table.extend(table.iter().find(|it| it.player.id == reader).cloned());
        lobby
    }

    pub fn as_seen_by(&self, reader: PlayerId) -> Lobby {
        self.for_reader(self.common_part(), reader)
    }
}
