//! The check of a run that a device has refereed.

use parlor_shared::{
    game::{Advice, DealRequest},
    games::CATALOG,
    replay::Step,
    rng::Seed,
    run::{Action, Referee},
    upload::Upload,
};
use proptest::prelude::*;

use crate::support::cases;

const MODES: [(&str, &str); 5] = [
    ("pour", "easy-1"),
    ("pour", "medium"),
    ("blocks", "power"),
    ("stack", "flip-7"),
    ("stack", "tower-lift"),
];

/// With a hint first. A game that has no end is given up.
fn played(game: &str, mode: &str, seed: Seed) -> Upload {
    let rules = CATALOG.find(game).unwrap();
    let mut referee =
        Referee::begin(rules, &rules.deal(&DealRequest::plain(mode, seed)).unwrap()).unwrap();
    let mut steps = Vec::new();
    while !referee.run().is_over() {
        let action = match (steps.len(), referee.run().board().advise()) {
            (0, _) => Action::Hint,
            (..40, Advice::Line { moves, .. }) => Action::Move(moves[0].clone()),
            _ => Action::Resign,
        };
        steps.push(Step::from(&referee.act(action, 700 * (steps.len() as u64 + 1)).unwrap()));
    }
    Upload {
        id: String::new(),
        game: game.into(),
        mode: mode.into(),
        setup: None,
        rules_version: rules.rules_version(),
        seed,
        started_at: 0,
        continues: None,
        steps,
        outcome: referee.run().outcome(),
    }
}

fn is_taken(upload: &Upload) -> bool {
    let game = CATALOG.find(&upload.game).unwrap();
    let deal = game.deal(&upload.deal_request()).unwrap();
    upload.check(Referee::begin(game, &deal).unwrap()).is_ok()
}

/// Each leaves the hint alone, which may be any legal move.
const ALTERATIONS: [fn(&mut Upload, usize, u32); 10] = [
    |upload, step, by| *upload.steps[step].action.last_mut().unwrap() += by,
    |upload, step, by| *upload.steps[step].diff.last_mut().unwrap() += by,
    |upload, step, by| upload.steps[step].diff.push(by),
    |upload, step, by| upload.steps[step].time_ms = upload.steps[step - 1].time_ms - u64::from(by),
    |upload, step, _| upload.steps[step].time_ms = u64::MAX,
    |upload, step, _| drop(upload.steps.remove(step)),
    |upload, step, _| upload.steps.push(upload.steps[step].clone()),
    |upload, step, _| upload.steps.truncate(step),
    |upload, _, by| upload.outcome.as_mut().unwrap().merit.coins += by,
    |upload, _, by| upload.outcome.as_mut().unwrap().merit.stars += by as u8,
];

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn an_altered_upload_is_refused(
        (game, mode) in proptest::sample::select(&MODES[..]),
        seed: u64,
        step: prop::sample::Index,
        by in 1..9_u32,
    ) {
        let upload = played(game, mode, Seed::numbered(seed));
        prop_assert!(is_taken(&upload));
        for (number, alter) in ALTERATIONS.iter().enumerate() {
            let mut altered = upload.clone();
            alter(&mut altered, 1 + step.index(upload.steps.len() - 1), by);
            prop_assert!(!is_taken(&altered), "alteration {number} was taken");
        }
        let redealt = Upload { seed: Seed::numbered(seed ^ 1), ..upload };
        prop_assert_eq!(is_taken(&redealt), mode == "easy-1");
    }
}

#[test]
fn a_hint_that_cannot_be_followed_is_refused() {
    let mut upload = played("pour", "easy-1", Seed::numbered(1));
    *upload.steps[0].diff.last_mut().unwrap() = 99;
    assert!(!is_taken(&upload));
}
