//! The running server that `parlor admin` talks to.

use std::{net::UdpSocket, path::PathBuf, time::Duration};

use anyhow::{Context, anyhow, ensure};
use parlor_shared::{operator, protocol::api::ErrorBody};
use reqwest::{Client, Method, RequestBuilder, Response, redirect::Policy};
use serde::de::DeserializeOwned;
use url::Url;

use crate::commands::Failure;

const TIMEOUT: Duration = Duration::from_secs(30);
const ROWS_PER_PAGE: usize = 100;

#[derive(clap::Args)]
pub struct Target {
    /// Where any one node listens [default: what the server noted in the data folder, or http://127.0.0.1:8080]
    #[arg(long, global = true, env = "PARLOR_URL")]
    url: Option<String>,
    /// The server's operator token [default: the one in the data folder]
    #[arg(long, global = true, env = "PARLOR_OPERATOR_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Where to look for the operator token
    #[arg(long, global = true, env = "PARLOR_DATA_DIR", default_value = operator::DEFAULT_DATA_DIR)]
    data_dir: PathBuf,
    /// Send the token unencrypted to another machine, on a network that you trust
    #[arg(long, global = true, env = "PARLOR_ALLOW_PLAIN_HTTP")]
    allow_plain_http: bool,
}

pub struct Remote {
    client: Client,
    url: Url,
    token: String,
}

impl Remote {
    pub fn new(Target { url, token, data_dir, allow_plain_http }: Target) -> anyhow::Result<Self> {
        let form = "--url is written like http://127.0.0.1:8080 or https://games.example.org";
        let url = url.or_else(|| std::fs::read_to_string(data_dir.join(operator::URL_FILE)).ok());
        let url = url.unwrap_or_else(|| "127.0.0.1:8080".into());
        let url = if url.contains("://") { url } else { format!("http://{url}") };
        let url = Url::parse(&url).context(form)?;
        ensure!(["http", "https"].contains(&url.scheme()), form);
        let is_safe_anywhere = allow_plain_http || url.scheme() == "https";
        let file = data_dir.join(operator::TOKEN_FILE);
        let token = token.filter(|token| !token.is_empty());
        let token = token.map_or_else(|| std::fs::read_to_string(&file), Ok);
        let token = token.with_context(|| {
            format!("no --token was given, and {} cannot be read", file.display())
        })?;
        let host = url.host_str().context(form)?;
        let mut addresses =
            url.socket_addrs(|| None).with_context(|| format!("cannot find {host}"))?;
        // Only an address of this machine's can be bound.
        addresses.retain(|it| is_safe_anywhere || UdpSocket::bind((it.ip(), 0)).is_ok());
        ensure!(
            !addresses.is_empty(),
            "{host} is another machine, and the operator token would reach it unencrypted; use \
             https, run this there, or add --allow-plain-http on a network that you trust"
        );
        parlor_server::crypto_provider().install_default().ok();
        let mut client = Client::builder().no_proxy().resolve_to_addrs(host, &addresses);
        if url.scheme() == "http" {
            // It must work on a machine that has no list of authorities.
            client = client.tls_certs_only([]);
        }
        let client = client.redirect(Policy::none()).timeout(TIMEOUT).build()?;
        Ok(Self { client, url, token: token.trim().to_owned() })
    }

    /// A link that the server gave, in full.
    pub fn in_full(&self, link: &str) -> String {
        self.url.join(link).map_or_else(|_| link.to_owned(), String::from)
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, self.address(path)).bearer_auth(&self.token)
    }

    pub async fn send(&self, request: RequestBuilder) -> Result<Response, Failure> {
        let unreachable = || {
            format!(
                "no Parlor server answers at {} (see --url)",
                self.url.origin().ascii_serialization()
            )
        };
        let response = request.send().await.map_err(reqwest::Error::without_url);
        let response = response.with_context(unreachable).map_err(Failure::Failed)?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let body = response.json::<ErrorBody>().await;
        let error =
            body.map_or_else(|_| anyhow!("{}: {status}", unreachable()), |it| it.error.into());
        Err(if status.is_client_error() {
            Failure::BadInput(error)
        } else {
            Failure::Failed(error)
        })
    }

    pub async fn fetch<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T, Failure> {
        let answer = self.send(request).await?.json().await;
        answer.context("the server's answer cannot be read").map_err(Failure::Failed)
    }

    /// Up to `limit` rows, page by page.
    pub async fn list<T: DeserializeOwned>(
        &self,
        path: &str,
        name: &str,
        limit: usize,
        id_of: fn(&T) -> i64,
    ) -> Result<Vec<T>, Failure> {
        let mut rows = Vec::new();
        while rows.len() < limit {
            let wanted = ROWS_PER_PAGE.min(limit - rows.len());
            let before = rows.last().map_or(i64::MAX, id_of);
            let mut address = self.address(path);
            address.set_query(Some(&format!("before={before}&limit={wanted}")));
            address.query_pairs_mut().append_pair("name", name);
            let page: Vec<T> =
                self.fetch(self.client.get(address).bearer_auth(&self.token)).await?;
            let is_last = page.len() < wanted;
            rows.extend(page);
            if is_last {
                break;
            }
        }
        Ok(rows)
    }

    fn address(&self, path: &str) -> Url {
        let mut address = self.url.clone();
        address.set_path(&format!("/api/v1/admin/{path}"));
        address
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_token_is_not_sent_to_another_machine_unless_that_is_asked_for() {
        let remote = |url: &str, allow_plain_http| {
            let token = Some("token".into());
            Remote::new(Target {
                url: Some(url.into()),
                token,
                data_dir: PathBuf::new(),
                allow_plain_http,
            })
        };
        assert!(remote("localhost:8080", false).is_ok() && remote("192.0.2.1:8080", true).is_ok());
        let refusal = remote("192.0.2.1:8080", false).err().unwrap().to_string();
        assert!(refusal.contains("would reach it unencrypted"), "{refusal}");
    }
}
