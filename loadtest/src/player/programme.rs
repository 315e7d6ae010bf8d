//! Which runs a bot plays, and what it does in them besides the solver's moves.

use parlor_shared::{
    games::{CATALOG, pour::LEVELS},
    protocol::{Request, RunResult},
    run::{Action, Run, Tool},
};

/// In a plain load test each bot plays one of these, run after run.
const MODES: [(&str, &str); 3] =
    [("pour", "hard"), ("blocks", "classic"), ("stack", "tower-slide")];
/// One bot in this many begins with the daily race.
const BOTS_PER_RACER: usize = 10;
/// In a drill no run is longer, so that results keep coming.
const LONGEST_VARIED_RUN: u32 = 60;

pub struct Programme {
    bot: usize,
    /// Takes turns at levels, races and free play, so that coins and ranks are at stake.
    is_varied: bool,
    runs_finished: usize,
    levels_won: u8,
    coins: u32,
}

impl Programme {
    pub fn new(bot: usize, is_varied: bool) -> Self {
        Self { bot, is_varied, runs_finished: 0, levels_won: 0, coins: 0 }
    }

    /// Asks for the same run until that has finished.
    pub fn request(&self) -> Request {
        let turn = self.bot + if self.is_varied { self.runs_finished } else { 0 };
        let (game, mode) = MODES[turn % MODES.len()];
        match (self.is_varied, turn % 4) {
            (false, _) if self.runs_finished == 0 && turn.is_multiple_of(BOTS_PER_RACER) => {
                race(game)
            }
            (true, 0) => race(game),
            (true, 1 | 2) if self.levels_won < LEVELS => {
                start("pour", &format!("easy-{}", self.levels_won + 1))
            }
            _ => start(game, mode),
        }
    }

    /// An action to take before the solver's next move.
    pub fn detour(&mut self, run: &Run) -> Option<Action> {
        let (terms, tally) = (run.terms(), run.tally());
        match terms.tool_price {
            Some(price) if tally.seq == 0 && self.coins >= price => {
                self.coins -= price;
                Some(Action::Buy(Tool::Hint))
            }
            Some(_) => (tally.hints_bought > tally.used.hints).then_some(Action::Hint),
            None => (self.is_varied && tally.seq >= LONGEST_VARIED_RUN).then_some(Action::Resign),
        }
    }

    pub fn finish(&mut self, result: &RunResult) {
        self.runs_finished += 1;
        self.levels_won += u8::from(result.coins_paid > 0);
        self.coins += result.coins_paid;
    }
}

fn rules_version(game: &str) -> Option<u32> {
    CATALOG.find(game).map(|game| game.rules_version())
}

fn race(game: &str) -> Request {
    Request::Race { game: game.to_owned(), rules_version: rules_version(game) }
}

fn start(game: &str, mode: &str) -> Request {
    let (rules_version, game, mode) = (rules_version(game), game.to_owned(), mode.to_owned());
    Request::Start { game, mode, day: None, setup: None, rules_version }
}
