//! Adds each flyer to the nodes around it.

use super::FlightSolver;
use super::constants::{SPENT, side_toll};
use super::flyers::{Flight, Flyer};
use super::nodes::{Between, Level, Sums, weights};
use super::room::Rooms;
use super::stencil::{Stencil, beside};
use crate::layout::{MASS, NODES_PER_TILE};
use crate::rules::{FLUID, Rules};
use crate::storage::Storage;

pub fn scatter(solver: &mut FlightSolver, flight: &Flight, storage: &Storage) {
    let (pitch, side, rooms) = (solver.nodes.pitch, NODES_PER_TILE as usize, &solver.rooms);
    // A band's flyers reach two rows into the next band's nodes, so neighbours take turns.
    for turn in 0..2 {
        let start = (1 + turn * side) * pitch;
        let windows = (solver.nodes.sums[start..].chunks_mut(2 * side * pitch))
            .zip(solver.nodes.levels[0][start..].chunks_mut(2 * side * pitch));
        let bands = flight.bands.iter().enumerate().skip(turn).step_by(2).zip(windows);
        solver.threads.share(
            bands.filter(|((_, band), _)| !band.is_empty()),
            #[inline(always)]
            |job| {
                let ((row, band), (sums, levels)) = job;
                for flyers in band.chunks(BATCH) {
                    add(flyers, &storage.rules, rooms, (row * side) as i32, pitch, sums, levels);
                }
            },
        );
    }
}

/// How many flyers have their weights worked out together, as vectors.
const BATCH: usize = 32;

/// Adds one batch of flyers to `sums` and `levels`, which start at row `top` of the nodes.
#[inline(always)]
fn add(
    flyers: &[Flyer],
    rules: &Rules,
    rooms: &Rooms,
    top: i32,
    pitch: usize,
    sums: &mut [Sums],
    levels: &mut [Level],
) {
    let [mut volumes, mut corners] = [[0; BATCH]; 2];
    // Along each axis: the flyer's own place among the nodes, and its stencil's among the centres and the faces.
    let [mut own, mut centres, mut faces] = [[[Between(0); BATCH]; 2]; 3];
    for (i, flyer) in flyers.iter().enumerate().take(BATCH).filter(|(_, flyer)| !flyer.is(SPENT)) {
        // In sixteenths of a full cell.
        volumes[i] = (MASS.read(flyer.payload) as i32 + 128).clamp(256, 4096) >> 8;
        let stencil = Stencil::new(flyer.at, rooms);
        corners[i] = stencil.corners as i32;
        for axis in 0..2 {
            own[axis][i] = Between::centres(flyer.at[axis]);
            (centres[axis][i], faces[axis][i]) = (stencil.centres[axis], stencil.faces[axis]);
        }
    }
    // For the left faces, the top faces and the centres.
    let (mut firsts, mut shares) = ([[0; BATCH]; 3], [[[0; BATCH]; 4]; 3]);
    let mut nearest = [0; BATCH];
    for i in 0..BATCH {
        let index = |x: i32, y: i32| (y - top) * pitch as i32 + x;
        let (x, y) = (centres[0][i], centres[1][i]);
        let places = [(faces[0][i], y), (x, faces[1][i]), (own[0][i], own[1][i])];
        for kind in 0..3 {
            let (x, y) = places[kind];
            firsts[kind][i] = index(x.node(), y.node());
            for (share, weight) in shares[kind].iter_mut().zip(weights(x, y)) {
                // The share is rounded up, so that every node that the flyer will read from has some weight.
                share[i] = (weight * volumes[i] + 255) >> 8;
            }
        }
        for (corner, share) in shares[2].iter_mut().enumerate() {
            share[i] *= corners[i] >> corner & 1;
        }
        nearest[i] = index(x.nearest(), y.nearest());
    }

    for (i, flyer) in flyers.iter().enumerate().take(BATCH) {
        if corners[i] == 0 {
            continue;
        }
        for kind in 0..3 {
            let (upper, lower) = sums[firsts[kind][i] as usize..][..pitch + 2].split_at_mut(pitch);
            let ([a, b, ..], [c, d]) = (upper, lower) else { continue };
            for (corner, sums) in [a, b, c, d].into_iter().enumerate() {
                let weight = shares[kind][corner][i];
                match sums.faces.get_mut(kind) {
                    Some([momentum, total]) => {
                        *momentum = momentum.wrapping_add(weight * flyer.velocity[kind]);
                        *total += weight;
                    }
                    None => sums.volume += weight,
                }
            }
        }
        let (sums, entry) = (&mut sums[nearest[i] as usize], rules.entry(flyer.id.into()));
        sums.count += 1;
        sums.liquid += i32::from(entry.is(FLUID));
        sums.heft += entry.heft as i32;
        sums.pressure = sums.pressure.wrapping_add(flyer.pressure);
        if flyer.unrest != 0 {
            let row = (centres[1][i].nearest() - top) as usize * pitch;
            for (column, toll) in beside(centres[0][i], side_toll(entry.is(FLUID))) {
                levels[row + column as usize].raise(i32::from(flyer.unrest) - toll);
            }
        }
    }
}
