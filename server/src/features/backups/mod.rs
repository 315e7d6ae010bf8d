//! A backup for an owner to download.

use std::sync::Arc;

use aide::axum::routing::get_with;
use axum::{
    Extension, body::Body, extract::State, http::header::CONTENT_LENGTH, response::Response,
};
use parlor_shared::protocol::api::Act;
use tokio::{fs::File, sync::Mutex};
use tokio_util::io::ReaderStream;

use crate::{
    features::staff::{Object, Owner},
    platform::{
        db::backup,
        error::{Error, Result},
        http::{BYTES, Routes, about_file, download},
        node::Node,
    },
};

/// Held while a copy is made, since each takes as much disk as the database.
#[derive(Clone, Default)]
struct Copying(Arc<Mutex<()>>);

pub fn routes() -> Routes {
    let file = get_with(file, about_file("A backup, for `parlor restore`", BYTES));
    Routes::new().api_route("/admin/backup", file).layer(Extension(Copying::default()))
}

async fn file(
    State(node): State<Arc<Node>>,
    Extension(Copying(copying)): Extension<Copying>,
    Owner(by): Owner,
) -> Result<Response> {
    let _turn = copying.lock().await;
    node.db.execute(by.log_entry(Act::DownloadBackup, Object::Site)).await?;
    let make = async {
        let url = node.database_url.as_ref();
        let file = backup::to_unnamed_file(url, &node.data_dir).await?;
        backup::last::note(url, &node.data_dir, by.asked_at).await?;
        anyhow::Ok((file.metadata()?.len(), file))
    };
    let made = Box::pin(make).await;
    let (length, file) = made.map_err(|cause| Error::Internal(format!("{cause:#}")))?;
    let body = Body::from_stream(ReaderStream::new(File::from_std(file)));
    let name = format!("parlor-{}.db", node.today());
    // With its length, a browser can tell a download that was cut off.
    Ok(download(&name, BYTES, ([(CONTENT_LENGTH, length)], body)))
}
