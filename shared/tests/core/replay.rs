use parlor_shared::{
    game::Ending,
    games::CATALOG,
    protocol::{Player, PlayerId, RunId, RunInfo, RunKind, RunResult},
    replay::{
        Replay, Step,
        file::{self, BadReplay, Place},
    },
    run::{Action, Hint},
};
use proptest::{prelude::*, sample::Index};

use crate::{
    run::{any_action, any_run},
    support::cases,
};

/// A run of moves and tools that is resigned, or won where it cannot be.
fn any_replay(choice: u64, choices: &[usize]) -> Replay {
    let (game, mut referee) = any_run(choice);
    let dealt = referee.run().state();
    let mut steps = Vec::new();
    let ending = [Action::Resume, Action::Resign];
    for turn in 0.. {
        let action = match choices.get(turn).filter(|_| !dealt.terms.until_won) {
            _ if referee.run().is_over() => break,
            Some(&choice) => any_action(referee.run(), choice),
            None if dealt.terms.until_won => match referee.run().find_hint() {
                Some(Hint::Play { mv, .. }) => Action::Move(mv),
                other => panic!("{other:?}"),
            },
            None => ending[turn % 2].clone(),
        };
        steps.extend(referee.act(action, 100 * turn as u64).ok().as_ref().map(Step::from));
    }
    let game = game.to_owned();
    let mode = "any".to_owned();
    let kind = RunKind::Free;
    Replay {
        run: RunInfo { id: RunId(1), game, mode, kind, day: None, starts_at: 0, rules_version: 1 },
        player: Player { id: PlayerId(1), name: "“ខ្មែរ”\u{200C} ១".into() },
        terms: dealt.terms,
        board: dealt.board,
        steps,
        result: RunResult {
            outcome: referee.run().outcome().unwrap(),
            ended_at: 1,
            leaderboard: None,
            is_best: false,
            coins_paid: 0,
            review: None,
        },
    }
}

fn check(text: &str) -> Result<Replay, BadReplay> {
    file::check(text.as_bytes(), CATALOG).map(|checked| checked.replay)
}

fn place_of_line(line: usize, replay: &Replay) -> Place {
    match line as u32 {
        0 => Place::Heading,
        seq if line <= replay.steps.len() => Place::Action(seq),
        after => Place::Result(after - 1),
    }
}

/// Past the mark that makes the file a replay.
const MARK_BYTES: usize = "{\"parlor_replay\":1,".len();

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn a_file_gives_back_its_replay_and_names_a_change_or_a_cut(
        choice in 0..1000u64,
        choices in prop::collection::vec(0..3000usize, 0..25),
        spot: Index,
    ) {
        let replay = any_replay(choice, &choices);
        let text = file::write(&replay);
        prop_assert_eq!(check(&text), Ok(replay.clone()));

        let digits = text.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at);
        let at = *spot.get(&Vec::from_iter(digits.filter(|&at| at > MARK_BYTES)));
        let place = place_of_line(text[..at].matches('\n').count(), &replay);
        prop_assert_eq!(check(&text[..at]), Err(BadReplay::Cut(place)));
        let mut altered = text.into_bytes();
        altered[at] = if altered[at] == b'1' { b'2' } else { b'1' };
        prop_assert_eq!(file::check(&altered, CATALOG), Err(BadReplay::Altered(place)));
    }
}

#[test]
fn a_file_may_be_saved_in_another_layout_or_encoding() {
    let replay = any_replay(0, &[10, 11, 12]);
    let text = file::write(&replay);
    let pretty =
        |line| format!("{:#}\r\n", serde_json::from_str::<serde_json::Value>(line).unwrap());
    assert_eq!(
        check(&format!("\u{FEFF}{}", text.lines().map(pretty).collect::<String>())),
        Ok(replay)
    );
    let utf16: Vec<_> =
        format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(file::check(&utf16, CATALOG).is_ok());
}

#[test]
fn a_forgery_with_right_sums_still_has_to_follow_the_rules() {
    let honest = any_replay(0, &[10, 11, 12]);
    let forged = |forge: fn(&mut Replay)| {
        let mut replay = honest.clone();
        forge(&mut replay);
        check(&file::write(&replay)).map_err(|fault| fault.place())
    };
    assert_eq!(
        forged(|it| it.steps[1].action = [0, 1, 1].into_iter().collect()),
        Err(Some(Place::Action(2)))
    );
    assert_eq!(forged(|it| it.steps[0].diff[1] += 1), Err(Some(Place::Action(1))));
    assert_eq!(forged(|it| it.steps[2].time_ms = 0), Err(Some(Place::Action(3))));
    assert_eq!(forged(|it| it.result.outcome.ending = Ending::Won), Err(Some(Place::Result(4))));
}

#[test]
fn other_rules_are_patched_and_other_files_are_refused() {
    let mut replay = any_replay(0, &[10]);
    replay.run.rules_version += 1;
    let text = file::write(&replay);
    assert!(!file::check(text.as_bytes(), CATALOG).unwrap().rules_checked);
    assert_eq!(check(&text.repeat(2)), Err(BadReplay::Altered(Place::Result(2))));
    assert_eq!(check(&text.replace("replay\":1", "replay\":2")), Err(BadReplay::LaterFormat(2)));
    for other in ["", "{}", "[1, 2]", "<html>parlor_replay</html>"] {
        assert_eq!(check(other), Err(BadReplay::NotAReplay));
    }
    assert_eq!(check(&" ".repeat(file::MAX_BYTES + 1)), Err(BadReplay::TooLarge));
}
