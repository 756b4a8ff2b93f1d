//! Draws whole worlds into memory.

use super::canvas::{begin_pass, texture};
use super::{Camera, Light, Lighting, Options, Renderer};
use crate::base::error::check_range;
use crate::base::limits::MAX_CELLS;
use crate::engine::gpu::guard::SharedDevice;
use crate::engine::gpu::staging::Staging;
use crate::engine::gpu::submission::{Progress, StagingRange, Submission, SubmissionEncoder};
use crate::{Error, Rect, Result, World, WorldView};
use std::sync::Arc;
use std::task::Poll;

/// The side in pixels of the pieces that a picture is drawn in. Every device allows it.
const PIECE: u32 = 1024;
const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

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

impl Picture {
    pub(super) fn blank(area: Rect, scale: u32) -> Result<Self> {
        check_range("scale", scale, 1..=PIECE)?;
        let (width, height) = (area.width * scale, area.height * scale);
        let pixels = u64::from(width) * u64::from(height);
        check_range("the number of pixels in a picture", pixels, 1..=MAX_CELLS)?;
        Ok(Self { width, height, rgba: vec![0; pixels as usize * 4] })
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Picture({}×{})", self.width, self.height)
    }
}

/// Takes pictures of worlds, with no window. They look as a [`Renderer`] draws them.
#[derive(Debug)]
pub struct Photographer {
    renderer: Renderer,
    target: wgpu::TextureView,
    staging: Staging,
}

impl Photographer {
    /// A photographer for `world`, and for any other world on `device`.
    ///
    /// # Errors
    /// [`Error::Unsupported`] for a world that is not on `device`; or if the device is lost.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, world: &World) -> Result<Self> {
        let photographer = Self::for_view(&world.view()?)?;
        let guard = &photographer.renderer.guard;
        if (&guard.device, &guard.queue) != (device, queue) {
            return Err(Error::Unsupported("the world is not on the photographer's device".into()));
        }
        Ok(photographer)
    }

    /// [`new`](Self::new), for a thread that does not own the world.
    ///
    /// # Errors
    /// If the device is lost.
    pub fn for_view(view: &WorldView) -> Result<Self> {
        let renderer = Renderer::for_view(view, Options::new(COLOR_FORMAT))?;
        let target = renderer.guard.catching(|| {
            let usage = wgpu::TextureUsages::COPY_SRC;
            let target = texture(view.device(), [PIECE; 2], COLOR_FORMAT, usage);
            Ok(target.create_view(&Default::default()))
        })?;
        Ok(Self { renderer, target, staging: Staging::new(view.device()) })
    }

    /// As [`Renderer::set_lighting`].
    pub fn set_lighting(&mut self, lighting: Lighting) {
        self.renderer.set_lighting(lighting);
    }

    /// As [`Renderer::set_lights`].
    pub fn set_lights(&mut self, lights: &[Light]) {
        self.renderer.set_lights(lights);
    }

    /// Draws the whole world as its last submitted step left it, at `scale` pixels a cell, and
    /// waits for the picture.
    ///
    /// # Errors
    /// If `scale` is not from 1 to 1024, if the picture would have more pixels than a world may
    /// have [cells](MAX_CELLS), or if the device is lost. A browser cannot wait, so there this one
    /// always fails.
    pub fn wait_picture(&mut self, world: &World, scale: u32) -> Result<Picture> {
        self.wait_picture_of(world, world.grid().bounds(), scale)
    }

    /// [`wait_picture`](Self::wait_picture) of the part of `area` that is in the world.
    ///
    /// # Errors
    /// As for [`wait_picture`](Self::wait_picture), or if there is no such part.
    pub fn wait_picture_of(&mut self, world: &World, area: Rect, scale: u32) -> Result<Picture> {
        let (view, guard) = (world.view()?, Arc::clone(&self.renderer.guard));
        let area = area.intersection(view.grid().bounds());
        let mut picture = Picture::blank(area, scale)?;
        let taken = pieces(area, scale).try_for_each(|cells| {
            let piece = self.draw(&view, area, cells, scale)?;
            piece.submission.wait(&guard)?;
            piece.copy_into(&mut picture)?;
            guard.catching(|| {
                piece.submission.recycle(&mut self.staging);
                Ok(())
            })
        });
        taken.map(|()| picture).map_err(|error| guard.explain(error))
    }

    /// [`wait_picture`](Self::wait_picture) without the wait, and for a thread that need not own the
    /// world. This call submits the drawing, so later steps do not show, and the future borrows
    /// nothing. Until it is done it takes the picture's size in memory again, on the device.
    ///
    /// Outside a browser the future polls the device itself, and asks to be polled again at once.
    /// A picture over 1024 pixels a side is drawn in pieces, and a step that another thread submits
    /// during this call shows in the later ones.
    ///
    /// # Errors
    /// As for [`wait_picture`](Self::wait_picture).
    pub fn picture(
        &mut self,
        view: &WorldView,
        scale: u32,
    ) -> impl Future<Output = Result<Picture>> + wgpu::WasmNotSend + use<> {
        let guard = Arc::clone(&self.renderer.guard);
        let area = view.grid().bounds();
        let begun = Picture::blank(area, scale).map(|picture| {
            let drawn = pieces(area, scale).map(|cells| self.draw(view, area, cells, scale));
            (picture, drawn.collect::<Result<Vec<_>>>())
        });
        async move {
            let (mut picture, drawn) = begun?;
            let taken = async {
                for piece in drawn? {
                    piece.arrival(&guard).await?;
                    piece.copy_into(&mut picture)?;
                }
                Ok(())
            };
            taken.await.map(|()| picture).map_err(|error| guard.explain(error))
        }
    }

    fn draw(&mut self, view: &WorldView, area: Rect, cells: Rect, scale: u32) -> Result<Piece> {
        let guard = Arc::clone(&self.renderer.guard);
        let [width, height] = [cells.width * scale, cells.height * scale];
        let camera = Camera::fit(cells, [width, height]);
        let pitch = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let mut encoder = guard.encoder();
        let piece = guard.catching(|| {
            self.renderer.prepare_view(&guard.queue, &mut encoder, view, &camera)?;
            let targets = std::slice::from_ref(&self.target);
            let mut pass = begin_pass(&mut encoder, "present", targets, Default::default());
            pass.set_viewport(0.0, 0.0, width as f32, height as f32, 0.0, 1.0);
            self.renderer.draw(&mut pass);
            drop(pass);
            let mut submission = SubmissionEncoder::new(&mut self.staging, &mut encoder);
            let pixels =
                submission.fetch_with((pitch * height).into(), |encoder, buffer, offset| {
                    let (bytes_per_row, rows_per_image) = (Some(pitch), None);
                    let layout =
                        wgpu::TexelCopyBufferLayout { offset, bytes_per_row, rows_per_image };
                    encoder.copy_texture_to_buffer(
                        self.target.texture().as_image_copy(),
                        wgpu::TexelCopyBufferInfo { buffer, layout },
                        wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                    );
                });
            let [x, y] = [cells.x - area.x, cells.y - area.y].map(|cells| cells * scale as i32);
            let place = Rect::new(x, y, width, height);
            Ok(Piece { submission: submission.finish()?, pixels, pitch, place })
        })?;
        guard.submit(encoder)?;
        Ok(piece)
    }
}

