//! Progress on standard error: a live line in a terminal, and otherwise a line now and then.

use std::{
    io::Write,
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use parlor_loadtest::{Control, Moment, Status};

const BETWEEN_LINES: Duration = Duration::from_secs(10);

pub async fn show_during<T>(control: &Control, mut work: impl Future<Output = T> + Unpin) -> T {
    let style = ProgressStyle::with_template("{prefix:8} {bar:20} {wide_msg}");
    let bar = ProgressBar::no_length()
        .with_style(style.expect("the template is well formed"))
        .with_finish(ProgressFinish::AndClear);
    let mut status = control.status();
    let mut last_line: Option<(String, Instant)> = None;
    loop {
        tokio::select! {
            done = &mut work => return done,
            Ok(()) = status.changed() => draw(&bar, &status.borrow_and_update()),
        }
        let is_due = last_line
            .as_ref()
            .is_none_or(|(phase, at)| *phase != bar.prefix() || at.elapsed() >= BETWEEN_LINES);
        if bar.is_hidden() && is_due && !bar.message().is_empty() {
            writeln!(std::io::stderr(), "{} {}", bar.prefix(), bar.message()).ok();
            last_line = Some((bar.prefix(), Instant::now()));
        }
    }
}

fn draw(bar: &ProgressBar, status: &Status) {
    let (phase, done, of, message) = match *status {
        Status::Joining { joined, bots } => {
            ("joining", joined.into(), bots.into(), format!("{joined} of {bots} bots"))
        }
        Status::Playing {
            latest: Moment { second, moves_per_second, p99_ms, faults, .. },
            of,
            ..
        } => {
            let second = second as u64;
            let of = of.as_secs();
            let figures =
                format!("{moves_per_second:.0} moves/s, p99 {p99_ms:.1} ms, {faults} faults");
            ("playing", second, of, format!("{second}/{of} s: {figures}"))
        }
        Status::Beginning => ("playing", 0, 1, String::new()),
        Status::Checking => ("checking", 1, 1, "boards, results and ranks".to_owned()),
    };
    bar.set_length(of);
    bar.set_position(done);
    bar.set_prefix(phase);
    bar.set_message(message);
}
