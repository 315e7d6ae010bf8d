//! A report in words, for a terminal and for the page.

use std::fmt;

use super::{Report, Step, Verdict, timings::Spread};

/// On cores that are busier, moves begin to queue.
const USABLE_SHARE: f64 = 0.8;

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
        f.write_str(if self.is_generator_the_bottleneck { "; the generator lagged" } else { "" })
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
            ("memory", format!("{size:.0} MiB on the server, {growth:+.1}% after the warm-up"))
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
    fn server_busy_shares(&self) -> Option<(f64, f64)> {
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
        let times = [
            ("move latency", &self.latency_ms),
            ("join time", &self.join_ms),
            ("board delay", &self.board_ms),
            ("HTTP time", &self.http_ms),
            ("watch delay", &self.watch_ms),
            ("standings delay", &self.standings_ms),
            ("generator lag", &self.generator.lag_ms),
        ];
        times.into_iter().filter(|(_, spread)| spread.count > 0)
    }

    /// What a reader must not miss.
    pub(super) fn warnings(&self) -> Vec<String> {
        let failures = self.failures.iter().map(|failure| format!("Failed: {failure}"));
        let problems = self.problems.iter().map(|(problem, count)| format!("{count} × {problem}"));
        let bottleneck = self.generator.is_bottleneck.then(|| {
            "The generator was the bottleneck, so the server may do better than this. Give it \
             more cores, or run it on several machines and merge their reports."
                .to_owned()
        });
        failures.chain(problems).chain(bottleneck).collect()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ramp.iter().try_for_each(|step| writeln!(f, "  {step}"))?;
        writeln!(f, "{}: {}", self.verdict, self.headline())?;
        self.totals().iter().try_for_each(|(label, text)| writeln!(f, "  {label:<17}{text}"))?;
        write!(f, "  {:<17}{:>9}{:>10}{:>10}{:>10}", "ms", "p50", "p99", "max", "of")?;
        for (label, Spread { p50, p99, max, count, .. }) in self.times() {
            write!(f, "\n  {label:<17}{p50:>9.2}{p99:>10.2}{max:>10.2}{count:>10}")?;
        }
        // A problem may quote the server, whose words must not steer the terminal.
        let mut warnings = self.warnings().into_iter().map(|it| it.replace(char::is_control, " "));
        warnings.try_for_each(|warning| write!(f, "\n{warning}"))
    }
}
