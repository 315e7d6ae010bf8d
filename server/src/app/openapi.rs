//! The OpenAPI document, which comes from the handlers' types.

use std::sync::Arc;

use aide::{
    openapi::{OpenApi, ReferenceOr, SecurityScheme, Server},
    transform::TransformOpenApi,
};
use axum::{Json, Router};
use parlor_shared::protocol::api::ErrorBody;

use crate::platform::{
    http::{OPERATOR_TOKEN, PLAYER_TOKEN, READ_KEY, Routes},
    node::Node,
};

pub fn document(routes: Routes) -> (Router<Arc<Node>>, OpenApi) {
    let mut document = OpenApi::default();
    let router = routes.finish_api_with(&mut document, describe);
    for (path, item) in document.paths.iter_mut().flat_map(|all| &mut all.paths) {
        let ReferenceOr::Item(item) = item else { continue };
        for (method, operation) in aide::util::iter_operations_mut(item) {
            operation.operation_id = Some(operation_id(method, path));
        }
    }
    (router, document)
}

/// `GET /clubs/{club}` is `get_clubs_by_club`, so an id is as stable as its route.
fn operation_id(method: &str, path: &str) -> String {
    let words =
        path.split(['/', '-', '.']).filter(|word| !word.is_empty() && !word.starts_with('{'));
    let last_blank = path.strip_suffix('}').and_then(|path| Some(path.rsplit_once('{')?.1));
    let by = last_blank.into_iter().flat_map(|blank| ["by", blank]);
    Vec::from_iter([method].into_iter().chain(words).chain(by)).join("_")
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
        .server(Server { url: "/api/v1".into(), ..Default::default() })
        .security_scheme(PLAYER_TOKEN, bearer("A player's token. Browsers send a cookie instead."))
        .security_scheme(OPERATOR_TOKEN, bearer("The operator token."))
        .security_scheme(READ_KEY, bearer("A read-only key, of the site or of a club."))
        .default_response::<Json<ErrorBody>>()
}
