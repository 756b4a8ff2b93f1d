//! Keeps an engine's texture up to date.

use super::status::Status;
use super::values::{CellRect, WorldId};
use crate::boundary::error::{guard, invalid};
use crate::boundary::handles::Handle;
use crate::boundary::pointers::{Out, lend, room};
use crate::game::shading;

/// The rectangles whose pixels may have changed since the last call.
/// The first call gives the whole world, and so does the first after a restore or after a client has loaded.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_TakeChangedRects(
    world: WorldId,
    rects: Out<*const CellRect>,
    count: Out<usize>,
) -> Status {
    lend(rects, count, || {
        world.with(|game| {
            let (grid, chunks) = (game.world.grid(), game.world.take_visual_dirty_chunks());
            if std::mem::take(&mut game.replaced) {
                return Ok(vec![grid.bounds().into()]);
            }
            // Each is an upload, so neighbours in a row are joined.
            let runs = chunks.chunk_by(|left, right| (left.x + 1, left.y) == (right.x, right.y));
            let joined = runs.map(|run| {
                let width = run.iter().map(|&chunk| grid.chunk_rect(chunk).width).sum();
                shading::reach(grainfall::Rect { width, ..grid.chunk_rect(run[0]) }, grid.bounds())
                    .into()
            });
            Ok(joined.collect())
        })
    })
}

/// Draws a rectangle, with a pixel for each cell, row by row from the top and with no gap between rows.
/// A pixel is four bytes: red, green and blue in sRGB, and an alpha that is not premultiplied. Air has alpha 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gfWorld_ReadPixels(
    world: WorldId,
    rect: CellRect,
    rgba: *mut u8,
    size: usize,
) -> Status {
    guard(|| {
        // SAFETY: The header asks for a list as long as its count.
        let (rect, rgba) = (rect.checked()?, unsafe { room(rgba, size, "the pixels") }?);
        let needed = 4 * u64::from(rect.width) * u64::from(rect.height);
        if needed > size as u64 {
            return Err(invalid(format!(
                "the pixels need {needed} bytes, but there is room for {size}"
            )));
        }
        world.with(|game| {
            shading::draw(game.world.mirror(), rect, rgba.as_chunks_mut().0);
            Ok(())
        })
    })
}
