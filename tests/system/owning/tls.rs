//! HTTPS with a certificate in files. `tests/browser/https.spec.ts` has ACME.

use std::{fs, net::SocketAddr, path::Path, process::Stdio};

use parlor_faults::{Process, http_client};
use parlor_shared::protocol::api::{Overview, TroubleKind};
use reqwest::{Certificate, Client, header::LOCATION, redirect::Policy};
use tempfile::TempDir;
use tokio::{net::TcpListener, process::Command};

use crate::{
    command::{parlor, refusal},
    harness::{OPERATOR_TOKEN, eventually, make_certificates},
};

async fn folder_with_certificates() -> TempDir {
    let folder = TempDir::new().unwrap();
    make_certificates(folder.path()).await;
    folder
}

fn with_tls(folder: &Path) -> Command {
    let mut command = parlor(folder);
    command.args(["--tls-cert", "server.crt", "--tls-key", "server.key"]);
    command.env("PARLOR_OPERATOR_TOKEN", OPERATOR_TOKEN);
    command
}

fn trusting(folder: &Path) -> Client {
    let authority = Certificate::from_pem(&fs::read(folder.join("ca.crt")).unwrap()).unwrap();
    http_client().tls_certs_only([authority]).build().unwrap()
}

async fn unused_address() -> SocketAddr {
    TcpListener::bind("127.0.0.1:0").await.unwrap().local_addr().unwrap()
}

#[tokio::test]
async fn renewed_files_are_taken_up_and_a_half_written_pair_is_not() {
    let old = folder_with_certificates().await;
    let new = folder_with_certificates().await;
    let server = Process::serve(with_tls(old.path()).stderr(Stdio::null())).await.unwrap();
    let url = format!("https://{}/api/v1/admin/overview", server.address);
    // Each call makes a new connection.
    let certificate_trouble = async |folder: &TempDir| {
        let answer =
            trusting(folder.path()).get(&url).bearer_auth(OPERATOR_TOKEN).send().await.ok()?;
        let troubles = answer.json::<Overview>().await.unwrap().troubles;
        Some(
            troubles.into_iter().find(|it| it.kind == TroubleKind::Certificate).map(|it| it.detail),
        )
    };
    assert_eq!(certificate_trouble(&new).await, None);
    assert_eq!(certificate_trouble(&old).await, Some(None));

    fs::copy(new.path().join("server.crt"), old.path().join("server.crt")).unwrap();
    eventually("the mismatch to be told, under the old certificate", async || {
        certificate_trouble(&old)
            .await
            .unwrap()
            .is_some_and(|it| it.contains("the key is not that"))
    })
    .await;
    fs::copy(new.path().join("server.key"), old.path().join("server.key")).unwrap();
    eventually("the new certificate", async || certificate_trouble(&new).await == Some(None)).await;
}

#[tokio::test]
async fn plain_http_is_redirected_and_admin_speaks_https_to_an_authority_that_it_trusts() {
    let folder = folder_with_certificates().await;
    let plain = unused_address().await;
    let mut command = with_tls(folder.path());
    let command = command.args(["--http-bind", &plain.to_string()]).stderr(Stdio::null());
    let server = Process::serve(command).await.unwrap();
    let http = http_client().redirect(Policy::none()).build().unwrap();
    let answer = http.post(format!("http://{plain}/api/v1/guests?a=b")).send().await.unwrap();
    let url = format!("https://{}", server.address);
    assert_eq!(answer.status(), 308);
    assert_eq!(answer.headers()[LOCATION], format!("{url}/api/v1/guests?a=b"));

    for (authority, status, said) in [("ca.crt", 0, url.as_str()), ("other.crt", 1, "certificate")]
    {
        let other = folder_with_certificates().await;
        fs::copy(other.path().join("ca.crt"), folder.path().join("other.crt")).unwrap();
        let mut admin = parlor(folder.path());
        admin.args(["admin", "owner", "--url", &url, "--token", OPERATOR_TOKEN]);
        let output = admin.env("SSL_CERT_FILE", authority).output().await.unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.code() == Some(status) && text.contains(said), "{text}");
    }
}

#[tokio::test]
async fn a_start_that_cannot_work_names_the_cause_and_the_cure() {
    let folder = folder_with_certificates().await;
    let holder = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let taken = holder.local_addr().unwrap();
    for (flags, expected) in [
        (
            &*format!("--domain a.test --http-bind {taken}"),
            "names, or give another with --http-bind",
        ),
        ("--tls-cert server.crt", "--tls-key"),
        ("--tls-cert none.crt --tls-key server.key", "cannot read --tls-cert none.crt"),
        ("--tls-cert server.key --tls-key server.crt", "give the full chain, as PEM"),
        ("--tls-cert server.crt --tls-key ca.key", "give the pair that was made together"),
        ("--tls-cert server.crt --tls-key server.key --domain a.test", "cannot be used with"),
        ("--http-bind 127.0.0.1:0", "--http-bind needs --domain"),
        ("--public-url https://example.org/games", "with no path"),
        ("--time-zone Cambodia", "like Asia/Phnom_Penh"),
        (&format!("--site-name {}", "x".repeat(41)), "--site-name has at most 40 characters"),
    ] {
        let said = refusal(parlor(folder.path()).args(flags.split(' '))).await;
        assert!(said.contains(expected), "{said}");
    }
}
