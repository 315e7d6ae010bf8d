//! Certificates for tests of TLS.

use std::path::Path;

use tokio::process::Command;

/// An authority, `ca.crt`, and a certificate of its for 127.0.0.1.
pub async fn make_certificates(folder: &Path) {
    let key = "req -x509 -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
    let server = "-subj /CN=server -keyout server.key -out server.crt -CA ca.crt -CAkey ca.key \
        -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    for rest in ["-subj /CN=ca -keyout ca.key -out ca.crt", server] {
        let mut openssl = Command::new("openssl");
        openssl.args(key.split(' ')).args(rest.split_whitespace()).current_dir(folder);
        assert!(openssl.output().await.unwrap().status.success());
    }
}
