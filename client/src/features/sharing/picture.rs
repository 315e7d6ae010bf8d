//! How a run went, in one row of emoji. It says how good moves were, and never what they were.

use parlor_shared::protocol::api::AnalysedMove;

use crate::games::Measure;

const MOST_SQUARES: usize = 10;

/// Each square stands for an equal part of the moves.
pub fn picture(measure: Measure, moves: &[AnalysedMove]) -> String {
    let squares = moves.len().min(MOST_SQUARES);
    let final_score = moves.last().map_or(0, |it| it.progress);
    let square = |number: usize| {
        let start = number * moves.len() / squares;
        let part = &moves[start..(number + 1) * moves.len() / squares];
        let before = moves[..start].last().map_or(0, |it| it.progress);
        let gained = part[part.len() - 1].progress.saturating_sub(before);
        match measure {
            Measure::Score if gained == 0 => '⬜',
            Measure::Score if gained * squares as u64 * 2 >= final_score * 3 => '🔥',
            Measure::Score if part.iter().any(|it| it.broken_combo.is_some()) => '🟨',
            Measure::Score => '🟩',
            Measure::Thousandths if part.iter().any(|it| it.is_lost) => '🟥',
            Measure::Thousandths if part.iter().any(|it| it.is_undone || it.cost > Some(0)) => '🟨',
            Measure::Thousandths if part.iter().any(|it| it.cost.is_none()) => '⬜',
            Measure::Thousandths => '🟩',
        }
    };
    (0..squares).map(square).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_and_a_dead_end_colour_their_tenth_of_the_run() {
        let mut moves = vec![AnalysedMove { cost: Some(0), ..AnalysedMove::default() }; 25];
        moves[3].cost = Some(1);
        moves[24].is_lost = true;
        assert_eq!(picture(Measure::Thousandths, &moves), "🟩🟨🟩🟩🟩🟩🟩🟩🟩🟥");
        assert_eq!(picture(Measure::Thousandths, &moves[..4]), "🟩🟩🟩🟨");
        assert_eq!(picture(Measure::Thousandths, &[]), "");
    }

    #[test]
    fn the_richest_stretch_of_a_run_for_points_burns() {
        let scored = |progress| AnalysedMove { progress, ..AnalysedMove::default() };
        assert_eq!(picture(Measure::Score, &[0, 100, 900, 1_000].map(scored)), "⬜🟩🔥🟩");
    }
}
