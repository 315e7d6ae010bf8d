//! `/api/v1` as one player, or the operator, calls it.

use std::net::SocketAddr;

use parlor_shared::protocol::{ErrorCode, api::ErrorBody};
use reqwest::{Method, Response};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::contract::http_client;

pub struct Api {
    pub address: SocketAddr,
    pub token: String,
}

impl Api {
    /// `route` is written like `PUT /me/privacy`. A `null` body is not sent.
    pub async fn send(&self, route: &str, body: Value) -> Response {
        let (method, path) = route.split_once(' ').unwrap();
        let method = method.parse::<Method>();
        let url = format!("http://{}/api/v1{path}", self.address);
        let request = http_client().request(method.unwrap(), url).bearer_auth(&self.token);
        if body.is_null() { request } else { request.json(&body) }.send().await.unwrap()
    }

    pub async fn text(&self, route: &str, body: Value) -> String {
        let response = self.send(route, body).await;
        let status = response.status();
        let text = response.text().await.unwrap();
        assert!(status.is_success(), "{route}: {text}");
        text
    }

    pub async fn call<T: DeserializeOwned>(&self, route: &str, body: Value) -> T {
        serde_json::from_str(&self.text(route, body).await).unwrap()
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> T {
        self.call(&format!("GET {path}"), Value::Null).await
    }

    /// For a route that takes no body.
    pub async fn order(&self, route: &str) {
        self.text(route, Value::Null).await;
    }

    pub async fn refusal(&self, route: &str, body: Value) -> ErrorCode {
        let text = self.send(route, body).await.text().await.unwrap();
        let refusal = serde_json::from_str::<ErrorBody>(&text);
        refusal.unwrap_or_else(|_| panic!("{route} gave {text}")).error.code
    }
}
