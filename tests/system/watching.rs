//! Watching, and what must stay hidden.

use parlor_shared::{
    flat::Ints,
    game::{AnyBoard, Document},
    games::{
        CATALOG,
        blocks::{Blocks, Supply},
    },
    protocol::{
        Audience, ErrorCode, Event, Request, RunKind, ServerMessage, View, Watched,
        api::{Attempt, Dailies},
    },
    run::{Action, Run},
};
use rand::{RngExt, SeedableRng, rngs::StdRng};

use crate::harness::{Client, Player, Site, await_event};

on_both_back_ends!(
    a_watcher_sees_a_board_move_by_move_and_follows_the_next_run,
    a_player_who_has_left_is_shown_as_they_were,
    two_hundred_watchers_join_a_fast_run_and_all_end_on_its_board,
    a_daily_shows_only_progress_until_the_watcher_has_played_it,
    watching_boards_gives_up_the_rank,
    watching_boards_unranks_a_run_under_way,
    nobody_is_sent_a_seed_or_a_piece_beyond_the_next_tray,
);

pub fn board_of(watched: &Watched) -> Option<Run> {
    let View::Board { state } = &watched.view else { return None };
    Run::restore(CATALOG.find(&watched.run.as_ref()?.game)?, state).ok()
}

/// Follows the diffs from the first board until it has had `seq` actions. A room that has
/// fallen behind sends a later board in place of the diffs that it missed.
pub async fn follow_to(watcher: &mut Client, seq: u32) -> Run {
    let first = await_event!(watcher, Event::Watching(watched) if watched.run.is_some() => watched);
    let mut run = board_of(&first).unwrap();
    while run.seq() < seq {
        let pick = |message: &ServerMessage| match message {
            ServerMessage::Seen(seen) => {
                let mut next = run.clone();
                assert_eq!(seen.seq, run.seq() + 1);
                next.apply(&seen.diff, seen.time_ms).unwrap();
                Some(next)
            }
            ServerMessage::Event(event) => match &**event {
                Event::Watching(watched) if watched.run == first.run => board_of(watched),
                _ => None,
            },
            ServerMessage::Answer(_) => None,
        };
        run = watcher.message("a watched move", pick).await;
    }
    run
}

async fn a_watcher_sees_a_board_move_by_move_and_follows_the_next_run(site: Site) {
    let mut player = site.guest().await;
    let mut watcher = site.guest().await;
    player.start("pour", "hard").await;
    player.play(3).await;
    watcher.watch(&player, false).await;
    watcher.round_trip().await;
    player.act(&Action::Undo).await;
    let outcome = Some(player.win().await.outcome);
    assert_eq!(&follow_to(&mut watcher, player.run().seq()).await, player.run());
    await_event!(watcher, Event::Watching(watched) if watched.outcome == outcome);

    player.start("blocks", "classic").await;
    player.play(7).await;
    await_event!(watcher, Event::Watching(Watched { is_live: false, .. }));
    assert_eq!(&follow_to(&mut watcher, 7).await, player.run());

    watcher.send(Request::Unwatch { code: player.guest.me.watch_code.clone() }).await;
    watcher.drain().await;
    player.play(1).await;
    assert_eq!(watcher.drain().await, []);
}

async fn a_player_who_has_left_is_shown_as_they_were(mut site: Site) {
    let mut player = site.guest().await;
    player.start("pour", "hard").await;
    player.play(4).await;
    site.restart().await;

    let mut watcher = site.guest().await;
    watcher.watch(&player, false).await;
    let away = await_event!(watcher, Event::Watching(watched) => watched);
    assert_eq!((away.is_live, board_of(&away).as_ref()), (false, Some(player.run())));
    player.reconnect(site.address()).await;
    player.play(2).await;
    assert_eq!(&follow_to(&mut watcher, 6).await, player.run());

    for code in ["0123456789abcdef", "\0", ""] {
        watcher.send(Request::Watch { code: code.into(), give_up_rank: false }).await;
        assert_eq!(watcher.error().await, ErrorCode::NotFound);
    }
}

/// Even random play wins some boards.
fn moves_that_go_on(board: &dyn AnyBoard) -> Vec<Ints> {
    let goes_on = |mv: &Ints| {
        let mut next = board.boxed();
        next.patch(&board.play(mv).unwrap()).unwrap();
        next.ending().is_none()
    };
    board.legal_moves().into_iter().filter(goes_on).collect()
}

async fn two_hundred_watchers_join_a_fast_run_and_all_end_on_its_board(site: Site) {
    const ACTIONS: u32 = 300;
    let mut player = site.guest().await;
    let mut watchers = site.crowd(200).await;
    let mut rng = StdRng::seed_from_u64(1);
    let joins_at: Vec<_> = watchers.iter().map(|_| rng.random_range(0..ACTIONS)).collect();
    player.show_to(Audience::Link).await;
    player.start("pour", "expert").await;
    // Without a room that is up already, the run could end before anyone has joined it.
    let mut first = site.guest().await;
    first.follow_link(&player, false).await;
    await_event!(first, Event::Watching(Watched { is_live: true, .. }));
    for seq in 0..ACTIONS {
        for (watcher, _) in watchers.iter_mut().zip(&joins_at).filter(|(_, at)| **at == seq) {
            watcher.follow_link(&player, false).await;
        }
        let moves = moves_that_go_on(player.run().board());
        let is_stuck = moves.is_empty() || (seq % 3 == 2);
        let action = if is_stuck {
            Action::Undo
        } else {
            Action::Move(moves[rng.random_range(0..moves.len())].clone())
        };
        player.act(&action).await;
    }
    for watcher in &mut watchers {
        assert_eq!(&follow_to(watcher, ACTIONS).await, player.run());
    }
}

