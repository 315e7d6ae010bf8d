//! A client's frames, as the server takes them: decoded, dealt from and played on a run.

#![no_main]

use libfuzzer_sys::fuzz_target;
use parlor_fuzz::{DEALS, frames};
use parlor_shared::{
    flat::Flat,
    game::{Deal, DealRequest, Document},
    games::CATALOG,
    protocol::{ClientMessage, Request},
    rng::Seed,
    run::{Action, Diff, Hint, Referee, Run},
};

/// Long enough for a few dozen actions to meet the shortest deadline.
const MS_PER_ACTION: u64 = 4_000;

fuzz_target!(|input: &[u8]| {
    let Some((&choice, input)) = input.split_first() else { return };
    let dealt = &DEALS[usize::from(choice) % DEALS.len()];
    let mut game = dealt.game;
    let mut referee = Referee::begin(game, &dealt.deal).unwrap();
    let mut watcher = referee.run().clone();
    for (format, frame) in frames(input) {
        match format.decode_client(frame) {
            Ok(ClientMessage::Act { action, .. }) => play(&mut referee, &mut watcher, &action),
            Ok(ClientMessage::Request(Request::Start { game: name, mode, setup, .. })) => {
                if let Some(deal) = deal(&name, &mode, setup.as_ref()) {
                    game = CATALOG.find(&name).unwrap();
                    referee = Referee::begin(game, &deal).unwrap();
                    watcher = referee.run().clone();
                }
            }
            Ok(message) => drop(format.encode(&message)),
            Err(error) => drop(error.to_string()),
        }
    }
    assert_eq!(&watcher, referee.run());
    assert_eq!(Run::restore(game, &watcher.state()).as_ref(), Ok(&watcher));
    watcher.outcome();
});

/// Only Blocks is dealt: the others' dealers search, and would take all of the time.
fn deal(name: &str, mode: &str, setup: Option<&Document>) -> Option<Deal> {
    let game = CATALOG.find(name)?;
    game.mode(mode, setup).ok().filter(|_| name == "blocks" && setup.is_some())?;
    game.deal(&DealRequest { setup, ..DealRequest::plain(mode, Seed::numbered(1)) }).ok()
}

/// Whatever the referee allows must fit its own board, and a watcher's after a trip as integers.
fn play(referee: &mut Referee, watcher: &mut Run, action: &[u32]) {
    let Ok(action) = Action::from_ints(action) else { return };
    let time_ms = u64::from(watcher.seq()) * MS_PER_ACTION;
    let Ok(entry) = referee.rule(action, time_ms, Some(Hint::Undo { times: 1 })) else { return };
    referee.apply(&entry).unwrap();
    watcher.apply(&Diff::from_ints(&entry.diff.to_ints()).unwrap(), entry.time_ms).unwrap();
}
