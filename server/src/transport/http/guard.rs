//! What holds for every route, so that a new one cannot forget it.

use std::sync::Arc;

use axum::{
    Extension, Router,
    extract::{Request, State},
    http::{HeaderValue, header::X_CONTENT_TYPE_OPTIONS},
    middleware::{Next, from_fn_with_state},
    response::{IntoResponse, Response},
};

use super::metering::meter;
use crate::platform::{
    error::{Error, Result},
    http,
    limits::Address,
    node::Node,
};

pub fn protect(router: Router, node: &Arc<Node>) -> Router {
    router
        .layer(from_fn_with_state(node.clone(), guard))
        .layer(from_fn_with_state(node.clone(), meter))
}

async fn guard(
    State(node): State<Arc<Node>>,
    Extension(address): Extension<Address>,
    request: Request,
    route: Next,
) -> Response {
    let answer = async {
        admit(&node, address, &request)?;
        let answer = tokio::time::timeout(node.limiter.limits.time_for_request, route.run(request));
        answer.await.map_err(|_| Error::Timeout("a request"))
    };
    let mut response = answer.await.into_response();
    response.headers_mut().insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

fn admit(node: &Node, address: Address, request: &Request) -> Result<()> {
    let path = request.uri().path();
    if !path.starts_with("/api/") || http::is_operators_route(path) {
        return Ok(());
    }
    // Also where no cookie is read: another site must not sign a browser in, or make guests.
    if !request.method().is_safe() {
        http::refuse_other_sites(request.headers())?;
    }
    node.limiter.admit_request(address)
}
