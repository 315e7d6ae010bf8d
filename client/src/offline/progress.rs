//! Adds what the device has played to what the server knows, as the server will.

use parlor_shared::{
    flat::Flat,
    game::{DAILY, Outcome},
    protocol::{
        RunInfo,
        api::{Best, Record},
    },
    run::Action,
};

use super::{
    kept,
    storage::State,
    stored_run::{self, InterruptedRun, StoredRun},
};

/// What a result adds to a record.
#[derive(Debug, PartialEq, Eq)]
pub struct Gain {
    pub is_best: bool,
    pub coins: u32,
}

pub fn gain(record: &Record, mode: &str, Outcome { merit, .. }: &Outcome) -> Gain {
    let counts = merit.rank_key.is_some() && mode != DAILY;
    match record.bests.iter().find(|best| best.mode == mode) {
        Some(best) => {
            Gain { is_best: counts && merit.rank_key < best.outcome.merit.rank_key, coins: 0 }
        }
        None => Gain { is_best: counts, coins: if counts { merit.coins } else { 0 } },
    }
}

/// With no word from the server, it is that of a player who has won nothing.
pub fn known_record(game: &str) -> Record {
    let kept =
        kept::copy_of(&kept::record_path(game)).and_then(|it| kept::read_record(&it, None).ok());
    add(game, kept.unwrap_or(Record { coins: 0, bests: Vec::new(), open: Vec::new() }))
}

pub fn add(game: &str, mut record: Record) -> Record {
    let mut spent = 0;
    for run in stored_run::finished().into_iter().chain(stored_run::all(State::Open)) {
        if run.info.game == game {
            spent += spent_in(&run);
            add_run(&mut record, run.info, run.upload.outcome);
        }
    }
    let interrupted = stored_run::all::<InterruptedRun>(State::Interrupted).map(|run| run.info);
    interrupted.filter(|run| run.game == game).for_each(|run| add_run(&mut record, run, None));
    Record { coins: record.coins.saturating_sub(spent), ..record }
}

fn add_run(record: &mut Record, run: RunInfo, outcome: Option<Outcome>) {
    record.open.retain(|open| open.id != run.id);
    let Some(outcome) = outcome else { return record.open.insert(0, run) };
    let Gain { is_best, coins } = gain(record, &run.mode, &outcome);
    record.coins += u64::from(coins);
    if is_best {
        record.bests.retain(|best| best.mode != run.mode);
        record.bests.push(Best { mode: run.mode, outcome, run: run.id });
    }
}

fn spent_in(run: &StoredRun) -> u64 {
    let actions = run.upload.steps.iter().map(|step| Action::from_ints(&step.action));
    let purchases = actions.filter(|action| matches!(action, Ok(Action::Buy(_)))).count();
    purchases as u64 * u64::from(run.start.terms.tool_price.unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use parlor_shared::{
        game::{Ending, Merit, RankKey},
        protocol::{RunId, RunKind},
    };

    use super::*;

    #[test]
    fn a_level_pays_once_and_keeps_its_most_stars() {
        let run = RunInfo {
            id: RunId(-1),
            game: "pour".into(),
            mode: "easy-1".into(),
            kind: RunKind::Offline,
            day: None,
            starts_at: 0,
            rules_version: 1,
        };
        let mut record = Record { coins: 5, bests: Vec::new(), open: vec![run.clone()] };
        for stars in [1, 3, 2] {
            let rank_key = Some(RankKey::highest(stars.into(), 0));
            let merit = Merit { rank_key, stars, coins: 25, ..Merit::default() };
            let outcome =
                Outcome { ending: Ending::Won, moves: 9, clock_ms: 1, progress: 1_000, merit };
            add_run(&mut record, run.clone(), Some(outcome));
        }
        let stars = Vec::from_iter(record.bests.iter().map(|best| best.outcome.merit.stars));
        assert_eq!((record.coins, stars, record.open), (30, vec![3], vec![]));
    }
}
