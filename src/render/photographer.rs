//! Draws whole worlds into memory.

use super::canvas::{begin_pass, texture};
use super::pipelines::{COLOR_FORMAT, LABEL};
use super::{Camera, Options, Renderer};
use crate::error::check_range;
use crate::gpu::lost;
use crate::limits::MAX_CELLS;
use crate::{Rect, Result, World};

/// The side in pixels of the pieces that a picture is drawn in. Every device allows it.
const PIECE: u32 = 1024;

/// An opaque picture.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Four bytes a pixel, in sRGB, row by row from the top.
    pub rgba: Vec<u8>,
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Picture({}×{})", self.width, self.height)
    }
}

/// Takes pictures of GPU worlds, with no window. They look as a [`Renderer`] draws them.
#[derive(Debug)]
pub struct Photographer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    target: wgpu::Texture,
    readback: wgpu::Buffer,
}

impl Photographer {
    /// A photographer for `world`, and for any other world on `device`.
    ///
    /// # Errors
    /// [`Error::Unsupported`](crate::Error::Unsupported) for a world on the CPU.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, world: &World) -> Result<Self> {
        Ok(Self {
            renderer: Renderer::new(world, Options::new(COLOR_FORMAT))?,
            target: texture(device, [PIECE; 2], COLOR_FORMAT, wgpu::TextureUsages::COPY_SRC),
            readback: device.create_buffer(&wgpu::BufferDescriptor {
                label: LABEL,
                size: (PIECE * PIECE * 4).into(),
                usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            }),
            device: device.clone(),
            queue: queue.clone(),
        })
    }

    /// Draws the whole world as its last submitted step left it, at `scale` pixels a cell, and
    /// waits for the picture.
    ///
    /// # Errors
    /// If `scale` is not from 1 to 1024, if the picture would have more pixels than a world may
    /// have [cells](MAX_CELLS), or if the device is lost.
    pub fn wait_picture(&mut self, world: &World, scale: u32) -> Result<Picture> {
        check_range("scale", scale, 1..=PIECE)?;
        let (width, height) = (world.grid().width() * scale, world.grid().height() * scale);
        let pixels = u64::from(width) * u64::from(height);
        check_range("the number of pixels in a picture", pixels, 1..=MAX_CELLS)?;
        let mut picture = Picture { width, height, rgba: vec![0; pixels as usize * 4] };
        let (bounds, side) = (world.grid().bounds(), PIECE / scale);
        for piece in bounds.in_units_of(side).cells() {
            let [x, y] = [piece.x, piece.y].map(|index| index * side as i32);
            let cells = Rect::new(x, y, side, side).intersection(bounds);
            self.wait_piece(world, cells, scale, &mut picture)?;
        }
        Ok(picture)
    }

    fn wait_piece(
        &mut self,
        world: &World,
        cells: Rect,
        scale: u32,
        picture: &mut Picture,
    ) -> Result<()> {
        let [width, height] = [cells.width * scale, cells.height * scale];
        let camera = Camera::fit(cells, [width, height]);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.renderer.prepare(&self.queue, &mut encoder, world, &camera)?;
        let view = self.target.create_view(&Default::default());
        self.renderer.draw(&mut begin_pass(&mut encoder, "present", &[view], camera.viewport));
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(PIECE * 4), ..Default::default() };
        encoder.copy_texture_to_buffer(
            self.target.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &self.readback, layout },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
        let (sender, mapped) = std::sync::mpsc::channel();
        encoder.map_buffer_on_submit(&self.readback, wgpu::MapMode::Read, .., move |outcome| {
            sender.send(outcome).ok();
        });
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(lost)?;
        // Another thread's poll may be the one that runs the callback.
        mapped.recv().map_err(lost)?.map_err(lost)?;

        let bytes = self.readback.get_mapped_range(..).map_err(lost)?;
        let [left, top] = [cells.x, cells.y].map(|cell| cell as usize * scale as usize);
        let rows = picture.rgba.chunks_exact_mut(picture.width as usize * 4).skip(top);
        let length = width as usize * 4;
        for (row, drawn) in rows.zip(bytes.chunks_exact(PIECE as usize * 4)).take(height as usize) {
            row[left * 4..][..length].copy_from_slice(&drawn[..length]);
        }
        drop(bytes);
        self.readback.unmap();
        Ok(())
    }
}
