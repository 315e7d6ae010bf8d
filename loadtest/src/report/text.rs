//! A report in words, for a terminal and for the page.

use std::{
    collections::BTreeSet,
    fmt,
    time::{Duration, UNIX_EPOCH},
};

use super::{NodeReport, Report, Step, Verdict, timings::Spread};

/// On cores that are busier, moves begin to queue.
const USABLE_SHARE: f64 = 0.8;
const WIDEST_URL: usize = 60;
/// In Unix time, the last second of the year 9999, after which a date cannot be written.
const LAST_SECOND: u64 = 253_402_300_799;

/// A report may quote the server or a file, whose words must not steer the terminal.
pub(super) fn for_a_terminal(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Pass { "PASS" } else { "FAIL" })
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { players, verdict, p99_ms, .. } = self;
        write!(f, "{verdict} at {players} players, p99 {p99_ms:.2} ms")?;
        self.failures.iter().try_for_each(|failure| write!(f, "; {failure}"))?;
        f.write_str(if self.is_generator_the_bottleneck { "; the generator lagged" } else { "" })?;
        self.cause.iter().try_for_each(|cause| write!(f, ". {cause}"))
    }
}

impl Report {
    pub(super) fn headline(&self) -> String {
        let Self { players, spectators, seconds, rate, .. } = self;
        let pace = if *rate > 0.0 { format!("at {rate}/s") } else { "flat out".to_owned() };
        let scenario = self.scenario.name();
        format!(
            "{scenario}, {players} players {pace} and {spectators} spectators, for {seconds:.0} s"
        )
    }

    fn date(&self) -> String {
        let began = UNIX_EPOCH + Duration::from_secs(self.began_at.min(LAST_SECOND));
        humantime::format_rfc3339_seconds(began).to_string().replace('T', " ").replace('Z', " UTC")
    }

    fn software(&self) -> Option<String> {
        let kinds: BTreeSet<_> = self.nodes.iter().filter_map(NodeReport::software).collect();
        (!kinds.is_empty()).then(|| Vec::from_iter(kinds).join("; "))
    }

