//! Finds where there is room to fly.

use super::FlightSolver;
use super::room::Room;
use crate::layout::{FROM_RIGHT, TILE};
use crate::storage::Storage;

pub fn survey(solver: &mut FlightSolver, storage: &Storage) {
    let (planes, is, layout) = (&storage.planes, &storage.rules.is, storage.layout());
    let bands = (0..).step_by(TILE as usize).zip(solver.rooms.bands()).zip(&solver.aloft);
    solver.threads.share(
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
                        // The flow-source plane adds the plugs, which are static but must count as room.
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