/// The cells of each piece.
fn pieces(area: Rect, scale: u32) -> impl Iterator<Item = Rect> {
    let side = PIECE / scale;
    Rect::new(0, 0, area.width, area.height).in_units_of(side).cells().map(move |piece| {
        let [x, y] = [piece.x, piece.y].map(|index| index * side as i32);
        Rect::new(area.x + x, area.y + y, side, side).intersection(area)
    })
}

/// A part of a picture, on its way back.
struct Piece {
    submission: Submission,
    pixels: StagingRange,
    /// The bytes from one row to the next.
    pitch: u32,
    /// In pixels.
    place: Rect,
}

impl Piece {
    async fn arrival(&self, guard: &SharedDevice) -> Result<()> {
        std::future::poll_fn(|context| {
            self.submission.wake(context.waker());
            guard.poll(false)?;
            if self.submission.progress()? != Progress::Pending {
                return Poll::Ready(guard.check());
            }
            // Native wgpu runs callbacks only in a poll, and nothing else need be polling.
            if cfg!(not(target_family = "wasm")) {
                context.waker().wake_by_ref();
            }
            Poll::Pending
        })
        .await
    }

    fn copy_into(&self, picture: &mut Picture) -> Result<()> {
        let Rect { x, y, width, .. } = self.place;
        let rows = picture.rgba.chunks_exact_mut(picture.width as usize * 4).skip(y as usize);
        self.submission.read(&self.pixels, |words| {
            for (row, drawn) in rows.zip(words.chunks_exact(self.pitch as usize / 4)) {
                let drawn: &[u8] = bytemuck::cast_slice(&drawn[..width as usize]);
                row[x as usize * 4..][..drawn.len()].copy_from_slice(drawn);
            }
        })
    }
}
