use std::collections::VecDeque;

use parlor_shared::{
    flat::Flat,
    games::CATALOG,
    protocol::{Answer, ClientMessage, RunId, RunInfo, RunKind, Snapshot},
    replica::{Confirmation, OutOfStep, Replica},
    run::{Action, Diff, Entry, Referee},
};
use proptest::prelude::*;

use crate::{
    run::{any_action, any_run},
    support::cases,
};

/// A server in miniature, which can forget what it has not saved.
struct Server {
    seed: u64,
    referee: Referee,
    log: Vec<Entry>,
    saved: u32,
}

impl Server {
    fn new(seed: u64) -> Self {
        Self { seed, referee: any_run(seed).1, log: Vec::new(), saved: 0 }
    }

    fn snapshot(&self) -> Snapshot {
        let run = RunInfo {
            id: RunId(1),
            game: any_run(self.seed).0.into(),
            mode: String::new(),
            kind: RunKind::Free,
            day: None,
            starts_at: 0,
            rules_version: 1,
        };
        Snapshot {
            run,
            epoch: 1,
            saved: self.saved,
            state: self.referee.run().state(),
            result: None,
            now: 0,
        }
    }

    fn replica(&self) -> Replica {
        Replica::open(CATALOG, &self.snapshot(), None).unwrap()
    }

    fn answer(&mut self, message: &ClientMessage) -> Answer {
        let ClientMessage::Act { seq, action } = message else { panic!("not an action") };
        let entry = self.referee.act(Action::from_ints(action).unwrap(), 0).unwrap();
        assert_eq!(entry.seq, *seq);
        self.log.push(entry.clone());
        Answer { seq: entry.seq, time_ms: 0, saved: self.saved, diff: entry.diff }
    }

    fn crash(&mut self) {
        self.log.truncate(self.saved as usize);
        self.referee = any_run(self.seed).1;
        self.log.iter().for_each(|entry| self.referee.apply(entry).unwrap());
    }
}

fn predict_move(replica: &mut Replica) -> ClientMessage {
    let action = Action::Move(replica.predicted().board().legal_moves().swap_remove(0));
    replica.act(&action, 0).unwrap().1
}

#[test]
fn a_refusal_rolls_back_that_action_and_all_after_it() {
    let mut server = Server::new(2);
    let mut replica = server.replica();
    let sent = [(); 3].map(|()| predict_move(&mut replica));
    assert_eq!((replica.predicted().seq(), replica.confirmed().seq()), (3, 0));
    replica.confirm(&server.answer(&sent[0])).unwrap();

    assert!(!replica.refuse(1), "an answered action cannot be refused");
    assert!(replica.refuse(2));
    assert_eq!((replica.predicted(), replica.unanswered().count()), (server.referee.run(), 0));
}

#[test]
fn an_answer_that_differs_from_the_prediction_wins() {
    let mut replica = Server::new(3).replica();
    predict_move(&mut replica);
    predict_move(&mut replica);
    let expired = Answer { seq: 1, time_ms: 180_000, saved: 1, diff: Diff::Expire };
    assert_eq!(replica.confirm(&Answer { seq: 2, ..expired.clone() }), Err(OutOfStep));
    assert_eq!(replica.confirm(&expired), Ok(Confirmation::Corrected));
    assert!(
        replica.predicted().is_over()
            && replica.predicted().tally().moves == 0
            && replica.tail().is_empty()
    );
}

#[test]
fn the_tail_of_another_run_is_not_resent() {
    let server = Server::new(0);
    let mut replica = server.replica();
    predict_move(&mut replica);
    let mut other = server.snapshot();
    other.run.id = RunId(2);
    assert!(
        Replica::open(CATALOG, &other, Some(replica.tail().clone())).unwrap().tail().is_empty()
    );
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn no_action_is_lost_or_doubled_whatever_crashes(
        seed: u64,
        steps in prop::collection::vec((0..20_u8, any::<usize>()), 0..120),
    ) {
        let mut server = Server::new(seed);
        let mut replica = server.replica();
        let mut taken = Vec::new();
        let mut to_server = VecDeque::new();
        let mut to_client = VecDeque::new();
        let settle = std::iter::repeat_n([(9, 0), (13, 0)], 120).flatten();
        for (step, choice) in steps.into_iter().chain(settle) {
            match step {
                0..9 => {
                    let action = any_action(replica.predicted(), choice);
                    // A hint on a lost position with no way back is the server's to refuse.
                    if action != Action::Hint && let Ok((_, message)) = replica.act(&action, 0) {
                        taken.push(action);
                        to_server.push_back(message);
                    }
                }
                // A tray that the client could not foresee may have ended the run.
                9..13 if server.referee.run().is_over() => {}
                9..13 => to_client.extend(to_server.pop_front().map(|message| server.answer(&message))),
                13..17 => if let Some(answer) = to_client.pop_front() {
                    prop_assert_eq!(replica.confirm(&answer), Ok(Confirmation::AsPredicted));
                },
                17 => server.saved = server.referee.run().seq(),
                lost => {
                    if lost == 19 {
                        server.crash();
                    }
                    // Through JSON, as a reload keeps it.
                    let tail = serde_json::from_value(serde_json::json!(replica.tail())).unwrap();
                    replica = Replica::open(CATALOG, &server.snapshot(), Some(tail)).unwrap();
                    to_server = replica.unanswered().collect();
                    to_client = VecDeque::new();
                }
            }
        }
        if server.referee.run().is_over() {
            taken.truncate(server.log.len());
        }
        prop_assert_eq!(server.log.into_iter().map(|entry| entry.action).collect::<Vec<_>>(), taken);
        prop_assert_eq!(replica.predicted(), server.referee.run());
    }
}
