//! Which runs a bot plays, and what it does in them besides the solver's moves.

use parlor_shared::{
    games::{
        CATALOG,
        pour::{LEVELS, Move, Pour},
    },
    protocol::{Request, RunResult},
    run::{Action, Run, Tool},
};

use crate::plan::{Plan, Scenario};

/// In free play each bot plays one of these, run after run. With each, its usual length.
const MODES: [(&str, &str, u32); 3] =
    [("pour", "hard", 30), ("blocks", "classic", LONGEST_FREE_RUN), ("stack", "tower-slide", 77)];
/// The solver would keep Blocks going for longer than people do.
const LONGEST_FREE_RUN: u32 = 200;
/// One bot in this many begins with the daily race.
const BOTS_PER_RACER: usize = 10;
/// Among faults no run is longer, so that results keep coming.
const LONGEST_VARIED_RUN: u32 = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mix {
    Free,
    Races,
    SingleRace(&'static str),
    BackAndForth,
    /// Takes turns at levels, races and free play, so that coins and ranks are at stake.
    Varied,
}

pub struct Workload {
    bot: usize,
    mix: Mix,
    /// The first free run is given up at a random point. Otherwise no run would end in a short
    /// test, and in a longer one all would end together.
    first_run_length: u32,
    runs_finished: usize,
    levels_won: u8,
    coins: u32,
}

impl Workload {
    pub fn new(bot: usize, plan: &Plan, expects_faults: bool) -> Self {
        let mix = match plan.scenario {
            Scenario::Tournament => Mix::Races,
            _ if expects_faults => Mix::Varied,
            Scenario::Daily | Scenario::Rush => {
                plan.single_race.map_or(Mix::Races, Mix::SingleRace)
            }
            Scenario::Pour => Mix::BackAndForth,
            _ => Mix::Free,
        };
        let first_run_length = rand::random_range(0..MODES[bot % MODES.len()].2);
        Self { bot, mix, first_run_length, runs_finished: 0, levels_won: 0, coins: 0 }
    }

    /// Asks for the same run until that has finished.
    pub fn request(&self) -> Request {
        let turn = self.bot + if self.mix == Mix::Varied { self.runs_finished } else { 0 };
        let (game, mode, _) = MODES[turn % MODES.len()];
        // Not the first bot, whose board the crowd has come to see.
        let is_racer = self.runs_finished == 0 && turn % BOTS_PER_RACER == 1;
        match (self.mix, turn % 4) {
            (Mix::Races, _) | (Mix::Varied, 0) => race(game),
            (Mix::SingleRace(game), _) => race(game),
            (Mix::Free, _) if is_racer => race(game),
            (Mix::BackAndForth, _) => start("pour", "hard"),
            (Mix::Varied, 1 | 2) if self.levels_won < LEVELS => {
                start("pour", &format!("easy-{}", self.levels_won + 1))
            }
            _ => start(game, mode),
        }
    }

    pub fn is_done(&self) -> bool {
        matches!(self.mix, Mix::SingleRace(_)) && self.runs_finished > 0
    }

    pub fn needs_the_solver(&self) -> bool {
        self.mix != Mix::BackAndForth
    }

    /// An action to take in place of the solver's next move.
    pub fn detour(&mut self, run: &Run) -> Option<Action> {
        let terms = run.terms();
        let tally = run.tally();
        let length = match (self.mix, terms.tool_price) {
            (Mix::BackAndForth, _) => return back_and_forth(run),
            (_, Some(price)) if tally.seq == 0 && self.coins >= price => {
                self.coins -= price;
                return Some(Action::Buy(Tool::Hint));
            }
            (_, Some(_)) => return (tally.hints_bought > tally.used.hints).then_some(Action::Hint),
            (Mix::Varied, _) => LONGEST_VARIED_RUN,
            _ if self.runs_finished == 0 && terms.time_limit_ms.is_none() => self.first_run_length,
            _ => LONGEST_FREE_RUN,
        };
        (tally.seq >= length).then_some(Action::Resign)
    }

    pub fn finish(&mut self, result: &RunResult) {
        self.runs_finished += 1;
        if self.mix == Mix::Varied {
            self.levels_won += u8::from(result.coins_paid > 0);
            self.coins += result.coins_paid;
        }
    }
}

pub fn favourite_game(bot: usize) -> &'static str {
    MODES[bot % MODES.len()].0
}

/// A deal's last two cups are empty.
fn back_and_forth(run: &Run) -> Option<Action> {
    let last = run.board().of::<Pour>()?.cups().len() as u8 - 1;
    let (from, to) = match run.seq() {
        0 => (0, last),
        seq if seq % 2 == 1 => (last, last - 1),
        _ => (last - 1, last),
    };
    Some(Action::play(&Move { from, to }))
}

fn rules_version(game: &str) -> Option<u32> {
    CATALOG.find(game).map(|game| game.rules_version())
}

fn race(game: &str) -> Request {
    Request::Race { game: game.to_owned(), rules_version: rules_version(game) }
}

fn start(game: &str, mode: &str) -> Request {
    let rules_version = rules_version(game);
    let game = game.to_owned();
    Request::Start { game, mode: mode.to_owned(), day: None, setup: None, rules_version }
}
