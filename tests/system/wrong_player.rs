//! Every route and every message, from someone who has no right to what it names.

use std::collections::BTreeSet;

use parlor_shared::protocol::{Event, Format, Request, ServerMessage};
use reqwest::{Method, RequestBuilder, header::SET_COOKIE};
use serde_json::{Value, json};
use strum::VariantNames;

use crate::harness::{Client, OPERATOR_TOKEN, Player, Site, await_event};

on_both_back_ends!(
    no_route_serves_a_caller_without_its_kind_of_token_or_from_another_site,
    no_route_gives_a_stranger_anything_of_another_players,
    no_message_gives_a_stranger_anything_of_another_players,
);

const OPEN_TO_ALL: [&str; 4] = ["POST /guests", "POST /recover", "POST /session", "PUT /session"];
/// The owner is on no leaderboard, so only their friend knows it.
const NAME: &str = "A Private Name";
const SETTING: &str = "a private setting";

/// What a stranger gets from each route that names something. The rest act only on the caller.
const NAMING_ROUTES: [(&str, u16); 17] = [
    ("GET /players/{player}", 404),
    ("GET /players/{player}/runs", 404),
    ("GET /runs/{run}", 404),
    ("GET /runs/{run}/file", 404),
    ("DELETE /me/devices/{device}", 404),
    ("PUT /me/friends/{player}", 404),
    ("GET /friend-codes/{code}", 404),
    ("GET /races/{code}", 404),
    ("POST /races/{code}/invitations", 404),
    ("POST /session/guests/{player}/merge", 404),
    // These change the stranger's own lists, or show what is public.
    ("DELETE /me/friends/{player}", 204),
    ("PUT /me/blocks/{player}", 204),
    ("DELETE /me/blocks/{player}", 204),
    ("DELETE /me/invitations/{code}", 204),
    ("GET /me/games/{game}", 200),
    ("GET /leaderboards/{game}/{board}", 200),
    ("POST /reports", 204),
];

/// A player with something of everything. Ids can be guessed, so strangers know them; codes cannot.
struct Owner {
    player: Player,
    finished_run: i64,
    device: String,
    secrets: Vec<String>,
}

impl Owner {
    async fn new(site: &Site) -> Self {
        let [mut player, friend] = site.guests().await;
        let finished_run = player.start("pour", "easy-1").await.run.id.0;
        player.win().await;
        player.start("pour", "hard").await;
        player.play(2).await;
        player.until_saved().await;
        player.befriend(&friend).await;
        let me = &player.guest;
        let api = &player.api;
        api.text("PATCH /me", json!({ "name": NAME })).await;
        api.text("PUT /me/settings", json!({ "note": SETTING })).await;
        let list: Value = api.get("/me/friends").await;
        let race: Value = api.call("POST /races", json!({ "game": "pour" })).await;
        let recovery: Value = api.call("POST /me/recovery-code", Value::Null).await;
        let devices: Value = api.get("/me/devices").await;
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let mut secrets =
            vec![me.token.clone(), me.me.watch_code.clone(), SETTING.into(), NAME.into()];
        secrets.extend([&list["friend_code"], &race["code"], &recovery["code"]].map(text));
        await_event!(player, Event::Me { .. });
        Self { finished_run, device: text(&devices["devices"][0]["id"]), secrets, player }
    }

    fn aim(&self, route: &str) -> String {
        let names = [
            ("{player}", self.player.guest.me.id.to_string()),
            ("{run}", self.finished_run.to_string()),
            ("{device}", self.device.clone()),
            ("{code}", "AAAAAAAA".into()),
            ("{game}", "stack".into()),
            ("{board}", "slide-5".into()),
        ];
        names.iter().fold(route.to_owned(), |route, (name, value)| route.replace(name, value))
    }

    /// It has the fields of every route's body, so that none is refused for its form alone.
    fn body(&self) -> Value {
        json!({
            "player": self.player.guest.me.id, "code": "AAAAAAAA", "name": "Changed", "count": 1,
            "audience": "link", "game": "pour", "mode": "easy", "setup": {}, "text": "a",
        })
    }

    async fn data(&self) -> Value {
        self.player.api.get("/me/export").await
    }

    fn assert_hidden_in(&self, answer: &str) {
        assert_eq!(self.secrets.iter().find(|secret| answer.contains(*secret)), None, "{answer}");
    }

    async fn assert_untouched(mut self, data_before: Value) {
        assert_eq!(self.data().await, data_before);
        assert_eq!(self.player.drain().await, []);
        self.player.win().await;
    }
}

fn request(site: &Site, route: &str, body: &Value) -> RequestBuilder {
    let (method, path) = route.split_once(' ').unwrap();
    site.request(method.parse().unwrap(), &format!("/api/v1{path}")).json(body)
}

