//! How a material is drawn.

use crate::base::color::{Color, color_word};
use crate::base::error::check_range;
use crate::base::limits::MAX_TEXTURE_SIDE;
use crate::{CellPos, Rect, Result};
use std::sync::Arc;

/// A way of painting a material. It never affects the simulation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Look {
    /// Each cell's colour, with no pattern or relief.
    Plain,
    /// Irregular stones.
    Rock,
    /// Layers of earth, with grit.
    Soil,
    /// Planks.
    Timber,
    /// Leaves.
    Foliage,
    /// Brushed, with a sheen.
    Metal,
    /// Pale streaks, and a little translucent, like ice or glass.
    Gloss,
    /// Grains of varied shade.
    Grains,
    /// A bright surface, depth and foam.
    Liquid,
    /// A translucent cloud.
    Gas,
    /// Incandescent.
    Fire,
    /// Drawn as air is, and gives no light even if it glows.
    Invisible,
}

impl Look {
    const NAMES: [(Self, &str); 12] = [
        (Self::Plain, "plain"),
        (Self::Rock, "rock"),
        (Self::Soil, "soil"),
        (Self::Timber, "timber"),
        (Self::Foliage, "foliage"),
        (Self::Metal, "metal"),
        (Self::Gloss, "gloss"),
        (Self::Grains, "grains"),
        (Self::Liquid, "liquid"),
        (Self::Gas, "gas"),
        (Self::Fire, "fire"),
        (Self::Invisible, "invisible"),
    ];

    /// Every look.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::NAMES.into_iter().map(|(look, _)| look)
    }

    /// Its name in scenes.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }
}

/// A picture that is tiled over the world, and colours a material's cells as they are made. Clones are
/// cheap.
#[derive(Clone, PartialEq, Eq)]
pub struct Texture {
    pub(crate) size: [u32; 2],
    /// Row-major.
    pub(crate) colors: Arc<[Color]>,
}

impl Texture {
    /// Its sRGB pixels come from `color` in row-major order. `None` leaves the material's own.
    ///
    /// # Errors
    /// If a side is not from 1 to [`MAX_TEXTURE_SIDE`].
    pub fn from_fn(
        width: u32,
        height: u32,
        color: impl FnMut(CellPos) -> Option<[u8; 3]>,
    ) -> Result<Self> {
        Self::check_size([width, height])?;
        let colors = Rect::new(0, 0, width, height).cells().map(color).map(color_word);
        Ok(Self { size: [width, height], colors: colors.collect() })
    }

    pub(crate) fn check_size(size: [u32; 2]) -> Result<()> {
        size.into_iter()
            .try_for_each(|side| check_range("a texture's side", side, 1..=MAX_TEXTURE_SIDE))
    }

    /// Coordinates wrap as the shaders' do.
    #[inline]
    pub(crate) fn at(&self, x: i32, y: i32) -> Color {
        let [width, height] = self.size.map(|side| side as i32);
        self.colors[(y.rem_euclid(height) * width + x.rem_euclid(width)) as usize]
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Texture({}×{})", self.size[0], self.size[1])
    }
}
