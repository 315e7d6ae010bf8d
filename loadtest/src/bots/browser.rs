//! What a browser asks for beside its moves. `tests/fixtures/race-requests.json` lists that for one
//! race, and tests hold both the real client and these bots to the list.

use std::{sync::Arc, time::Duration};

use parlor_shared::protocol::{Request, RunId, RunInfo, RunKind};
use tokio::time::Instant;

use crate::context::LoadTest;

const PING_INTERVAL: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
enum Route<'a> {
    /// It stands in for `POST /session`, which looks up a cookie where this looks up a token.
    Me,
    Settings,
    Dailies,
    Record {
        game: &'a str,
    },
}

pub struct Browser {
    test: Arc<LoadTest>,
    bot: usize,
    token: Arc<str>,
    shown: Option<RunId>,
    next_ping: Instant,
}

impl Browser {
    pub fn new(test: Arc<LoadTest>, bot: usize, token: &str) -> Self {
        let next_ping = Instant::now() + PING_INTERVAL.mul_f64(rand::random());
        Self { test, bot, token: token.into(), shown: None, next_ping }
    }

    /// Before each attempt at a socket. A failure is that attempt's.
    pub async fn open_session(&self) -> anyhow::Result<()> {
        self.fetch(Route::Me).await
    }

    /// Returns what to send on the new socket.
    pub fn welcome(&self) -> Request {
        self.fetch_in_background(Route::Settings);
        Request::FollowFriends
    }

    pub async fn show_home(&self, favourite: &str) {
        let dailies = self.fetch(Route::Dailies);
        let record = self.fetch(Route::Record { game: favourite });
        if let Err(cause) = tokio::try_join!(dailies, record) {
            self.test.stats.error(format!("the home screen failed: {cause:#}"));
        }
    }

    pub fn show_run(&mut self, run: &RunInfo) {
        if self.shown.replace(run.id) != Some(run.id) {
            self.fetch_in_background(Route::Record { game: &run.game });
        }
    }

    /// A daily's ending shows the streak.
    pub fn show_ending(&self, run: &RunInfo) {
        if run.kind == RunKind::Daily {
            self.fetch_in_background(Route::Dailies);
        }
    }

    pub fn take_due_ping(&mut self) -> Option<Request> {
        let now = Instant::now();
        (self.next_ping <= now).then(|| {
            self.next_ping = now + PING_INTERVAL;
            Request::Ping { sent: 0 }
        })
    }

    fn fetch_in_background(&self, route: Route<'_>) {
        let test = self.test.clone();
        let request = self.fetch(route);
        self.test.api_pool.in_background(async move {
            if let Err(cause) = request.await {
                test.stats.error(format!("a request failed: {cause:#}"));
            }
        });
    }

    fn fetch(&self, route: Route<'_>) -> impl Future<Output = anyhow::Result<()>> + use<> {
        let (name, path) = match route {
            Route::Me => ("POST /session", "/me".into()),
            Route::Settings => ("GET /me/settings", "/me/settings".into()),
            Route::Dailies => ("GET /dailies", "/dailies".into()),
            Route::Record { game } => ("GET /me/games/{game}", format!("/me/games/{game}")),
        };
        let test = self.test.clone();
        let token = self.token.clone();
        let bot = self.bot;
        // Boxed, to keep each bot's task small.
        Box::pin(async move {
            let asked_at = Instant::now();
            test.stats.requested(name);
            test.api_pool.get(bot, &path, &token).await?;
            test.stats.count(|counts| counts.http.add(asked_at.elapsed()));
            Ok(())
        })
    }
}
