//! Notes in the data folder where the server answers, so that `parlor admin` needs no `--url`.

use std::{
    fs,
    net::{Ipv4Addr, SocketAddr},
    path::{Path, PathBuf},
};

use parlor_shared::operator;

/// It is taken away when this is dropped.
pub struct UrlNote {
    file: PathBuf,
    url: String,
}

impl UrlNote {
    /// A node on Postgres may have no data folder, and then there is no note.
    pub fn write(data_dir: &Path, url: String) -> Self {
        let file = data_dir.join(operator::URL_FILE);
        fs::write(&file, &url).ok();
        Self { file, url }
    }
}

impl Drop for UrlNote {
    fn drop(&mut self) {
        // Another node that shares the folder may have written its own.
        if fs::read_to_string(&self.file).is_ok_and(|noted| noted == self.url) {
            fs::remove_file(&self.file).ok();
        }
    }
}

pub fn local_url(mut address: SocketAddr, is_https: bool) -> String {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    format!("http{}://{address}", if is_https { "s" } else { "" })
}
