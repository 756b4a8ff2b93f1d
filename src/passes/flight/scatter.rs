//! Adds each flyer to the nodes around it.

use super::Air;
use super::nodes::{Between, Level, Sums, weights};
use crate::Bitmap;
use crate::bitmap::flyers::Flyer;
use crate::layout::MASS;
use crate::rules::flight::{NODES_PER_TILE, SPENT};
use crate::rules::{FLUID, Rules};

pub fn scatter(air: &mut Air, bitmap: &Bitmap) {
    let (pitch, side) = (air.nodes.pitch, NODES_PER_TILE as usize);
    // A band's flyers reach two rows into the next band's nodes, so neighbours take turns.
    for turn in 0..2 {
        let start = (1 + turn * side) * pitch;
        let windows = (air.nodes.sums[start..].chunks_mut(2 * side * pitch))
            .zip(air.nodes.levels[0][start..].chunks_mut(2 * side * pitch));
        let bands = bitmap.flight.bands.iter().enumerate().skip(turn).step_by(2).zip(windows);
        air.crew.share(
            bands.filter(|((_, band), _)| !band.is_empty()),
            #[inline(always)]
            |job| {
                let ((row, band), (sums, levels)) = job;
                for flyers in band.chunks(BATCH) {
                    add(flyers, &bitmap.rules, (row * side) as i32, pitch, sums, levels);
                }
            },
        );
    }
}

/// The flyers whose weights are worked out together, as vectors.
const BATCH: usize = 32;

/// The nodes start at row `top`.
#[inline(always)]
fn add(
    flyers: &[Flyer],
    rules: &Rules,
    top: i32,
    pitch: usize,
    sums: &mut [Sums],
    levels: &mut [Level],
) {
    let [mut across, mut down, mut volumes] = [[0; BATCH]; 3];
    for (i, flyer) in flyers.iter().enumerate().take(BATCH) {
        // In sixteenths of a full cell.
        volumes[i] = (MASS.read(flyer.payload) as i32 + 128).clamp(256, 4096) >> 8;
        [across[i], down[i]] = flyer.at;
    }
    // For the left faces, the top faces and the centres.
    let (mut firsts, mut shares) = ([[0; BATCH]; 3], [[[0; BATCH]; 4]; 3]);
    let mut nearest = [0; BATCH];
    for i in 0..BATCH {
        let index = |x: i32, y: i32| (y - top) * pitch as i32 + x;
        let (x, y) = (Between::centres(across[i]), Between::centres(down[i]));
        let places = [(Between::faces(across[i]), y), (x, Between::faces(down[i])), (x, y)];
        for kind in 0..3 {
            let (x, y) = places[kind];
            firsts[kind][i] = index(x.node, y.node);
            for (share, weight) in shares[kind].iter_mut().zip(weights(x, y)) {
                // Rounded up, so that any node that it will read from has heard of it.
                share[i] = (weight * volumes[i] + 255) >> 8;
            }
        }
        nearest[i] = index(x.nearest(), y.nearest());
    }

    for (i, flyer) in flyers.iter().enumerate().take(BATCH).filter(|(_, flyer)| !flyer.is(SPENT)) {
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
        levels[nearest[i] as usize].raise(flyer.unrest.into());
    }
}
