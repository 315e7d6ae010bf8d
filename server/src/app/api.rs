//! `/api/v1`: JSON for all that is not live. Its OpenAPI document comes from the handlers' types.

use std::sync::Arc;

use aide::{
    openapi::{OpenApi, SecurityScheme},
    transform::TransformOpenApi,
};
use axum::{
    Json, Router,
    http::{HeaderValue, StatusCode, header::CACHE_CONTROL},
    middleware::map_response,
    response::{IntoResponse, Response},
    routing::get,
};
use parlor_shared::protocol::{ErrorCode, api::ErrorBody};

use crate::platform::{
    error::Error,
    http::{OPERATOR_TOKEN, PLAYER_TOKEN, Routes},
    node::Node,
};

pub fn router(routes: Routes) -> Router<Arc<Node>> {
    let wrong_method = || async {
        let error = Error::denied(ErrorCode::BadRequest, "this route does not take that method");
        (StatusCode::METHOD_NOT_ALLOWED, error)
    };
    let mut document = OpenApi::default();
    let v1 = routes.finish_api_with(&mut document, describe);
    let document = Arc::new(document);
    let v1 = v1.route("/openapi.json", get(|| async move { Json(&*document).into_response() }));
    Router::new()
        .nest("/v1", v1.method_not_allowed_fallback(wrong_method))
        .fallback(|| async { Error::not_found("route") })
        .layer(map_response(forbid_caching))
}

fn describe(document: TransformOpenApi<'_>) -> TransformOpenApi<'_> {
    let bearer = |description: &str| SecurityScheme::Http {
        scheme: "bearer".into(),
        bearer_format: None,
        description: Some(description.into()),
        extensions: Default::default(),
    };
    document
        .title("Parlor")
        .version(env!("CARGO_PKG_VERSION"))
        .description("All that is not live. Ignore fields and values that you do not know.")
        .server(aide::openapi::Server { url: "/api/v1".into(), ..Default::default() })
        .security_scheme(PLAYER_TOKEN, bearer("A player's token. Browsers send a cookie instead."))
        .security_scheme(OPERATOR_TOKEN, bearer("The operator token."))
        .default_response::<Json<ErrorBody>>()
}

async fn forbid_caching(mut response: Response) -> Response {
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}
