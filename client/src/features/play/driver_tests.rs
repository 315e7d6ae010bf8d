//! The driver against a referee, with the network in the test's hands.

use parlor_shared::{
    game::{DealRequest, Refusal},
    games::CATALOG,
    protocol::{
        Answer, ClientMessage, ErrorCode, Event, Problem, Request, RunId, RunInfo, RunKind,
        ServerMessage, Snapshot,
    },
    rng::Seed,
    run::{Action, Referee},
};

use super::driver::{Driver, Phase, Step};
use crate::address::Intent;

const RUN: RunId = RunId(7);

fn referee() -> Referee {
    let game = CATALOG.find("pour").unwrap();
    Referee::begin(game, &game.deal(&DealRequest::plain("hard", Seed([1; 32]))).unwrap()).unwrap()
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
    driver.handle_message(&event.into());
}

fn start() -> Intent {
    Intent::Start { game: "pour".into(), mode: "hard".into(), setup: None }
}

fn playing(referee: &Referee) -> Driver {
    let mut driver = Driver::new(CATALOG, start());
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
    let mut driver = Driver::new(CATALOG, start());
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
    driver.handle_message(&ServerMessage::Answer(Answer { seq: 2, time_ms: 0, saved: 0, diff }));
    assert_eq!(sent(&mut driver), [resume(Some(1))]);
}

#[test]
fn a_superseded_tab_stays_away_until_the_player_insists() {
    let mut driver = playing(&referee());
    let action = pour(&mut playing(&referee()));
    tell(&mut driver, Event::Superseded { run: RUN });
    driver.open();
    driver.act(&action, 0);
    assert_eq!(driver.take_steps(), [Step::ReleaseTail]);

    driver.retry_now();
    assert_eq!(sent(&mut driver), [resume(None)]);
}

#[test]
fn a_run_that_waits_for_a_delivery_is_opened_again_by_its_id() {
    let mut driver = Driver::new(CATALOG, start());
    let run = snapshot(&referee(), 1).run;
    assert!(driver.would_begin(&run));
    driver.postpone(&run);
    tell(&mut driver, Event::Superseded { run: RUN });
    assert_eq!((driver.postponed(), driver.status().phase), (Some(RUN), Phase::Opening));

    driver.open();
    assert_eq!((sent(&mut driver), driver.postponed()), (vec![resume(None)], None));
}

#[test]
fn a_tail_that_the_run_has_gone_past_is_released_and_not_resent() {
    let mut referee = referee();
    let mut driver = playing(&referee);
    referee.act(pour(&mut driver), 0).unwrap();
    referee.act(Action::Undo, 0).unwrap();
    driver.take_steps();
    tell(&mut driver, Event::Snapshot(snapshot(&referee, 2)));
    assert_eq!(driver.take_steps(), [Step::ReleaseTail, Step::Show(None)]);
}

#[test]
fn a_run_under_other_rules_is_not_played() {
    let mut snapshot = snapshot(&referee(), 1);
    snapshot.run.rules_version += 1;
    let mut driver = Driver::new(CATALOG, Intent::Resume(RUN));
    tell(&mut driver, Event::Snapshot(snapshot));
    assert_eq!(driver.status().phase, Phase::Failed(ErrorCode::RulesChanged));
}
