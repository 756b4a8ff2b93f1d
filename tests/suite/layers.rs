//! The layout of the source: which folder may use which, and where a shader's twin is.

use crate::harness::Suite;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain: a_folder_uses_only_those_below_it, a_shader_has_a_twin_of_the_same_name);
}

/// From the bottom up. A module belongs to the longest of these that its path starts with.
const LAYERS: &[&str] = &[
    "base",
    "materials",
    "layout",
    "rules",
    "storage",
    "engine",
    "sim::movement",
    "sim::chemistry",
    "sim::heat",
    "sim::pools",
    "sim::paint",
    "sim::flight",
    "sim::bodies",
    "sim::blasts",
    "sim::window",
    "edit",
    "bitmap",
    "query",
    "world",
    "render",
    "physics::colliders",
    "physics::islands",
    "physics::bodies",
    "physics::characters",
    "physics::colliders::rapier",
    "files",
    "endless",
    "net",
    "desktop",
];

fn layer_of(path: &str) -> Option<usize> {
    let holds = |&at: &usize| format!("{path}::").starts_with(&format!("{}::", LAYERS[at]));
    (0..LAYERS.len()).filter(holds).max_by_key(|&at| LAYERS[at].len())
}

fn root(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)
}

/// Every file under a folder.
fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// The paths that `text` starts with: `a::b` is one, and `a::{b, c::d}` is two.
fn paths_at(text: &str) -> Vec<String> {
    let in_path = |c: char| c.is_alphanumeric() || "_:".contains(c);
    let (head, rest) = text.split_at(text.find(|c| !in_path(c)).unwrap_or(text.len()));
    let Some(group) = rest.strip_prefix('{').filter(|_| head.is_empty() || head.ends_with("::"))
    else {
        return vec![head.into()];
    };
    let items = group[..group.find('}').unwrap()].split(',').map(str::trim);
    items.filter(|item| !item.is_empty()).map(|item| format!("{head}{item}")).collect()
}

/// The paths that follow `marker` in a file, outside its comments.
fn paths_after(file: &Path, marker: &str) -> Vec<String> {
    let text = std::fs::read_to_string(file).unwrap();
    let code = String::from_iter(text.lines().filter(|line| !line.trim().starts_with("//")));
    code.split(marker).skip(1).flat_map(paths_at).collect()
}

fn a_folder_uses_only_those_below_it() {
    let src = root("src");
    let exported = paths_after(&src.join("lib.rs"), "pub use ").into_iter();
    let exported: HashMap<String, String> =
        exported.map(|path| (path.rsplit("::").next().unwrap().into(), path)).collect();
    let (mut checked, mut upward) = (0, Vec::new());
    for file in files(&src).iter().filter(|file| !file.starts_with(src.join("bin"))) {
        let name = file.strip_prefix(&src).unwrap().with_extension("");
        let mut module = Vec::from_iter(name.iter().map(|part| part.to_str().unwrap()));
        module.retain(|&part| part != "mod");
        let Some(own) = layer_of(&module.join("::")) else {
            assert!(matches!(module[..], ["lib" | "sim" | "physics"]), "{name:?} has no layer");
            continue;
        };
        let parent = module[..module.len() - 1].join("::");
        let siblings =
            paths_after(file, "super::").into_iter().map(|path| format!("{parent}::{path}"));
        for path in paths_after(file, "crate::").into_iter().chain(siblings) {
            let path = path.trim_start_matches("::");
            let used = layer_of(path).or_else(|| layer_of(exported.get(path.split("::").next()?)?));
            checked += usize::from(used.is_some());
            upward.extend(used.filter(|&used| used > own).map(|_| format!("{name:?} uses {path}")));
        }
    }
    assert!(checked > 1000, "only {checked} paths were understood");
    assert!(upward.is_empty(), "{upward:#?}");
}

/// A file whose name starts with `gpu_` does a job that only the GPU has.
fn a_shader_has_a_twin_of_the_same_name() {
    let shaders = root("shaders");
    for file in ["rules", "storage", "sim"].into_iter().flat_map(|top| files(&shaders.join(top))) {
        let twin = root("src").join(file.strip_prefix(&shaders).unwrap()).with_extension("rs");
        let gpu_only = file.file_name().unwrap().to_str().unwrap().starts_with("gpu_");
        assert!(gpu_only || twin.is_file(), "{twin:?}");
    }
}
