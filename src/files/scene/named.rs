//! Lists the files that a scene needs, without reading them.

use std::path::PathBuf;
use toml::de::DeTable;

/// The pictures that a scene's text names, relative to the scene. A program that reads files
/// asynchronously can fetch these first, and give them to [`Loader::with_file`](crate::files::Loader::with_file).
/// Mistakes are passed over, and left for loading to report.
///
/// ```
/// let scene = "image = 'map.png'\n[materials.wood]\ntexture = 'art/oak.png'";
/// assert_eq!(grainfall::files::scene_pictures(scene), ["map.png", "art/oak.png"].map(std::path::Path::new));
/// ```
pub fn scene_pictures(text: &str) -> Vec<PathBuf> {
    let Ok(root) = DeTable::parse(text.trim_start_matches('\u{feff}')) else { return Vec::new() };
    let root = root.get_ref();
    let materials = root.get("materials").and_then(|materials| materials.get_ref().as_table());
    let textures = materials.into_iter().flatten().map(|(_, one)| one.get_ref().get("texture"));
    let named = [root.get("image"), root.get("art")].into_iter().chain(textures).flatten();
    named.filter_map(|name| name.get_ref().as_str()).map(PathBuf::from).collect()
}

/// The files that a scene's text includes, relative to the scene. Each may name pictures and include files in its turn.
///
/// ```
/// assert_eq!(grainfall::files::scene_includes("include = ['ores.toml']"), [std::path::Path::new("ores.toml")]);
/// ```
pub fn scene_includes(text: &str) -> Vec<PathBuf> {
    let Ok(root) = DeTable::parse(text.trim_start_matches('\u{feff}')) else { return Vec::new() };
    let names = root.get_ref().get("include").and_then(|names| names.get_ref().as_array());
    names
        .into_iter()
        .flatten()
        .filter_map(|name| name.get_ref().as_str())
        .map(PathBuf::from)
        .collect()
}
