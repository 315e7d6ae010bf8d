//! Holds every answer that a test gets from `/api/v1` to the OpenAPI document.

use std::collections::HashMap;

use boon::{Compiler, SchemaIndex, Schemas};
use http::Extensions;
use parking_lot::Mutex;
use reqwest::{ClientBuilder, Method, Request, Response, StatusCode, Url, header};
use reqwest_middleware::{ClientWithMiddleware, Middleware, Next};
use serde_json::Value;
use tokio::sync::OnceCell;

const PREFIX: &str = "/api/v1";

static CONTRACT: OnceCell<Contract> = OnceCell::const_new();

pub struct Contract {
    document: Value,
    compiled: Mutex<(Schemas, HashMap<String, SchemaIndex>)>,
}

pub fn checked(client: ClientBuilder) -> ClientWithMiddleware {
    reqwest_middleware::ClientBuilder::new(client.build().unwrap()).with(Checker).build()
}

/// For plain HTTP on loopback.
pub fn http_client() -> ClientWithMiddleware {
    checked(parlor_faults::http_client())
}

struct Checker;

#[async_trait::async_trait]
impl Middleware for Checker {
    async fn handle(
        &self,
        request: Request,
        extensions: &mut Extensions,
        next: Next<'_>,
    ) -> reqwest_middleware::Result<Response> {
        let method = request.method().clone();
        let url = request.url().clone();
        let response = next.run(request, extensions).await?;
        if response.status() == StatusCode::TOO_MANY_REQUESTS {
            assert!(response.headers().contains_key(header::RETRY_AFTER), "{method} {url}");
        }
        let Some(path) = url.path().strip_prefix(PREFIX) else { return Ok(response) };
        let contract = CONTRACT.get_or_init(Contract::fetch).await;
        let kind = response.headers().get(header::CONTENT_TYPE).map(|it| it.to_str().unwrap());
        let schema = contract.schema_of(&method, path, response.status(), kind);
        // A stream is left to its reader, who may be testing what a slow one does.
        let Some(schema) = schema.filter(|_| response.content_length().is_some()) else {
            return Ok(response);
        };
        let mut copy = http::Response::builder().status(response.status());
        *copy.headers_mut().unwrap() = response.headers().clone();
        let body = response.bytes().await?;
        if let Err(breach) = contract.check(&schema, &serde_json::from_slice(&body).unwrap()) {
            panic!("{method} {path} does not answer as the document says: {breach}");
        }
        Ok(copy.body(body).unwrap().into())
    }
}

fn escape(name: &str) -> String {
    name.replace('/', "~1")
}

fn fits(template: &str, path: &str) -> bool {
    let parts = template.split('/').zip(path.split('/'));
    template.split('/').count() == path.split('/').count()
        && parts.into_iter().all(|(wanted, given)| wanted == given || wanted.starts_with('{'))
}

impl Contract {
    pub fn new(document: Value) -> Self {
        Self { document, compiled: Mutex::default() }
    }

    async fn fetch() -> Self {
        let folder = tempfile::TempDir::new().unwrap();
        let config = parlor_server::Config::new(([127, 0, 0, 1], 0).into(), folder.path().into());
        let node = super::Node::start(config).await;
        let url = format!("http://{}{PREFIX}/openapi.json", node.address);
        let answer = parlor_faults::http_client().build().unwrap().get(url).send().await;
        let document = answer.unwrap().json().await.unwrap();
        node.stop().await;
        Self::new(document)
    }

    /// Where the document has the answer's schema, if that is JSON. Its status and kind must be there.
    fn schema_of(
        &self,
        method: &Method,
        path: &str,
        status: StatusCode,
        kind: Option<&str>,
    ) -> Option<String> {
        let paths = self.document["paths"].as_object().unwrap();
        let templates = paths.keys().filter(|template| fits(template, path));
        let template = templates.min_by_key(|template| template.matches('{').count());
        let method = method.as_str().to_lowercase();
        let Some(template) = template.filter(|&it| paths[it].get(&method).is_some()) else {
            return (!status.is_success() && kind.is_some() && method != "head")
                .then(|| "/components/schemas/ErrorBody".to_owned());
        };
        let code = if status.is_success() { status.as_str() } else { "default" };
        let mut pointer = format!("/paths/{}/{method}/responses/{code}", escape(template));
        pointer.extend(kind.map(|kind| format!("/content/{}/schema", escape(kind))));
        assert!(self.document.pointer(&pointer).is_some(), "the document lacks {pointer}");
        (kind == Some("application/json")).then_some(pointer)
    }

    pub fn check(&self, pointer: &str, answer: &Value) -> Result<(), String> {
        let (schemas, indexes) = &mut *self.compiled.lock();
        let index = *indexes.entry(pointer.to_owned()).or_insert_with(|| {
            let mut address = Url::parse("urn:parlor:api").unwrap();
            let mut compiler = Compiler::new();
            compiler.enable_format_assertions();
            compiler.add_resource(address.as_str(), self.document.clone()).unwrap();
            address.set_fragment(Some(pointer));
            compiler.compile(address.as_str(), schemas).unwrap()
        });
        schemas.validate(answer, index).map_err(|breach| format!("{breach:#}"))
    }
}
