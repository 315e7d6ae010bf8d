//! The answers by which an authority sees, over plain HTTP, that the name leads here.

use std::sync::Arc;

use axum::{Router, extract::Path, http::StatusCode, routing::get};
use parking_lot::Mutex;

/// The token and the answer of the one challenge that is open.
#[derive(Clone, Default)]
pub struct Challenges(Arc<Mutex<Option<(String, String)>>>);

impl Challenges {
    pub fn set(&self, token: &str, answer: &str) {
        *self.0.lock() = Some((token.to_owned(), answer.to_owned()));
    }

    pub fn router(&self) -> Router {
        let open = self.0.clone();
        let answer = move |Path(asked): Path<String>| async move {
            let open = open.lock().clone().filter(|(token, _)| *token == asked);
            open.map(|(_, answer)| answer).ok_or(StatusCode::NOT_FOUND)
        };
        Router::new().route("/.well-known/acme-challenge/{token}", get(answer))
    }
}
