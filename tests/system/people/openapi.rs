//! The OpenAPI document tells the truth about the routes.

use std::collections::BTreeSet;

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{BackEnd, Site, contract::Contract};

pub struct Operation {
    pub method: Method,
    /// With its `{blanks}`.
    pub path: String,
    pub description: Value,
}

async fn document(site: &Site) -> Value {
    site.request(Method::GET, "/api/v1/openapi.json").send().await.unwrap().json().await.unwrap()
}

pub async fn operations(site: &Site) -> Vec<Operation> {
    let mut operations = Vec::new();
    for (path, methods) in document(site).await["paths"].as_object().unwrap() {
        for (method, description) in methods.as_object().unwrap().clone() {
            let method = method.to_uppercase().parse().unwrap();
            operations.push(Operation { method, path: path.clone(), description });
        }
    }
    operations
}

#[tokio::test]
async fn every_operation_is_described_and_needs_what_it_says() {
    let site = Site::start(BackEnd::Sqlite).await;
    let document = document(&site).await;
    let operations = operations(&site).await;
    for reference in document.to_string().split("\"$ref\":\"#").skip(1) {
        let pointer = reference.split('"').next().unwrap();
        assert!(document.pointer(pointer).is_some(), "{pointer} is not in the document");
    }
    let manual = include_str!("../../../docs/protocol.md");
    let player = site.new_guest().await;
    for Operation { method, path, description } in &operations {
        assert!(path.starts_with("/admin/") || manual.contains(path), "the manual lacks {path}");
        let responses = description["responses"].as_object().unwrap();
        assert!(description["summary"].is_string() && responses.len() == 2, "{description}");
        let parameters = description["parameters"].as_array().into_iter().flatten();
        let blanks =
            parameters.filter(|it| it["in"] == "path").map(|it| it["name"].as_str().unwrap());
        let filled =
            blanks.fold(path.clone(), |path, name| path.replace(&format!("{{{name}}}"), "1"));
        assert!(!filled.contains('{'), "{path} has a blank that is not described");

        let needs = &description["security"][0];
        let wrong_token = if description["security"] == json!([{ "operator": [] }]) {
            &player.token
        } else {
            "unknown"
        };
        let answer = site.api(wrong_token).send(&format!("{method} {filled}"), Value::Null).await;
        assert_eq!(answer.status() == 401, !needs.is_null(), "{method} {path}");
    }
    assert!(operations.len() > 40);
}

#[tokio::test]
async fn operations_have_ids_of_their_own_and_limits_their_bounds() {
    let operations = operations(&Site::start(BackEnd::Sqlite).await).await;
    let ids = operations.iter().map(|it| it.description["operationId"].as_str().unwrap());
    assert_eq!(ids.collect::<BTreeSet<_>>().len(), operations.len());
    let parameters = operations.iter().filter_map(|it| it.description["parameters"].as_array());
    let limits = Vec::from_iter(parameters.flatten().filter(|it| it["name"] == "limit"));
    assert!(limits.len() > 5);
    for limit in limits {
        assert_eq!([&limit["schema"]["minimum"], &limit["schema"]["maximum"]], [1, 100]);
    }
}

#[tokio::test]
async fn the_check_of_answers_finds_a_day_that_is_a_number() {
    let site = Site::start(BackEnd::Sqlite).await;
    let mut dailies: Value = site.guest().await.api.get("/dailies").await;
    let contract = Contract::new(document(&site).await);
    assert_eq!(contract.check("/components/schemas/Dailies", &dailies), Ok(()));
    dailies["day"] = 21_974.into();
    assert!(contract.check("/components/schemas/Dailies", &dailies).unwrap_err().contains("/day"));
}
