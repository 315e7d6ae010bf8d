//! The file that a command reads, where `-` is standard input.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

fn is_standard_input(file: &Path) -> bool {
    file.as_os_str() == "-"
}

pub fn name(file: &Path) -> String {
    if is_standard_input(file) { "standard input".to_owned() } else { file.display().to_string() }
}

/// It stops one byte over the limit, which is enough for the file to be refused.
pub fn read(file: &Path, max_bytes: usize) -> anyhow::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if is_standard_input(file) { Box::new(io::stdin()) } else { Box::new(File::open(file)?) };
    let mut bytes = Vec::new();
    source.take(max_bytes as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
