//! Turns each node's sums into velocities, and finds what lies between it and its neighbours.

use super::FlightSolver;
use super::constants::{AIR_TOLL, DRY_TOLL, SINKING_TOLL, WET_TOLL};
use super::nodes::{Group, Nodes, SIDE, Site, Sums, Ways, bands, in_band, index};
use super::room::{Room, Rooms};
use crate::base::fixed::capped;
use crate::layout::NODE;
use crate::rules::WATER_HEFT;

/// A bit for each node of a group: in a row of cells, and in a word of bytes.
const NIBBLES: u64 = 0x1111_1111;
const BYTES: u64 = 0x0101_0101_0101_0101;

pub fn faces(solver: &mut FlightSolver) {
    let Nodes { pitch, sums, marks, ways, sites, groups, .. } = &mut solver.nodes;
    let (pitch, rooms, sums, marks) = (*pitch, &solver.rooms, &**sums, &**marks);
    let parts = bands(&mut ways.bytes, pitch * Ways::PLANES).zip(bands(sites, pitch)).zip(groups);
    solver.threads.share(
        (0..).step_by(SIDE).zip(&solver.aloft).zip(parts).filter(|((_, runs), _)| !runs.is_empty()),
        #[inline(always)]
        |((top, runs), ((ways, sites), groups))| {
            for (j, ways) in (top..).zip(ways.chunks_mut(pitch * Ways::PLANES)) {
                for i in runs.iter().cloned().flatten().map(|column| column as usize * SIDE) {
                    let first = [i as i32, j];
                    let group = Group { first, reached: reached(marks, pitch, first) };
                    let sites = &mut sites[in_band(pitch, first)..][..SIDE];
                    for (plane, bytes) in
                        survey(group, rooms, sums, pitch, sites).iter().enumerate()
                    {
                        ways[plane * pitch + i..][..SIDE].copy_from_slice(&bytes.to_le_bytes());
                    }
                    groups.extend((group.reached != 0).then_some(group));
                }
            }
        },
    );
}

/// The nodes of a group that have a mark among the 3×3 from each on.
#[inline(always)]
fn reached(marks: &[u8], pitch: usize, first: [i32; 2]) -> u8 {
    let (marks, mut bytes) = (&marks[index(pitch, first)..][..2 * pitch + SIDE + 2], 0);
    for at in 0..9 {
        bytes |=
            bytemuck::pod_read_unaligned::<u64>(&marks[at / 3 * pitch + at % 3..][..SIDE]).to_le();
    }
    (bytes.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

/// Fills in a group's `sites`, and returns its planes of [`Ways`].
#[inline(always)]
fn survey(
    group: Group,
    rooms: &Rooms,
    sums: &[Sums],
    pitch: usize,
    sites: &mut [Site],
) -> [u64; Ways::PLANES] {
    // Each node is in the middle of nine rows, and of nine cells that start at its own bit of `NIBBLES`.
    let [x, y] = [NODE * group.first[0] - 6, NODE * group.first[1] - 6];
    let (free, loose): ([u64; 9], [u64; 9]) =
        (rooms.from(Room::Free, x, y), rooms.from(Room::Loose, x, y));
    // Rows 2 and 5 are the top and the bottom of the cells that a node stands for.
    let wet: [u64; 4] = rooms.from(Room::Wet, x, y + 2);
    let mut wet = any_of_four(wet[0] | wet[3]);
    let mut dry = any_of_four(loose[2] & !free[2] | loose[5] & !free[5]);
    let mut eases = [[32; SIDE]; 2];
    for node in group.nodes() {
        let (at, own) = (index(pitch, node), node[0] as usize % SIDE);
        let (here, site) = (&sums[at], &mut sites[own]);
        for (axis, before) in [&sums[at - 1], &sums[at - pitch]].into_iter().enumerate() {
            let (momentum, weight) = ((here.faces[axis] >> 32) as i32, here.faces[axis] as i32);
            site.velocity[axis] = capped(momentum / weight.max(1)) as i16;
            let (count, heft) = (here.count + before.count, here.heft + before.heft);
            if heft != WATER_HEFT as i32 * count {
                eases[axis][own] = (32 * WATER_HEFT as i32 * count / heft) as u8;
            }
        }
        if here.volume != 0 {
            let mut rows = [0; 9];
            for (row, free) in rows.iter_mut().zip(free) {
                *row = (free >> (NODE as usize * own)) as u32;
            }
            site.fill = (here.volume.min(1 << 20) * 16 / room(&rows).max(64)).min(1023) as u16;
        }
        wet |= u64::from(here.liquid >= 4) << (NODE as usize * own);
        dry |= u64::from(here.count >= 4) << (NODE as usize * own);
    }

    let (wet, dry) = (to_bytes(wet), to_bytes(dry & !wet));
    let toll = |in_liquid: i32, in_sand: i32| {
        let all = |toll: i32| BYTES * u64::from(!(toll as u8));
        wet & all(in_liquid) | dry & all(in_sand) | !(wet | dry) & all(AIR_TOLL)
    };
    // Only a clear line between two centres is a way through, so no thin wall lets pressure or unrest by.
    [
        to_bytes(along(loose[4])) & toll(WET_TOLL, DRY_TOLL),
        to_bytes(along(loose[4]) >> NODE) & toll(WET_TOLL, DRY_TOLL),
        to_bytes(down(&loose[..5])) & toll(SINKING_TOLL, AIR_TOLL),
        to_bytes(down(&loose[4..])) & toll(0, 1),
        to_bytes(along(free[4])) & u64::from_le_bytes(eases[0]),
        to_bytes(down(&free[..5])) & u64::from_le_bytes(eases[1]),
    ]
}

/// For each node, whether a row has any of the four cells that the node stands for.
#[inline(always)]
fn any_of_four(row: u64) -> u64 {
    row >> 2 | row >> 3 | row >> 4 | row >> 5
}

/// For each node, whether a row has all five cells from the centre before it to its own.
#[inline(always)]
fn along(row: u64) -> u64 {
    row & row >> 1 & row >> 2 & row >> 3 & row >> 4
}

/// For each node, whether some rows all have the cell in its column.
#[inline(always)]
fn down(rows: &[u64]) -> u64 {
    rows.iter().fold(u64::MAX, |all, row| all & row) >> 4
}

/// Turns each node's bit of `NIBBLES` into a byte of ones.
#[inline(always)]
fn to_bytes(bits: u64) -> u64 {
    let bits = bits & NIBBLES;
    let halves = (bits | bits << 16) & 0x0000_ffff_0000_ffff;
    let quarters = (halves | halves << 8) & 0x00ff_00ff_00ff_00ff;
    ((quarters | quarters << 4) & BYTES) * 255
}

/// How much of the space that a node gathers from is free and in its sight, out of 256.
#[inline(always)]
fn room(rows: &[u32; 9]) -> i32 {
    let weigh = |row: u32| {
        let left = !(!row & 0x1e | (!row & 0x1e) >> 1 | (!row & 0x1e) >> 2 | (!row & 0x1e) >> 3);
        let right = !(!row & 0xf0 | (!row & 0xf0) << 1 | (!row & 0xf0) << 2 | (!row & 0xf0) << 3);
        // Each byte keeps the cells within one more of the middle, so the nearest count most.
        (((left & right & 255) * 0x0101_0101) & 0xfe7c_3810).count_ones()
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
