//! Has each flyer whose claim was the strongest trade places with its cell: for good if it is spent,
//! and otherwise until the next tick.

use super::claims::{is_open, strength};
use super::constants::{SEAT_ROUNDS, SHOWN, SPENT};
use super::flyers::{Flight, Flyer, pick, sift};
use super::{FlightSolver, bands};
use crate::engine::gpu::guard::lock;
use crate::engine::params::Params;
use crate::layout::TILE;
use crate::rules::STATIC;
use crate::storage::Storage;
use crate::storage::flags::Flags;
use crate::storage::grain::{FLYING, Grain};

pub fn seat(solver: &mut FlightSolver, flight: &mut Flight, storage: &mut Storage, params: Params) {
    let Storage { planes, rules, flags, .. } = storage;
    let (width, last) = (planes.index.layout.width as usize, params.phase + 1 == SEAT_ROUNDS);
    solver.threads.share(
        bands(flight, planes.bands()),
        #[inline(always)]
        |(row, band, mut rows)| {
            let spare = lock(&solver.claims).pop();
            let mut claims = spare.unwrap_or_else(|| vec![0; width * TILE as usize]);
            let index = |flyer: &Flyer| {
                let [x, y] = flyer.place();
                // The cells of a row of nodes lie together, as sorted flyers do.
                (y as usize % TILE as usize / 4 * width + x as usize) * 4 + y as usize % 4
            };
            let mut slots = pick(band, |flyer| !flyer.is(SHOWN));
            for flyer in slots.iter().map(|&slot| &band[slot as usize]) {
                let [x, y] = flyer.place();
                if rows.is_air(x, y) || is_open(rules, flyer, rows.id(x, y)) {
                    let claim = &mut claims[index(flyer)];
                    *claim = strength(flyer).max(*claim);
                }
            }
            let mut winners = 0;
            for at in 0..slots.len() {
                let flyer = &mut band[slots[at] as usize];
                let won = claims[index(flyer)] == strength(flyer);
                if last && !won && !flyer.is_held() {
                    flyer.waited += u8::from(flyer.is(SPENT));
                    flags.stir(flyer.place()[0], flyer.place()[1]);
                }
                slots[winners] = slots[at];
                winners += usize::from(won);
            }
            slots.truncate(winners);

            let mut changed = Changed::new(flags, row as i32 * TILE as i32, width);
            sift(
                band,
                row,
                slots,
                #[inline(always)]
                |flyer| {
                    let ([x, y], spent) = (flyer.place(), flyer.is(SPENT));
                    claims[index(flyer)] = 0;
                    let old = if rows.is_air(x, y) { Grain::default() } else { rows.grain(x, y) };
                    let new = Grain { heading: if spent { 0 } else { FLYING }, ..flyer.load() };
                    rows.put(x, y, old, new);
                    changed.add(x, y);
                    if rules.entry(new.id).is(STATIC) {
                        flags.rebuild(x, y, 1);
                    }
                    flyer.hold(old);
                    flyer.set(SHOWN, !spent);
                    flyer.waited = 0;
                },
            );
            changed.flag(flags);
            lock(&solver.claims).push(claims);
        },
    );
}

/// The cells of a band that have changed, gathered so that each tile and chunk is flagged only once.
struct Changed {
    top: i32,
    /// For each row, the band's first row in the same chunk, which stands for it in `tiles`.
    firsts: [u8; TILE as usize],
    tiles: Vec<[u32; TILE as usize]>,
}

impl Changed {
    fn new(flags: &Flags, top: i32, width: usize) -> Self {
        let mut firsts = [0; TILE as usize];
        for row in 1..firsts.len() {
            firsts[row] =
                if flags.starts_chunk(top + row as i32) { row as u8 } else { firsts[row - 1] };
        }
        Self { top, firsts, tiles: vec![[0; TILE as usize]; width.div_ceil(TILE as usize)] }
    }

    #[inline(always)]
    fn add(&mut self, x: i32, y: i32) {
        let row = usize::from(self.firsts[y as usize % TILE as usize]) % TILE as usize;
        self.tiles[x as usize / TILE as usize][row] |= 1 << (x & 31);
    }

    fn flag(self, flags: &Flags) {
        let tiles = (0..).step_by(TILE as usize).zip(&self.tiles);
        for (x, tile) in tiles.filter(|(_, tile)| **tile != [0; TILE as usize]) {
            flags.stir(x, self.top);
            (self.top..).zip(tile).for_each(|(y, &cells)| flags.repaint(x, y, cells));
        }
    }
}
