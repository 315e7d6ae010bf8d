//! The queue, and decisions that stick and can be undone.

use parlor_shared::protocol::{
    ErrorCode, Event, Me, Player as Named,
    api::{Act, Key, PlayerRun, PlayerSummary, Queue},
};
use parlor_shared::replay::RunCase;
use reqwest::{Method, header::SET_COOKIE};
use serde_json::{Value, json};

use super::acts;
use crate::{
    harness::{DAY, Player, Site, await_event},
    people::{ranked, win_daily},
};

on_both_back_ends!(
    a_replaced_name_is_locked_until_it_is_unlocked_or_put_back,
    a_barred_word_is_refused_in_any_dress_and_its_bearers_are_found,
    a_reported_result_waits_in_the_queue_and_opens_without_spoiling_the_daily,
    a_merge_keeps_a_role_and_a_lock,
);

async fn try_name(player: &Player, name: &str) -> Option<ErrorCode> {
    let answer: Value =
        player.api.send("PATCH /me", json!({ "name": name })).await.json().await.unwrap();
    serde_json::from_value(answer["error"]["code"].clone()).unwrap()
}

async fn a_replaced_name_is_locked_until_it_is_unlocked_or_put_back(site: Site) {
    let helper = site.staff("moderator").await;
    let mut rude = site.guest().await;
    let name = format!("/admin/players/{}/name", rude.id());
    try_name(&rude, "Rudest").await;
    helper.api.text("POST /reports", json!({ "player": rude.id() })).await;
    try_name(&rude, "Rude").await;
    let queue: Vec<PlayerSummary> = helper.api.get("/admin/reports").await;
    assert_eq!(queue[0].reported_as.as_deref(), Some("Rudest"));
    for wanted in [json!({}), json!({ "name": "Polite" })] {
        helper.api.text(&format!("PUT {name}"), wanted).await;
    }
    await_event!(rude, Event::Me { me } if me.name == "Polite");
    assert_eq!(try_name(&rude, "Rude").await, Some(ErrorCode::LockedName));

    let restored: Named = helper.api.call(&format!("DELETE {name}"), Value::Null).await;
    assert_eq!((&*restored.name, try_name(&rude, "Ruder").await), ("Rude", None));
    helper.api.text(&format!("PUT {name}"), json!({ "name": "Polite" })).await;
    helper.api.order(&format!("DELETE {name}-lock")).await;
    assert_eq!(rude.api.get::<Me>("/me").await.name, "Polite");
    assert_eq!(try_name(&rude, "Kind").await, None);
    use Act::{ReplaceName as Replace, RestoreName, UnlockName};
    assert_eq!(acts(&site).await[1..], [Replace, Replace, RestoreName, Replace, UnlockName]);
}

async fn a_barred_word_is_refused_in_any_dress_and_its_bearers_are_found(site: Site) {
    let [early, late] = site.guests().await;
    let operator = site.operator();
    assert_eq!(operator.get::<Vec<String>>("/admin/barred-words").await, [""; 0]);
    assert_eq!(try_name(&early, "Mr Tóad").await, None);
    for word in [" Toad", "toad", "a/b"] {
        operator.text("POST /admin/barred-words", json!({ "word": word })).await;
    }
    assert_eq!(operator.get::<Vec<String>>("/admin/barred-words").await, ["a/b", "toad"]);
    assert_eq!(try_name(&late, "Ｔ.о.ä.d").await, Some(ErrorCode::BarredName));
    let bearers: Vec<PlayerSummary> = operator.get("/admin/players?only=barred_name").await;
    assert_eq!(Vec::from_iter(bearers.iter().map(|it| it.player.id)), [early.id()]);
    let refusal = operator.refusal("POST /admin/barred-words", json!({ "word": ".." })).await;
    assert_eq!(refusal, ErrorCode::BadRequest);

    operator.order("DELETE /admin/barred-words/a%2Fb").await;
    operator.order("DELETE /admin/barred-words/TOAD").await;
    assert_eq!(try_name(&late, "Toad").await, None);
    assert_eq!(acts(&site).await, [Act::BarWord, Act::BarWord, Act::AllowWord, Act::AllowWord]);
}