async fn a_daily_shows_only_progress_until_the_watcher_has_played_it(site: Site) {
    let mut racer = site.guest().await;
    let mut watcher = site.guest().await;
    let mut racers_other_tab = site.socket_for(racer.guest.clone()).await;
    racer.race(&site, "pour").await;
    for viewer in [&mut watcher, &mut racers_other_tab] {
        viewer.watch(&racer, false).await;
        await_event!(viewer, Event::Watching(Watched { view: View::Progress { .. }, .. }));
    }
    racer.play(10).await;
    let done = racer.run().board().progress();
    await_event!(watcher, Event::Progress { progress, moves: 10, .. } if progress == done);
    watcher.ask_to_start("pour", "daily", None).await;
    assert_eq!(watcher.error().await, ErrorCode::Spoiler);
    let is_seen = |message: &ServerMessage| matches!(message, ServerMessage::Seen(_));
    assert!(!watcher.drain().await.iter().any(is_seen));
    assert!(!watcher.received.iter().any(|frame| frame.windows(4).any(|bytes| bytes == b"cups")));

    watcher.race(&site, "pour").await;
    watcher.watch(&racer, false).await;
    await_event!(watcher, Event::Watching(Watched { view: View::Progress { .. }, .. }));
    watcher.win().await;
    watcher.watch(&racer, false).await;
    assert_eq!(&follow_to(&mut watcher, 10).await, racer.run());
}

async fn watching_boards_gives_up_the_rank(site: Site) {
    let mut racer = site.guest().await;
    let mut watcher = site.guest().await;
    racer.race(&site, "pour").await;
    racer.play(2).await;
    watcher.watch(&racer, true).await;
    assert_eq!(&follow_to(&mut watcher, 2).await, racer.run());

    let dailies: Dailies = site.get(&watcher, "/dailies").await;
    for daily in dailies.games {
        assert_eq!(
            daily.attempt,
            if daily.game == "pour" { Attempt::GivenUp } else { Attempt::Unused }
        );
    }
    assert_eq!(watcher.race(&site, "pour").await.run.kind, RunKind::Race);
    watcher.start("pour", "daily").await;
    assert_eq!(watcher.win().await.leaderboard, None);
}

async fn watching_boards_unranks_a_run_under_way(site: Site) {
    let mut racer = site.guest().await;
    let mut peeker = site.guest().await;
    racer.race(&site, "pour").await;
    racer.win().await;
    peeker.race(&site, "pour").await;
    peeker.watch(&racer, true).await;
    await_event!(peeker, Event::Watching(Watched { view: View::Board { .. }, .. }));
    assert_eq!(peeker.win().await.leaderboard, None);

    // Someone who has finished has nothing to give up.
    racer.watch(&peeker, true).await;
    await_event!(racer, Event::Watching(Watched { view: View::Board { .. }, .. }));
    assert_eq!(site.database.count("bests WHERE board = '2030-03-01'").await, 1);
    assert_eq!(site.database.count("attempts WHERE run_id IS NOT NULL").await, 1);
}

/// Every integer in a message that is large enough to be a piece, and every key.
fn contents(document: &Document, pieces: &mut Vec<u64>, keys: &mut Vec<String>) {
    match document {
        Document::Number(number) => {
            pieces.extend(number.as_u64().filter(|bits| (1 << 25..1 << 29).contains(bits)))
        }
        Document::Array(items) => items.iter().for_each(|item| contents(item, pieces, keys)),
        Document::Object(fields) => {
            keys.extend(fields.keys().cloned());
            fields.values().for_each(|field| contents(field, pieces, keys));
        }
        _ => {}
    }
}

async fn assert_nothing_hidden_was_sent(site: &Site, player: &Player, recordings: [&[Vec<u8>]; 3]) {
    let supply: Supply = site.database.secret(player.info().id).await;
    let next_tray = player.run().board().of::<Blocks>().unwrap().trays_used() + 1;
    let known: Vec<_> = (0..=next_tray)
        .flat_map(|tray| supply.tray(tray, 3))
        .map(|piece| u32::from(piece).into())
        .collect();

    let mut pieces = Vec::new();
    let mut keys = Vec::new();
    for frame in recordings.concat() {
        contents(&rmp_serde::from_slice(&frame).unwrap(), &mut pieces, &mut keys);
    }
    assert!(
        pieces.len() > 6 && pieces.iter().all(|piece| known.contains(piece)),
        "{pieces:?} {known:?}"
    );
    assert!(
        !keys.iter().any(|key| ["seed", "secret", "listed", "solution"].contains(&key.as_str()))
    );
}

async fn nobody_is_sent_a_seed_or_a_piece_beyond_the_next_tray(site: Site) {
    for is_daily in [false, true] {
        let mut player = site.guest().await;
        let mut watcher = site.guest().await;
        if is_daily {
            player.race(&site, "blocks").await;
        } else {
            player.start("blocks", "wide").await;
        }
        player.play(2).await;
        watcher.watch(&player, true).await;
        watcher.round_trip().await;
        player.play(2).await;
        follow_to(&mut watcher, 4).await;
        let first_socket = player.reconnect_without_waiting(site.address()).await;
        player.snapshot().await;
        let recordings = [&first_socket.received[..], &player.received, &watcher.received];
        assert_nothing_hidden_was_sent(&site, &player, recordings).await;
    }
}
