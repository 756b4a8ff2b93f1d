//! A copy of a CPU world's cells on a device, for drawing. It is sent only the tiles that changed.

use super::tick::FEATURES;
use crate::engine::gpu::bindings::bind_group;
use crate::engine::gpu::buffers::CellBuffers;
use crate::engine::gpu::guard::SharedDevice;
use crate::engine::gpu::sizes::Sizes;
use crate::engine::gpu::transfer::{origin_words, read_strip};
use crate::engine::gpu::{buffer, filled_buffer};
use crate::layout::payload::WordSet;
use crate::layout::{MARGIN, STRIP, TILE};
use crate::sim::window::gpu_slide::{SCRATCH_BYTES, slide};
use crate::storage::shift::Shift;
use crate::{Bitmap, CellPos, Rect, Result};
use std::sync::Arc;

/// The most tiles sent at once, which keeps a dispatch and its buffer well within the default limits.
const TILES_PER_SUBMIT: usize = 2048;

pub struct Display {
    pub guard: SharedDevice,
    pub cells: Arc<CellBuffers>,
    pipeline: wgpu::ComputePipeline,
    /// The top left cell, in the plane, of the copy on the device.
    origin: CellPos,
    /// The buffer through which the cells slide. It is made when a window first moves.
    scratch: Option<wgpu::Buffer>,
}

/// Tiles for one buffer, as `shaders/world/display.wgsl` describes them.
struct TileUpload(Vec<u32>);

impl TileUpload {
    const HEAD: usize = 2;

    fn new(pitch: u32, row_words: u32) -> Self {
        Self(vec![pitch, 3 + TILE * row_words])
    }

    fn add(&mut self, to: u32, words: u32, tile: Rect, mut row: impl FnMut(i32, &mut [u32])) {
        let start = self.0.len();
        self.0.extend([to, words, tile.height]);
        self.0.resize(start + self.0[1] as usize, 0);
        let rows = self.0[start + 3..].chunks_mut(words as usize);
        tile.rows().zip(rows).for_each(|(y, words)| row(y, words));
    }

    /// From an array with a word for each cell, whose row `y` starts at `start(y)`, into one that starts at `first`.
    fn add_cells(&mut self, first: u32, tile: Rect, all: &[u32], start: impl Fn(i32) -> usize) {
        self.add(first + tile.y as u32 * self.0[0] + tile.x as u32, tile.width, tile, |y, row| {
            row.copy_from_slice(&all[start(y) + tile.x as usize..][..row.len()]);
        });
    }

    fn tiles(&self) -> u32 {
        (self.0.len() - Self::HEAD) as u32 / self.0[1]
    }
}