async fn a_reported_result_waits_in_the_queue_and_opens_without_spoiling_the_daily(site: Site) {
    let mut helper = site.staff("moderator").await;
    let [mut cheat, ann] = site.guests().await;
    let level = cheat.start("pour", "easy-1").await.run.id;
    cheat.win().await;
    let moves = win_daily(&site, &mut cheat, "stack", 1).await.outcome.moves as usize;
    let run = cheat.info().id;
    let report = json!({ "player": cheat.id(), "run": run });
    for _ in 0..2 {
        ann.api.text("POST /reports", report.clone()).await;
    }
    for wrong in
        [json!({ "player": cheat.id(), "run": level }), json!({ "player": ann.id(), "run": run })]
    {
        assert_eq!(ann.api.refusal("POST /reports", wrong).await, ErrorCode::NotFound);
    }
    let queue = async || site.operator().get::<Queue>("/admin/queue").await;
    assert_eq!(queue().await, Queue { results: 1, ..Queue::default() });
    assert_eq!(site.metric(r#"parlor_moderation_queue{kind="result"}"#).await, 1);
    assert_eq!(helper.api.get::<Vec<PlayerRun>>("/admin/reported-runs").await[0].run.id, run);
    assert_eq!(ann.api.get::<Value>("/me/export").await["account"]["reported_runs"], json!([run]));

    let case: RunCase = helper.api.get(&format!("/admin/runs/{run}")).await;
    assert_eq!((case.reports, case.times_ms.len(), case.replay), (1, moves, None));
    win_daily(&site, &mut helper, "stack", 60).await;
    let case: RunCase = helper.api.get(&format!("/admin/runs/{run}")).await;
    assert_eq!(case.replay.unwrap().steps.len(), moves);
    let private = helper.api.refusal(&format!("GET /admin/runs/{level}"), Value::Null).await;
    assert_eq!(private, ErrorCode::NotFound);

    let ban = format!("/admin/players/{}/ban", cheat.id());
    let review = format!("/admin/runs/{run}/review");
    for (decision, results_left, is_ranked) in [
        (format!("DELETE /admin/reported-runs/{run}"), 0, true),
        (format!("PUT {ban}"), 0, false),
        (format!("DELETE {ban}"), 1, true),
        (format!("PUT {review}"), 0, false),
        (format!("DELETE {review}"), 0, true),
    ] {
        ann.api.send("POST /reports", report.clone()).await;
        helper.api.order(&decision).await;
        assert_eq!(queue().await.results, results_left, "{decision}");
        assert_eq!(ranked(&ann, &format!("stack/{DAY}")).await.contains(&cheat.id()), is_ranked);
    }
    use Act::{Ban, Clear, KeepResult, LiftBan, Strike};
    assert_eq!(acts(&site).await[1..], [KeepResult, Ban, LiftBan, Strike, Clear]);
}

async fn a_merge_keeps_a_role_and_a_lock(site: Site) {
    let guest = site.staff("owner").await;
    let player = site.staff("moderator").await;
    let rename = format!("PUT /admin/players/{}/name", guest.id());
    site.operator().text(&rename, json!({ "name": "Polite" })).await;
    let key: Key = player.api.call("POST /me/recovery-code", Value::Null).await;
    let signed_in = guest.api.send("PUT /session", json!({ "code": key.code })).await;
    let cookies = signed_in.headers().get_all(SET_COOKIE).iter();
    let cookies = Vec::from_iter(cookies.map(|it| it.to_str().unwrap().split(';').next().unwrap()));
    let merge = site.request(Method::POST, &format!("/api/v1/session/guests/{}/merge", guest.id()));
    merge.header("cookie", cookies.join("; ")).send().await.unwrap().error_for_status().unwrap();

    let me: Value = player.api.get("/me").await;
    assert_eq!((&me["role"], &me["name"]), (&json!("owner"), &json!("Polite")));
    assert_eq!(try_name(&player, "Rude").await, Some(ErrorCode::LockedName));
}
