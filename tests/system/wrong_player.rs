//! Every route and every message, from someone who has no right to what it names.

use std::collections::BTreeSet;

use parlor_shared::protocol::{
    Audience, CloseCode, ClubPage, Event, Format, FriendList, Lobby, Request, ServerMessage,
    api::{Code, Guest},
};
use reqwest::{Method, header::SET_COOKIE};
use reqwest_middleware::RequestBuilder;
use serde_json::{Value, json};
use strum::VariantNames;

use crate::{
    harness::{Client, OPERATOR_TOKEN, Player, Site, await_event},
    owning::WEB_FILES,
};

on_both_back_ends!(
    no_route_serves_a_caller_without_its_kind_of_token_or_from_another_site,
    no_route_gives_a_stranger_anything_of_another_players,
    no_message_gives_a_stranger_anything_of_another_players,
    a_moderator_gets_only_the_moderators_routes_and_no_secret,
    a_stranger_to_a_members_only_site_gets_nothing_by_any_route_page_or_message,
    a_read_only_key_opens_its_own_few_routes_and_no_socket,
);

const OPEN_TO_ALL: [&str; 7] = [
    "POST /guests",
    "POST /guests/invited",
    "POST /recover",
    "POST /session",
    "POST /session/invited",
    "POST /session/owner",
    "PUT /session",
];
/// Of the routes under `/admin`, those that a moderator may not call.
const FOR_OWNERS: [&str; 15] = [
    "GET /admin/keys",
    "POST /admin/keys",
    "DELETE /admin/keys/{key}",
    "GET /admin/clubs",
    "GET /admin/clubs/{club}",
    "PUT /admin/clubs/{club}/admission",
    "PUT /admin/clubs/{club}/owner",
    "GET /admin/backup",
    "GET /admin/overview",
    "GET /admin/status",
    "PATCH /admin/site",
    "POST /admin/owner-links",
    "PUT /admin/players/{player}/role",
    "PUT /admin/site/logo",
    "DELETE /admin/site/logo",
];
/// The owner is on no leaderboard, so only their friend knows it.
const NAME: &str = "A Private Name";
const CLUB: &str = "A Private Club";
const SETTING: &str = "a private setting";

/// What a stranger gets from each route that names something. The rest act only on the caller.
const NAMING_ROUTES: [(&str, u16); 44] = [
    ("GET /clubs/{club}/keys", 404),
    ("POST /clubs/{club}/keys", 404),
    ("DELETE /clubs/{club}/keys/{key}", 404),
    ("GET /clubs/codes/{code}", 404),
    ("POST /clubs/codes/{code}", 404),
    ("GET /clubs/{club}", 404),
    ("PATCH /clubs/{club}", 404),
    ("DELETE /clubs/{club}", 404),
    ("POST /clubs/{club}/code", 404),
    ("PATCH /clubs/{club}/members/{player}", 404),
    ("DELETE /clubs/{club}/members/{player}", 404),
    ("GET /clubs/{club}/members/{player}/record", 404),
    ("GET /clubs/{club}/results.csv", 404),
    ("PUT /me/friend-requests/{player}", 404),
    ("GET /players/{player}", 404),
    ("GET /players/{player}/runs", 404),
    ("GET /runs/{run}", 404),
    ("GET /runs/{run}/file", 404),
    ("GET /runs/{run}/analysis", 404),
    ("GET /runs/{run}/challenge", 404),
    ("GET /challenges/{code}", 404),
    ("DELETE /me/devices/{device}", 404),
    ("PUT /me/friends/{player}", 404),
    ("GET /friend-codes/{code}", 404),
    ("GET /races/{code}", 404),
    ("PATCH /races/{code}", 404),
    ("POST /races/{code}/end", 404),
    ("GET /races/{code}/entrants", 404),
    ("POST /races/{code}/entrants", 404),
    ("PATCH /races/{code}/entrants/{player}", 404),
    ("POST /races/{code}/invitations", 404),
    ("GET /races/{code}/results", 404),
    ("GET /races/{code}/results.csv", 404),
    ("GET /races/{code}/rounds/{round}", 404),
    ("PUT /races/{code}/rounds/{round}", 404),
    ("POST /races/{code}/rounds/{round}/end", 404),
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
    club: i64,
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
        let maker = json!({ "may_watch": true });
        let club: Value = api.call("POST /clubs", json!({ "name": CLUB, "maker": maker })).await;
        let club = club["id"].as_i64().unwrap();
        let page: Value = api.get(&format!("/clubs/{club}")).await;
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let mut secrets = vec![
            me.token.clone(),
            me.me.watch_code.clone(),
            SETTING.into(),
            NAME.into(),
            CLUB.into(),
        ];
        secrets.extend(
            [&list["friend_code"], &race["code"], &recovery["code"], &page["code"]].map(text),
        );
        for has_clubs in [false, true] {
            await_event!(player, Event::Me { me } if me.has_clubs == has_clubs);
        }
        Self { finished_run, club, device: text(&devices["devices"][0]["id"]), secrets, player }
    }

    fn aim(&self, route: &str) -> String {
        let names = [
            ("{player}", self.player.guest.me.id.to_string()),
            ("{run}", self.finished_run.to_string()),
            ("{club}", self.club.to_string()),
            ("{device}", self.device.clone()),
            ("{code}", "AAAAAAAA".into()),
            ("{round}", "1".into()),
            ("{key}", "1".into()),
            ("{word}", "word".into()),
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
            "word": "word", "role": "owner", "notice": "Changed", "is_invitation": true,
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
            let refusal = if route.contains(" /admin/") { 403 } else { 401 };
            assert_eq!(status(ask().bearer_auth(wrong_kind)).await, refusal, "{route}");
            for caller in [ask(), ask().bearer_auth(&token[1..])] {
                assert_eq!(status(caller).await, 401, "{route}");
            }
            if is_the_operators(&route) {
                assert_eq!(status(ask().header("cookie", &cookie)).await, refusal, "{route}");
            }
        }
    }
    owner.assert_untouched(data).await;
}

