//! Merging a browser's guest into the player who signs in there.

use std::time::{Duration, Instant};

use parlor_faults::{Flow, Proxy};
use parlor_server::ServiceUrl;
use parlor_shared::{
    protocol::{
        CloseCode, ErrorCode, Event, FriendList, Lobby, PlayerId, Request, RunKind,
        api::{Attempt, Dailies, Record, RunPage},
    },
    run::{Action, Tool},
};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{
    A_DAY, begin_round, board,
    browser::{Browser, new_code},
    host, join, ranked, win_daily,
};
use crate::harness::{BackEnd, DAY, Database, Player, Site, await_event, eventually};

on_both_back_ends!(
    a_merge_brings_runs_coins_levels_streak_friends_and_presets,
    the_earlier_ranked_attempt_counts,
    a_rank_that_the_player_gave_up_stays_given_up,
    a_prize_that_both_have_spent_leaves_no_debt,
    open_runs_go_on_with_their_unsaved_moves,
    a_block_outweighs_a_friendship,
    two_lanes_in_one_race_become_one,
    a_ban_or_a_strike_is_not_washed_off,
    only_a_guest_with_no_other_way_in_is_merged_and_only_by_their_browser,
    a_merge_past_a_limit_changes_nothing,
);

/// Signs the guest's browser in as the player, and says yes.
async fn merge(site: &Site, browser: &mut Browser, guest: &Player, player: &Player) {
    browser.sign_in_as(site, player).await;
    assert_eq!(browser.merge(site, guest.id()).await, Ok(()));
    let unbalanced = "players WHERE coins <>
        (SELECT coalesce(sum(coins), 0) FROM ledger WHERE player_id = players.id)";
    assert_eq!(site.database.count(unbalanced).await, 0);
}

async fn win_level(player: &mut Player, level: &str) -> u64 {
    player.start("pour", level).await;
    player.win().await.coins_paid.into()
}

async fn attempt(player: &Player, game: &str) -> Attempt {
    let dailies: Dailies = player.api.get("/dailies").await;
    dailies.games.into_iter().find(|daily| daily.game == game).unwrap().attempt
}

async fn friend_list(player: &Player) -> FriendList {
    player.api.get("/me/friends").await
}

fn friends(list: &FriendList) -> Vec<PlayerId> {
    let mut friends: Vec<_> = list.friends.iter().map(|friend| friend.player.id).collect();
    friends.sort();
    friends
}

async fn ask(asker: &Player, other: &Player) {
    asker
        .api
        .text("POST /me/friends", json!({ "code": friend_list(other).await.friend_code }))
        .await;
}

async fn block(blocker: &Player, other: &Player) {
    blocker.api.order(&format!("PUT /me/blocks/{}", other.id())).await;
}

async fn a_merge_brings_runs_coins_levels_streak_friends_and_presets(site: Site) {
    let [mut ann, mut friend] = site.guests().await;
    let (mut browser, mut guest) = Browser::with_guest(&site).await;
    let first_prize = win_level(&mut ann, "easy-1").await;
    win_daily(&site, &mut ann, "stack", 20).await;
    site.clock.advance(A_DAY);
    win_daily(&site, &mut guest, "stack", 20).await;
    win_level(&mut guest, "easy-1").await;
    let second_prize = win_level(&mut guest, "easy-2").await;
    guest.befriend(&friend).await;
    friend.send(Request::FollowFriends).await;
    ann.api.text("PUT /me/settings", json!({ "theme": "night", "b.preset.Big": "1" })).await;
    guest.api.text("PUT /me/settings", json!({ "theme": "candy", "b.preset.Big": "2" })).await;

    browser.sign_in_as(&site, &ann).await;
    let offer = browser.offers(&site).await.pop().unwrap();
    assert_eq!(offer.guest.id, guest.id());
    let brought = (offer.runs, offer.coins, offer.friends, offer.presets);
    assert_eq!(brought, (3, first_prize + second_prize, 1, 1));
    merge(&site, &mut browser, &guest, &ann).await;

    assert_eq!(guest.closed().await.0, CloseCode::Unauthorized);
    await_event!(friend, Event::Friends(it) if friends(&it) == [ann.id()]);
    assert_eq!(browser.offers(&site).await, []);
    assert_eq!(browser.merge(&site, guest.id()).await, Err(ErrorCode::NotFound));
    assert_eq!(browser.visit(&site).await.me, ann.guest.me);
    assert_eq!(ann.api.get::<RunPage>("/me/runs").await.runs.len(), 5);
    assert_eq!(ann.api.get::<Record>("/me/games/pour").await.coins, first_prize + second_prize);
    assert_eq!(ann.api.get::<Dailies>("/dailies").await.streak, 2);
    assert_eq!(friends(&friend_list(&ann).await), [friend.id()]);
    let settings = json!({ "theme": "night", "b.preset.Big": "1", "b.preset.Big (2)": "2" });
    assert_eq!(ann.api.get::<Value>("/me/settings").await, settings);
    assert_eq!(ranked(&ann, "stack/2030-03-02").await, [ann.id()]);
    let week = board(&ann, "stack/week-today").await.rows;
    assert_eq!(Vec::from_iter(week.iter().map(|row| row.points)), [Some(200)]);
    assert_eq!(win_level(&mut ann, "easy-2").await, 0);
    assert!(win_level(&mut ann, "easy-3").await > 0, "the guest had unlocked it");
}

