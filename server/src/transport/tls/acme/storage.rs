//! What ACME keeps in the data folder, so that a restart orders nothing anew.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::Context;
use tempfile::NamedTempFile;

use super::AcmeOptions;
use crate::platform::db::data_dir;

pub const ACCOUNT: &str = "account.json";
/// The key and the chain in one file, so that they are replaced together.
pub const CERTIFICATE: &str = "certificate.pem";
/// The times of the latest orders.
pub const ORDERS: &str = "orders.json";

/// One for each authority and name, so that a trial's certificate never passes for a real one.
pub struct Storage(PathBuf);

impl Storage {
    pub fn open(data: &Path, options: &AcmeOptions) -> anyhow::Result<Self> {
        let authority = options.directory.authority().replace(':', "_");
        let folder = data.join("tls").join(authority).join(&options.domain);
        data_dir::make(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(Self(folder))
    }

    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.0.join(name)).ok()
    }

    /// Whole or not at all, and for this user only.
    pub fn write(&self, name: &str, bytes: &[u8]) -> anyhow::Result<()> {
        let path = self.0.join(name);
        let write = || {
            let mut file = NamedTempFile::new_in(&self.0)?;
            file.write_all(bytes)?;
            file.as_file().sync_all()?;
            anyhow::Ok(file.persist(&path)?)
        };
        write().map(drop).with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn remove(&self, name: &str) {
        fs::remove_file(self.0.join(name)).ok();
    }
}