async fn no_route_gives_a_stranger_anything_of_another_players(site: Site) {
    let owner = Owner::new(&site).await;
    let data = owner.data().await;
    try_routes_as(&site, &owner, None).await;
    owner.assert_untouched(data).await;
}

async fn new_caller(site: &Site, role: Option<&str>) -> Guest {
    let caller = site.new_guest().await;
    let route = format!("PUT /admin/players/{}/role", caller.me.id);
    site.operator().text(&route, json!({ "role": role })).await;
    caller
}

/// The routes of players, each by a new caller.
async fn try_routes_as(site: &Site, owner: &Owner, role: Option<&str>) {
    let mut statuses = BTreeSet::new();
    let routes = all_routes(site).await;
    for route in routes.iter().filter(|route| !is_the_operators(route)) {
        let stranger = new_caller(site, role).await;
        let ask = |route| request(site, route, &owner.body()).bearer_auth(&stranger.token).send();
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
}

async fn no_message_gives_a_stranger_anything_of_another_players(site: Site) {
    let owner = Owner::new(&site).await;
    let data = owner.data().await;
    try_messages_as(&site, &owner, None).await;
    owner.assert_untouched(data).await;
}

/// It has the fields of every message.
fn message(kind: &str, owner: &Owner) -> Vec<u8> {
    let run = if matches!(kind, "resume" | "deliver") {
        owner.player.info().id.0
    } else {
        owner.finished_run
    };
    let message = json!({
        "type": kind, "run": run, "player": owner.player.guest.me.id, "code": "AAAAAAAA",
        "protocol": 1, "game": "stack", "mode": "slide-5", "board": "slide-5", "cheer": "clap",
        "is_ready": true, "round": 1, "after": 0, "actions": [[2]], "club": owner.club,
    });
    message.to_string().into()
}

async fn try_messages_as(site: &Site, owner: &Owner, role: Option<&str>) {
    // These name the owner's things, and the others are about the sender's own or about nothing.
    let naming = [
        "resume",
        "deliver",
        "race_ghost",
        "race_challenge",
        "watch",
        "watch_player",
        "cheer",
        "join_lobby",
        "enter_race",
        "follow_club",
        "follow_screen",
    ];
    let in_no_lobby = ["ready", "start_race", "rematch"];
    for &kind in Request::VARIANTS {
        let stranger = new_caller(site, role).await;
        let mut socket = Client::greeted(site.address(), Format::Json, &stranger.token).await;
        socket.send_bytes(message(kind, owner)).await;
        let answers = socket.drain().await;
        let is_refused = matches!(&answers[..], [ServerMessage::Event(event)] if matches!(**event, Event::Error { .. }));
        let must_be = naming.contains(&kind) || in_no_lobby.contains(&kind) || kind == "unknown";
        assert_eq!(is_refused, must_be, "{kind} was answered with {answers:?}");
        owner.assert_hidden_in(&String::from_utf8(socket.received.concat()).unwrap());
    }
}

async fn a_moderator_gets_only_the_moderators_routes_and_no_secret(site: Site) {
    let mut owner = Owner::new(&site).await;
    let data = owner.data().await;
    try_routes_as(&site, &owner, Some("moderator")).await;
    try_messages_as(&site, &owner, Some("moderator")).await;
    let moderator = new_caller(&site, Some("moderator")).await;
    let session = site.api(&moderator.token).send("POST /session", Value::Null).await;
    let cookie = session.headers()[SET_COOKIE].to_str().unwrap();
    let routes =
        Vec::from_iter(all_routes(&site).await.into_iter().filter(|it| is_the_operators(it)));
    for route in &routes {
        let forged = request(&site, &owner.aim(route), &owner.body()).header("cookie", cookie);
        let status =
            forged.header("origin", "http://elsewhere.example").send().await.unwrap().status();
        assert!(matches!(status.as_u16(), 401 | 403), "{route} from another site");
    }
    assert_eq!(owner.data().await, data);

    // A name is a moderator's business.
    owner.secrets.retain(|secret| secret != NAME);
    for route in routes {
        let ask = request(&site, &owner.aim(&route), &owner.body()).header("cookie", cookie);
        let response = ask.send().await.unwrap();
        let is_refused = matches!(response.status().as_u16(), 401 | 403);
        assert_eq!(
            is_refused,
            FOR_OWNERS.contains(&&*route) || route.ends_with(" /bots"),
            "{route}"
        );
        assert!(!response.status().is_server_error(), "{route}");
        let answer = response.text().await.unwrap();
        owner.assert_hidden_in(&answer);
        assert!(!answer.contains("\"board\":"), "{route} shows a board that is on no leaderboard");
    }
}

async fn a_stranger_to_a_members_only_site_gets_nothing_by_any_route_page_or_message(
    mut site: Site,
) {
    site.config.web_files = WEB_FILES;
    site.restart().await;
    let mut owner = Owner::new(&site).await;
    owner.player.show_to(Audience::Link).await;
    let watch_code = owner.player.guest.me.watch_code.clone();
    let list: FriendList = owner.player.api.get("/me/friends").await;
    let challenge: Code =
        owner.player.api.get(&format!("/runs/{}/challenge", owner.finished_run)).await;
    let links = [
        format!("/beat/{}", challenge.code),
        format!("/watch/{watch_code}"),
        format!("/friend/{}", list.friend_code),
        format!("/replay/{}?code={watch_code}", owner.finished_run),
    ];
    for link in &links {
        assert!(site.page(link).await.contains(NAME), "an open site previews {link}");
    }
    let club: ClubPage = owner.player.api.get(&format!("/clubs/{}", owner.club)).await;
    let clubs_link = format!("/club/{}", club.code);
    assert!(site.page(&clubs_link).await.contains(CLUB));
    let texts = json!({ "welcome": "a private welcome", "contact": "a private contact", "notice": "a private notice" });
    site.operator().text("PATCH /admin/site", texts).await;
    owner.secrets.push("a private".into());
    let race: Lobby = owner.player.api.call("POST /races", json!({ "game": "pour" })).await;
    site.config.site.is_members_only = Some(true);
    site.restart().await;
    let data = owner.data().await;
    let players = site.database.count("players").await;

    let door = site.page("/").await;
    owner.assert_hidden_in(&door);
    for link in links.into_iter().chain([format!("/race/{}", race.code), clubs_link]) {
        assert_eq!(site.page(&link).await, door, "{link}");
    }
    for route in all_routes(&site).await {
        let response = request(&site, &owner.aim(&route), &owner.body()).send().await.unwrap();
        let refusals = if OPEN_TO_ALL.contains(&&*route) { [403, 404] } else { [401; 2] };
        assert!(refusals.contains(&response.status().as_u16()), "{route}");
        assert!(!response.headers().contains_key(SET_COOKIE), "{route}");
        owner.assert_hidden_in(&response.text().await.unwrap());
    }
    for &kind in Request::VARIANTS {
        let mut socket = Client::open(site.address(), Format::Json, &[]).await;
        socket.send_bytes(message(kind, &owner)).await;
        let refusal = if kind == "hello" { CloseCode::Unauthorized } else { CloseCode::BadFrame };
        assert_eq!((socket.closed().await.0, socket.received.len()), (refusal, 0), "{kind}");
    }
    assert_eq!((owner.data().await, site.database.count("players").await), (data, players));
}

async fn a_read_only_key_opens_its_own_few_routes_and_no_socket(site: Site) {
    let mut owner = Owner::new(&site).await;
    let of_the_site: Value = site.operator().call("POST /admin/keys", Value::Null).await;
    let route = owner.aim("POST /clubs/{club}/keys");
    let of_the_club: Value = owner.player.api.call(&route, Value::Null).await;
    let data = owner.data().await;
    owner.secrets.retain(|secret| secret != NAME && secret != CLUB);
    for (key, opens) in [
        (of_the_site, vec!["GET /leaderboards/{game}/{board}"]),
        (of_the_club, vec!["GET /clubs/{club}", "GET /clubs/{club}/results.csv"]),
    ] {
        let token = key["token"].as_str().unwrap();
        let mut opened = Vec::new();
        for route in all_routes(&site).await.into_iter().filter(|it| !OPEN_TO_ALL.contains(&&**it))
        {
            let ask = request(&site, &owner.aim(&route), &owner.body()).bearer_auth(token);
            let response = ask.send().await.unwrap();
            opened.extend(response.status().is_success().then_some(route));
            owner.assert_hidden_in(&response.text().await.unwrap());
        }
        assert_eq!(opened, opens);
        let mut socket = Client::open(site.address(), Format::Json, &[]).await;
        let hello = json!({ "type": "hello", "protocol": 1, "token": token });
        socket.send_bytes(hello.to_string().into_bytes()).await;
        assert_eq!(socket.closed().await.0, CloseCode::Unauthorized);
    }
    owner.assert_untouched(data).await;
}
