//! One running `parlor`.

use std::{
    net::SocketAddr,
    path::PathBuf,
    process::{ExitStatus, Stdio},
};

use anyhow::{Context, ensure};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

use crate::in_time;

/// One of our programs, from the build that this one belongs to.
pub fn program(name: &str) -> anyhow::Result<PathBuf> {
    let this = std::env::current_exe()?;
    let found = this.ancestors().skip(1).take(2).map(|dir| dir.join(name)).find(|it| it.is_file());
    found.with_context(|| format!("{name} has not been built: use tests/run"))
}

/// Through libfaketime, and without its wrapper, which would stand between us and the process.
pub async fn with_clock_off_by(seconds: i32, command: &mut Command) -> anyhow::Result<()> {
    let asked =
        Command::new("faketime").args(["-m", "-f", "+0", "printenv", "LD_PRELOAD"]).output();
    let library = String::from_utf8(asked.await.context("cannot run faketime")?.stdout)?;
    command.env("LD_PRELOAD", library.trim()).env("FAKETIME", format!("{seconds:+}"));
    command.env("FAKETIME_DONT_FAKE_MONOTONIC", "1");
    Ok(())
}

/// Killed when dropped.
pub struct Process {
    pub address: SocketAddr,
    child: Child,
}

impl Process {
    /// Returns once the server has said where it listens.
    pub async fn serve(command: &mut Command) -> anyhow::Result<Self> {
        let command = command.env("PARLOR_BIND", "127.0.0.1:0").stdout(Stdio::piped());
        let mut child = command.kill_on_drop(true).spawn()?;
        let mut lines = BufReader::new(child.stdout.take().context("no output")?).lines();
        let first = in_time("a server's address", lines.next_line()).await??.unwrap_or_default();
        let address =
            first.strip_prefix("Parlor is running at ").and_then(|url| url.split("//").nth(1));
        Ok(Self { address: address.context("the server did not start")?.parse()?, child })
    }

    pub fn id(&self) -> anyhow::Result<u32> {
        self.child.id().context("the server has ended")
    }

    /// `name` is as `kill` takes it: `TERM`, `KILL`, `STOP` or `CONT`.
    pub async fn signal(&self, name: &str) -> anyhow::Result<()> {
        let kill = format!("kill -{name} {}", self.id()?);
        ensure!(Command::new("sh").args(["-c", &kill]).status().await?.success(), "{kill} failed");
        Ok(())
    }

    pub async fn ended(&mut self) -> anyhow::Result<ExitStatus> {
        Ok(in_time("the server to end", self.child.wait()).await??)
    }
}

pub fn resident_kib(process: u32) -> anyhow::Result<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status"))?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
    Ok(line.context("no VmRSS")?.trim_end_matches("kB").trim().parse()?)
}
