//! Runs that were played offline: what they earn, and what they never can.

mod continued;
mod device;

use futures_util::future::join_all;
use parlor_shared::{
    game::Refusal,
    protocol::{
        ErrorCode, RunKind,
        api::{Dailies, Leaderboard, Record, RunPage},
    },
    replay::{Replay, file},
    rng::{Seed, SeededRng},
    run::{Action, Tool},
    upload::Upload,
};
use serde_json::{Value, json};

use self::device::{OfflineRun, hand_in, refusal};
use crate::{
    harness::{Player, Site},
    people::browser::Browser,
};

on_both_back_ends!(
    a_level_counts_once_however_often_it_is_handed_in,
    an_altered_upload_leaves_nothing_behind,
    any_order_of_two_devices_uploads_ends_in_the_same_coins_and_stars,
    coins_that_two_devices_spent_are_owed_from_later_wins,
    an_offline_score_is_an_own_best_and_on_no_leaderboard,
    what_only_the_server_may_deal_is_refused,
    the_runs_that_the_first_release_of_uploads_made_are_still_taken,
    a_merged_guests_upload_is_not_taken_again,
);

const BUY_A_HINT: [Action; 2] = [Action::Buy(Tool::Hint), Action::Hint];

fn level(number: u8, id: u64) -> OfflineRun {
    OfflineRun::begin("pour", &format!("easy-{number}"), id)
}

async fn record(player: &Player, game: &str) -> Record {
    player.api.get(&format!("/me/games/{game}")).await
}

async fn history(player: &Player) -> RunPage {
    player.api.get("/me/runs").await
}

async fn a_level_counts_once_however_often_it_is_handed_in(site: Site) {
    let [player, thief] = site.guests().await;
    let first = level(1, 1).win();
    let second = level(2, 2).win();
    assert_eq!(refusal(&player, &second).await, ErrorCode::Locked);

    let answers = join_all((0..4).map(|_| hand_in(&player, &first))).await;
    assert!(answers.iter().all(|answer| *answer == answers[0]));
    assert_eq!((answers[0].run.kind, answers[0].result.coins_paid), (RunKind::Offline, 25));
    assert_eq!(hand_in(&player, &second).await.result.coins_paid, 25);
    assert_eq!(hand_in(&player, &level(1, 3).win()).await.result.coins_paid, 0);
    assert_eq!((record(&player, "pour").await.coins, history(&player).await.runs.len()), (50, 3));
    assert_eq!(refusal(&thief, &first).await, ErrorCode::Forbidden);

    let replay: Replay = player.api.get(&format!("/runs/{}", answers[0].run.id)).await;
    assert_eq!(replay.steps, first.steps);
    assert!(replay.result.ended_at <= site.clock.now());
    assert!(file::write(&replay).contains("\"offline\""));
}

async fn an_altered_upload_leaves_nothing_behind(site: Site) {
    let player = site.guest().await;
    let upload = level(1, 1).act(&BUY_A_HINT).win();
    let mut rng = SeededRng::new(Seed::numbered(1));
    for _ in 0..12 {
        let mut altered = upload.clone();
        let step = &mut altered.steps[2 + rng.below(upload.steps.len() - 2)];
        let ints = if rng.below(2) == 0 { &mut step.action } else { &mut step.diff };
        let place = rng.below(ints.len());
        ints[place] += 1 + rng.below(3) as u32;
        assert_eq!(refusal(&player, &altered).await, ErrorCode::BadRequest);
    }
    for table in ["runs", "actions", "ledger", "bests"] {
        assert_eq!(site.database.count(table).await, 0, "{table}");
    }
    hand_in(&player, &upload).await;
}

async fn any_order_of_two_devices_uploads_ends_in_the_same_coins_and_stars(site: Site) {
    let mut rng = SeededRng::new(Seed::numbered(1));
    for story in 0..3 {
        // How much each device dithers and buys in each of its levels.
        let plans =
            [3, 4].map(|levels| Vec::from_iter((0..levels).map(|_| [rng.below(4), rng.below(3)])));
        let mut ends = Vec::new();
        for order in 0..4 {
            let player = site.guest().await;
            let mut ids = (story * 4 + order) * 100..;
            let mut devices = plans.each_ref().map(|plan| {
                let win = |(number, &[dithers, buys]): (u8, &[usize; 2])| {
                    let run = level(number, ids.next().unwrap()).dither(dithers);
                    (0..buys).fold(run, |run, _| run.act(&BUY_A_HINT)).win()
                };
                (1..).zip(plan).map(win).collect::<Vec<_>>()
            });
            while devices.iter().any(|waiting| !waiting.is_empty()) {
                let waiting = &mut devices[rng.below(2)];
                if let Some(upload) = waiting.first() {
                    hand_in(&player, upload).await;
                    // A device that misses the answer sends it again.
                    waiting.drain(..rng.below(3).min(1));
                }
            }
            let Record { coins, bests, .. } = record(&player, "pour").await;
            ends.push((coins, Vec::from_iter(bests.iter().map(|best| best.outcome.merit.stars))));
            assert_eq!(history(&player).await.runs.len(), 7);
        }
        let bought: usize = plans.iter().flatten().map(|[_, buys]| buys).sum();
        assert_eq!(ends[0].0, 100_u64.saturating_sub(25 * bought as u64));
        assert!(ends.iter().all(|end| *end == ends[0]), "{ends:?}");
    }
}