async fn the_earlier_ranked_attempt_counts(site: Site) {
    let mut ann = site.guest().await;
    let (mut browser, mut guest) = Browser::with_guest(&site).await;
    let mut earlier = Vec::new();
    for game in ["stack", "pour"] {
        let (first, second) =
            if game == "stack" { (&mut guest, &mut ann) } else { (&mut ann, &mut guest) };
        let outcome = win_daily(&site, first, game, 90).await.outcome;
        win_daily(&site, second, game, 10).await;
        earlier.push((game, first.info().id, outcome));
    }
    merge(&site, &mut browser, &guest, &ann).await;

    for (game, run, outcome) in earlier {
        assert_eq!(attempt(&ann, game).await, Attempt::Finished { run, outcome, review: None });
        for name in [DAY.to_owned(), format!("moves-{DAY}"), "week-today".into()] {
            let rows = board(&ann, &format!("{game}/{name}")).await.rows;
            let rows = Vec::from_iter(rows.iter().map(|row| (row.player.id, row.run)));
            assert_eq!(rows, [(ann.id(), run)], "{game}/{name}");
        }
    }
    let runs = ann.api.get::<RunPage>("/me/runs").await.runs;
    let counted = runs.iter().map(|it| (it.run.kind, it.result.leaderboard.is_some()));
    let pair = [(RunKind::Practice, false), (RunKind::Daily, true)];
    assert_eq!(Vec::from_iter(counted), pair.repeat(2));
}

async fn a_rank_that_the_player_gave_up_stays_given_up(site: Site) {
    let [mut ann, mut star] = site.guests().await;
    let (mut browser, mut guest) = Browser::with_guest(&site).await;
    for game in ["stack", "pour"] {
        let (watcher, racer) =
            if game == "stack" { (&mut ann, &mut guest) } else { (&mut guest, &mut ann) };
        star.race(&site, game).await;
        watcher.watch(&star, true).await;
        eventually("the look", async || attempt(watcher, game).await == Attempt::GivenUp).await;
        watcher.send(Request::UnwatchPlayer { player: star.id() }).await;
        win_daily(&site, racer, game, 10).await;
    }
    merge(&site, &mut browser, &guest, &ann).await;
    assert_eq!(attempt(&ann, "stack").await, Attempt::GivenUp);
    assert_eq!(ranked(&ann, &format!("stack/{DAY}")).await, []);
    assert_eq!(ranked(&ann, &format!("pour/{DAY}")).await, [ann.id()]);
}

async fn a_prize_that_both_have_spent_leaves_no_debt(site: Site) {
    let mut ann = site.guest().await;
    let (mut browser, mut guest) = Browser::with_guest(&site).await;
    for player in [&mut ann, &mut guest] {
        win_level(player, "easy-1").await;
        player.start("pour", "easy-2").await;
        player.act(&Action::Buy(Tool::Hint)).await;
    }
    merge(&site, &mut browser, &guest, &ann).await;
    assert_eq!(ann.api.get::<Record>("/me/games/pour").await.coins, 0);
    let prize = ann.win().await.coins_paid;
    assert_eq!(ann.api.get::<Record>("/me/games/pour").await.coins, u64::from(prize));
}

