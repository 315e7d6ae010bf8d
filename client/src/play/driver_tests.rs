//! The driver against a referee, with the network in the test's hands.

use parlor_shared::{
    dice::Seed,
    game::Order,
    games::CATALOG,
    protocol::{
        Answer, ClientMessage, ErrorCode, Event, Problem, Request, RunId, RunInfo, RunKind,
        ServerMessage, Snapshot,
    },
    run::{Action, Referee, Refusal},
};

use super::driver::{Driver, Phase, Step};
use crate::address::Intent;

const RUN: RunId = RunId(7);

fn referee() -> Referee {
    let game = CATALOG.find("pour").unwrap();
    Referee::begin(game, &game.deal(&Order::plain("hard", Seed([1; 32]))).unwrap()).unwrap()
}

fn snapshot(referee: &Referee, epoch: u32) -> Snapshot {
    let run = RunInfo {
        id: RUN,
        game: "pour".into(),
        mode: "hard".into(),
        kind: RunKind::Free,
        day: None,
        starts_at: 0,
        rules_version: CATALOG.find("pour").unwrap().rules_version(),
    };
    Snapshot { run, epoch, saved: 0, state: referee.run().state(), result: None, now: 0 }
}

fn tell(driver: &mut Driver, event: Event) {
    driver.hear(&event.into());
}

fn start() -> Intent {
    Intent::Start { game: "pour".into(), mode: "hard".into(), setup: None }
}

fn playing(referee: &Referee) -> Driver {
    let mut driver = Driver::new(CATALOG, start(), None);
    tell(&mut driver, Event::Snapshot(snapshot(referee, 1)));
    driver.take_steps();
    driver
}

fn pour(driver: &mut Driver) -> Action {
    let action = Action::Move(driver.run().unwrap().board().legal_moves().remove(0));
    driver.act(&action, 0);
    action
}

fn sent(driver: &mut Driver) -> Vec<ClientMessage> {
    let message = |step| if let Step::Send(message) = step { Some(message) } else { None };
    driver.take_steps().into_iter().filter_map(message).collect()
}

fn resume(epoch: Option<u32>) -> ClientMessage {
    Request::Resume { run: RUN, epoch }.into()
}

#[test]
fn moves_made_while_reconnecting_wait_for_the_snapshot() {
    let referee = referee();
    let mut driver = playing(&referee);
    driver.open();
    let action = pour(&mut driver);
    assert_eq!(sent(&mut driver), [resume(Some(1))]);

    tell(&mut driver, Event::Snapshot(snapshot(&referee, 2)));
    assert_eq!(sent(&mut driver), [ClientMessage::act(1, &action)]);
}

#[test]
fn a_start_that_loses_to_another_tab_is_asked_for_again_until_it_is_answered() {
    let mut driver = Driver::new(CATALOG, start(), None);
    driver.open();
    let request = sent(&mut driver);
    tell(&mut driver, Event::Superseded { run: RUN });
    driver.retry();
    assert_eq!((sent(&mut driver), request.len()), (request, 1));

    tell(&mut driver, Event::Superseded { run: RunId(6) });
    tell(&mut driver, Event::Snapshot(snapshot(&referee(), 1)));
    driver.retry();
    assert_eq!(sent(&mut driver), []);
}

#[test]
fn play_goes_on_while_the_server_cannot_reopen_the_run() {
    let mut driver = playing(&referee());
    driver.open();
    let error = Problem::new(ErrorCode::Unavailable, "");
    tell(&mut driver, Event::Error { request: "resume".into(), error });
    pour(&mut driver);
    assert_eq!(driver.run().unwrap().seq(), 1);

    driver.take_steps();
    driver.retry();
    driver.retry();
    assert_eq!(sent(&mut driver), [resume(Some(1))]);
}

#[test]
fn a_refusal_rolls_back_but_a_repeat_does_not() {
    let referee = referee();
    let mut driver = playing(&referee);
    pour(&mut driver);
    tell(&mut driver, Event::Refused { seq: 1, reason: Refusal::Repeated });
    assert_eq!(driver.run().unwrap().seq(), 1);

    tell(&mut driver, Event::Refused { seq: 1, reason: Refusal::TooFast });
    assert_eq!(driver.run(), Some(referee.run()));
    assert_eq!(driver.take_steps().pop(), Some(Step::Explain(Refusal::TooFast)));
}

#[test]
fn an_answer_out_of_order_reopens_the_run() {
    let mut referee = referee();
    let mut driver = playing(&referee);
    let diff = referee.act(pour(&mut driver), 0).unwrap().diff;
    driver.take_steps();
    driver.hear(&ServerMessage::Answer(Answer { seq: 2, time_ms: 0, saved: 0, diff }));
    assert_eq!(sent(&mut driver), [resume(Some(1))]);
}

#[test]
fn a_superseded_tab_stays_away_until_the_player_insists() {
    let mut driver = playing(&referee());
    tell(&mut driver, Event::Superseded { run: RUN });
    driver.open();
    pour(&mut driver);
    assert_eq!(driver.take_steps(), []);

    driver.insist();
    assert_eq!(sent(&mut driver), [resume(None)]);
}

#[test]
fn a_reloaded_tab_takes_its_run_back_by_itself() {
    let mut before = playing(&referee());
    pour(&mut before);
    let mut driver = Driver::new(CATALOG, Intent::Resume(RUN), before.tail().cloned());
    driver.open();
    tell(&mut driver, Event::Superseded { run: RUN });
    assert_eq!(sent(&mut driver), [resume(Some(1)), resume(None)]);
}

#[test]
fn starting_again_resends_the_tail_only_if_nobody_opened_the_run_since() {
    let referee = referee();
    let mut before = playing(&referee);
    pour(&mut before);
    for (epoch, resent) in [(2, 1), (3, 0)] {
        let mut driver = Driver::new(CATALOG, start(), before.tail().cloned());
        tell(&mut driver, Event::Snapshot(snapshot(&referee, epoch)));
        assert_eq!(sent(&mut driver).len(), resent, "at epoch {epoch}");
    }
}

#[test]
fn a_run_under_other_rules_is_not_played() {
    let mut snapshot = snapshot(&referee(), 1);
    snapshot.run.rules_version += 1;
    let mut driver = Driver::new(CATALOG, Intent::Resume(RUN), None);
    tell(&mut driver, Event::Snapshot(snapshot));
    assert_eq!(driver.situation().phase, Phase::Failed(ErrorCode::RulesChanged));
}