impl Display {
    /// Makes a display, which shows nothing until it is [reset](Self::reset).
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, bitmap: &Bitmap) -> Result<Self> {
        let (guard, label) = (SharedDevice::new(device, queue), Some("grainfall display"));
        let cells = cell_buffers(&guard, bitmap, None)?;
        let pipeline = guard.catching(|| {
            let source =
                wgpu::ShaderSource::Wgsl(crate::engine::shader::wgsl!("world/display").into());
            Ok(device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label,
                layout: None,
                module: &device
                    .create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            }))
        })?;
        Ok(Self { guard, cells, pipeline, origin: CellPos::default(), scratch: None })
    }

    /// Turns to a bitmap that may differ anywhere. Returns the bytes sent.
    pub fn reset(&mut self, bitmap: &mut Bitmap) -> Result<u64> {
        self.cells = cell_buffers(&self.guard, bitmap, Some(&self.cells))?;
        if bitmap.grid().is_window() {
            self.follow(bitmap.grid().origin())?;
        }
        bitmap.storage.flags.unshown.set_rect(bitmap.layout().bounds().in_units_of(TILE));
        self.update(bitmap)
    }

    /// Sends the tiles that changed to the device, and returns how many bytes that took.
    pub fn update(&mut self, bitmap: &mut Bitmap) -> Result<u64> {
        if self.origin != bitmap.grid().origin() {
            self.follow(bitmap.grid().origin()).map_err(|error| self.guard.explain(error))?;
        }
        bitmap.storage.flags.note_unshown();
        let tiles =
            bitmap.storage.flags.unshown.iter().map(|(x, y)| bitmap.layout().tile_rect(x, y));
        let tiles = Vec::from_iter(tiles.filter(|tile| !tile.is_empty()));
        let sent = tiles.chunks(TILES_PER_SUBMIT).map(|tiles| self.send(bitmap, tiles));
        let bytes = sent.sum::<Result<u64>>().map_err(|error| self.guard.explain(error))?;
        bitmap.storage.flags.unshown.clear();
        Ok(bytes)
    }

    /// Slides what it holds, so that only the tiles which have entered a window need be sent.
    fn follow(&mut self, origin: CellPos) -> Result<()> {
        let (device, layout) = (&self.guard.device, self.cells.layout);
        let (shift, mut encoder) = (Shift::new(self.origin, origin, layout), self.guard.encoder());
        self.guard.catching(|| {
            let usage = wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
            let scratch = self
                .scratch
                .get_or_insert_with(|| buffer(device, "grainfall scratch", SCRATCH_BYTES, usage));
            self.cells.iter().for_each(|held| slide(&mut encoder, held, scratch, layout, shift));
            let (words, end) = (origin_words(origin), 4 * u64::from(layout.strip_words()));
            self.guard.queue.write_buffer(&self.cells.strips, end, bytemuck::cast_slice(&words));
            Ok(())
        })?;
        self.origin = origin;
        self.guard.submit(encoder)
    }

    fn send(&mut self, bitmap: &Bitmap, tiles: &[Rect]) -> Result<u64> {
        let (planes, layout) = (&bitmap.storage.planes, bitmap.layout());
        let strip_words = 4 * layout.vecs_per_strip();
        let mut strips = TileUpload::new(layout.strips_across() * strip_words, 2 * strip_words);
        let [mut payloads, mut owners] = [(); 2].map(|()| TileUpload::new(layout.width, TILE));
        // Drawing reads a word or an owner only where a cell says that it has one.
        let holds = |tile: &Rect, word| tile.rows().any(|y| planes.holders(tile.x, y, word) != 0);
        let words =
            planes.payloads.stored().iter().fold(self.cells.words, |words: WordSet, word| {
                words.with(word, tiles.iter().any(|tile| holds(tile, word)))
            });
        Sizes::of(&bitmap.storage, false, FEATURES)
            .check_cells_fit(words, &self.guard.device.limits())?;
        for &tile in tiles {
            let first = (tile.y as u32 + MARGIN) * layout.strips_across()
                + (tile.x as u32 + MARGIN) / STRIP;
            strips.add(first * strip_words, 2 * strip_words, tile, |y, row| {
                let (left, right) = row.split_at_mut(strip_words as usize);
                read_strip(planes, tile.x, y, left);
                read_strip(planes, tile.x + STRIP as i32, y, right);
            });
            for (slot, word) in (0..).zip(words.iter()).filter(|&(_, word)| holds(&tile, word)) {
                let first = slot * layout.width * layout.height;
                payloads
                    .add_cells(first, tile, &planes.payloads[word], |y| planes.index.cell(0, y));
            }
            let stamped = |_: &_| tile.rows().any(|y| bitmap.bodies.owners.stamped(tile.x, y) != 0);
            if let Some((_, words)) = bitmap.bodies.owners.parts().filter(stamped) {
                owners.add_cells(0, tile, words, |y| y as usize * layout.width as usize);
            }
        }

        let (device, mut bytes) = (&self.guard.device, 0);
        let (mut encoder, mut sent) = (self.guard.encoder(), Vec::new());
        let cells = self.guard.catching(|| {
            let cells = self.cells.grown(device, &mut encoder, words, owners.tiles() > 0);
            let uploads = [
                (&strips, Some(&cells.strips)),
                (&payloads, cells.payloads.as_ref()),
                (&owners, cells.owners.as_ref()),
            ];
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.pipeline);
            for (upload, to) in uploads {
                let Some(to) = to.filter(|_| upload.tiles() > 0) else { continue };
                let from = filled_buffer(
                    device,
                    "grainfall tiles",
                    wgpu::BufferUsages::STORAGE,
                    &upload.0,
                )?;
                let buffers = [&from, to].map(wgpu::Buffer::as_entire_binding);
                pass.set_bind_group(
                    0,
                    &bind_group(device, &self.pipeline.get_bind_group_layout(0), buffers),
                    &[],
                );
                pass.dispatch_workgroups(upload.tiles(), 1, 1);
                bytes += from.size();
                sent.push(from);
            }
            Ok(cells)
        })?;
        self.guard.submit(encoder)?;
        self.cells = cells.into();
        sent.iter().for_each(crate::engine::gpu::browser::free);
        Ok(bytes)
    }
}

fn cell_buffers(
    guard: &SharedDevice,
    bitmap: &Bitmap,
    old: Option<&Arc<CellBuffers>>,
) -> Result<Arc<CellBuffers>> {
    let sizes = Sizes::of(&bitmap.storage, false, FEATURES);
    sizes.check_cells_fit(bitmap.storage.planes.payloads.stored(), &guard.device.limits())?;
    guard.catching(|| Ok(CellBuffers::new(&guard.device, sizes.layout, old)))
}
