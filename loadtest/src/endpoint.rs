//! A server's address, and the few things that are asked of it over HTTP.

use std::{str::FromStr, time::Duration};

use anyhow::{Context, bail, ensure};
use parlor_shared::protocol::api::{BotOrder, ErrorBody, Guest, MAX_BOTS_PER_REQUEST};
use reqwest::{Client, Method, RequestBuilder, StatusCode};
use url::{Position, Url};

const PATIENCE: Duration = Duration::from_secs(30);

/// Host and port.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Endpoint(String);

impl FromStr for Endpoint {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let form = "write it like http://127.0.0.1:8080";
        let with_scheme =
            if text.contains("://") { text.to_owned() } else { format!("http://{text}") };
        let url = Url::parse(&with_scheme).context(form)?;
        ensure!(
            ["http", "ws"].contains(&url.scheme()),
            "only http:// and ws:// are spoken; {form}"
        );
        ensure!(["/", "/ws"].contains(&url.path()), "Parlor has no such path; {form}");
        Ok(Self(url[Position::BeforeHost..Position::AfterPort].to_owned()))
    }
}

impl Endpoint {
    pub(crate) fn socket_url(&self) -> String {
        format!("ws://{}/ws", self.0)
    }

    pub(crate) async fn check_health(&self) -> anyhow::Result<()> {
        let health = self.request(Method::GET, "/healthz")?.send().await;
        health
            .and_then(reqwest::Response::error_for_status)
            .with_context(|| format!("no Parlor server answers at {}", self.0))?;
        Ok(())
    }

    pub(crate) async fn make_bots(
        &self,
        operator_token: &str,
        count: u32,
    ) -> anyhow::Result<Vec<Guest>> {
        let mut bots = Vec::new();
        for made in (0..count).step_by(MAX_BOTS_PER_REQUEST as usize) {
            let order = BotOrder { count: (count - made).min(MAX_BOTS_PER_REQUEST) };
            let request = self
                .request(Method::POST, "/api/v1/bots")?
                .bearer_auth(operator_token)
                .json(&order);
            let response = request.send().await.context("cannot make bots")?;
            match response.status() {
                StatusCode::OK => bots.extend(response.json::<Vec<Guest>>().await?),
                StatusCode::UNAUTHORIZED => bail!("{} does not accept this operator token", self.0),
                status => {
                    let body = response.json::<ErrorBody>().await;
                    bail!(
                        "cannot make bots: {}",
                        body.map_or(status.to_string(), |body| body.error.message)
                    );
                }
            }
        }
        Ok(bots)
    }

    fn request(&self, method: Method, path: &str) -> anyhow::Result<RequestBuilder> {
        // The sockets take no proxy, so neither may this.
        let client = Client::builder().no_proxy().timeout(PATIENCE).build()?;
        Ok(client.request(method, format!("http://{}{path}", self.0)))
    }
}
