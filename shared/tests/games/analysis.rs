//! Analyses, held against plain breadth-first search and against the results that they explain.

use std::collections::HashSet;

use parlor_shared::{
    analysis::analyse,
    game::{Advice, AnyBoard, Ending},
    games::{blocks::Blocks, pour::Pour, stack::Stack},
    protocol::api::Analysis,
    run::{Action, Diff, Entry, Referee, Run},
};
use proptest::prelude::*;

use crate::{
    breadth_first::shortest_length,
    support::{begin, cases, rng},
};

/// A run with its deal and its log.
struct Played {
    dealt: Run,
    referee: Referee,
    log: Vec<Entry>,
}

impl Played {
    fn new(referee: Referee) -> Self {
        Self { dealt: referee.run().clone(), referee, log: Vec::new() }
    }

    fn act(&mut self, action: Action) {
        self.log.extend(self.referee.act(action, 1_000 * self.log.len() as u64).ok());
    }

    /// Random moves, with one of `tools` in every four actions.
    fn wander(&mut self, actions: usize, tools: &[Action], seed: u64) {
        let mut rng = rng(seed);
        for _ in 0..actions {
            let moves = self.referee.run().board().legal_moves();
            let tool = tools.get(rng.below(4 * tools.len())).cloned();
            let action =
                tool.or_else(|| moves.get(rng.below(moves.len())).cloned().map(Action::Move));
            action.into_iter().for_each(|action| self.act(action));
        }
    }

    fn win(&mut self) {
        while !self.referee.run().is_over() {
            match self.referee.run().board().advise() {
                Advice::Line { moves, .. } => self.act(Action::Move(moves[0].clone())),
                _ => self.act(Action::Undo),
            }
        }
    }

    fn analysis(&self) -> Analysis {
        analyse(self.dealt.clone(), &self.log, &|| true).unwrap()
    }

    fn run_after(&self, seq: u32) -> Run {
        let mut run = self.dealt.clone();
        self.log[..seq as usize].iter().for_each(|it| run.apply(&it.diff, it.time_ms).unwrap());
        run
    }

    fn take_way_out(&self) -> Run {
        let way_out = self.analysis().way_out.unwrap();
        let mut run = self.run_after(way_out.after_seq);
        for mv in way_out.moves {
            run.apply(&run.decide(&Action::Move(mv), 0).unwrap(), 0).unwrap();
        }
        run
    }
}

fn after(board: &dyn AnyBoard, mv: &[u32]) -> Box<dyn AnyBoard> {
    let mut after = board.boxed();
    after.patch(&board.play(mv).unwrap()).unwrap();
    after
}

fn fewest_pours(board: &dyn AnyBoard) -> Option<u32> {
    shortest_length(board.of::<Pour>().unwrap()).map(|length| length as u32)
}

fn fewest_stack_moves(board: &dyn AnyBoard) -> u32 {
    let order = |board: &dyn AnyBoard| board.of::<Stack>().unwrap().slabs().widths().to_vec();
    let mut seen = HashSet::from([order(board)]);
    let mut layer = vec![board.boxed()];
    let mut depth = 0;
    while layer.iter().all(|board| board.ending().is_none()) {
        let next =
            layer.iter().flat_map(|it| it.legal_moves().into_iter().map(|mv| after(&**it, &mv)));
        layer = next.filter(|board| seen.insert(order(&**board))).collect();
        depth += 1;
    }
    depth
}

fn total_cost(analysis: &Analysis) -> Option<u32> {
    analysis.moves.iter().map(|it| it.cost).sum()
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn in_pour_left_is_what_breadth_first_search_finds(seed: u64, actions in 0..30_usize) {
        let mut played = Played::new(begin::<Pour>("easy", seed));
        played.wander(actions, &[Action::Undo, Action::Undo, Action::Restart, Action::Extra, Action::Hint], seed);
        played.win();
        let analysis = played.analysis();
        let moves = played.log.iter().filter(|entry| matches!(entry.diff, Diff::Move(_)));
        prop_assert!(moves.map(|entry| entry.seq).eq(analysis.moves.iter().map(|it| it.seq)));
        for analysed in analysis.moves {
            prop_assert_eq!(analysed.left, fewest_pours(played.run_after(analysed.seq).board()));
            if let Some(better) = analysed.better {
                let before = played.run_after(analysed.seq - 1);
                let left = fewest_pours(&*after(before.board(), &better));
                prop_assert_eq!(left.map(|left| left + 1), fewest_pours(before.board()));
            }
        }
    }

    #[test]
    fn in_stack_left_is_what_breadth_first_search_finds(
        seed: u64,
        mode in proptest::sample::select(vec!["slide-5", "lift-5", "flip-6"]),
    ) {
        let mut played = Played::new(begin::<Stack>(mode, seed));
        played.wander(5, &[], seed);
        played.win();
        for analysed in played.analysis().moves {
            let fewest = fewest_stack_moves(played.run_after(analysed.seq).board());
            prop_assert_eq!(analysed.left, Some(fewest));
        }
    }

    #[test]
    fn the_costs_add_up_to_the_moves_over_par(seed: u64, actions in 0..40_usize) {
        for referee in [begin::<Pour>("hard", seed), begin::<Stack>("flip-9", seed)] {
            let mut played = Played::new(referee);
            played.wander(actions, &[Action::Undo, Action::Undo, Action::Restart], seed);
            played.win();
            let outcome = played.referee.run().outcome().unwrap();
            let analysis = played.analysis();
            prop_assert_eq!(analysis.needed, outcome.merit.par);
            prop_assert_eq!(total_cost(&analysis), outcome.merit.par.map(|par| outcome.moves - par));
            prop_assert_eq!(analysis.way_out, None);
        }
    }
}

