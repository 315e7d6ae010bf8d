//! How later features, such as heats and watching, hear of what happens to open runs.

use std::sync::Arc;

use parlor_shared::run::Entry;

use super::open_run::OpenRun;

/// None of these may wait, since a player's move or the journal does.
pub trait RunObserver: Send + Sync {
    /// The run's countdown is over, and a socket is playing it.
    fn shown(&self, _run: &Arc<OpenRun>) {}

    /// Its socket has let go of it.
    fn hidden(&self, _run: &Arc<OpenRun>) {}

    /// Only while the run [is observed](OpenRun::observe_until), and under the run's lock.
    fn moved(&self, _run: &OpenRun, _entry: &Entry) {}

    /// Its result has been committed.
    fn finished(&self, _run: &OpenRun) {}
}
