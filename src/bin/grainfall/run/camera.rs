//! Pictures of a running world, flat or as the viewer draws it.

use anyhow::{Result, ensure};
use grainfall::limits::{MAX_CELLS, MAX_SIDE};
use grainfall::render::Photographer;
use grainfall::{Bitmap, Gpu, Grid, World};

/// Red, green and blue, in sRGB.
pub type Color = [u8; 3];

pub struct Image {
    pub width: u32,
    pub height: u32,
    /// Row-major.
    pub pixels: Vec<Color>,
}

/// Flat, unless it has a studio.
pub struct Camera(Option<Studio>);

struct Studio {
    gpu: Gpu,
    /// Made for the first picture, since a CPU world sends its changes to the GPU from then on.
    photographer: Option<Photographer>,
}

impl Camera {
    pub fn new(gpu: Option<&Gpu>) -> Self {
        Self(gpu.map(|gpu| Studio { gpu: gpu.clone(), photographer: None }))
    }

    pub fn is_flat(&self) -> bool {
        self.0.is_none()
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
        let Some(Studio { gpu: Gpu { device, queue, .. }, photographer }) = &mut self.0 else {
            return Ok(flat(&world.wait_snapshot()?.bitmap, scale));
        };
        world.show_on(device, queue)?;
        let photographer = match photographer {
            Some(photographer) => photographer,
            none => none.insert(Photographer::new(device, queue, world)?),
        };
        let picture = photographer.wait_picture(world, scale)?;
        let pixels = picture.rgba.as_chunks().0.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
        Ok(Image { width: picture.width, height: picture.height, pixels })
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
