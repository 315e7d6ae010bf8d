//! Secrets that identify a player or the operator.

use std::{fs, io::Write, path::Path};

use anyhow::Context;
use parlor_shared::operator;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

const SHORTEST_SAFE_TOKEN: usize = 16;

/// `BYTES` random bytes as hex.
pub fn random<const BYTES: usize>() -> String {
    hex::encode(rand::random::<[u8; BYTES]>())
}

/// Tokens are long and random, so one fast hash is enough to store them safely.
pub fn hash(token: &str) -> [u8; 32] {
    Sha256::digest(token).into()
}

pub struct OperatorToken([u8; 32]);

impl OperatorToken {
    /// The given token, or else the one in the data folder, which is made if there is none.
    pub fn load(given: Option<&str>, data_dir: &Path) -> anyhow::Result<Self> {
        let path = data_dir.join(operator::TOKEN_FILE);
        let token = match given {
            Some(token) => token.to_owned(),
            None => read_or_create(&path)
                .with_context(|| format!("cannot keep the operator token in {}", path.display()))?,
        };
        anyhow::ensure!(
            token.trim().chars().count() >= SHORTEST_SAFE_TOKEN,
            "the operator token must have {SHORTEST_SAFE_TOKEN} characters or more, or it can be \
             guessed; make one with `openssl rand -hex 24`"
        );
        Ok(Self(hash(token.trim())))
    }

    pub fn accepts(&self, token: &str) -> bool {
        self.0.ct_eq(&hash(token)).into()
    }
}

fn read_or_create(path: &Path) -> std::io::Result<String> {
    let mut options = fs::OpenOptions::new();
    options.read(true).append(true).create(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.open(path)?;
    // Nodes that share a data folder and start together must end up with one token.
    file.lock()?;
    let mut token = std::io::read_to_string(&file)?;
    if token.trim().is_empty() {
        token = random::<32>();
        writeln!(file, "{token}")?;
    }
    Ok(token)
}
