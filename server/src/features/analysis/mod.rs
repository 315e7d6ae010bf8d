//! The analysis of a finished run, for whoever may see its replay.

mod day;
mod routes;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use parlor_shared::{
    analysis::analyse,
    protocol::{RunId, api::Analysis},
    run::Run,
};

pub use self::routes::routes;
use crate::{
    features::{
        access::{Access, Viewer},
        players::Account,
        runs,
    },
    platform::{error::Result, node::Node},
};

/// After this no search begins, and the remaining moves are left without a proof.
const TIME_FOR_SEARCHES: Duration = Duration::from_secs(4);

pub struct Analyses {
    pub node: Arc<Node>,
    pub access: Arc<Access>,
}

impl Analyses {
    pub async fn of_run(
        &self,
        viewer: &Account,
        link: Option<&str>,
        run: RunId,
    ) -> Result<Analysis> {
        let (_, stored) = self.access.replay(Viewer { account: Some(viewer), link }, run).await?;
        let dealt = Run::begin(self.node.game(&stored.info.game)?, &stored.deal)?;
        let (log, _) = runs::store::read_log(&self.node.db, run).await?;
        let search = move || {
            let begun = Instant::now();
            analyse(dealt, &log, &|| begun.elapsed() < TIME_FOR_SEARCHES)
        };
        let analysis = self.node.solvers.review(viewer.id, search).await??;
        Ok(Analysis {
            day: day::compare(&self.node, &self.access, viewer, &stored).await?,
            ..analysis
        })
    }
}
