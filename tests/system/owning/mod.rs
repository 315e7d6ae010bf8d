//! A site of one's own: its name, its day, its door, its staff and its certificate.

mod branding;
mod members;
mod moderation;
mod overview;
mod staff;
mod time_zones;
mod tls;

use parlor_shared::protocol::api::{Act, LogEntry};

use crate::harness::Site;

/// The client's page and manifest, without the rest of it.
pub const WEB_FILES: &[(&str, &[u8])] = &[
    ("index.html", include_bytes!("../../../client/web/index.html")),
    ("app.webmanifest", include_bytes!("../../../client/web/app.webmanifest")),
    (
        "messages.en.txt",
        b"page.friend={name}\npage.watch={name}\npage.replay={name}\npage.club={name}\n",
    ),
];

/// Oldest first.
async fn log(site: &Site) -> Vec<LogEntry> {
    let mut log: Vec<LogEntry> = site.operator().get("/admin/log?limit=100").await;
    log.reverse();
    log
}

async fn acts(site: &Site) -> Vec<Act> {
    log(site).await.into_iter().map(|entry| entry.act).collect()
}
