//! The addresses of Pour's own screens.

use parlor_shared::{
    game::Game,
    games::pour::{Board, Difficulty, Pour, notation},
};

use crate::address;

/// Stands for the spaces of our notation, at which a chat would end the link.
const CUP_BREAK: &str = "_";
/// Follows the number of cups, by which a link that was cut short is known.
const COUNT_MARK: char = 'x';

pub fn levels(difficulty: Difficulty) -> String {
    address::game_page(Pour::NAME, &format!("levels/{}", <&str>::from(difficulty)))
}

pub fn editor() -> String {
    address::game_page(Pour::NAME, "editor")
}

/// It ends in a slash, since a chat would leave a last `-` out of the link.
pub fn board(board: &Board) -> String {
    address::game_page(Pour::NAME, &format!("board/{}/", code(board)))
}

pub fn solution(board: &Board) -> String {
    address::game_page(Pour::NAME, &format!("solution/{}", code(board)))
}

fn code(board: &Board) -> String {
    let cups = notation::write_exactly(board).replace(' ', CUP_BREAK);
    format!("{}{COUNT_MARK}{cups}", board.cups().len())
}

/// The links of the first release have no count.
pub fn read(code: &str) -> Option<Board> {
    let counted =
        code.split_once(COUNT_MARK).and_then(|(count, rest)| Some((count.parse().ok()?, rest)));
    let (count, cups) = counted.map_or((None, code), |(count, cups)| (Some::<usize>(count), cups));
    let board = notation::read_exactly(&cups.replace(CUP_BREAK, " "))?;
    let is_whole =
        !cups.ends_with(CUP_BREAK) && count.is_none_or(|count| count == board.cups().len());
    is_whole.then_some(board)
}

#[cfg(test)]
mod tests {
    use parlor_shared::games::pour::Setup;

    use super::*;

    #[test]
    fn a_link_keeps_the_cups_their_capacity_and_their_very_colours() {
        let cups = vec![vec![23, 5], vec![], vec![5, 23], vec![14, 23], vec![5, 14, 14], vec![]];
        let board = Setup { cups, capacity: 3 }.board(|_| String::new()).unwrap();
        assert_eq!(read(&code(&board)), Some(board));
        assert_eq!(read("3~ab_-"), None);
    }

    #[test]
    fn a_link_that_is_cut_anywhere_opens_no_board() {
        for old_link in ["2~ab_ba_-_-", "2~ab_ba_-_xx"] {
            let whole = code(&read(old_link).unwrap());
            assert!(read(&whole).is_some());
            assert_eq!((0..whole.len()).find(|&end| read(&whole[..end]).is_some()), None);
        }
    }
}
