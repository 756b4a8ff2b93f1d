//! Puts a shader together from the files that it imports.
//!
//! Three kinds of line are not WGSL. `#import engine/cells` brings in a file under `shaders`, once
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
    "engine/blocks",
    "engine/cells",
    "engine/gpu/append",
    "engine/gpu/lists",
    "engine/gpu/packet",
    "engine/gpu/removed",
    "engine/moves",
    "engine/params",
    "engine/transform",
    "layout/mod",
    "layout/read_payload",
    "layout/write_atlas",
    "layout/write_payload",
    "render/brightness",
    "render/cascades",
    "render/changes",
    "render/common",
    "render/compose",
    "render/faces",
    "render/heat",
    "render/holes",
    "render/panels",
    "render/shade",
    "render/sky",
    "render/sources",
    "render/styles",
    "render/survey",
    "rules/mod",
    "rules/outcomes",
    "rules/random",
    "rules/thermal",
    "rules/traits",
    "rules/word",
    "sim/blasts/blast",
    "sim/bodies/atlas",
    "sim/bodies/constants",
    "sim/bodies/harvest",
    "sim/bodies/owners",
    "sim/bodies/tallies",
    "sim/flight/cells",
    "sim/flight/claims",
    "sim/flight/constants",
    "sim/flight/flyers",
    "sim/flight/gpu_counts",
    "sim/flight/gpu_ledger",
    "sim/flight/nodes",
    "sim/flight/room",
    "sim/flight/stencil",
    "sim/flight/throw",
    "sim/heat/radiate",
    "sim/heat/rows",
    "sim/movement/fall",
    "sim/movement/slide/mass",
    "sim/movement/slide/mod",
    "sim/paint/gpu_edits",
    "sim/paint/gpu_temper",
    "sim/pools/carried",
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
    "storage/colors",
    "storage/events",
    "storage/flags",
    "storage/grain",
    "storage/heat",
    "storage/lookouts",
    "storage/single",
    "world/checksum/mod",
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
