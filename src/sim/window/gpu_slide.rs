//! Slides the buffers that hold something for each cell.

use crate::engine::pass::Buffer;
use crate::layout::{Layout, STRIP, TILE};
use crate::storage::shift::Shift;

/// The bytes that a slide copies through the scratch buffer at a time.
pub const SCRATCH_BYTES: u64 = 1 << 22;

/// Moves the window over one of a world's buffers, and fills up with zeros. What wraps round the end of a
/// row has left, and lands in what enters or in a margin.
pub fn slide(
    encoder: &mut wgpu::CommandEncoder,
    (name, buffer): (Buffer, &wgpu::Buffer),
    scratch: &wgpu::Buffer,
    layout: Layout,
    shift: Shift,
) {
    let (width, cells) = (layout.width as usize, layout.width * layout.height);
    let (across, strip) = (layout.strips_across(), 4 * layout.vecs_per_strip());
    let mut part = |first: u32, words: u32, offset: isize| {
        slide_bytes(
            encoder,
            buffer,
            scratch,
            [first, words].map(|words| 4 * u64::from(words)),
            4 * offset as i64,
        );
    };
    match name {
        Buffer::Strips => {
            part(0, layout.strip_words(), shift.offset(across as usize, STRIP) * strip as isize)
        }
        Buffer::Lookouts => part(0, layout.rows() * across, shift.offset(across as usize, TILE)),
        Buffer::Owners => {
            part(0, cells, shift.offset(width, 1));
            part(cells, layout.block_rows(), shift.offset(width / TILE as usize, TILE));
        }
        _ => {
            let arrays = (0..(buffer.size() / 4) as u32).step_by(cells as usize);
            arrays.for_each(|first| part(first, cells, shift.offset(width, 1)));
        }
    }
}

fn slide_bytes(
    encoder: &mut wgpu::CommandEncoder,
    buffer: &wgpu::Buffer,
    scratch: &wgpu::Buffer,
    [first, length]: [u64; 2],
    offset: i64,
) {
    let step = offset.unsigned_abs().min(length);
    if step == 0 {
        return;
    }
    // A buffer cannot be copied to itself. Each piece is moved before another lands on it.
    let kept = length - step;
    for done in (0..kept).step_by(SCRATCH_BYTES as usize) {
        let bytes = (kept - done).min(SCRATCH_BYTES);
        let (from, to) = match offset > 0 {
            true => (done + step, done),
            false => (kept - done - bytes, length - done - bytes),
        };
        encoder.copy_buffer_to_buffer(buffer, first + from, scratch, 0, bytes);
        encoder.copy_buffer_to_buffer(scratch, 0, buffer, first + to, bytes);
    }
    encoder.clear_buffer(buffer, first + if offset > 0 { kept } else { 0 }, Some(step));
}