async fn all_routes(site: &Site) -> Vec<String> {
    let response = site.request(Method::GET, "/api/v1/openapi.json").send().await.unwrap();
    let document: Value = response.json().await.unwrap();
    let of_path = |(path, methods): (&String, &Value)| {
        let methods = methods.as_object().unwrap().keys();
        methods.map(|method| format!("{} {path}", method.to_uppercase())).collect::<Vec<_>>()
    };
    document["paths"].as_object().unwrap().iter().flat_map(of_path).collect()
}

fn is_the_operators(route: &str) -> bool {
    route.contains(" /admin/") || route.ends_with(" /bots")
}

async fn no_route_serves_a_caller_without_its_kind_of_token_or_from_another_site(site: Site) {
    let owner = Owner::new(&site).await;
    let data = owner.data().await;
    let token = &owner.player.guest.token;
    let session = request(&site, "POST /session", &json!({})).bearer_auth(token).send().await;
    let cookie = session.unwrap().headers()[SET_COOKIE].to_str().unwrap().to_owned();
    let routes = all_routes(&site).await;
    assert!(routes.len() > 40, "{routes:?}");
    for route in routes {
        let ask = || request(&site, &owner.aim(&route), &owner.body());
        let status =
            async |request: RequestBuilder| request.send().await.unwrap().status().as_u16();
        let forged =
            status(ask().header("cookie", &cookie).header("origin", "http://elsewhere.example"));
        assert!(matches!(forged.await, 401 | 403), "{route} from another site");
        if !OPEN_TO_ALL.contains(&&*route) {
            let wrong_kind = if is_the_operators(&route) { token } else { OPERATOR_TOKEN };
            let callers = [ask(), ask().bearer_auth(&token[1..]), ask().bearer_auth(wrong_kind)];
            for caller in callers {
                assert_eq!(status(caller).await, 401, "{route}");
            }
        }
    }
    owner.assert_untouched(data).await;
}

async fn no_route_gives_a_stranger_anything_of_another_players(site: Site) {
    let owner = Owner::new(&site).await;
    let data = owner.data().await;
    let mut statuses = BTreeSet::new();
    let routes = all_routes(&site).await;
    for route in routes.iter().filter(|route| !is_the_operators(route)) {
        let stranger = site.new_guest().await;
        let ask = |route| request(&site, route, &owner.body()).bearer_auth(&stranger.token).send();
        let aimed = owner.aim(route);
        let response = ask(&aimed).await.unwrap();
        assert!(!response.status().is_server_error(), "{route}");
        if route.contains('{') || route == "POST /reports" {
            statuses.insert((route.as_str(), response.status().as_u16()));
        }
        owner.assert_hidden_in(&response.text().await.unwrap());
        // Nor has it put anything of the owner's among the stranger's own data.
        owner.assert_hidden_in(&ask("GET /me/export").await.unwrap().text().await.unwrap());
    }
    assert_eq!(statuses, NAMING_ROUTES.into());
    owner.assert_untouched(data).await;
}

async fn no_message_gives_a_stranger_anything_of_another_players(site: Site) {
    let owner = Owner::new(&site).await;
    let data = owner.data().await;
    // These name the owner's things, and the others are about the sender's own or about nothing.
    let naming = [
        "resume",
        "deliver",
        "race_ghost",
        "watch",
        "watch_player",
        "cheer",
        "join_lobby",
        "enter_race",
    ];
    let in_no_lobby = ["ready", "start_race", "rematch"];
    for &kind in Request::VARIANTS {
        let stranger = site.new_guest().await;
        let mut socket = Client::greeted(site.address(), Format::Json, &stranger.token).await;
        let run = if matches!(kind, "resume" | "deliver") {
            owner.player.info().id.0
        } else {
            owner.finished_run
        };
        let message = json!({
            "type": kind, "run": run, "player": owner.player.guest.me.id, "code": "AAAAAAAA",
            "protocol": 1, "game": "stack", "mode": "slide-5", "board": "slide-5", "cheer": "clap",
            "is_ready": true, "round": 1, "after": 0, "actions": [[2]],
        });
        socket.send_bytes(message.to_string().into()).await;
        let answers = socket.drain().await;
        let is_refused = matches!(&answers[..], [ServerMessage::Event(event)] if matches!(**event, Event::Error { .. }));
        let must_be = naming.contains(&kind) || in_no_lobby.contains(&kind) || kind == "unknown";
        assert_eq!(is_refused, must_be, "{kind} was answered with {answers:?}");
        owner.assert_hidden_in(&String::from_utf8(socket.received.concat()).unwrap());
    }
    owner.assert_untouched(data).await;
}
