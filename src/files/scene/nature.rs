//! The nature pack, which is built in.

use super::include::Includes;
use super::source::Source;
use crate::Materials;
use crate::files::Loader;
use std::sync::LazyLock;

macro_rules! pack {
    ($($name:literal),*) => {
        concat!($(include_str!(concat!("../../../packs/nature/", $name, ".toml"))),*)
    };
}

/// The files are read as one, so that each can name the materials of any. Their order gives the ids. Of two
/// materials that react, the passes search for the later one, so the scarce ones come last.
const TEXT: &str =
    pack!("ground", "water", "metals", "building", "fuels", "life", "chemicals", "fire");

static NATURE: LazyLock<Materials> = LazyLock::new(|| {
    let (loader, source) = (Loader::new(), Source::new(TEXT.as_bytes(), "nature".as_ref()));
    let read =
        source.and_then(|source| Includes::new(&loader).include(source, Materials::default()));
    read.expect("the nature pack is valid")
});

impl Materials {
    /// The standard materials with heat, and over a hundred more: rocks, soils, metals, fuels, explosives and plants.
    /// It is a scene's `base = "nature"`, and takes the `scene` feature. Find its materials by [name](Self::id), since
    /// the ids of all but the first eight may change between releases.
    ///
    /// ```
    /// let nature = grainfall::Materials::nature();
    /// let lava = nature.id("lava").and_then(|id| nature.get(id));
    /// assert_eq!(lava.and_then(|lava| lava.temperature), Some(1200.0));
    /// ```
    pub fn nature() -> Self {
        NATURE.clone()
    }
}
