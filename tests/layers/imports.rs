//! Finds which of a crate's modules use which. It reads tokens, so it also sees into macros.

use std::{collections::BTreeMap, fs, path::Path};

use proc_macro2::{TokenStream, TokenTree};

/// Its path from the crate's root.
pub type Module = Vec<String>;

pub struct Import {
    pub from: Module,
    pub to: Module,
}

pub fn of_crate(folder: &str) -> Vec<Import> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder).join("src");
    let mut sources = BTreeMap::new();
    read_folder(&root, &[], &mut sources);
    let imports = of_sources(&sources);
    assert!(imports.len() >= sources.len() / 2, "too few imports are found in {folder}");
    imports
}

pub fn of_sources(sources: &BTreeMap<Module, String>) -> Vec<Import> {
    let mut paths = BTreeMap::<_, Vec<_>>::new();
    for (module, text) in sources {
        let mut written = Vec::new();
        find_paths(text.parse().expect("it is Rust"), &mut written);
        paths.insert(module.clone(), written.iter().map(|path| absolute(module, path)).collect());
    }
    let mut imports = Vec::new();
    for (from, used) in &paths {
        let import =
            |path: &Vec<String>| Import { from: from.clone(), to: defining_module(path, &paths) };
        imports.extend(used.iter().map(import));
    }
    imports
}

/// Leaves out tests, which may use anything.
fn read_folder(folder: &Path, module: &[String], sources: &mut BTreeMap<Module, String>) {
    for entry in fs::read_dir(folder).expect("a folder") {
        let path = entry.expect("a file").path();
        let name = path.file_stem().expect("a name").display().to_string();
        let is_root = ["mod", "lib", "main"].contains(&&*name);
        let inner = if is_root { module.to_vec() } else { [module, &[name]].concat() };
        if path.is_dir() {
            read_folder(&path, &inner, sources);
        } else if path.extension() == Some("rs".as_ref())
            && !path.to_string_lossy().ends_with("tests.rs")
        {
            *sources.entry(inner).or_default() += &fs::read_to_string(&path).expect("a text");
        }
    }
}

fn is(token: Option<&TokenTree>, words: &[&str]) -> bool {
    !matches!(token, None | Some(TokenTree::Group(_)))
        && token.is_some_and(|it| words.contains(&&*it.to_string()))
}

/// Those that begin with `crate`, `super` or `self`.
fn find_paths(tokens: TokenStream, found: &mut Vec<Vec<String>>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    for (at, token) in tokens.iter().enumerate() {
        let before = |steps| tokens.get(at.checked_sub(steps)?);
        if let TokenTree::Group(group) = token {
            if !(is(before(2), &["mod"]) && is(before(1), &["tests"])) {
                find_paths(group.stream(), found);
            }
        } else if is(Some(token), &["crate", "super", "self"])
            && is(tokens.get(at + 1), &[":"])
            && is(tokens.get(at + 2), &[":"])
            && !is(before(3), &["super"])
        {
            read_path(&tokens[at..], Vec::new(), found);
        }
    }
}

/// Reads `a::b`, or each path of `a::{b, c}`.
fn read_path(tokens: &[TokenTree], mut path: Vec<String>, found: &mut Vec<Vec<String>>) {
    match tokens.first() {
        Some(TokenTree::Group(list)) => {
            let items: Vec<_> = list.stream().into_iter().collect();
            for item in items.split(|token| is(Some(token), &[","])).filter(|item| !item.is_empty())
            {
                read_path(item, path.clone(), found);
            }
        }
        Some(TokenTree::Ident(name)) => {
            path.push(name.to_string());
            if is(tokens.get(1), &[":"]) && is(tokens.get(2), &[":"]) {
                read_path(&tokens[3..], path, found);
            } else {
                found.push(path);
            }
        }
        _ => found.push(path),
    }
}

fn absolute(module: &Module, path: &[String]) -> Vec<String> {
    let mut absolute = module.clone();
    for name in path {
        match &**name {
            "crate" => absolute.clear(),
            "super" => _ = absolute.pop(),
            "self" => {}
            _ => absolute.push(name.clone()),
        }
    }
    absolute
}

/// Follows a name that a folder passes on from one of its files.
fn defining_module(path: &[String], paths: &BTreeMap<Module, Vec<Vec<String>>>) -> Module {
    let depth = (0..=path.len()).rfind(|&depth| paths.contains_key(&path[..depth])).unwrap_or(0);
    let (module, name) = path.split_at(depth);
    let is_origin = |other: &&Vec<String>| {
        other.starts_with(module) && other.len() > depth + 1 && other.last() == name.first()
    };
    match paths.get(module).into_iter().flatten().find(is_origin) {
        Some(origin) if origin != path => defining_module(origin, paths),
        _ => module.to_vec(),
    }
}
