//! A run for the fewest moves: how many were still needed after each, and so what each cost.

use super::last_move;
use crate::{
    flat::{Ints, Malformed},
    game::{Advice, Ending, Situation},
    protocol::api::{AnalysedMove, Analysis, WayOut},
    run::{Action, Diff, Entry, Run},
};

/// A position on the way from the deal to the board in play.
struct Position {
    /// `None` until it is needed, and again once extra help has changed the board.
    advice: Option<Advice<Ints>>,
    /// The place in the analysis of the move that led here.
    reached_by: Option<usize>,
}

struct Analyst<'a> {
    run: Run,
    path: Vec<Position>,
    moves: Vec<AnalysedMove>,
    way_out: Option<WayOut>,
    has_time: &'a dyn Fn() -> bool,
}

pub(super) fn analyse(
    run: Run,
    log: &[Entry],
    has_time: &dyn Fn() -> bool,
) -> Result<Analysis, Malformed> {
    let path = vec![Position { advice: None, reached_by: None }];
    let mut analyst = Analyst { run, path, moves: Vec::new(), way_out: None, has_time };
    let advice = analyst.advice();
    let needed = moves_left(&analyst.run, &advice);
    for entry in log {
        analyst.take(entry)?;
    }
    let is_won = analyst.run.tally().ending == Some(Ending::Won);
    let way_out = analyst.way_out.filter(|_| !is_won);
    Ok(Analysis { needed, moves: analyst.moves, way_out, day: None })
}

impl Analyst<'_> {
    fn take(&mut self, entry: &Entry) -> Result<(), Malformed> {
        if let (Action::Move(mv), Diff::Move(_)) = (&entry.action, &entry.diff) {
            return self.take_move(mv, entry);
        }
        self.run.apply(&entry.diff, entry.time_ms)?;
        match entry.diff {
            Diff::Undo => {
                let undone = self.path.pop().and_then(|it| it.reached_by).ok_or(Malformed)?;
                self.moves[undone].is_undone = true;
                self.moves[undone].cost = Some(1);
            }
            Diff::Restart => {
                self.path.truncate(1);
                for cleared in &mut self.moves {
                    cleared.is_undone = true;
                    cleared.cost = Some(0);
                }
            }
            Diff::Extra(_) => self.path.iter_mut().for_each(|position| position.advice = None),
            _ => return Ok(()),
        }
        self.advice();
        Ok(())
    }

    fn take_move(&mut self, mv: &Ints, entry: &Entry) -> Result<(), Malformed> {
        let before = self.advice();
        let left_before = moves_left(&self.run, &before);
        self.run.apply(&entry.diff, entry.time_ms)?;
        self.path
            .push(Position { advice: implied(&before, mv), reached_by: Some(self.moves.len()) });
        let after = self.advice();
        let left = moves_left(&self.run, &after);
        let cost = left.zip(left_before).map(|(left, before)| (left + 1).saturating_sub(before));
        let is_lost = after == Advice::Lost;
        let is_fatal = is_lost && matches!(before, Advice::Line { .. });
        let better = match before {
            Advice::Line { moves, .. } if is_fatal || cost > Some(0) => moves.into_iter().next(),
            _ => None,
        };
        let analysed =
            AnalysedMove { left, cost, is_lost, is_fatal, better, ..last_move(&self.run) };
        self.moves.push(analysed);
        Ok(())
    }

    /// For the board in play, whose solution it notes as the latest way out.
    fn advice(&mut self) -> Advice<Ints> {
        let Some(position) = self.path.last_mut() else { return Advice::Unknown };
        let search = || if (self.has_time)() { self.run.board().solve() } else { Advice::Unknown };
        let advice = position.advice.get_or_insert_with(search).clone();
        if let Advice::Line { moves, .. } = &advice {
            self.way_out = Some(WayOut { after_seq: self.run.seq(), moves: moves.clone() });
        }
        advice
    }
}

/// What needs no search after this move. A line's last move may open another round.
fn implied(before: &Advice<Ints>, mv: &Ints) -> Option<Advice<Ints>> {
    match before {
        Advice::Lost => Some(Advice::Lost),
        Advice::Line { moves, shortest: true } if moves.len() > 1 && moves[0] == *mv => {
            Some(Advice::Line { moves: moves[1..].to_vec(), shortest: true })
        }
        _ => None,
    }
}

fn moves_left(run: &Run, advice: &Advice<Ints>) -> Option<u32> {
    match (advice, run.board().situation()) {
        (Advice::Line { moves, shortest: true }, Situation::Sorting { later_moves }) => {
            Some(moves.len() as u32 + later_moves)
        }
        _ => None,
    }
}
