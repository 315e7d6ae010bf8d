//! A report as one page that needs nothing else, not even a script.

use super::{
    BackEnds, Moment, NodeMoment, NodeReport, NodeState, Report,
    plot::{Line, Plot, plain},
    timings::{Spread, Timings},
};

const STYLE: &str = include_str!("style.css");
/// The plot of percentiles has a nine more at each of these steps: 90, 99, 99.9 and 99.99.
const NINES: u32 = 4;
const POINTS_PER_NINE: u32 = 10;

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn list(class: &str, items: impl IntoIterator<Item = impl ToString>) -> String {
    let items = items.into_iter().map(|item| format!("<li>{}</li>", escape(&item.to_string())));
    format!(r#"<ul class="{class}">{}</ul>"#, items.collect::<String>())
}

fn definitions(entries: Vec<(&str, String)>) -> String {
    let entry = |(label, text): (_, String)| format!("<dt>{label}</dt><dd>{}</dd>", escape(&text));
    format!("<dl>{}</dl>", entries.into_iter().map(entry).collect::<String>())
}

/// A bar along the test, with a piece for each moment: up, down or unknown.
fn state_bar(name: &str, states: impl Iterator<Item = Option<bool>>) -> String {
    let piece = |is_up| match is_up {
        Some(true) => r#"<i class="up"></i>"#,
        Some(false) => r#"<i class="down"></i>"#,
        None => "<i></i>",
    };
    format!("<dt>{}</dt><dd>{}</dd>", escape(name), states.map(piece).collect::<String>())
}

fn share_below(nines: f64) -> f64 {
    1.0 - 10_f64.powf(-nines)
}

impl Report {
    pub fn to_html(&self) -> String {
        let verdict = self.verdict;
        let headline = self.headline();
        let warnings = list("warnings", self.warnings());
        let ramp = list("ramp", &self.ramp);
        let circumstances = definitions(self.circumstances());
        let totals = definitions(self.totals());
        let nodes = self.node_table();
        let states = self.state_bars();
        let row = |(label, Spread { p50, p99, max, count, .. }): (_, &Spread)| {
            format!("<tr><th>{label}<td>{p50:.2}<td>{p99:.2}<td>{max:.2}<td>{count}")
        };
        let times: String = self.times().map(row).collect();
        let plots: String = self.plots().iter().map(Plot::to_string).collect();
        format!(
            r#"<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{verdict}: Parlor load test</title><style>{STYLE}</style>
<h1><span class="{verdict}">{verdict}</span> Parlor load test</h1><p>{headline}</p>{warnings}{ramp}
<main>{circumstances}{totals}<table><tr><th>ms<th>p50<th>p99<th>max<th>count{times}</table>
{states}{nodes}{plots}</main></html>
"#
        )
    }

    fn node_table(&self) -> String {
        let row = |node: &NodeReport| {
            format!("<tr><th>{}<td>{}", escape(&node.url), node.figures().join("<td>"))
        };
        let rows: String = self.nodes.iter().map(row).collect();
        let columns = NodeReport::COLUMNS.join("<th>");
        format!(r#"<div class="nodes"><table><tr><th>node<th>{columns}{rows}</table></div>"#)
    }

    fn state_bars(&self) -> String {
        let nodes = self.nodes.iter().map(|node| {
            state_bar(
                &node.url,
                node.timeline.iter().map(|at| Some(at.state == NodeState::Answering)),
            )
        });
        let back_end = |name, is_up: fn(BackEnds) -> bool| {
            state_bar(name, self.timeline.iter().map(|at| at.back_ends.map(is_up)))
        };
        let has_redis = self.nodes.iter().any(|node| node.live.as_deref() == Some("Redis"));
        let redis = has_redis.then(|| back_end("Redis", |it| it.is_redis_up));
        let bars: String =
            nodes.chain([back_end("database", |it| it.is_database_up)]).chain(redis).collect();
        format!(
            r#"<figure><figcaption>From start to end: <span class="up">answering</span> <span class="down">away</span></figcaption><dl class="states">{bars}</dl></figure>"#
        )
    }

    fn node_lines(&self, value: fn(&NodeMoment) -> Option<f64>) -> Vec<Line> {
        let line = |node: &NodeReport| {
            let points = node.timeline.iter().filter_map(|at| Some((at.second, value(at)?)));
            Line { name: escape(&node.url), points: points.collect() }
        };
        self.nodes.iter().map(line).collect()
    }

    fn plots(&self) -> [Plot; 9] {
        let line = |name: &str, value: fn(&Moment) -> Option<f64>| {
            let points = self.timeline.iter().filter_map(|at| Some((at.second, value(at)?)));
            Line { name: name.into(), points: points.collect() }
        };
        let over_time = |title, lines| Plot { title, x_title: "seconds", x_label: plain, lines };
        let latencies = vec![
            line("p99", |at| (at.moves_per_second > 0.0).then_some(at.p99_ms)),
            line("p50", |at| (at.moves_per_second > 0.0).then_some(at.p50_ms)),
        ];
        let faults = (!self.problems.is_empty()).then(|| line("", |at| Some(at.faults as f64)));
        let waits = vec![
            line("journal's lag", |at| Some(at.back_ends?.journal_lag_ms as f64)),
            line("simplest query", |at| Some(at.back_ends?.database_ms as f64)),
        ];
        let by_node =
            if self.nodes.len() > 1 { self.node_lines(|at| at.p99_ms) } else { Vec::new() };
        [
            self.ramp_plot(),
            over_time("Move latency, ms", latencies),
            over_time("p99 by node, ms", by_node),
            over_time("Database, ms", waits),
            over_time("Server CPU, %", self.node_lines(|at| Some(at.busy_share? * 100.0))),
            self.percentile_plot(),
            over_time("Moves a second", vec![line("", |at| Some(at.moves_per_second))]),
            over_time("Server memory, MiB", vec![line("", |at| at.server_mib)]),
            over_time("Faults", faults.into_iter().collect()),
        ]
    }

    fn percentile_plot(&self) -> Plot {
        let line = |name: &str, spread: &Spread| {
            let timings = Timings::of([spread]);
            let steps = (0..=NINES * POINTS_PER_NINE).filter(|_| spread.count > 0);
            let nines = steps.map(|step| f64::from(step) / f64::from(POINTS_PER_NINE));
            Line {
                name: name.into(),
                points: nines.map(|it| (it, timings.millis_at(share_below(it)))).collect(),
            }
        };
        Plot {
            title: "By percentile, ms",
            x_title: "percentile",
            x_label: |nines| plain(share_below(nines) * 100.0),
            lines: vec![line("latency", &self.latency_ms), line("lag", &self.generator.lag_ms)],
        }
    }

    fn ramp_plot(&self) -> Plot {
        let mut points: Vec<_> =
            self.ramp.iter().map(|it| (it.players.into(), it.p99_ms)).collect();
        points.sort_by(|one: &(f64, _), other| one.0.total_cmp(&other.0));
        let lines = vec![Line { name: String::new(), points }];
        Plot { title: "p99 at each step, ms", x_title: "players", x_label: plain, lines }
    }
}