async fn open_runs_go_on_with_their_unsaved_moves(site: Site) {
    let mut ann = site.guest().await;
    let (mut browser, mut guest) = Browser::with_guest(&site).await;
    for player in [&mut ann, &mut guest] {
        player.start("pour", "easy-1").await;
        player.play(2).await;
    }
    merge(&site, &mut browser, &guest, &ann).await;
    assert_eq!(ann.api.get::<Record>("/me/games/pour").await.open.len(), 2);

    // The device goes on offline, and comes back as the player.
    guest.closed().await;
    guest.guest = ann.guest.clone();
    guest.reconnect(site.address()).await;
    assert_eq!(guest.run().seq(), 2);
    let paid = [guest.win().await.coins_paid > 0, ann.win().await.coins_paid > 0];
    assert_eq!(paid, [true, false]);
}

async fn a_block_outweighs_a_friendship(site: Site) {
    let [ann, blocker, blocked, anns_foe, mutual, asker] = site.guests().await;
    let (mut browser, guest) = Browser::with_guest(&site).await;
    guest.befriend(&ann).await;
    for friend in [&blocker, &blocked] {
        ann.befriend(friend).await;
    }
    block(&blocker, &guest).await;
    block(&guest, &blocked).await;
    guest.befriend(&anns_foe).await;
    block(&ann, &anns_foe).await;
    ask(&ann, &mutual).await;
    ask(&mutual, &guest).await;
    ask(&asker, &guest).await;
    merge(&site, &mut browser, &guest, &ann).await;

    let anns = friend_list(&ann).await;
    assert_eq!(friends(&anns), [mutual.id()]);
    assert_eq!((anns.asking.len(), anns.asking[0].id, anns.asked.len()), (1, asker.id(), 0));
    let mut barred = Vec::from_iter(anns.blocked.iter().map(|player| player.id));
    barred.sort();
    assert_eq!(barred, [blocked.id(), anns_foe.id()]);
    assert_eq!(friend_list(&blocker).await.blocked[0].id, ann.id());
    assert_eq!(friends(&friend_list(&mutual).await), [ann.id()]);
    for other in [&blocker, &blocked, &anns_foe] {
        assert_eq!(friend_list(other).await.friends, []);
    }
}

async fn two_lanes_in_one_race_become_one(site: Site) {
    let mut ann = site.guest().await;
    let (mut browser, mut guest) = Browser::with_guest(&site).await;
    let code = host(&mut ann, "stack", false).await;
    join(&mut guest, &code).await;
    ann.send(Request::StartRace).await;
    begin_round(&site, 1, &mut [&mut ann, &mut guest]).await;
    merge(&site, &mut browser, &guest, &ann).await;
    let lobby: Lobby = ann.api.get(&format!("/races/{code}")).await;
    assert_eq!(Vec::from_iter(lobby.racers.iter().map(|it| it.player.id)), [ann.id()]);
    ann.win().await;
}

async fn a_ban_or_a_strike_is_not_washed_off(site: Site) {
    let mut ann = site.guest().await;
    let (mut browser, mut guest) = Browser::with_guest(&site).await;
    win_daily(&site, &mut guest, "stack", 1).await;
    let review = format!("PUT /admin/runs/{}/review", guest.info().id);
    site.operator().order(&review).await;
    win_daily(&site, &mut ann, "stack", 30).await;
    browser.sign_in_as(&site, &ann).await;

    let code = new_code(&ann.api, "recovery").await;
    for (banned, refusal) in [(&guest, ErrorCode::Forbidden), (&ann, ErrorCode::Banned)] {
        let ban = format!("/admin/players/{}/ban", banned.id());
        site.operator().order(&format!("PUT {ban}")).await;
        assert_eq!(browser.merge(&site, guest.id()).await, Err(refusal));
        if banned.id() == ann.id() {
            assert_eq!(Browser::default().enter_code(&site, &code).await, Err(ErrorCode::Banned));
        } else {
            assert_eq!(browser.offers(&site).await, []);
        }
        site.operator().order(&format!("DELETE {ban}")).await;
    }
    assert_eq!(browser.merge(&site, guest.id()).await, Ok(()));
    assert_eq!(ranked(&ann, &format!("stack/{DAY}")).await, [], "the first try was struck");
}

async fn only_a_guest_with_no_other_way_in_is_merged_and_only_by_their_browser(site: Site) {
    let [ann, stranger] = site.guests().await;
    let (mut browser, mut classmate) = Browser::with_guest(&site).await;
    win_level(&mut classmate, "easy-1").await;
    new_code(&classmate.api, "recovery").await;
    browser.sign_in_as(&site, &ann).await;
    assert_eq!(browser.offers(&site).await, []);
    assert_eq!(browser.merge(&site, classmate.id()).await, Err(ErrorCode::Forbidden));
    for other in [&stranger, &ann] {
        assert_eq!(browser.merge(&site, other.id()).await, Err(ErrorCode::NotFound));
    }
    browser.sign_out(&site).await;
    assert_eq!(browser.visit(&site).await.me, classmate.guest.me);
}

