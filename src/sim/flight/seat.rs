//! Has each flyer whose claim was the strongest trade places with its cell: for good if it is spent,
//! and otherwise until the next tick.

use super::claims::{is_open, strength};
use super::constants::{SEAT_ROUNDS, SHOWN, SPENT};
use super::flyers::{Flight, Flyer, sift};
use super::{FlightSolver, bands};
use crate::engine::params::Params;
use crate::layout::TILE;
use crate::rules::STATIC;
use crate::storage::Storage;
use crate::storage::grain::{FLYING, Grain};

pub fn seat(solver: &mut FlightSolver, flight: &mut Flight, storage: &mut Storage, params: Params) {
    let Storage { planes, rules, flags, .. } = storage;
    let (width, last) = (planes.index.layout.width as usize, params.phase + 1 == SEAT_ROUNDS);
    let places = planes.bands().zip(solver.claims.chunks_mut(width * TILE as usize));
    solver.threads.share(
        bands(flight, places),
        #[inline(always)]
        |(row, band, (mut rows, claims))| {
            let index = |flyer: &Flyer| {
                let [x, y] = flyer.place();
                y as usize % TILE as usize * width + x as usize
            };
            let mut changed = vec![[0; TILE as usize]; width.div_ceil(TILE as usize)];
            let mut only_air = true;
            for flyer in band.iter().filter(|flyer| !flyer.is(SHOWN)) {
                let [x, y] = flyer.place();
                let id = rows.id(x, y);
                if is_open(rules, flyer, id) {
                    only_air &= id == 0;
                    claims[index(flyer)] = claims[index(flyer)].max(strength(flyer));
                }
            }
            sift(
                band,
                row,
                #[inline(always)]
                |flyer| {
                    if flyer.is(SHOWN) {
                        return;
                    }
                    let [x, y] = flyer.place();
                    if claims[index(flyer)] == strength(flyer) {
                        claims[index(flyer)] = 0;
                        let old = if only_air { Grain::default() } else { rows.grain(x, y) };
                        let spent = flyer.is(SPENT);
                        let new = Grain { heading: if spent { 0 } else { FLYING }, ..flyer.load() };
                        rows.put(x, y, old, new);
                        changed[x as usize / TILE as usize][y as usize % TILE as usize] |=
                            1 << (x & 31);
                        if rules.entry(new.id).is(STATIC) {
                            flags.rebuild(x, y, 1);
                        }
                        flyer.hold(old);
                        flyer.set(SHOWN, !spent);
                        flyer.waited = 0;
                    } else if last && !flyer.is_held() {
                        flyer.waited += u8::from(flyer.is(SPENT));
                        flags.stir(x, y);
                    }
                },
            );
            for (x, tile) in
                (0..).step_by(TILE as usize).zip(&changed).filter(|(_, tile)| **tile != [0; 32])
            {
                let top = row as i32 * TILE as i32;
                flags.stir(x, top);
                (top..).zip(tile).for_each(|(y, &cells)| flags.repaint(x, y, cells));
            }
        },
    );
}
