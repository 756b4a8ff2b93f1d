//! Turns the plugs back into air, and leaves the rooms and the nodes zero.

use super::Air;
use super::nodes::each_run;
use crate::Bitmap;
use crate::layout::TILE;

pub fn unplug(air: &mut Air, bitmap: &mut Bitmap) {
    let Bitmap { planes, rules, .. } = bitmap;
    let bands =
        (0..).step_by(TILE as usize).zip(planes.bands().zip(air.rooms.bands())).zip(&air.aloft);
    air.crew.share(
        bands.filter(|(_, columns)| !columns.is_empty()),
        #[inline(always)]
        |job| {
            let ((top, (mut rows, mut rooms)), columns) = job;
            for y in top..top + TILE as i32 {
                for column in columns.iter().cloned().flatten() {
                    rows.unplug(rules, (column * TILE) as i32, y);
                    rooms.set(column, y, Default::default());
                }
            }
        },
    );
    let (crew, nodes) = (air.crew, &mut air.nodes);
    each_run(crew, &air.aloft, nodes.pitch, &mut nodes.sums, clear);
    each_run(crew, &air.aloft, nodes.pitch, &mut nodes.sites, clear);
    for levels in &mut nodes.levels {
        each_run(crew, &air.aloft, nodes.pitch, levels, clear);
    }
}

#[inline(always)]
fn clear<T: bytemuck::Zeroable>(run: &mut [T], _: usize, _: [i32; 2]) {
    bytemuck::fill_zeroes(run);
}