#[test]
fn a_tower_counts_the_rounds_to_come() {
    let mut played = Played::new(begin::<Stack>("tower-lift", 1));
    played.wander(3, &[], 1);
    played.win();
    let analysis = played.analysis();
    // The pars of Lift, from 4 to 16 slabs.
    assert_eq!(analysis.needed, Some(94));
    assert_eq!(total_cost(&analysis), Some(played.referee.run().tally().moves - 94));
}

#[test]
fn the_fatal_pour_is_named_and_a_solution_goes_on_from_before_it() {
    let lost = (0..50).map(|seed| {
        let mut played = Played::new(begin::<Pour>("hard", seed));
        played.wander(25, &[], seed);
        played.act(Action::Resign);
        played
    });
    let lost: Vec<_> =
        lost.filter(|it| it.referee.run().board().advise() == Advice::Lost).collect();
    assert!(lost.len() > 5);
    for played in lost {
        let Analysis { moves, way_out, .. } = played.analysis();
        let fatal = moves.iter().position(|it| it.is_lost).unwrap();
        assert_eq!(Vec::from_iter(moves.iter().filter(|it| it.is_fatal)), [&moves[fatal]]);
        assert!(moves[fatal].better.is_some() && moves[fatal..].iter().all(|it| it.left.is_none()));
        assert_eq!(way_out.unwrap().after_seq, moves[fatal].seq - 1);
        assert_eq!(played.take_way_out().tally().ending, Some(Ending::Won));
    }
}

#[test]
fn with_no_time_nothing_is_claimed() {
    let mut played = Played::new(begin::<Pour>("easy", 1));
    played.win();
    let analysis = analyse(played.dealt, &played.log, &|| false).unwrap();
    assert_eq!((analysis.needed, analysis.moves.len()), (None, played.log.len()));
    assert!(analysis.moves.iter().all(|it| it.left.is_none() && it.cost.is_none() && !it.is_lost));
}

/// By the rules alone.
fn tray_fits(board: &dyn AnyBoard) -> bool {
    let is_refilled = board.of::<Blocks>().unwrap().tray().iter().flatten().count() == 1;
    board.legal_moves().iter().any(|mv| is_refilled || tray_fits(&*after(board, mv)))
}

#[test]
fn the_last_tray_is_placed_whole_exactly_when_it_can_be() {
    let mut verdicts = HashSet::new();
    for seed in 0..30 {
        let mut played = Played::new(begin::<Blocks>("wide", seed));
        played.wander(300, &[Action::Undo], seed);
        let trays = |run: &Run| run.board().of::<Blocks>().unwrap().trays_used();
        let way_out = played.analysis().way_out.unwrap();
        let start = played.run_after(way_out.after_seq);
        assert_eq!(trays(&start), trays(played.referee.run()));
        let fits = tray_fits(start.board());
        assert_eq!(way_out.moves.len(), if fits { 3 } else { 0 });
        assert_eq!(trays(&played.take_way_out()), trays(&start) + u32::from(fits));
        verdicts.insert(fits);
    }
    assert_eq!(verdicts.len(), 2);
}

#[test]
fn a_combo_breaks_at_the_move_that_ends_it() {
    let mut played = Played::new(begin::<Blocks>("classic", 1));
    for _ in 0..200 {
        if let Advice::Line { moves, .. } = played.referee.run().board().advise() {
            played.act(Action::Move(moves[0].clone()));
        }
    }
    let combo = |seq| played.run_after(seq).board().of::<Blocks>().unwrap().combo();
    let moves = played.analysis().moves;
    for analysed in &moves {
        let ended =
            combo(analysed.seq - 1).filter(|it| it.level > 0 && combo(analysed.seq).is_none());
        assert_eq!(analysed.broken_combo, ended.map(|it| u32::from(it.level) + 1));
    }
    assert!(moves.iter().any(|it| it.broken_combo.is_some()));
}
