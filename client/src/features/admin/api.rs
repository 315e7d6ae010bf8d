//! Calls under `/admin`.

use gloo_net::http::{Method, Request};
use leptos::prelude::*;
use parlor_shared::protocol::{ErrorCode, api::ErrorBody};
use serde::de::DeserializeOwned;
use web_sys::Blob;

use crate::{
    net::{
        Connection, Remote,
        api::{self, Reply},
    },
    platform::browser,
    text::t,
    ui::popup,
};

pub const BACKUP: &str = "/api/v1/admin/backup";
const POLL_MS: u32 = 10_000;

pub trait Answer: DeserializeOwned + Clone + PartialEq + Send + Sync + 'static {}

impl<T: DeserializeOwned + Clone + PartialEq + Send + Sync + 'static> Answer for T {}

pub fn remote<T: Answer>(path: &str) -> Remote<T> {
    let path = format!("admin/{path}");
    Remote::new(move || {
        let path = path.clone();
        async move { api::read(api::get(&path).await?) }
    })
}

/// For what changes with no push to say so.
pub fn polled<T: Answer>(path: &str) -> Remote<T> {
    let remote = remote(path);
    browser::every(POLL_MS, move || {
        if !document().hidden() {
            remote.refetch();
        }
    });
    remote
}

/// A change to the site.
#[derive(Clone)]
pub struct Change {
    method: Method,
    path: String,
    json: Option<String>,
    /// What to say once it is made.
    done: String,
    connection: Connection,
}

impl Change {
    pub fn new(method: Method, path: String, done: String) -> Self {
        Self { method, path, json: None, done, connection: Connection::get() }
    }

    pub fn with(self, json: Option<String>) -> Self {
        Self { json, ..self }
    }

    /// Whatever comes of it, the screen is read again, since another moderator may have been first.
    pub async fn send(self) -> Reply<String> {
        let answer = api::call(self.method, &format!("admin/{}", self.path), self.json).await;
        self.connection.refetch();
        answer.inspect(|_| popup::say(self.done))
    }

    /// Says why if it fails.
    pub async fn make(self) -> Reply<()> {
        match self.send().await {
            Err(ErrorCode::Forbidden) => popup::say(t!("admin.forbidden")),
            Err(ErrorCode::NotFound) => popup::say(t!("admin.gone")),
            answer => drop(answer?),
        }
        Ok(())
    }
}

/// With no time limit, since a photo takes long on a weak network.
pub async fn upload_logo(file: Blob) -> Reply<()> {
    let unreachable = |_| ErrorCode::Unavailable;
    let request = Request::put("/api/v1/admin/site/logo").body(file).map_err(unreachable)?;
    let response = request.send().await.map_err(unreachable)?;
    if response.ok() {
        return Ok(());
    }
    Err(api::read::<ErrorBody>(response.text().await.map_err(unreachable)?)?.error.code)
}
