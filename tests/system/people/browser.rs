//! A browser's cookies, and the calls that it makes with them.

use std::collections::BTreeMap;

use parlor_shared::protocol::{
    ErrorCode, PlayerId,
    api::{ErrorBody, Guest, Key, MergeOffer, Session},
};
use reqwest::header::{COOKIE, SET_COOKIE};
use serde_json::{Value, json};

use crate::harness::{Api, Player, Site};

#[derive(Default, Clone)]
pub struct Browser {
    pub cookies: BTreeMap<String, String>,
}

/// `kind` is `recovery` or `pairing`.
pub async fn new_code(api: &Api, kind: &str) -> String {
    api.call::<Key>(&format!("POST /me/{kind}-code"), Value::Null).await.code
}

impl Browser {
    /// A first visit, with the guest's socket.
    pub async fn with_guest(site: &Site) -> (Self, Player) {
        let mut browser = Self::default();
        let guest = browser.player(site).await;
        (browser, guest)
    }

    /// The body, or the code of the refusal.
    pub async fn send(
        &mut self,
        site: &Site,
        route: &str,
        body: Value,
    ) -> Result<String, ErrorCode> {
        let (method, path) = route.split_once(' ').unwrap();
        let pairs = self.cookies.iter().map(|(name, value)| format!("{name}={value}"));
        let request = site.request(method.parse().unwrap(), &format!("/api/v1{path}"));
        let request = request.header(COOKIE, pairs.collect::<Vec<_>>().join("; "));
        let response = request.json(&body).send().await.unwrap();
        for cookie in response.headers().get_all(SET_COOKIE) {
            let pair = cookie.to_str().unwrap().split(';').next().unwrap();
            let (name, value) = pair.split_once('=').unwrap();
            self.cookies.insert(name.into(), value.into());
        }
        self.cookies.retain(|_, value| !value.is_empty());
        let is_success = response.status().is_success();
        let text = response.text().await.unwrap();
        if is_success {
            return Ok(text);
        }
        Err(serde_json::from_str::<ErrorBody>(&text).unwrap().error.code)
    }

    pub async fn visit(&mut self, site: &Site) -> Session {
        serde_json::from_str(&self.send(site, "POST /session", Value::Null).await.unwrap()).unwrap()
    }

    /// Visits, and opens a socket as whoever it then plays as.
    pub async fn player(&mut self, site: &Site) -> Player {
        let me = self.visit(site).await.me;
        let token = self.cookies.values().next().unwrap().clone();
        site.socket_for(Guest { me, token }).await
    }

    pub async fn enter_code(&mut self, site: &Site, code: &str) -> Result<PlayerId, ErrorCode> {
        let session = self.send(site, "PUT /session", json!({ "code": code })).await?;
        Ok(serde_json::from_str::<Session>(&session).unwrap().me.id)
    }

    pub async fn sign_in_as(&mut self, site: &Site, player: &Player) {
        let code = new_code(&player.api, "pairing").await;
        assert_eq!(self.enter_code(site, &code).await, Ok(player.id()));
    }

    pub async fn sign_out(&mut self, site: &Site) {
        self.send(site, "DELETE /session", Value::Null).await.unwrap();
    }

    pub async fn offers(&mut self, site: &Site) -> Vec<MergeOffer> {
        let offers = self.send(site, "GET /session/guests", Value::Null).await.unwrap();
        serde_json::from_str(&offers).unwrap()
    }

    pub async fn merge(&mut self, site: &Site, guest: PlayerId) -> Result<(), ErrorCode> {
        self.send(site, &format!("POST /session/guests/{guest}/merge"), Value::Null).await.map(drop)
    }
}
