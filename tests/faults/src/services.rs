//! A Postgres and a Redis that may be stopped, since nobody else uses them. Each start takes a
//! new port, because the last one may have gone to another program.

use std::{
    net::{SocketAddr, TcpListener},
    path::Path,
    process::Stdio,
};

use anyhow::ensure;
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

/// It knows where Postgres's programs are, and as whom to run them.
const SHELL_FUNCTIONS: &str = include_str!("../../services.sh");

fn free_address() -> std::io::Result<SocketAddr> {
    TcpListener::bind("127.0.0.1:0")?.local_addr()
}

/// Runs `script` with the folder as `$0`.
fn shell(folder: &Path, script: &str) -> std::process::Command {
    let mut command = std::process::Command::new("bash");
    command.arg("-ec").arg(format!("{SHELL_FUNCTIONS}\n{script}")).arg(folder);
    command
}

async fn run(command: std::process::Command) -> anyhow::Result<()> {
    let output = Command::from(command).output().await?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

pub struct Postgres(TempDir);

impl Postgres {
    /// It is not started yet.
    pub async fn create() -> anyhow::Result<Self> {
        let folder = TempDir::new()?;
        run(shell(folder.path(), r#"create_postgres "$0""#)).await?;
        Ok(Self(folder))
    }

    pub fn url(address: SocketAddr) -> String {
        format!("postgres://parlor@{address}/postgres")
    }

    /// Postgres takes a key only from a file that is its own, and private.
    pub async fn require_tls(&self, certificate: &Path, key: &Path) -> anyhow::Result<()> {
        let script = r#"cd "$0/postgres"; cp "$1" server.crt; cp "$2" server.key
            chmod 600 server.key; chown --reference . server.crt server.key
            echo 'ssl = on' >>postgresql.conf; echo 'hostssl all all 127.0.0.1/32 trust' >pg_hba.conf"#;
        let mut command = shell(self.0.path(), script);
        command.args([certificate, key]);
        run(command).await
    }

    /// Of a stopped server, which from now on starts as a read-only standby.
    pub async fn make_successor(&self) -> anyhow::Result<Self> {
        let folder = TempDir::new()?;
        let script = r#"cp -a "$0/." "$1"; as_postgres_owner touch "$0/postgres/standby.signal""#;
        let mut command = shell(self.0.path(), script);
        command.arg(folder.path());
        run(command).await?;
        Ok(Self(folder))
    }

    pub async fn start(&self) -> anyhow::Result<SocketAddr> {
        let address = free_address()?;
        run(shell(self.0.path(), &format!(r#"start_postgres "$0" {}"#, address.port()))).await?;
        Ok(address)
    }

    pub async fn stop(&self) -> anyhow::Result<()> {
        run(self.stopping("fast")).await
    }

    /// The next start has to recover from the log.
    pub async fn crash(&self) -> anyhow::Result<()> {
        run(self.stopping("immediate")).await
    }

    fn stopping(&self, mode: &str) -> std::process::Command {
        shell(self.0.path(), &format!(r#"stop_postgres "$0" {mode}"#))
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.stopping("immediate").status().ok();
    }
}

/// Killed when dropped.
pub struct Redis {
    pub address: SocketAddr,
    _child: Child,
}

impl Redis {
    /// It loads the snapshot in `folder`, if there is one.
    pub async fn start(folder: &Path) -> anyhow::Result<Self> {
        Self::start_with(folder, "--port", &[]).await
    }

    pub async fn start_with(
        folder: &Path,
        port_flag: &str,
        flags: &[&str],
    ) -> anyhow::Result<Self> {
        let address = free_address()?;
        let mut command = Command::new("redis-server");
        command.args(["--bind", "127.0.0.1", "--save", "", port_flag, &address.port().to_string()]);
        command.args(flags).current_dir(folder).stdout(Stdio::piped()).kill_on_drop(true);
        let mut child = command.spawn()?;
        let mut said = String::new();
        while let Some(log) = &mut child.stdout
            && !said.contains("Ready to accept")
        {
            // A byte at a time, so that nothing is left behind in the buffer.
            let read = BufReader::with_capacity(1, log).read_line(&mut said).await?;
            ensure!(read > 0, "Redis did not start: {said}");
        }
        Ok(Self { address, _child: child })
    }

    pub async fn command(&self, name: &str) -> anyhow::Result<()> {
        let client = redis::Client::open(format!("redis://{}", self.address))?;
        let patient = redis::AsyncConnectionConfig::new()
            .set_connection_timeout(None)
            .set_response_timeout(None);
        let mut connection = client.get_multiplexed_async_connection_with_config(&patient).await?;
        Ok(redis::cmd(name).exec_async(&mut connection).await?)
    }
}