async fn a_merge_past_a_limit_changes_nothing(site: Site) {
    let [ann, friend] = site.guests().await;
    let (mut browser, mut guest) = Browser::with_guest(&site).await;
    win_daily(&site, &mut guest, "stack", 20).await;
    guest.befriend(&friend).await;
    site.operator().text("POST /bots", json!({ "count": 200 })).await;
    let fill = format!(
        "INSERT INTO ties (player_id, other_id, kind)
         SELECT id, {}, 'asked' FROM players WHERE league = 'bots'",
        ann.id()
    );
    site.database.execute(&fill).await;
    browser.sign_in_as(&site, &ann).await;
    let before: Value = guest.api.get("/me/export").await;
    assert_eq!(browser.merge(&site, guest.id()).await, Err(ErrorCode::Full));
    assert_eq!(guest.api.get::<Value>("/me/export").await, before);

    for (player, key) in [(&ann, "b.preset.One"), (&guest, "b.preset.Two")] {
        player.api.text("PUT /me/settings", json!({ key: "x".repeat(9000) })).await;
    }
    assert_eq!(browser.merge(&site, guest.id()).await, Err(ErrorCode::TooLarge));
    assert_eq!(ranked(&ann, &format!("stack/{DAY}")).await, [guest.id()]);
}

/// Copies the player's one run as so many levels, each with its best, prize, attempt and day.
fn multiply(player: PlayerId, copies: u32) -> String {
    format!(
        "INSERT INTO runs (player_id, game, mode, kind, day, slot, deal, rules_version, starts_at,
             heat, board, is_public, epoch, owner, ended_at, result)
         SELECT player_id, game, 'level ' || n, kind, (date '2000-01-01' + n)::text, slot, deal,
             rules_version, starts_at, 'heat ' || n, 'level ' || n, FALSE, 1, '', ended_at, result
         FROM runs, generate_series(1, {copies}) AS n WHERE player_id = {player};
         CREATE TEMPORARY VIEW copies AS
         SELECT * FROM runs WHERE player_id = {player} AND day IS NOT NULL;
         INSERT INTO bests SELECT player_id, 'people', game, board, id, id FROM copies;
         INSERT INTO attempts SELECT player_id, game, day, id FROM copies;
         INSERT INTO streak_days SELECT player_id, day FROM copies;
         INSERT INTO ledger SELECT player_id, 'won ' || mode, 1, 0 FROM copies;
         UPDATE players SET coins = coins + {copies} WHERE id = {player}"
    )
}

#[tokio::test]
async fn thousands_of_runs_are_merged_with_postgres_far_away() {
    let data_dir = TempDir::new().unwrap();
    let database = Database::create(BackEnd::PostgresAndRedis, data_dir.path()).await;
    let mut url = url::Url::parse(database.url().unwrap()).unwrap();
    let distance = Proxy::to(url.socket_addrs(|| None).unwrap()[0]).unwrap();
    url.set_port(Some(distance.address.port())).unwrap();
    let mut site = Site::configured(BackEnd::PostgresAndRedis, |config| {
        config.database_url = Some(ServiceUrl::postgres(url.as_str()).unwrap());
    })
    .await;
    site.database = database;
    let mut ann = site.guest().await;
    let (mut browser, mut guest) = Browser::with_guest(&site).await;
    let mut prize = 0;
    for (player, copies) in [(&mut ann, 2000), (&mut guest, 5000)] {
        prize = win_level(player, "easy-1").await;
        site.database.execute(&multiply(player.id(), copies)).await;
    }
    browser.sign_in_as(&site, &ann).await;

    // Each way, so a round trip takes twice this.
    distance.set_flow(Flow::Slow(Duration::from_micros(5500)));
    let began = Instant::now();
    assert_eq!(browser.merge(&site, guest.id()).await, Ok(()));
    println!("The merge took {:?}.", began.elapsed());
    assert_eq!(site.database.count(&format!("runs WHERE player_id = {}", ann.id())).await, 7002);
    assert_eq!(
        site.database.column::<i64>("SELECT coins FROM players").await,
        [5000 + prize as i64]
    );
}
