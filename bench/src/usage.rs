//! What processes have used, from `/proc`.

use anyhow::Context;

/// Linux counts in hundredths of a second for programs, whatever its own clock.
const MICROSECONDS_PER_TICK: u64 = 10_000;
// Places in a `stat` file, counted from the field after the program's name.
const PARENT: usize = 1;
/// In user and system mode; and the same for children that have ended.
const TICKS: std::ops::Range<usize> = 11..15;

fn stat(process: &str) -> Option<Vec<u64>> {
    let text = std::fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    let fields = text.rsplit_once(')')?.1.split_whitespace();
    Some(fields.map(|field| field.parse().unwrap_or(0)).collect())
}

/// Of the process and its children, such as Postgres's back ends.
pub fn cpu_us(process: u32) -> anyhow::Result<u64> {
    let own = stat(&process.to_string()).context("a process has ended")?;
    let others = std::fs::read_dir("/proc")?.flatten();
    let others = others.filter_map(|entry| stat(entry.file_name().to_str()?));
    let family = others.filter(|stat| stat[PARENT] == u64::from(process)).chain([own]);
    Ok(family.map(|stat| stat[TICKS].iter().sum::<u64>()).sum::<u64>() * MICROSECONDS_PER_TICK)
}

/// The most that the process has held, in MiB.
pub fn peak_memory_mib(process: u32) -> anyhow::Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status"))?;
    let kib = status.split_once("VmHWM:").and_then(|(_, rest)| rest.split_whitespace().next());
    Ok(kib.context("/proc gives no peak memory")?.parse::<f64>()? / 1024.0)
}
