//! What went wrong on the server's side, and which of it most likely failed the test.

use std::fmt;

use super::{
    BackEnds, NodeState, Report,
    nodes::Spell,
    verdict::{BUSIEST_SHARE, INTERRUPTED},
};

/// A single reading may be the machine's hiccup.
const SHORTEST_SILENCE_SECONDS: f64 = 1.5;
const SLOW_QUERY_MS: u64 = 100;
/// Ten times as long as a move waits by design.
const SLOW_SAVING_MS: u64 = 1000;

impl fmt::Display for Spell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "for {:.0} s from second {:.0}", self.seconds.max(1.0), self.from)
    }
}

impl Report {
    pub(crate) fn diagnosed(self) -> Self {
        // A node that is gone comes last, since its players move on by design.
        let mut findings = [self.outages(), self.overloads(), self.lost_nodes()].concat();
        let cause = self.failures.iter().any(|it| !it.ends_with(INTERRUPTED)).then(|| {
            if findings.is_empty() { self.without_findings().into() } else { findings.remove(0) }
        });
        Self { cause, findings, ..self }
    }

    fn spell(&self, holds: impl Fn(BackEnds) -> bool) -> Option<Spell> {
        Spell::of(self.timeline.iter().map(|it| (it.second, it.back_ends.is_some_and(&holds))))
    }

    /// The longest first.
    fn outages(&self) -> Vec<String> {
        let mut outages = Vec::new();
        for node in &self.nodes {
            let silence = node.spell(|moment| moment.state == NodeState::Silent);
            outages.extend(silence.filter(|it| it.seconds > SHORTEST_SILENCE_SECONDS).map(|it| {
                let url = &node.url;
                (it, format!("The node {url} answered nothing {it}: it was frozen, cut off or overloaded."))
            }));
        }
        outages.extend(self.spell(|it| !it.is_database_up).map(|it| {
            (it, format!("The database did not answer {it}, so no run could start or be saved."))
        }));
        outages.extend(self.spell(|it| !it.is_redis_up).map(|it| {
            (it, format!("Redis was down {it}, so standings were stale and nodes did not hear each other."))
        }));
        outages.sort_by(|(one, _), (other, _)| other.seconds.total_cmp(&one.seconds));
        outages.into_iter().map(|(_, sentence)| sentence).collect()
    }

    fn overloads(&self) -> Vec<String> {
        // A node with no CPU to spare also finds its database slow.
        let full_nodes = self.nodes.iter().filter_map(|node| {
            let full = node.spell(|moment| moment.busy_share >= Some(BUSIEST_SHARE))?;
            Some(format!("The node {} had no CPU to spare {full}.", node.url))
        });
        let worst = self.timeline.iter().filter_map(|it| it.back_ends).reduce(BackEnds::worse);
        let is_slow = |it: BackEnds| {
            it.is_database_up
                && (it.database_ms >= SLOW_QUERY_MS || it.journal_lag_ms >= SLOW_SAVING_MS)
        };
        let database = self.spell(is_slow).zip(worst).map(|(slow, worst)| {
            format!(
                "The database was slow {slow}: moves waited up to {} ms to be saved, and the simplest \
                 query took up to {} ms.",
                worst.journal_lag_ms, worst.database_ms
            )
        });
        let generator = self.generator.is_bottleneck.then(|| {
            "The generator was the bottleneck, so the server may do better than this. Give it \
             more cores, or run it on several machines and merge their reports."
                .to_owned()
        });
        full_nodes.chain(database).chain(generator).collect()
    }

    fn lost_nodes(&self) -> Vec<String> {
        let lost = self.nodes.iter().filter_map(|node| {
            let gone = node.spell(|moment| moment.state == NodeState::Unreachable)?;
            Some(format!("The node {} could not be reached {gone}.", node.url))
        });
        lost.collect()
    }

    fn without_findings(&self) -> &'static str {
        if self.mismatches > 0 || self.lost_moves > 0 {
            "The server gave wrong answers or lost moves, and no outage explains that."
        } else if self.timeline.iter().all(|moment| moment.back_ends.is_none()) {
            "It cannot be seen from here, because no node gave its status."
        } else {
            "The nodes answered and their back ends kept up, which leaves the network, a refusal \
             or a threshold that is too tight."
        }
    }
}