    pub(super) fn one_line(&self) -> String {
        let parts = [
            Some(self.verdict.to_string()),
            self.label.clone(),
            Some(self.date()),
            self.software(),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join(", ")
    }

    /// What was tested, when, and to which standard.
    pub(super) fn circumstances(&self) -> Vec<(&'static str, String)> {
        let urls = Vec::from_iter(self.nodes.iter().map(|node| &*node.url)).join(", ");
        let facts = [
            ("label", self.label.clone()),
            ("date", Some(self.date())),
            (
                "merged from",
                (self.test_ids.len() > 1).then(|| format!("{} tests", self.test_ids.len())),
            ),
            ("URLs", Some(urls).filter(|urls| !urls.is_empty())),
            ("server", self.software()),
            ("thresholds", self.thresholds.as_ref().map(ToString::to_string)),
        ];
        facts.into_iter().filter_map(|(name, fact)| Some((name, fact?))).collect()
    }

    /// The figures that are not times, each with its label.
    pub(super) fn totals(&self) -> Vec<(&'static str, String)> {
        let Self { moves, moves_watched, runs_finished, results_checked, ranks_checked, .. } = self;
        let Self { errors, mismatches, lost_moves, reconnects, .. } = self;
        let mut totals = vec![
            ("moves", format!("{moves} confirmed, {moves_watched} watched")),
            (
                "runs",
                format!(
                    "{runs_finished} finished; {results_checked} results and {ranks_checked} ranks read back"
                ),
            ),
            (
                "faults",
                format!(
                    "{errors} errors, {mismatches} mismatches, {lost_moves} lost moves, {reconnects} reconnects"
                ),
            ),
            ("generator", format!("{:.0}% busy", self.generator.busy_share * 100.0)),
        ];
        if self.rounds_checked > 0 {
            totals.push((
                "table",
                format!("{} rounds add up to the bots' own sums", self.rounds_checked),
            ));
        }
        let size = self.timeline.iter().rev().find_map(|moment| moment.server_mib);
        totals.extend(size.zip(self.memory_growth_percent()).map(|(size, growth)| {
            (
                "memory",
                format!(
                    "{size:.0} MiB on the server, {growth:+.1}% since the test's second quarter"
                ),
            )
        }));
        totals.extend(self.server_busy_shares().map(|(mean, most)| {
            let text =
                format!("{:.0}% of its cores, and {:.0}% at most", mean * 100.0, most * 100.0);
            ("server CPU", text)
        }));
        totals.extend(self.headroom().map(|sentence| ("headroom", sentence)));
        totals
    }

    /// The mean over the timeline, and the highest.
    pub(super) fn server_busy_shares(&self) -> Option<(f64, f64)> {
        let shares: Vec<_> = self.timeline.iter().filter_map(|it| it.server_busy_share).collect();
        let most = shares.iter().copied().reduce(f64::max)?;
        Some((shares.iter().sum::<f64>() / shares.len() as f64, most))
    }

    /// Costs grow about as the load does, so the busiest moment says how much more would fit.
    fn headroom(&self) -> Option<String> {
        let (_, most) = self.server_busy_shares()?;
        Some(match (self.verdict, USABLE_SHARE / most) {
            (Verdict::Fail, _) => "The test failed, so it shows no room for more players.".into(),
            (_, ..1.1) => "The server's CPU is all but full at its busiest.".into(),
            (_, 10.0..) => "The server's CPU has room for over ten times this load.".into(),
            (_, times) => format!(
                "The server's CPU has room for about {times:.1} times this load, if its database keeps up."
            ),
        })
    }

    /// Those that were measured.
    pub(super) fn times(&self) -> impl Iterator<Item = (&'static str, &Spread)> {
        let lag = Some(("generator lag", &self.generator.lag_ms));
        self.server_times().chain(lag.filter(|(_, spread)| spread.count > 0))
    }

    pub(super) fn server_times(&self) -> impl Iterator<Item = (&'static str, &Spread)> {
        let times = [
            ("move latency", &self.latency_ms),
            ("join time", &self.join_ms),
            ("board delay", &self.board_ms),
            ("HTTP time", &self.http_ms),
            ("watch delay", &self.watch_ms),
            ("standings delay", &self.standings_ms),
        ];
        times.into_iter().filter(|(_, spread)| spread.count > 0)
    }

    /// What a reader must not miss.
    pub(super) fn warnings(&self) -> Vec<String> {
        let failures = self.failures.iter().map(|failure| format!("Failed: {failure}"));
        let problems = self.problems.iter().map(|(problem, count)| format!("{count} × {problem}"));
        let cause = self.cause.iter().map(|cause| format!("Likely cause: {cause}"));
        let findings = self.findings.iter().map(|finding| format!("Noticed: {finding}"));
        failures.chain(cause).chain(findings).chain(problems).collect()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ramp
            .iter()
            .try_for_each(|step| writeln!(f, "  {}", for_a_terminal(&step.to_string())))?;
        writeln!(f, "{}: {}", self.verdict, self.headline())?;
        for (label, text) in [self.circumstances(), self.totals()].concat() {
            writeln!(f, "  {label:<17}{}", for_a_terminal(&text))?;
        }
        write!(f, "  {:<17}{:>9}{:>10}{:>10}{:>10}", "ms", "p50", "p99", "max", "count")?;
        for (label, Spread { p50, p99, max, count, .. }) in self.times() {
            write!(f, "\n  {label:<17}{p50:>9.2}{p99:>10.2}{max:>10.2}{count:>10}")?;
        }
        let heading = ("node".to_owned(), NodeReport::COLUMNS.map(String::from));
        let nodes = self.nodes.iter().map(|node| (for_a_terminal(&node.url), node.figures()));
        let width = self.nodes.iter().map(|node| node.url.len()).max();
        for (url, figures) in width.iter().map(|_| heading.clone()).chain(nodes) {
            write!(f, "\n  {url:<0$}", width.unwrap_or(0).min(WIDEST_URL))?;
            figures.iter().try_for_each(|figure| write!(f, "{figure:>11}"))?;
        }
        self.warnings().iter().try_for_each(|warning| write!(f, "\n{}", for_a_terminal(warning)))
    }
}
