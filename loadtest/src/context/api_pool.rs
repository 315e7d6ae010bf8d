//! The HTTP connections that all bots share, as browsers do behind a proxy. One for each bot would
//! double the open files that a test needs.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::de::IgnoredAny;
use tokio::sync::Semaphore;
use tokio_util::task::TaskTracker;

use crate::{api::Api, plan::Endpoint};

const CONNECTIONS: usize = 256;
/// Well before the server closes a connection that is idle.
const LONGEST_IDLE: Duration = Duration::from_secs(5);

/// With when each was last used.
type Idle = Mutex<Vec<(Api, Instant)>>;

pub struct ApiPool {
    endpoints: Vec<Endpoint>,
    /// For each of them.
    idle: Vec<Idle>,
    permits: Semaphore,
    background: TaskTracker,
}

impl ApiPool {
    pub fn new(endpoints: &[Endpoint]) -> Self {
        Self {
            endpoints: endpoints.to_vec(),
            idle: endpoints.iter().map(|_| Mutex::default()).collect(),
            permits: Semaphore::new(CONNECTIONS),
            background: TaskTracker::new(),
        }
    }

    /// `turn` picks the node to try first.
    pub async fn get(&self, turn: usize, path: &str, token: &str) -> anyhow::Result<()> {
        let _permit = self.permits.acquire().await?;
        let idle = &self.idle[turn % self.idle.len()];
        let kept = idle.lock().pop().filter(|(_, used_at)| used_at.elapsed() < LONGEST_IDLE);
        let mut api = kept.map_or_else(|| Api::at_any(&self.endpoints, turn), |(api, _)| api);
        api.get::<IgnoredAny>(path, token).await?;
        idle.lock().push((api, Instant::now()));
        Ok(())
    }

    pub fn in_background(&self, request: impl Future<Output = ()> + Send + 'static) {
        self.background.spawn(request);
    }

    pub async fn until_idle(&self) {
        self.background.close();
        self.background.wait().await;
    }
}
