//! The addresses of Pour's own screens.

use parlor_shared::{
    game::Game,
    games::pour::{Board, Difficulty, Pour, notation},
};

use crate::address;

/// Stands for the spaces of our notation, at which a chat would end the link.
const CUP_BREAK: &str = "_";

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
    notation::write_exactly(board).replace(' ', CUP_BREAK)
}

pub fn read(code: &str) -> Option<Board> {
    notation::read_exactly(&code.replace(CUP_BREAK, " "))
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
}
