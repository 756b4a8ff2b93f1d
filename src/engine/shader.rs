//! Puts a shader together from the files that it imports.
//!
//! Three kinds of line are not WGSL. `#import passes/cells` brings in a file under `shaders`, once
//! however often it is named, and `#import generated/NAME` some text that Rust prints. `#buffer` and
//! `#uniform` declare a variable by its name and type, and leave its binding to the table of passes.

/// The text of a file under `shaders`.
macro_rules! wgsl {
    ($path:expr) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $path, ".wgsl"))
    };
}
pub(crate) use wgsl;

macro_rules! files {
    ($($path:literal),* $(,)?) => { &[$(($path, wgsl!($path))),*] };
}

/// The files that can be imported.
const SHARED: &[(&str, &str)] = files![
    "sim/blasts/blast",
    "sim/bodies/atlas",
    "sim/bodies/harvest",
    "sim/bodies/owners",
    "sim/bodies/tallies",
    "storage/colors",
    "storage/events",
    "storage/flags",
    "sim/flight/flyers",
    "storage/grain",
    "storage/lookouts",
    "storage/single",
    "sim/flight/throw",
    "engine/gpu/append",
    "sim/flight/gpu_counts",
    "sim/paint/gpu_edits",
    "sim/flight/gpu_ledger",
    "engine/gpu/lists",
    "engine/gpu/packet",
    "engine/gpu/removed",
    "layout/mod",
    "engine/blocks",
    "engine/cells",
    "sim/movement/fall",
    "sim/flight/cells",
    "sim/flight/claims",
    "sim/flight/nodes",
    "sim/flight/room",
    "sim/flight/stencil",
    "engine/moves",
    "sim/pools/forest",
    "sim/pools/lakes",
    "sim/pools/lids",
    "sim/pools/links",
    "sim/pools/mod",
    "sim/pools/records",
    "sim/pools/rows",
    "sim/pools/stairs",
    "sim/pools/tops",
    "sim/pools/trade",
    "sim/movement/slide/mass",
    "sim/movement/slide/mod",
    "engine/transform",
    "layout/read_payload",
    "layout/write_payload",
    "layout/write_atlas",
    "render/changes",
    "render/common",
    "render/holes",
    "render/light",
    "render/panels",
    "render/shade",
    "render/styles",
    "sim/bodies/constants",
    "sim/flight/constants",
    "rules/mod",
    "engine/params",
    "rules/random",
    "rules/traits",
    "rules/word",
];

/// `root` with all that it imports. `expand` gives the text for each other line that starts with `#`,
/// without that sign. A line that it does not know stays, for the compiler to point at.
pub fn assemble(root: &str, mut expand: impl FnMut(&str) -> Option<String>) -> String {
    let (mut source, mut waiting, mut seen) = (String::new(), vec![root], Vec::new());
    while let Some(file) = waiting.pop() {
        for line in file.lines() {
            match line.strip_prefix('#') {
                None => source += line,
                Some(directive) if seen.contains(&directive) => {}
                Some(directive) => {
                    seen.push(directive);
                    let path = directive.strip_prefix("import ");
                    match SHARED.iter().find(|(name, _)| Some(*name) == path) {
                        Some((_, file)) => waiting.push(file),
                        None => source += expand(directive).as_deref().unwrap_or(line),
                    }
                }
            }
            source.push('\n');
        }
    }
    source
}
