//! Pictures of a running world.

use anyhow::{Result, ensure};
use grainfall::limits::{MAX_CELLS, MAX_SIDE};
use grainfall::{Bitmap, Gpu, Grid, World};

/// Red, green and blue, in sRGB.
pub type Color = [u8; 3];

pub struct Image {
    pub width: u32,
    pub height: u32,
    /// Row-major.
    pub pixels: Vec<Color>,
}

pub struct Camera;

impl Camera {
    pub fn new(_: Option<&Gpu>, _: &World, _: bool) -> Result<Self> {
        Ok(Self)
    }

    pub fn is_flat(&self) -> bool {
        true
    }

    /// The scale that was `asked` for, or else one that brings a shaded picture near to `side`.
    pub fn scale(&self, grid: Grid, asked: Option<u32>, side: u32) -> Result<u32> {
        let suited = (side / grid.width().max(grid.height())).clamp(1, 8);
        let scale = asked.unwrap_or(if self.is_flat() { 1 } else { suited });
        let (width, height) = (grid.width() * scale, grid.height() * scale);
        ensure!(
            Grid::new(width, height).is_ok(),
            "--scale {scale} makes it {width}×{height} pixels, but the limits are {MAX_SIDE} a side \
             and {MAX_CELLS} in all"
        );
        Ok(scale)
    }

    pub fn wait_image(&mut self, world: &mut World, scale: u32) -> Result<Image> {
        Ok(flat(&world.wait_snapshot()?.bitmap, scale))
    }
}

fn flat(bitmap: &Bitmap, scale: u32) -> Image {
    let colors: Vec<_> = bitmap.materials().iter().map(|(_, material)| material.color).collect();
    let (width, height) = (bitmap.grid().width() * scale, bitmap.grid().height() * scale);
    let mut pixels = Vec::with_capacity(width as usize * height as usize);
    for y in 0..height {
        let cells = (0..width).map(|x| bitmap.material(((x / scale) as i32, (y / scale) as i32)));
        pixels.extend(cells.map(|material| colors[usize::from(material.index())]));
    }
    Image { width, height, pixels }
}
