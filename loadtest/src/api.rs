//! What is asked of a server over HTTP. It connects as the bots' sockets do, which reqwest cannot,
//! so both trust the same certificates and explain a failure to connect in the same words.

use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use hyper::{
    Method, Request, StatusCode,
    client::conn::http1::{self, SendRequest},
    header,
};
use hyper_util::rt::TokioIo;
use parlor_shared::protocol::api::{BotRequest, ErrorBody, Guest, MAX_BOTS_PER_REQUEST, Purge};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::plan::Endpoint;

const TIMEOUT: Duration = Duration::from_secs(60);
/// For a node that has others to stand in for it.
const FAILOVER_TIMEOUT: Duration = Duration::from_secs(8);

/// What a report needs of `/admin/status`. An older server leaves some of it out.
#[derive(Clone, Deserialize)]
pub struct NodeStatus {
    pub version: String,
    pub installation: Option<String>,
    pub database: BackEndStatus,
    pub live: BackEndStatus,
    pub journal_lag_ms: u64,
}

#[derive(Clone, Deserialize)]
pub struct BackEndStatus {
    pub name: String,
    pub is_up: bool,
    #[serde(default)]
    pub answer_ms: u64,
}

/// What a node has used.
pub struct Usage {
    pub memory_mib: f64,
    /// Of its average core, since it started.
    pub busy_seconds: Option<f64>,
    pub read_at: Instant,
}

/// One connection, made as the sockets' are, and kept between requests.
pub struct Api {
    /// The one in use comes first.
    endpoints: Vec<Endpoint>,
    kept: Option<SendRequest<Full<Bytes>>>,
}

impl Api {
    pub fn at(endpoint: &Endpoint) -> Self {
        Self { endpoints: vec![endpoint.clone()], kept: None }
    }

    /// Begins at the node that `turn` picks, and goes on to the next if one does not answer. So
    /// it is only for requests that are safe to repeat.
    pub fn at_any(endpoints: &[Endpoint], turn: usize) -> Self {
        let in_turn = endpoints.iter().cycle().skip(turn % endpoints.len()).take(endpoints.len());
        Self { endpoints: in_turn.cloned().collect(), kept: None }
    }

    fn endpoint(&self) -> &Endpoint {
        &self.endpoints[0]
    }

    pub async fn status(&mut self, operator_token: &str) -> Option<NodeStatus> {
        self.get("/admin/status", operator_token).await.ok()
    }

    pub async fn check_health(&mut self) -> anyhow::Result<()> {
        let health = self.send(Method::GET, "/healthz", "", Vec::new()).await;
        health.map(drop).with_context(|| format!("no Parlor server answers at {}", self.endpoint()))
    }

    pub async fn get<T: DeserializeOwned>(&mut self, path: &str, token: &str) -> anyhow::Result<T> {
        self.call(Method::GET, path, token, Vec::new()).await
    }

    pub async fn post<T: DeserializeOwned>(
        &mut self,
        path: &str,
        token: &str,
        body: &impl Serialize,
    ) -> anyhow::Result<T> {
        self.call(Method::POST, path, token, serde_json::to_vec(body)?).await
    }

    /// A post that is answered with no content.
    pub async fn order(
        &mut self,
        path: &str,
        token: &str,
        body: &impl Serialize,
    ) -> anyhow::Result<()> {
        self.send(Method::POST, &format!("/api/v1{path}"), token, serde_json::to_vec(body)?)
            .await
            .map(drop)
    }

