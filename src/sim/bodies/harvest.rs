//! Writes back to the bodies what rules and edits have done to their cells in the grid.

use super::Bodies;
use super::atlas::Cells;
use super::constants::Owner;
use crate::layout::payload::{DENSE, SIDECAR};
use crate::layout::{ACTED, CARRIES, TILE, ones};
use crate::storage::Storage;
use crate::storage::grain::Grain;

impl Bodies {
    pub(crate) fn harvest(&mut self, storage: &Storage, tiles: impl Iterator<Item = (u32, u32)>) {
        for (x, top) in tiles.map(|(column, row)| ((column * TILE) as i32, (row * TILE) as i32)) {
            for y in top..top + TILE as i32 {
                let stamped = self.owners.stamped(x, y);
                if stamped == 0 {
                    continue;
                }
                let lost = stamped & !storage.in_bodies(x, y);
                let busy = storage.planes.plane(x, y, ACTED) | storage.planes.plane(x, y, CARRIES);
                let changed = lost | stamped & busy;
                for bit in ones(if storage.planes.payloads.has_dense() { stamped } else { changed })
                {
                    let at = [x + bit as i32, y];
                    let Some(owner) = self.owners.at(at) else { continue };
                    let (has_changed, planes) = (changed >> bit & 1 != 0, &storage.planes);
                    let dense = planes.payloads.get(planes.index.cell(at[0], y), false);
                    let own = self.cells[owner.number() as usize]
                        .entry(self.placed(owner.number()), owner.cell());
                    if has_changed || own[DENSE] != dense[DENSE] {
                        let now = if lost >> bit & 1 != 0 {
                            Grain::default()
                        } else {
                            planes.rows().grain(at[0], y)
                        };
                        self.write_back(owner, at, now, has_changed);
                    }
                }
                self.owners.release(x, y, lost);
            }
        }
    }

    /// Unless the cell has `changed`, only its dense words can differ.
    fn write_back(&mut self, owner: Owner, at: [i32; 2], now: Grain, changed: bool) {
        let (body, cell) = (*self.placed(owner.number()), owner.cell());
        let (cells, new) = (&mut self.cells[owner.number() as usize], Cells::entry_of(now));
        let differs = cells.entry(&body, cell)[DENSE] != new[DENSE];
        if body.home_of(cell) != Some(at) {
            return;
        }
        let old = cells.get(&body, cell) & 255;
        let write = |cells: &mut Cells, cell| {
            let mut entry = if differs || now.id != old { new } else { cells.entry(&body, cell) };
            entry[SIDECAR] = if changed { new[SIDECAR] } else { cells.get(&body, cell) };
            cells.set(&body, cell, entry);
        };
        // A cell of a turned body that shows nowhere shares the fate of the cell shown in its place, if they are
        // alike.
        for [across, down] in [[-1, 0], [1, 0], [0, -1], [0, 1]] {
            let other = [cell[0] + across, cell[1] + down];
            if body.holds(other)
                && body.shown_at(body.place_of(other)) == cell
                && body.home_of(other).is_none()
                && cells.get(&body, other) & 255 == old
            {
                write(cells, other);
            }
        }
        write(cells, cell);
        self.tallies[owner.number() as usize].damaged |= now.id != old;
    }
}
