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
    "bitmap/blast",
    "bitmap/bodies/atlas",
    "bitmap/bodies/harvest",
    "bitmap/bodies/owners",
    "bitmap/bodies/tallies",
    "bitmap/colors",
    "bitmap/events",
    "bitmap/flags",
    "bitmap/flyers",
    "bitmap/grain",
    "bitmap/lookouts",
    "bitmap/single",
    "bitmap/throw",
    "gpu/append",
    "gpu/counts",
    "gpu/edits",
    "gpu/ledger",
    "gpu/lists",
    "gpu/packet",
    "gpu/removed",
    "layout",
    "passes/blocks",
    "passes/cells",
    "passes/fall",
    "passes/flight/cells",
    "passes/flight/claims",
    "passes/flight/nodes",
    "passes/flight/room",
    "passes/flight/stencil",
    "passes/moves",
    "passes/pools/forest",
    "passes/pools/lakes",
    "passes/pools/lids",
    "passes/pools/links",
    "passes/pools/mod",
    "passes/pools/records",
    "passes/pools/rows",
    "passes/pools/stairs",
    "passes/pools/tops",
    "passes/pools/trade",
    "passes/slide/mass",
    "passes/slide/mod",
    "passes/transform",
    "render/changes",
    "render/common",
    "render/holes",
    "render/light",
    "render/panels",
    "render/shade",
    "render/styles",
    "rules/bodies",
    "rules/flight",
    "rules/mod",
    "rules/params",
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