async fn coins_that_two_devices_spent_are_owed_from_later_wins(site: Site) {
    let mut player = site.guest().await;
    hand_in(&player, &level(1, 1).win()).await;
    for device in [2, 3] {
        hand_in(&player, &level(1, device).act(&BUY_A_HINT).win()).await;
    }
    player.start("pour", "easy-2").await;
    assert_eq!(player.win().await.coins_paid, 25);
    assert_eq!(record(&player, "pour").await.coins, 0);
    player.start("pour", "easy-3").await;
    assert_eq!(player.be_refused(&BUY_A_HINT[0]).await, Refusal::NotEnoughCoins);
    player.win().await;
    assert_eq!(record(&player, "pour").await.coins, 25);
    assert_eq!(
        site.database.column::<i64>("SELECT coins FROM ledger").await.iter().sum::<i64>(),
        25
    );
}

async fn an_offline_score_is_an_own_best_and_on_no_leaderboard(site: Site) {
    let mut player = site.guest().await;
    player.start("blocks", "classic").await;
    player.play(12).await;
    let ranked = player.resign().await;

    let poor = hand_in(&player, &OfflineRun::begin("blocks", "classic", 1).play(1).resign()).await;
    let fine = hand_in(&player, &OfflineRun::begin("blocks", "classic", 2).play(60).resign()).await;
    assert_eq!(
        (poor.result.is_best, fine.result.is_best, fine.result.leaderboard),
        (false, true, None)
    );
    let bests = record(&player, "blocks").await.bests;
    assert_eq!(
        Vec::from_iter(bests.iter().map(|it| (&*it.mode, it.run))),
        [("classic", fine.run.id)]
    );
    let board: Leaderboard = player.api.get("/leaderboards/blocks/classic").await;
    assert_eq!(Vec::from_iter(board.rows.iter().map(|row| row.outcome)), [ranked.outcome]);
    let hidden = player.api.refusal("GET /leaderboards/blocks/unranked%2Fclassic", Value::Null);
    assert_eq!(hidden.await, ErrorCode::NotFound);
    assert_eq!(player.api.get::<Dailies>("/dailies").await.streak, 0);
}

async fn what_only_the_server_may_deal_is_refused(site: Site) {
    let player = site.guest().await;
    let won = level(1, 1).win();
    let own_board = Some(json!({ "cups": [[0, 0, 0], [0]], "capacity": 4 }));
    let too_long = vec![won.steps[0].clone(); 20_001];
    for (upload, code) in [
        (OfflineRun::begin("stack", "daily", 2).win(), ErrorCode::BadRequest),
        (Upload { mode: "custom".into(), setup: own_board, ..won.clone() }, ErrorCode::BadRequest),
        (Upload { id: "1".into(), ..won.clone() }, ErrorCode::BadRequest),
        (Upload { steps: too_long, ..won.clone() }, ErrorCode::TooLarge),
        (Upload { rules_version: 99, ..won }, ErrorCode::Unavailable),
    ] {
        assert_eq!(refusal(&player, &upload).await, code, "{} {}", upload.id, upload.mode);
    }
    assert_eq!(site.database.count("runs").await, 0);
}

/// A change to the rules or a dealer that fails this would strand the runs that wait on devices.
async fn the_runs_that_the_first_release_of_uploads_made_are_still_taken(site: Site) {
    let player = site.guest().await;
    let uploads = include_str!("../../fixtures/uploads.jsonl");
    for upload in uploads.lines() {
        player.api.text("POST /me/runs", serde_json::from_str(upload).unwrap()).await;
    }
    assert_eq!(history(&player).await.runs.len(), 8);
}

async fn a_merged_guests_upload_is_not_taken_again(site: Site) {
    let (mut browser, guest) = Browser::with_guest(&site).await;
    let player = site.guest().await;
    let upload = level(1, 1).win();
    for upload in [&upload, &level(2, 2).act(&BUY_A_HINT).win()] {
        hand_in(&guest, upload).await;
    }
    browser.sign_in_as(&site, &player).await;
    assert_eq!(browser.merge(&site, guest.id()).await, Ok(()));
    hand_in(&player, &upload).await;
    assert_eq!((record(&player, "pour").await.coins, history(&player).await.runs.len()), (25, 2));
}
