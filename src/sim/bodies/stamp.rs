//! Stamps the bodies near some tiles into them afresh. A place goes to terrain, then to any loose cell
//! that could not be moved, and then to the body with the lowest index.

use super::Bodies;
use super::atlas::{Cells, index};
use super::constants::{FIXING, NUMBER_MASK, Owner, WADER};
use super::table::Plan;
use crate::engine::thread_pool::ThreadPool;
use crate::layout::payload::{Payload, SIDECAR};
use crate::layout::{TILE, ones};
use crate::storage::Storage;
use crate::storage::flags::Flags;
use crate::storage::grain::Grain;
use crate::storage::single::OwnRows;

impl Bodies {
    pub fn stamp(&mut self, storage: &mut Storage, threads: ThreadPool, plan: &Plan) {
        let mut owners = std::mem::take(&mut self.owners);
        let (height, bodies, Storage { planes, flags, .. }) =
            (storage.grid.height(), &*self, storage);
        let mut jobs = plan.jobs.chunk_by(|a, b| a.0[1] == b.0[1]).peekable();
        let bands = (0..).zip(planes.bands().zip(owners.bands()));
        threads.share(
            bands.filter_map(|(row, band)| Some((jobs.next_if(|jobs| jobs[0].0[1] == row)?, band))),
            #[inline(always)]
            |(jobs, (mut rows, mut owners))| {
                for ([column, row], members) in jobs {
                    let (x, members) = ((column * TILE) as i32, &plan.members[members.clone()]);
                    for y in (row * TILE) as i32..((row + 1) * TILE).min(height) as i32 {
                        stamp_row(bodies, members, &mut rows, owners.row(x, y), flags, [x, y]);
                    }
                }
            },
        );
        self.owners = owners;
    }
}

#[inline(always)]
fn stamp_row(
    bodies: &Bodies,
    members: &[u32],
    rows: &mut OwnRows,
    (stamped, owners): (&mut u32, &mut [u32]),
    flags: &Flags,
    [x, y]: [i32; 2],
) {
    let (was, mut changed) = (std::mem::take(stamped), 0);
    let (mut free, heat) = (None, rows.heat_row(x, y));
    for &member in members {
        let number = member & NUMBER_MASK;
        let (body, cells) = (bodies.placed(number), &bodies.cells[number as usize]);
        let near = body.near(x, y, 0);
        if near == 0 || body.is(WADER) {
            continue;
        }
        let free = free.get_or_insert_with(|| rows.air(x, y) | was);
        let open = *free;
        let mut put = |entry: Payload, run: u32| {
            if run == 0 {
                return;
            }
            *free &= !run;
            if member & FIXING == 0 {
                changed |= rows.fill(x, y, run, Cells::grain_of(entry));
                *stamped |= run;
            } else {
                changed |= rows.fill(x, y, run, Grain { heading: 0, ..Cells::grain_of(entry) });
                flags.rebuild(x, y, run);
            }
        };
        // Runs of like cells are written together.
        let (mut last, mut run, arrays) = (Payload::default(), 0, cells.0.borrow());
        for bit in ones(near & open) {
            let cell = body.shown_at([x + bit as i32, y]);
            if !body.holds(cell) {
                continue;
            }
            let held = arrays.get(index(body, cell), true);
            if held[SIDECAR] != 0 {
                if held != last {
                    put(std::mem::replace(&mut last, held), std::mem::take(&mut run));
                }
                run |= 1 << bit;
                owners[bit as usize] = Owner::new(number, cell).0;
            }
        }
        put(last, run);
    }
    let vacated = was & free.unwrap_or(u32::MAX);
    if vacated != 0 {
        changed |= rows.fill(x, y, vacated, Grain::default());
    }
    if *stamped | was != 0 {
        // A pattern can move under cells that keep their material.
        flags.touch(x, y);
        flags.repaint(x, y, if rows.payloads.has_dense() { *stamped | was } else { 0 });
    }
    if changed != 0 {
        flags.repaint(x, y, changed);
    }
    if changed != 0 || heat != rows.heat_row(x, y) {
        flags.stir(x, y);
    }
}