    /// `None` if the node does not say, as when a proxy keeps `/metrics` private.
    pub async fn usage(&mut self, operator_token: &str) -> Option<Usage> {
        let text = self.send(Method::GET, "/metrics", operator_token, Vec::new()).await.ok()?;
        let text = str::from_utf8(&text).ok()?;
        let metric = |name| {
            let value = text.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok());
            value.filter(|&value: &f64| value > 0.0)
        };
        let cpu = metric("parlor_cpu_seconds_total").zip(metric("parlor_cpu_cores"));
        Some(Usage {
            memory_mib: metric("parlor_resident_memory_bytes")? / f64::from(1 << 20),
            busy_seconds: cpu.map(|(seconds, cores)| seconds / cores),
            read_at: Instant::now(),
        })
    }

    async fn call<T: DeserializeOwned>(
        &mut self,
        method: Method,
        path: &str,
        token: &str,
        json: Vec<u8>,
    ) -> anyhow::Result<T> {
        let body = self.send(method, &format!("/api/v1{path}"), token, json).await?;
        serde_json::from_slice(&body).context("the answer cannot be read")
    }

    async fn send(
        &mut self,
        method: Method,
        path: &str,
        token: &str,
        json: Vec<u8>,
    ) -> anyhow::Result<Bytes> {
        let json = Bytes::from(json);
        let mut others = self.endpoints.len() - 1;
        let answer = loop {
            let request = Request::builder()
                .method(method.clone())
                .uri(path)
                .header(header::HOST, self.endpoint().to_string())
                .header(header::AUTHORIZATION, format!("Bearer {token}"))
                .header(header::CONTENT_TYPE, "application/json")
                .body(Full::from(json.clone()))
                .context("the token has characters that a header cannot hold")?;
            let patience = if others > 0 { FAILOVER_TIMEOUT } else { TIMEOUT };
            let answer = tokio::time::timeout(patience, self.exchange(request)).await;
            match answer.context("no answer in time").flatten() {
                Err(_) if others > 0 => self.endpoints.rotate_left(1),
                answer => break answer?,
            }
            others -= 1;
        };
        match answer {
            (StatusCode::OK | StatusCode::NO_CONTENT, body) => Ok(body),
            (StatusCode::UNAUTHORIZED, _) => {
                bail!("{} does not accept this token", self.endpoint())
            }
            (status, body) => bail!(
                serde_json::from_slice::<ErrorBody>(&body)
                    .map_or(status.to_string(), |body| body.error.message)
            ),
        }
    }

    async fn exchange(
        &mut self,
        request: Request<Full<Bytes>>,
    ) -> anyhow::Result<(StatusCode, Bytes)> {
        let mut sender = match self.kept.take().filter(|kept| !kept.is_closed()) {
            Some(kept) => kept,
            None => {
                let stream = TokioIo::new(self.endpoint().connect().await?);
                let (sender, connection) = http1::handshake(stream).await?;
                tokio::spawn(connection);
                sender
            }
        };
        sender.ready().await?;
        let (head, body) = sender.send_request(request).await?.into_parts();
        let body = body.collect().await?.to_bytes();
        self.kept = Some(sender);
        Ok((head.status, body))
    }
}

pub async fn make_bots(
    endpoint: &Endpoint,
    operator_token: &str,
    count: u32,
) -> anyhow::Result<Vec<Guest>> {
    let mut api = Api::at(endpoint);
    let mut bots = Vec::new();
    for made in (0..count).step_by(MAX_BOTS_PER_REQUEST as usize) {
        let order = BotRequest { count: (count - made).min(MAX_BOTS_PER_REQUEST) };
        let order = api.call(Method::POST, "/bots", operator_token, serde_json::to_vec(&order)?);
        let more: Vec<Guest> = order.await.context("cannot make bots with the operator token")?;
        bots.extend(more);
    }
    Ok(bots)
}

/// Erases every bot, with its runs and ranks, and returns how many there were.
pub async fn purge_bots(endpoint: &Endpoint, operator_token: &str) -> anyhow::Result<u64> {
    let mut api = Api::at(endpoint);
    let mut total = 0;
    api.check_health().await?;
    loop {
        let purge = api.call(Method::DELETE, "/bots", operator_token, Vec::new()).await;
        match purge.context("cannot erase bots with the operator token")? {
            Purge { erased: 0 } => return Ok(total),
            Purge { erased } => total += u64::from(erased),
        }
    }
}
