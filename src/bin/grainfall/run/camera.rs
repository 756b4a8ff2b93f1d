//! Pictures of a running world, flat or as the viewer draws it.

use anyhow::{Result, ensure};
use grainfall::limits::{MAX_CELLS, MAX_SIDE};
use grainfall::render::Photographer;
use grainfall::{Gpu, Grid, Mirror, Rect, World};
use std::ops::Range;

/// Red, green and blue, in sRGB.
pub type Color = [u8; 3];

pub struct Image {
    pub width: u32,
    pub height: u32,
    /// Row-major.
    pub pixels: Vec<Color>,
}

impl Image {
    pub fn blank(grid: Grid, scale: u32) -> Self {
        let (width, height) = (grid.width() * scale, grid.height() * scale);
        Self { width, height, pixels: vec![Color::default(); width as usize * height as usize] }
    }

    /// Where each row of the pixels of some cells is.
    pub fn rows(&self, cells: Rect, scale: u32) -> impl Iterator<Item = Range<usize>> + use<> {
        let [x, y, width, height] = [cells.x as u32, cells.y as u32, cells.width, cells.height]
            .map(|cells| (cells * scale) as usize);
        let pitch = self.width as usize;
        (y..y + height).map(move |y| y * pitch + x..y * pitch + x + width)
    }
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
        let mut image = Image::blank(world.grid(), scale);
        self.wait_redraw(world, &mut image, &[world.grid().bounds()], scale)?;
        Ok(image)
    }

    /// Draws some `areas` of the world over an image of it.
    pub fn wait_redraw(
        &mut self,
        world: &mut World,
        image: &mut Image,
        areas: &[Rect],
        scale: u32,
    ) -> Result<()> {
        let Some(Studio { gpu: Gpu { device, queue, .. }, photographer }) = &mut self.0 else {
            // From now on a GPU world sends back the tiles that change.
            world.watch(&[world.grid().bounds()])?;
            world.wait()?;
            areas.iter().for_each(|&area| draw_flat(world.mirror(), image, area, scale));
            return Ok(());
        };
        world.show_on(device, queue)?;
        let photographer = match photographer {
            Some(photographer) => photographer,
            none => none.insert(Photographer::new(device, queue, world)?),
        };
        for &area in areas {
            let picture = photographer.wait_picture_of(world, area, scale)?;
            for (at, &[r, g, b, _]) in
                image.rows(area, scale).flatten().zip(picture.rgba.as_chunks().0)
            {
                image.pixels[at] = [r, g, b];
            }
        }
        Ok(())
    }
}

fn draw_flat(cells: Mirror, image: &mut Image, area: Rect, scale: u32) {
    let colors: Vec<_> = cells.materials().iter().map(|(_, material)| material.color).collect();
    for (row, pixels) in (0..).zip(image.rows(area, scale)) {
        let y = area.y + row / scale as i32;
        for (x, pixels) in (area.x..).zip(image.pixels[pixels].chunks_mut(scale as usize)) {
            pixels.fill(colors[usize::from(cells.material((x, y)).index())]);
        }
    }
}
