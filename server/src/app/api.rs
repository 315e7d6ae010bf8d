//! `/api/v1`: JSON for all that is not live.

use std::sync::Arc;

use axum::{
    Json, Router,
    http::{HeaderValue, StatusCode, header::CACHE_CONTROL},
    middleware::{from_fn, map_response},
    response::{IntoResponse, Response},
    routing::get,
};
use parlor_shared::protocol::ErrorCode;

use super::openapi;
use crate::{
    features::staff,
    platform::{error::Error, http::Routes, node::Node},
};

pub fn router(routes: Routes) -> Router<Arc<Node>> {
    let wrong_method = || async {
        let error = Error::denied(ErrorCode::BadRequest, "this route does not take that method");
        (StatusCode::METHOD_NOT_ALLOWED, error)
    };
    let (v1, document) = openapi::document(routes);
    let document = Arc::new(document);
    let v1 = v1.route("/openapi.json", get(|| async move { Json(&*document).into_response() }));
    Router::new()
        .nest("/v1", v1.method_not_allowed_fallback(wrong_method))
        .fallback(|| async { Error::not_found("route") })
        .layer(from_fn(staff::log_acts))
        .layer(map_response(forbid_caching))
}

async fn forbid_caching(mut response: Response) -> Response {
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}
