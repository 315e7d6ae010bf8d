//! What the rest of Parlor relies on from every game in the catalogue.

use std::collections::BTreeSet;

use parlor_shared::{
    flat::Ints,
    game::{Advice, AnyBoard, AnyGame, DAILY, DealError, DealRequest, Document},
    games::{CATALOG, CUSTOM, blocks::settings::Settings},
    rng::Seed,
    run::{Action, Diff, Referee, Run},
};
use proptest::{collection::vec, prelude::*};
use serde_json::json;

use crate::support::{cases, rng};

#[derive(Clone)]
struct Sample {
    game: &'static dyn AnyGame,
    mode: &'static str,
    setup: Option<Document>,
}

/// The daily of every game, and its other kinds of mode.
fn samples() -> Vec<Sample> {
    let modes_of = |game: &'static dyn AnyGame| {
        let (modes, setup): (&[_], _) = match game.name() {
            "blocks" => {
                let own = Settings { grid_size: 6, blocks_per_turn: 4, ..Settings::default() };
                (&["classic", "wide", "power"], Some(own.setup().to_document()))
            }
            "pour" => (
                &["easy", "expert", "medium-1"],
                Some(json!({ "cups": [[0, 1, 0], [1, 0, 1], []], "capacity": 3 })),
            ),
            "stack" => (&["slide-4", "lift-9", "flip-16", "tower-lift", "tower-flip"], None),
            _ => (&[], None),
        };
        let plain =
            [DAILY].iter().chain(modes).map(move |&mode| Sample { game, mode, setup: None });
        plain.chain(setup.map(|setup| Sample { game, mode: CUSTOM, setup: Some(setup) }))
    };
    CATALOG.games().flat_map(modes_of).collect()
}

impl Sample {
    fn order(&self, seed: u64) -> DealRequest<'_> {
        DealRequest {
            setup: self.setup.as_ref(),
            ..DealRequest::plain(self.mode, Seed::numbered(seed))
        }
    }

    /// Plays mostly by advice, so that runs get far, and shows `check` each run and its next move.
    fn walk(&self, seed: u64, moves: usize, mut check: impl FnMut(&Referee, &Ints)) {
        let deal = self.game.deal(&self.order(seed)).expect("a sample deals");
        let mut referee = Referee::begin(self.game, &deal).expect("its own deal");
        let mut rng = rng(seed);
        for time_ms in 0..moves as u64 {
            let board = referee.run().board();
            let choices = match board.advise() {
                Advice::Line { moves, .. } if rng.below(4) > 0 => {
                    moves.into_iter().take(1).collect()
                }
                _ => board.legal_moves(),
            };
            let Some(mv) =
                choices.get(rng.below(choices.len())).filter(|_| !referee.run().is_over())
            else {
                return;
            };
            check(&referee, mv);
            referee.act(Action::Move(mv.clone()), time_ms).expect("a legal move is taken");
        }
    }
}

/// The moves that `play` accepts among all short lists of small integers.
fn accepted(board: &dyn AnyBoard, prefix: &[u32], found: &mut BTreeSet<Ints>) {
    match board.play(prefix) {
        Ok(_) => drop(found.insert(prefix.into())),
        Err(parlor_shared::game::Refusal::Malformed) if prefix.len() < 4 => {
            (0..=16).for_each(|next| accepted(board, &[prefix, &[next]].concat(), found));
        }
        Err(_) => {}
    }
}

#[test]
fn legal_moves_are_exactly_those_that_play_accepts() {
    for sample in samples() {
        sample.walk(1, 40, |referee, _| {
            let board = referee.run().board();
            let mut found = BTreeSet::new();
            if referee.run().seq() % 5 == 0 {
                accepted(board, &[], &mut found);
                let mut listed = board.legal_moves();
                listed.sort();
                assert_eq!(listed, Vec::from_iter(found), "{}", sample.mode);
            }
        });
    }
}

#[test]
fn a_mode_keeps_its_canonical_name_and_others_are_refused() {
    for Sample { game, mode, setup } in samples() {
        let named = game.mode(mode, setup.as_ref()).unwrap();
        assert_eq!(game.mode(&named.name, setup.as_ref()), Ok(named));
        for wrong in ["", "Daily", "easy-0", "easy-01", "easy-101", "flip-3", "flip-+4", "tower-4"]
        {
            assert_eq!(game.mode(wrong, None), Err(DealError::NoSuchMode), "{wrong}");
        }
    }
}

#[test]
fn a_board_shows_nothing_of_a_secret() {
    for sample in samples() {
        let deal = sample.game.deal(&sample.order(0x0123_4567_89AB_CDEF)).unwrap();
        let shown =
            serde_json::to_string(&Run::begin(sample.game, &deal).unwrap().state()).unwrap();
        // A board may show the first two trays of a list, and no longer stretch of any secret.
        let numbers = |text: &str| -> Vec<u64> {
            text.split(|c: char| !c.is_ascii_digit()).filter_map(|word| word.parse().ok()).collect()
        };
        let shown = numbers(&shown);
        for stretch in numbers(&deal.secret.to_string()).windows(7) {
            let is_telling = BTreeSet::from_iter(stretch).len() > 3;
            assert!(
                !is_telling || !shown.windows(7).any(|seen| seen == stretch),
                "{}",
                sample.mode
            );
        }
    }
}

fn small_or_any() -> impl Strategy<Value = u32> {
    prop_oneof![8 => 0..4_u32, 3 => 0..20_u32, 1 => 250..260_u32, 1 => any::<u32>()]
}

proptest! {
    #![proptest_config(cases(6))]

    #[test]
    fn the_same_order_gives_the_same_deal(seed: u64) {
        for sample in samples() {
            prop_assert_eq!(sample.game.deal(&sample.order(seed)), sample.game.deal(&sample.order(seed)));
        }
    }

    #[test]
    fn an_answer_only_appends_to_its_prediction(seed: u64) {
        for sample in samples() {
            sample.walk(seed, 80, |referee, mv| {
                let action = Action::Move(mv.clone());
                let prediction = referee.run().decide(&action, 0).unwrap();
                assert!(referee.rule(action, 0, None).unwrap().diff.fulfils(&prediction));
                assert_eq!(referee.run().clone().apply(&prediction, 0), Ok(()));
            });
        }
    }

    #[test]
    fn a_board_survives_its_document(seed: u64) {
        for sample in samples() {
            sample.walk(seed, 30, |referee, _| {
                let board = referee.run().board();
                assert!(sample.game.read_board(&board.to_document()).unwrap().equals(board));
            });
        }
    }

    #[test]
    fn a_diff_that_does_not_fit_changes_nothing(
        seed: u64,
        noise in vec(vec(small_or_any(), 0..16), 60),
    ) {
        for sample in samples() {
            sample.walk(seed, 25, |referee, mv| {
                let entry = referee.rule(Action::Move(mv.clone()), 0, None).unwrap();
                let Diff::Move(real) = entry.diff else { panic!("a move's diff is a move") };
                for (index, ints) in noise.iter().enumerate() {
                    let mut altered = real.clone();
                    altered[index % real.len()] = ints.first().copied().unwrap_or(u32::MAX);
                    for diff in [&ints[..], &altered] {
                        let before = referee.run().board();
                        let mut after = referee.run().board().boxed();
                        match after.patch(diff) {
                            Err(_) => assert!(after.equals(before)),
                            // Whatever was taken, the board can still be asked about.
                            Ok(()) => drop((after.ending(), after.progress(), after.play(diff))),
                        }
                    }
                }
            });
        }
    }
}
