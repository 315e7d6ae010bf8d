//! The operator token cannot be guessed.

use parlor_server::Rate;
use reqwest::Method;
use tempfile::TempDir;

use crate::{
    command::{parlor, refusal},
    harness::{BackEnd, OPERATOR_TOKEN, Site},
};

#[tokio::test]
async fn a_short_token_is_refused() {
    let folder = TempDir::new().unwrap();
    let said = refusal(parlor(folder.path()).args(["--operator-token", "a"])).await;
    assert!(said.contains("must have 16 characters or more"), "{said}");
}

#[tokio::test]
async fn wrong_tokens_are_counted_and_limited_on_every_route_of_the_operator() {
    let site = Site::configured(BackEnd::Sqlite, |config| {
        config.limits.wrong_operator_tokens_per_address = Rate::per_hour(1).with_burst(3);
        config.limits.requests_per_address = Rate::per_hour(1);
    })
    .await;
    let status = async |path, token| {
        site.request(Method::GET, path).bearer_auth(token).send().await.unwrap().status()
    };
    for path in ["/metrics", "/api/v1/admin/status"] {
        assert_eq!(status(path, "wrong").await, 401);
        assert_eq!(status(path, OPERATOR_TOKEN).await, 200);
    }
    assert_eq!(site.metric("parlor_wrong_operator_tokens_total").await, 2);

    assert_eq!(status("/metrics", "wrong").await, 401);
    assert_eq!(status("/api/v1/me", "wrong").await, 401);
    for path in ["/metrics", "/api/v1/admin/status", "/api/v1/me"] {
        assert_eq!(status(path, "wrong").await, 429);
        assert_eq!(status(path, OPERATOR_TOKEN).await, 429, "no answer tells them apart");
    }
}
