//! Shell completions and man pages, made from a program's own flags.

use std::{io::Write, path::PathBuf};

use anyhow::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Write the man pages into a folder
    Man { folder: PathBuf },
}

impl Command {
    pub fn run(self, mut program: clap::Command) -> anyhow::Result<()> {
        match self {
            Self::Completions { shell } => {
                let name = program.get_name().to_owned();
                let mut script = Vec::new();
                // The library would panic if a reader such as `head` stopped listening.
                clap_complete::generate(shell, &mut program, name, &mut script);
                std::io::stdout().write_all(&script).ok();
                Ok(())
            }
            Self::Man { folder } => std::fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(program, &folder))
                .with_context(|| format!("cannot write into {}", folder.display())),
        }
    }
}
