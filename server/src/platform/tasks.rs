//! The background tasks of a node.

use std::{future::poll_fn, task::Poll};

use anyhow::anyhow;
use futures_util::FutureExt;
use parking_lot::Mutex;
use tokio::task::JoinSet;

/// For work that ends by itself. Tokio's machinery is compiled again for each type of task, so
/// all but the sockets' are boxed.
pub fn spawn_detached(task: impl Future<Output = ()> + Send + 'static) {
    tokio::spawn(task.boxed());
}

/// Tasks that are meant to last as long as the node does. They end when this is dropped.
#[derive(Default)]
pub struct Tasks(Mutex<JoinSet<anyhow::Error>>);

impl Tasks {
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.spawn_fallible(async {
            task.await;
            anyhow!("a background task has ended")
        });
    }

    /// For a task that can say why the node must stop.
    pub fn spawn_fallible(&self, task: impl Future<Output = anyhow::Error> + Send + 'static) {
        self.0.lock().spawn(task.boxed());
    }

    /// Waits until a task ends or panics.
    pub async fn first_failure(&self) -> anyhow::Error {
        poll_fn(|context| match self.0.lock().poll_join_next(context) {
            Poll::Ready(Some(Ok(cause))) => Poll::Ready(cause),
            Poll::Ready(Some(Err(panic))) => Poll::Ready(anyhow!("a background {panic}")),
            Poll::Ready(None) | Poll::Pending => Poll::Pending,
        })
        .await
    }

    pub async fn stop(self) {
        self.0.into_inner().shutdown().await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_task_that_panics_or_ends_is_a_failure() {
        let tasks = Tasks::default();
        tasks.spawn(std::future::pending());
        tasks.spawn(async { panic!("out of range") });
        assert!(tasks.first_failure().await.to_string().contains("out of range"));
        tasks.spawn(async {});
        assert_eq!(tasks.first_failure().await.to_string(), "a background task has ended");
    }
}
