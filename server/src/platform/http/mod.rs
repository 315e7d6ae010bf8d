//! `/api/v1`: JSON for all that is not live. Its OpenAPI document comes from the handlers' types.

mod errors;
mod inputs;
mod operator;

use std::sync::Arc;

use aide::{
    axum::ApiRouter,
    openapi::{OpenApi, SecurityScheme},
    transform::{TransformOpenApi, TransformOperation},
};
use axum::{
    Json, Router,
    extract::State,
    http::{
        HeaderValue, StatusCode,
        header::{CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_TYPE},
    },
    middleware::map_response,
    response::{IntoResponse, NoContent, Response},
    routing::get,
};
use parlor_shared::protocol::{ErrorCode, api::ErrorBody};

pub use self::{
    inputs::{
        AnyAccount, Body, OfPlayer, OfRun, OptionalBody, Page, Path, Query, SignOut, page_size,
        within,
    },
    operator::{Operator, is_operators_route},
};
use crate::{
    features::{App, friends, history, leaderboards, moderation, players},
    platform::error::{Error, Result},
};

const PLAYER_TOKEN: &str = "player";
const OPERATOR_TOKEN: &str = "operator";

pub type Routes = ApiRouter<Arc<App>>;
pub type Shared = State<Arc<App>>;
pub type Answer<T> = Result<Json<T>>;
pub type Done = Result<NoContent>;

pub fn router() -> Router<Arc<App>> {
    let wrong_method = || async {
        let error = Error::denied(ErrorCode::BadRequest, "this route does not take that method");
        (StatusCode::METHOD_NOT_ALLOWED, error)
    };
    let areas = [
        players::routes,
        players::routes::routes,
        friends::routes,
        leaderboards::routes,
        history::routes,
        moderation::routes,
    ];
    let mut document = OpenApi::default();
    let v1 = areas.into_iter().fold(Routes::new(), |all, area| all.merge(area()));
    let v1 = v1.finish_api_with(&mut document, describe);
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

pub fn about(
    summary: &'static str,
) -> impl FnOnce(TransformOperation<'_>) -> TransformOperation<'_> {
    move |operation| operation.summary(summary)
}

/// `name` must be our own text, never a player's.
pub fn download(name: &str, kind: &'static str, body: impl IntoResponse) -> Response {
    let disposition = format!("attachment; filename=\"{name}\"");
    ([(CONTENT_TYPE, kind)], [(CONTENT_DISPOSITION, disposition)], body).into_response()
}

async fn forbid_caching(mut response: Response) -> Response {
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}

pub fn done((): ()) -> NoContent {
    NoContent
}
