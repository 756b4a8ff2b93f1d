//! Adds each flyer to the nodes around it.

use super::FlightSolver;
use super::constants::{SPENT, side_toll};
use super::flyers::{Flight, Flyer, pick};
use super::nodes::{Between, Nodes, SIDE, Sums, weights};
use super::room::Rooms;
use super::stencil::{BATCH, Stencil, beside, reach};
use crate::layout::MASS;
use crate::rules::{FLUID, Rules};
use crate::storage::Storage;

/// The nodes that one band's flyers reach, from row `top` down.
struct Window<'a> {
    top: i32,
    pitch: usize,
    sums: &'a mut [Sums],
    marks: &'a mut [u8],
    unrest: &'a mut [u8],
}

pub fn scatter(solver: &mut FlightSolver, flight: &mut Flight, storage: &Storage) {
    let (rooms, Nodes { pitch, sums, marks, unrest: [unrest, _], .. }) =
        (&solver.rooms, &mut solver.nodes);
    // A band's flyers reach two rows into the next band's nodes, so neighbours take turns.
    for turn in 0..2 {
        let (start, length) = ((1 + turn * SIDE) * *pitch, 2 * SIDE * *pitch);
        let windows = (sums[start..].chunks_mut(length))
            .zip(marks[start..].chunks_mut(length))
            .zip(unrest[start..].chunks_mut(length));
        let bands = flight.bands.iter_mut().enumerate().skip(turn).step_by(2).zip(windows);
        solver.threads.share(
            bands.filter(|((_, band), _)| !band.is_empty()),
            #[inline(always)]
            |((row, band), ((sums, marks), unrest))| {
                let mut window =
                    Window { top: (row * SIDE) as i32, pitch: *pitch, sums, marks, unrest };
                for slots in pick(band, |flyer| !flyer.is(SPENT)).chunks(BATCH) {
                    add(band, slots, &storage.rules, rooms, &mut window);
                }
            },
        );
    }
}

/// Adds one batch of flyers.
#[inline(always)]
fn add(band: &mut [Flyer], slots: &[u32], rules: &Rules, rooms: &Rooms, window: &mut Window) {
    let (mut at, mut volumes, pitch) = ([[0; BATCH]; 2], [0; BATCH], window.pitch as u32 as usize);
    for (i, &slot) in slots.iter().enumerate().take(BATCH) {
        let flyer = &band[slot as usize];
        (at[0][i], at[1][i], volumes[i]) =
            (flyer.at[0], flyer.at[1], MASS.read(flyer.payload) as i32);
    }
    let corners = reach(&at, slots.len(), rooms);
    // For the left faces, the top faces and the centres.
    let (mut firsts, mut shares) = ([[0; BATCH]; 3], [[[0; BATCH]; 4]; 3]);
    let [mut nearest, mut rows, mut across] = [[0; BATCH]; 3];
    for i in 0..BATCH {
        // In sixteenths of a full cell.
        let volume = (volumes[i] + 128).clamp(256, 4096) >> 8;
        let Stencil { centres: [x, y], faces } = Stencil::new([at[0][i], at[1][i]], corners[i]);
        let own = (Between::centres(at[0][i]), Between::centres(at[1][i]));
        let places = [(faces[0], y), (x, faces[1]), own];
        for kind in 0..3 {
            let (x, y) = places[kind];
            firsts[kind][i] = (y.node() - window.top) * pitch as i32 + x.node();
            let weights = weights(x, y);
            for corner in 0..4 {
                // The share is rounded up, so that every node that the flyer will read from has some weight.
                let share = (weights[corner] * volume + 255) >> 8;
                shares[kind][corner][i] =
                    if kind == 2 { share & -(corners[i] >> corner & 1) } else { share };
            }
        }
        rows[i] = (y.nearest() - window.top) * pitch as i32;
        (nearest[i], across[i]) = (rows[i] + x.nearest(), x.0);
    }

    for (i, &slot) in slots.iter().enumerate().take(BATCH) {
        let flyer = &mut band[slot as usize];
        flyer.waited = corners[i] as u8;
        window.marks[firsts[2][i] as usize + 2 * pitch + 2] = 1;
        if corners[i] == 0 {
            continue;
        }
        for kind in 0..3 {
            let sums = &mut window.sums[firsts[kind][i] as u32 as usize..][..pitch + 2];
            for (corner, node) in [0, 1, pitch, pitch + 1].into_iter().enumerate() {
                let (sums, weight) = (&mut sums[node], shares[kind][corner][i]);
                match sums.faces.get_mut(kind) {
                    Some(sum) => {
                        let term = (i64::from(flyer.velocity[kind]) << 32) + 1;
                        *sum = sum.wrapping_add(i64::from(weight) * term);
                    }
                    None => sums.volume += weight,
                }
            }
        }
        let (sums, entry) = (&mut window.sums[nearest[i] as usize], rules.entry(flyer.id.into()));
        sums.count += 1;
        sums.liquid += i32::from(entry.is(FLUID));
        sums.heft += entry.heft as i32;
        sums.pressure = sums.pressure.wrapping_add(flyer.pressure);
        for (column, toll) in beside(Between(across[i]), side_toll(entry.is(FLUID))) {
            let unrest = &mut window.unrest[(rows[i] + column) as usize];
            *unrest = flyer.unrest.saturating_sub(toll as u8).max(*unrest);
        }
    }
}
