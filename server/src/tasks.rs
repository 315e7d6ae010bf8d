//! The background tasks of a node.

use parking_lot::Mutex;
use tokio::task::JoinSet;

/// Its tasks end when it is dropped.
#[derive(Default)]
pub struct Tasks(Mutex<JoinSet<()>>);

impl Tasks {
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.0.lock().spawn(task);
    }

    pub async fn stop(self) {
        self.0.into_inner().shutdown().await;
    }
}
