//! Adds each flyer to the nodes around it.

use super::nodes::{Between, Level, Sums, weights};
use super::{Air, share};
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
        share(air.threads, bands.filter(|((_, band), _)| !band.is_empty()), |job| {
            let ((row, band), (sums, levels)) = job;
            for flyer in band.iter().filter(|flyer| !flyer.is(SPENT)) {
                add(flyer, &bitmap.rules, (row * side) as i32, pitch, sums, levels);
            }
        });
    }
}

/// The nodes start at row `top`.
#[inline(always)]
fn add(
    flyer: &Flyer,
    rules: &Rules,
    top: i32,
    pitch: usize,
    sums: &mut [Sums],
    levels: &mut [Level],
) {
    let ([across, down], speeds) = (flyer.at, flyer.velocity);
    let centre = [Between::centres(across), Between::centres(down)];
    // In sixteenths of a full cell.
    let volume = (MASS.of(flyer.sidecar) as i32 + 128).clamp(256, 4096) >> 8;
    let places = [[Between::faces(across), centre[1]], [centre[0], Between::faces(down)], centre];
    for (kind, [x, y]) in places.into_iter().enumerate() {
        let first = (y.node - top) as usize * pitch + x.node as usize;
        let (upper, lower) = sums[first..first + pitch + 2].split_at_mut(pitch);
        for (corner, weight) in weights(x, y).into_iter().enumerate() {
            let sums = if corner < 2 { &mut upper[corner] } else { &mut lower[corner - 2] };
            // Rounded up, so that any node that it will read from has heard of it.
            let weight = (weight * volume + 255) >> 8;
            match sums.faces.get_mut(kind) {
                Some([momentum, total]) => {
                    *momentum = momentum.wrapping_add(weight * speeds[kind]);
                    *total += weight;
                }
                None => sums.volume += weight,
            }
        }
    }

    let nearest = (centre[1].nearest() - top) as usize * pitch + centre[0].nearest() as usize;
    let (sums, level) = (&mut sums[nearest], &mut levels[nearest]);
    sums.count += 1;
    let entry = rules.entry(flyer.id.into());
    sums.liquid += i32::from(entry.is(FLUID));
    sums.heft += entry.heft as i32;
    sums.pressure = sums.pressure.wrapping_add(flyer.pressure);
    level.unrest = level.unrest.max(flyer.unrest.into());
}
