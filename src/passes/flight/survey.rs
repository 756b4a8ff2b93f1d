//! Finds where there is room to fly.

use super::Air;
use super::room::Room;
use crate::Bitmap;
use crate::layout::{FROM_RIGHT, TILE};

pub fn survey(air: &mut Air, bitmap: &Bitmap) {
    let (planes, is, layout) = (&bitmap.planes, &bitmap.rules.is, bitmap.layout());
    let bands = (0..).step_by(TILE as usize).zip(air.rooms.bands()).zip(&air.aloft);
    air.crew.share(
        bands.filter(|(_, columns)| !columns.is_empty()),
        #[inline(always)]
        |((top, mut band), columns)| {
            for y in top..top + TILE as i32 {
                for column in columns.iter().cloned().flatten() {
                    let x = (column * TILE) as i32;
                    let (ids, inside) = (planes.ids(x, y), layout.inside(x, y));
                    let room = if ids == [0; 8] {
                        Room { free: inside, loose: inside, wet: 0 }
                    } else {
                        // That takes in the plugs.
                        let loose = (is.loose.of(&ids) | planes.plane(x, y, FROM_RIGHT)) & inside;
                        let wet = is.inertia.of(&ids) & is.fluid.of(&ids);
                        Room { free: loose & !is.flies.of(&ids), loose, wet }
                    };
                    band.set(column, y, room);
                }
            }
        },
    );
}
