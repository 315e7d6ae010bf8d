//! Sends the smallest modules as one file. Each set of parts that share code makes a module, so
//! there are dozens, and on a weak network a request costs more than their bytes do.

use anyhow::{Result, ensure};

use crate::site::HASH_TO_COME;

const LARGEST_PACKED: usize = 12_000;

/// A failure is not kept, so that the next screen tries again.
const READER: &str = r#"
let pack;
async function packed(start, end) {
    pack ??= fetch(new URL("./pack-HASH.bin", import.meta.url))
        .then((answer) => answer.ok ? answer.arrayBuffer() : Promise.reject(new Error(answer.statusText)))
        .catch((error) => { pack = undefined; throw error; });
    return new Response((await pack).slice(start, end), { headers: { "Content-Type": "application/wasm" } });
}
"#;

/// Takes the small shared modules out of `files`, and has the loader read them from the pack.
pub fn pack_small_modules(
    files: &mut Vec<(String, Vec<u8>)>,
    mut loader: String,
) -> Result<String> {
    let mut pack = Vec::new();
    let is_small = |(name, module): &mut (String, Vec<u8>)| {
        name.starts_with("chunk_") && module.len() <= LARGEST_PACKED
    };
    for (name, module) in files.extract_if(.., is_small) {
        let stem = name.trim_end_matches(".wasm");
        let fetch = format!("fetch(new URL(\"./{stem}-{HASH_TO_COME}.wasm\", import.meta.url))");
        ensure!(loader.contains(&fetch), "the loader does not fetch {name} in the known way");
        loader = loader
            .replace(&fetch, &format!("packed({}, {})", pack.len(), pack.len() + module.len()));
        pack.extend(module);
    }
    files.push(("pack.bin".into(), pack));
    Ok(loader + &READER.replace("HASH", HASH_TO_COME))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_small_shared_modules_are_packed_and_an_unknown_loader_stops_the_build() {
        let modules =
            [("chunk_1", 2), ("chunk_2", LARGEST_PACKED + 1), ("split_a", 1), ("chunk_10", 3)];
        let files = || {
            Vec::from(modules.map(|(stem, size)| (format!("{stem}.wasm"), vec![size as u8; size])))
        };
        let fetches = modules.map(|(stem, _)| {
            format!("fetch(new URL(\"./{stem}-{HASH_TO_COME}.wasm\", import.meta.url))")
        });
        let mut left = files();
        let loader = pack_small_modules(&mut left, fetches.join(";")).unwrap();
        assert!(
            loader.starts_with(&format!("packed(0, 2);{};{};packed(2, 5)", fetches[1], fetches[2]))
        );
        assert_eq!(left[2..], [("pack.bin".to_owned(), vec![2, 2, 3, 3, 3])]);
        assert!(pack_small_modules(&mut files(), String::new()).is_err());
    }
}
