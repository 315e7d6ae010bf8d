//! Counts and times every request. Its labels are few, whatever a client sends.

use std::{sync::Arc, time::Instant};

use axum::{
    extract::{MatchedPath, Request, State},
    middleware::Next,
    response::Response,
};

use crate::platform::node::Node;

const METHODS: [&str; 6] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"];
const OTHER: &str = "other";

pub async fn meter(State(node): State<Arc<Node>>, request: Request, next: Next) -> Response {
    let method = METHODS.into_iter().find(|name| request.method() == *name).unwrap_or(OTHER);
    let route = request.extensions().get().map_or(OTHER, MatchedPath::as_str).to_owned();
    let began = Instant::now();
    let response = next.run(request).await;
    let status = response.status().as_str().to_owned();
    let labels = [("method", method.to_owned()), ("route", route), ("status", status)];
    node.metrics.http_requests.get_or_create(&labels).inc();
    node.metrics.http_request_seconds.observe(began.elapsed().as_secs_f64());
    response
}
