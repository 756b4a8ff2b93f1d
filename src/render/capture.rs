//! Takes a picture of whatever a game draws.

use super::Picture;
use super::canvas::texture;
use crate::base::error::check_range;
use crate::engine::gpu::guard::{SharedDevice, lost};
use crate::{Error, Rect};
use wgpu::TextureFormat::{Bgra8Unorm, Rgba8Unorm};

impl Picture {
    /// A screenshot, with your sprites and all. `draw` is given a texture of this `format` and `size` in place of a
    /// window's, and must submit what it records. This then waits for the pixels.
    ///
    /// # Errors
    /// If the format is not RGBA or BGRA of 8 bits, the device allows no such size or is lost, or `draw` fails.
    /// A browser cannot wait, so there it always fails.
    pub fn wait_capture<E: From<Error>>(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        format: wgpu::TextureFormat,
        size @ [width, height]: [u32; 2],
        draw: impl FnOnce(&wgpu::Texture) -> Result<(), E>,
    ) -> Result<Self, E> {
        let [red, blue] = match format.remove_srgb_suffix() {
            Rgba8Unorm => [0, 2],
            Bgra8Unorm => [2, 0],
            _ => return Err(Error::Unsupported(format!("{format:?} cannot be captured")).into()),
        };
        let sides = 1..=device.limits().max_texture_dimension_2d;
        size.into_iter()
            .try_for_each(|side| check_range("a picture's side", side, sides.clone()))?;
        let mut picture = Self::blank(Rect::new(0, 0, width, height), 1)?;
        let guard = SharedDevice::new(device, queue);
        let pitch = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let (target, buffer) = guard.catching(|| {
            let buffer = device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("capture"),
                size: u64::from(pitch) * u64::from(height),
                usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            });
            Ok((texture(device, size, format, wgpu::TextureUsages::COPY_SRC), buffer))
        })?;
        draw(&target)?;

        let mut encoder = guard.encoder();
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pitch), ..Default::default() };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(target.as_image_copy(), destination, target.size());
        // A failure shows when the range is read.
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
        guard.submit(encoder)?;
        guard.poll(true)?;
        let bytes = buffer.get_mapped_range(..).map_err(lost)?;
        let drawn = bytes.chunks(pitch as usize).flat_map(|row| row.chunks(4).take(width as usize));
        for (pixel, drawn) in picture.rgba.chunks_mut(4).zip(drawn) {
            pixel.copy_from_slice(&[drawn[red], drawn[1], drawn[blue], u8::MAX]);
        }
        Ok(picture)
    }
}
