//! A server's frames, as a client takes them: decoded, and fed to a replica that goes on playing.

#![no_main]

use libfuzzer_sys::fuzz_target;
use parlor_fuzz::frames;
use parlor_shared::{
    games::CATALOG,
    protocol::{Event, ServerMessage},
    replica::Replica,
    run::Action,
};

fuzz_target!(|input: &[u8]| {
    let mut replica: Option<Replica> = None;
    for (format, frame) in frames(input) {
        match (format.decode_server(frame), &mut replica) {
            (Ok(ServerMessage::Answer(answer)), Some(replica)) => drop(replica.confirm(&answer)),
            (Ok(ServerMessage::Event(event)), _) => hear(&mut replica, *event),
            _ => {}
        }
        if let Some(replica) = &mut replica {
            let run = replica.predicted();
            let _shown = (run.outcome(), run.board().progress(), run.hints_left());
            let mv = run.board().legal_moves().pop();
            replica.act(&mv.map_or(Action::Undo, Action::Move), 0).ok();
        }
    }
});

fn hear(replica: &mut Option<Replica>, event: Event) {
    match (event, replica.as_mut()) {
        (Event::Snapshot(snapshot), old) => {
            let tail = old.map(|old| old.tail().clone());
            *replica = Replica::open(CATALOG, &snapshot, tail).ok();
        }
        (Event::Refused { seq, .. }, Some(replica)) => drop(replica.refuse(seq)),
        (Event::Pong { saved: Some(saved), .. }, Some(replica)) => replica.mark_saved(saved),
        _ => {}
    }
}
