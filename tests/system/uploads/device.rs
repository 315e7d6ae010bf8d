//! A device that referees a run itself, as the browser does offline.

use parlor_shared::{
    day::Day,
    game::{Advice, DealRequest},
    games::CATALOG,
    protocol::{ErrorCode, api::FinishedRun},
    replay::Step,
    rng::Seed,
    run::{Action, Referee, Run},
    upload::{Continuation, Upload},
};
use serde_json::json;

use crate::harness::{DAY, Player};

pub struct OfflineRun {
    pub upload: Upload,
    referee: Referee,
}

fn empty(game: &str, mode: &str, number: u64) -> Upload {
    Upload {
        id: format!("{number:032x}"),
        game: game.into(),
        mode: mode.into(),
        setup: None,
        rules_version: CATALOG.find(game).unwrap().rules_version(),
        seed: Seed::numbered(number),
        started_at: DAY.parse::<Day>().unwrap().starts_at(),
        continues: None,
        steps: Vec::new(),
        outcome: None,
    }
}

impl OfflineRun {
    /// `number` makes its id and its seed.
    pub fn begin(game: &str, mode: &str, number: u64) -> Self {
        let upload = empty(game, mode, number);
        let game = CATALOG.find(game).unwrap();
        let deal = game.deal(&DealRequest::plain(mode, upload.seed)).unwrap();
        Self { upload, referee: Referee::begin(game, &deal).unwrap() }
    }

    /// From the last answer that the player has had.
    pub fn continue_from(player: &Player, number: u64) -> Self {
        let info = player.info();
        let continues = Some(Continuation { run: info.id, seq: player.run().seq() });
        let upload = Upload { continues, ..empty(&info.game, &info.mode, number) };
        let game = CATALOG.find(&info.game).unwrap();
        let referee = Referee::resume(game, player.run().clone(), &upload.secret(game).unwrap());
        Self { upload, referee: referee.unwrap() }
    }

    pub fn run(&self) -> &Run {
        self.referee.run()
    }

    pub fn act(mut self, actions: &[Action]) -> Self {
        for action in actions {
            let time_ms = self.run().tally().time_ms + 500;
            self.upload.steps.push(Step::from(&self.referee.act(action.clone(), time_ms).unwrap()));
        }
        self.upload.outcome = self.run().outcome();
        self
    }

    /// Follows the solver for at most this many moves.
    pub fn play(mut self, moves: usize) -> Self {
        for _ in 0..moves {
            match self.run().board().advise() {
                Advice::Line { moves, .. } if !self.run().is_over() => {
                    self = self.act(&[Action::Move(moves[0].clone())]);
                }
                _ => break,
            }
        }
        self
    }

    /// Makes a move and takes it back, this many times.
    pub fn dither(self, times: usize) -> Self {
        let first = Action::Move(self.run().board().legal_moves().remove(0));
        (0..times).fold(self, |run, _| run.act(&[first.clone(), Action::Undo]))
    }

    pub fn win(self) -> Upload {
        self.play(500).upload
    }

    pub fn resign(self) -> Upload {
        self.act(&[Action::Resign]).upload
    }
}

pub async fn hand_in(player: &Player, upload: &Upload) -> FinishedRun {
    player.api.call("POST /me/runs", json!(upload)).await
}

pub async fn refusal(player: &Player, upload: &Upload) -> ErrorCode {
    player.api.refusal("POST /me/runs", json!(upload)).await
}
