//! Reports as files: what they state, and which of them merge and compare.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::command::{SMALL_TEST, load_tester, report_of};
use crate::{
    command::refusal,
    harness::{BackEnd, Site},
};

/// A real report in the file `one`, and what its test said on standard error.
async fn first_report(site: &Site, folder: &TempDir) -> (Value, String) {
    let test =
        format!("--url {} {SMALL_TEST} --duration 1s --max-p99 1m --label <b>", site.address());
    let output = load_tester(folder, &test).output().await.unwrap();
    fs::write(folder.path().join("one"), &output.stdout).unwrap();
    (serde_json::from_slice(&output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

/// Writes the file `other`: another test's report, which differs in these fields.
fn write_other(folder: &TempDir, one: &Value, changes: Value) {
    let mut other = one.clone();
    other["test_ids"] = json!(["another"]);
    for (pointer, value) in changes.as_object().unwrap() {
        *other.pointer_mut(pointer).unwrap() = value.clone();
    }
    fs::write(folder.path().join("other"), other.to_string()).unwrap();
}

#[tokio::test]
async fn a_report_stands_alone_and_merges_only_with_the_same_tests_other_parts() {
    let site = Site::start(BackEnd::Sqlite).await;
    let folder = TempDir::new().unwrap();
    let (one, said) = first_report(&site, &folder).await;
    let url = format!("http://{}", site.address());
    let server = concat!("Parlor ", env!("CARGO_PKG_VERSION"), " on SQLite");
    let facts = ["PASS: pour", "joining ", " UTC", &url, server, "move p99 under 60000 ms", "<b>"];
    assert!(facts.iter().all(|fact| said.contains(fact)), "{said}");

    write_other(&folder, &one, json!({ "/verdict": "fail", "/failures": ["<script>"] }));
    let merged =
        report_of(&mut load_tester(&folder, "merge one other --json --html page"), 1).await;
    assert_eq!([&merged["players"], &merged["nodes"][0]["latency_ms"]["count"]], [6, 60]);
    let page = fs::read_to_string(folder.path().join("page")).unwrap();
    let facts =
        ["in report 2, &lt;script&gt;", "&lt;b&gt;", "<polyline", &url, server, "Likely cause"];
    assert!(facts.iter().all(|fact| page.contains(fact)), "{page}");
    assert!(!["<script", "src=", "href=", "url("].iter().any(|outside| page.contains(outside)));

    fs::write(folder.path().join("both"), merged.to_string()).unwrap();
    let later = one["began_at"].as_u64().unwrap() + 60;
    for (files, changes, cause) in [
        ("one one", json!({}), "hold the same test"),
        ("both other", json!({}), "hold the same test"),
        ("one page", json!({}), "page is not a report"),
        ("one other", json!({ "/began_at": later }), "ran together for only 0 s"),
        ("one other", json!({ "/scenario": "rush" }), "are of different tests"),
        ("one other", json!({ "/installation": "elsewhere" }), "are of different servers"),
        ("one other", json!({ "/thresholds/errors": 9 }), "had different thresholds"),
    ] {
        write_other(&folder, &one, changes);
        let said = refusal(&mut load_tester(&folder, &format!("merge {files}"))).await;
        assert!(said.contains(cause), "{said}");
    }
}

#[tokio::test]
async fn a_comparison_fails_on_what_got_worse_by_more_than_the_tolerance() {
    let site = Site::start(BackEnd::Sqlite).await;
    let folder = TempDir::new().unwrap();
    let (mut one, _) = first_report(&site, &folder).await;
    one["latency_ms"]["p99"] = 100.into();
    one["latency_ms"]["count"] = 1000.into();
    fs::write(folder.path().join("one"), one.to_string()).unwrap();
    for (changes, flags, status, worse) in [
        (json!({ "/latency_ms/p99": 109 }), "", 0, None),
        (json!({ "/latency_ms/p99": 111 }), "", 1, Some("move latency p99, ms")),
        (json!({ "/latency_ms/p99": 140 }), "--tolerance 50%", 0, None),
        (json!({ "/latency_ms/p99": 140, "/latency_ms/count": 80 }), "", 0, None),
        (json!({ "/errors": 1 }), "--tolerance 50", 1, Some("errors")),
        (json!({ "/moves": 10 }), "", 1, Some("moves a second")),
        (json!({ "/verdict": "fail" }), "", 1, None),
    ] {
        write_other(&folder, &one, changes);
        let mut compare = load_tester(&folder, &format!("compare one other --json {flags}"));
        let comparison = report_of(&mut compare, status).await;
        let mut changes = comparison["changes"].as_array().unwrap().iter();
        let found = changes.find(|change| change["is_regression"] == true);
        assert_eq!(found.map(|change| change["measure"].as_str().unwrap()), worse);
    }
    write_other(&folder, &one, json!({ "/players": 30 }));
    let said = refusal(&mut load_tester(&folder, "compare one other")).await;
    assert!(said.contains("different loads"), "{said}");
}
