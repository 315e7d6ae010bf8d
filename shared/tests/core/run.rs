use parlor_shared::{
    flat::{Flat, Ints},
    game::{Ending, MAX_ACTIONS, RankKey, Refusal},
    games::{CATALOG, blocks::Blocks, pour::Pour, stack::Stack},
    run::{Action, Diff, Referee, Run, Tool},
};
use proptest::prelude::*;

use crate::support::{begin, cases};

/// A mode with each kind of undo, and with each tool.
pub fn any_run(choice: u64) -> (&'static str, Referee) {
    match choice % 5 {
        0 => ("pour", begin::<Pour>("medium", choice)),
        1 => ("pour", begin::<Pour>("hard-1", choice)),
        2 => ("blocks", begin::<Blocks>("power", choice)),
        3 => ("blocks", begin::<Blocks>("daily", choice)),
        _ => ("stack", begin::<Stack>("tower-slide", choice)),
    }
}

/// Mostly legal moves, and now and then a tool that the run may not allow.
pub fn any_action(run: &Run, choice: usize) -> Action {
    use Action::{Buy, Extra, Hint, Pause, Restart, Resume, Undo};
    let tools = [Undo, Undo, Hint, Restart, Extra, Pause, Resume, Resume, Buy(Tool::Hint)];
    let moves = run.board().legal_moves();
    match tools.get(choice % 30) {
        None if !moves.is_empty() => Action::Move(moves[choice / 30 % moves.len()].clone()),
        tool => tool.cloned().unwrap_or(Undo),
    }
}

fn first_move(referee: &Referee) -> Action {
    Action::Move(referee.run().board().legal_moves().swap_remove(0))
}

#[test]
fn undo_takes_back_the_board_but_not_the_count_and_restart_takes_back_both() {
    let mut referee = begin::<Pour>("hard", 1);
    let dealt = referee.run().board().boxed();
    for action in [first_move(&referee), Action::Undo] {
        referee.act(action, 0).unwrap();
    }
    assert_eq!((referee.run().board(), referee.run().tally().moves), (&*dealt, 1));
    for action in [first_move(&referee), Action::Restart] {
        referee.act(action, 0).unwrap();
    }
    assert_eq!((referee.run().board(), referee.run().tally().moves), (&*dealt, 0));
    assert_eq!(referee.act(Action::Undo, 0), Err(Refusal::NothingToUndo));
}

#[test]
fn the_extra_cup_stays_through_undo() {
    let mut referee = begin::<Pour>("hard", 1);
    let cups = |referee: &Referee| referee.run().board().of::<Pour>().unwrap().cups().len();
    let dealt = cups(&referee);
    for action in [first_move(&referee), Action::Extra, Action::Undo] {
        referee.act(action, 0).unwrap();
    }
    assert_eq!(cups(&referee), dealt + 1);
}

#[test]
fn only_the_last_move_of_blocks_can_be_undone() {
    let mut referee = begin::<Blocks>("classic", 1);
    referee.act(first_move(&referee), 0).unwrap();
    let after_one = referee.run().board().boxed();
    for action in [first_move(&referee), Action::Undo] {
        referee.act(action, 0).unwrap();
    }
    assert_eq!(referee.run().board(), &*after_one);
    assert_eq!(referee.act(Action::Undo, 0), Err(Refusal::NothingToUndo));
}

#[test]
fn the_log_never_runs_backwards_or_past_the_limit() {
    let mut referee = begin::<Blocks>("daily", 1);
    referee.act(first_move(&referee), 179_999).unwrap();
    assert_eq!(referee.act(first_move(&referee), 5).unwrap().time_ms, 179_999);
    assert_eq!(referee.act(first_move(&referee), 180_000), Err(Refusal::RunOver));
    assert_eq!(referee.act(Action::Expire, 999_999).unwrap().time_ms, 180_000);
    assert_eq!(referee.act(Action::Expire, 999_999), Err(Refusal::RunOver));
}

#[test]
fn a_run_ends_at_the_length_limit() {
    let mut referee = begin::<Pour>("hard-1", 1);
    for action in [first_move(&referee), Action::Undo].iter().cycle().take(MAX_ACTIONS as usize) {
        referee.act(action.clone(), 0).unwrap();
    }
    assert_eq!(referee.run().outcome().map(|outcome| outcome.ending), Some(Ending::TooLong));
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn the_log_and_any_snapshot_give_the_same_run(seed: u64, choices: Vec<usize>) {
        let (game, mut played) = any_run(seed);
        let (_, mut replayed) = any_run(seed);
        for (time_ms, choice) in (0..).step_by(700).zip(choices) {
            let before = played.run().clone();
            let Ok(entry) = played.act(any_action(&before, choice), time_ms) else {
                prop_assert_eq!(played.run(), &before);
                continue;
            };
            prop_assert_eq!(Diff::from_ints(&entry.diff.to_ints()), Ok(entry.diff.clone()));
            prop_assert_eq!(Action::from_ints(&entry.action.to_ints()), Ok(entry.action.clone()));
            replayed.apply(&entry).unwrap();
            prop_assert_eq!(replayed.run(), played.run());

            let mut restored = Run::restore(CATALOG.find(game).unwrap(), &before.state()).unwrap();
            restored.apply(&entry.diff, entry.time_ms).unwrap();
            prop_assert_eq!(&restored, played.run());
        }
    }

    #[test]
    fn a_diff_that_does_not_fit_changes_nothing(
        seed: u64,
        diffs in prop::collection::vec(prop::collection::vec(0..10_u32, 0..12), 0..40),
    ) {
        let mut run = any_run(seed).1.run().clone();
        for diff in diffs.into_iter().filter_map(|ints| Diff::from_ints(&Ints::from(ints)).ok()) {
            let before = run.clone();
            if run.apply(&diff, 0).is_err() {
                prop_assert_eq!(&run, &before);
            }
        }
    }

    #[test]
    fn rank_keys_keep_their_order_within_53_bits(a: (u16, u16), b: (u16, u16), huge: (u64, u64)) {
        let lowest = |(value, tie): (u16, u16)| RankKey::lowest(value.into(), tie.into());
        let highest = |(value, tie): (u16, u16)| RankKey::highest(value.into(), tie.into());
        prop_assert_eq!(lowest(a).cmp(&lowest(b)), a.cmp(&b));
        prop_assert_eq!(highest(a).cmp(&highest(b)), (b.0, a.1).cmp(&(a.0, b.1)));
        prop_assert!(RankKey::lowest(huge.0, huge.1).get() < 1 << 53);
    }
}
