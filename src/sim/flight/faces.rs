//! Turns each node's sums into velocities, and finds what lies between it and its neighbours.

use super::FlightSolver;
use super::constants::{AIR_TOLL, DRY_TOLL, MAX_PRESSURE, SUPPORTED, WET_TOLL};
use super::nodes::{Level, Site, Sums, each_node, each_run};
use super::room::Room;
use crate::base::fixed::capped;
use crate::layout::NODE;
use crate::rules::WATER_HEFT;

pub fn faces(solver: &mut FlightSolver) {
    let (nodes, rooms) = (&mut solver.nodes, &solver.rooms);
    let (pitch, sums) = (nodes.pitch, &nodes.sums);
    each_run(
        solver.threads,
        &solver.aloft,
        pitch,
        &mut nodes.sites,
        #[inline(always)]
        |sites, first, [i, j]| {
            // One word of each of nine rows holds the cells around four nodes.
            for (group, sites) in sites.chunks_mut(4).enumerate() {
                let [x, y] = [i + 4 * group as i32, j].map(|along| NODE * along - 2);
                let (mut rows, mut clear) = ([Room::default(); 9], u32::MAX);
                for (y, row) in (y - 4..).zip(&mut rows) {
                    *row = rooms.from(x - 4, y);
                    clear &= row.free;
                }
                for (node, site) in sites.iter_mut().enumerate() {
                    let (at, shift) = (first + 4 * group + node, NODE as usize * node);
                    let before = [&sums[at - 1], &sums[at - pitch]];
                    // Most nodes are in the open, and passing a constant lets the compiler drop most of the work.
                    *site = match clear >> shift & 0x1ff {
                        0x1ff => survey([Room::OPEN; 9], &sums[at], before),
                        _ => survey(rows.map(|row| row.shifted(shift)), &sums[at], before),
                    };
                }
            }
        },
    );
    let sites = &nodes.sites;
    each_node(
        solver.threads,
        &solver.aloft,
        pitch,
        &mut nodes.levels[0],
        #[inline(always)]
        |level, at| {
            if sums[at].count | sums[at].volume != 0 {
                let pressure = (sums[at].pressure / sums[at].count.max(1)).clamp(0, MAX_PRESSURE);
                let [left, top] = sites[at].ease;
                let touches =
                    [left, top, sites[at + 1].ease[0], sites[at + pitch].ease[1]].contains(&0);
                let support = if touches && sites[at].fill != 0 { SUPPORTED } else { 0 };
                *level = Level::new(pressure, support, level.unrest());
            }
        },
    );
}

/// `rows` are nine of nine cells, with the node in the middle. `before` holds the nodes to its left and
/// above it.
#[inline(always)]
fn survey(rows: [Room; 9], here: &Sums, before: [&Sums; 2]) -> Site {
    let (mut free, mut loose) = ([rows[4].free, 0], [rows[4].loose, 0]);
    let mut frees = [0; 9];
    for place in 0..9 {
        frees[place] = rows[place].free;
        free[1] |= (rows[place].free >> 4 & 1) << place;
        loose[1] |= (rows[place].loose >> 4 & 1) << place;
    }
    let mut site = Site::default();
    for axis in 0..2 {
        let [momentum, weight] = here.faces[axis];
        if weight != 0 {
            site.velocity[axis] = capped(momentum / weight);
        }
        // Only a clear line between two centres is a way through, so no thin wall lets pressure by.
        if free[axis] & 31 == 31 {
            let (count, heft) = (here.count + before[axis].count, here.heft + before[axis].heft);
            site.ease[axis] =
                if count == 0 { 32 } else { (32 * WATER_HEFT as i32 * count / heft) as u8 };
        }
    }
    if here.volume != 0 {
        site.fill = (here.volume.min(1 << 20) * 16 / room(&frees).max(64)).min(1023) as u16;
    }

    // These are the top and bottom rows of the cells that the node stands for.
    let (mut wet, mut dry) = (0, 0);
    for row in [rows[2], rows[5]] {
        (wet, dry) = (wet | row.wet & 0x3c, dry | row.loose & !row.free & 0x3c);
    }
    let [side, up, down] = match () {
        () if wet != 0 || here.liquid >= 4 => [WET_TOLL, 0, WET_TOLL],
        () if dry != 0 || here.count >= 4 => [DRY_TOLL, 1, AIR_TOLL],
        () => [AIR_TOLL; 3],
    };
    let toll = |line: u32, toll: i32| if line & 31 == 31 { toll as u8 } else { u8::MAX };
    site.tolls = [
        toll(loose[0], side),
        toll(loose[0] >> 4, side),
        toll(loose[1], down),
        toll(loose[1] >> 4, up),
    ];
    site
}

/// How much of the space that a node gathers from is free and in its sight, out of 256.
#[inline(always)]
fn room(rows: &[u32; 9]) -> i32 {
    let weigh = |row: u32| {
        let left = !(!row & 0x1e | (!row & 0x1e) >> 1 | (!row & 0x1e) >> 2 | (!row & 0x1e) >> 3);
        let right = !(!row & 0xf0 | (!row & 0xf0) << 1 | (!row & 0xf0) << 2 | (!row & 0xf0) << 3);
        [0x10, 0x38, 0x7c, 0xfe].map(|near| (left & right & near).count_ones()).iter().sum::<u32>()
    };
    if rows[1..8].iter().fold(0xfe, |all, row| all & row) == 0xfe {
        return 256;
    }
    let (mut above, mut below, mut sum) = (rows[4], rows[4], 4 * weigh(rows[4]));
    for away in 1..4 {
        (above, below) = (above & rows[4 - away], below & rows[4 + away]);
        sum += (4 - away as u32) * (weigh(above) + weigh(below));
    }
    sum as i32
}
