//! Tells the server's log of each act, once the request that did it has succeeded.

use std::sync::Arc;

use axum::{extract::Request, middleware::Next, response::Response};
use parking_lot::Mutex;

/// What one request has set out to do.
#[derive(Clone, Default)]
pub struct Acts(Arc<Mutex<Vec<Line>>>);

/// It holds no name, which an erased player could not take back from a log.
pub(super) struct Line {
    pub act: &'static str,
    /// `None` for the operator's token.
    pub by: Option<i64>,
    pub player: Option<i64>,
    pub run: Option<i64>,
}

impl Acts {
    pub(super) fn add(&self, line: Line) {
        self.0.lock().push(line);
    }
}

pub async fn log_acts(mut request: Request, next: Next) -> Response {
    let acts = Acts::default();
    request.extensions_mut().insert(acts.clone());
    let response = next.run(request).await;
    if response.status().is_success() {
        for Line { act, by, player, run } in acts.0.lock().drain(..) {
            tracing::info!(act, by, player, run, "moderation");
        }
    }
    response
}
