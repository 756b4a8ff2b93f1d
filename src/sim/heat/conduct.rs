//! Works out each cell's new heat, from the cells as they were before the pass.
//!
//! The GPU leaves the results for `change` to store. The CPU stores them once it has them all, and hands over only
//! the cells that are to change.

use super::HeatSolver;
use super::change::{due, may_be_due};
use super::radiate::{View, radiate};
use super::rows::Tiles;
use crate::base::heat::Heat;
use crate::engine::blocks::BlockRunner;
use crate::engine::params::Params;
use crate::layout::payload::SIDECAR;
use crate::layout::{CARRIES, FULL, MASS, TILE, ones};
use crate::rules::thermal::{EASE_SCALE, RECOVERY_BITS, Thermal};
use crate::rules::traits::empty;
use crate::storage::Storage;
use crate::storage::heat::{HeatRow, nonzero};
use crate::storage::planes::by_material;

const SIDE: usize = TILE as usize;

/// A block row, with the cell to each side of it. A cell outside the world has no ease.
#[derive(Clone, Copy)]
struct Line {
    temperatures: [i32; SIDE + 2],
    eases: [i32; SIDE + 2],
}

/// What is to become of a block row.
struct Update {
    y: i32,
    heat: HeatRow,
    changed: u32,
    due: u32,
}

impl HeatSolver {
    pub fn conduct(&mut self, runner: &mut BlockRunner, storage: &mut Storage, params: Params) {
        let (near, lit) = (storage.flags.stirred[1].spread(1), self.tiles.radiant.spread(1));
        let tiles = runner.awake.iter().filter(|&(x, y)| params.sleepless != 0 || near.get(x, y));
        let results = runner.threads.share(
            tiles,
            #[inline(always)]
            |(x, y)| {
                let updates = runner.threads.widest(
                    #[inline(always)]
                    || conduct_tile(storage, &self.tiles, [x, y], lit.get(x, y)),
                );
                ([x, y], updates)
            },
        );
        let index = storage.planes.index;
        for (x, y) in Vec::from_iter(runner.awake.iter()) {
            runner.hand_over(index, [x, y], &[0; SIDE]);
        }
        for (tile, updates) in results.into_iter().filter(|(_, updates)| !updates.is_empty()) {
            let (x, mut all_due) = ((tile[0] * TILE) as i32, [0; SIDE]);
            for Update { y, heat, changed, due } in updates {
                all_due[y as usize % SIDE] = due;
                if changed != 0 {
                    storage.planes.set_heat_row(x, y, &heat);
                    storage.flags.repaint(x, y, changed);
                    storage.flags.stir(x, y);
                }
            }
            runner.hand_over(index, tile, &all_due);
        }
    }
}

#[inline(always)]
fn mass_at(storage: &Storage, x: i32, y: i32) -> u32 {
    MASS.of(storage.planes.payloads[SIDECAR][storage.planes.index.cell(x, y)])
}

impl Line {
    #[inline(always)]
    fn load(&mut self, storage: &Storage, x: i32, y: i32) {
        let (planes, layout) = (&storage.planes, storage.layout());
        let [mut temperatures, mut eases] = [[0; SIDE]; 2];
        if layout.inside(x, y) == 0 {
            self.eases = [0; _];
            return;
        }
        let heat = planes.heat_row(x, y);
        for (material, cells) in by_material(planes.ids(x, y), layout.inside(x, y)) {
            let thermal = storage.rules.thermal(material.0.into());
            // With no branch, this becomes a few vector instructions.
            for (bit, &heat) in heat.iter().enumerate() {
                let own = -i32::from(cells & 1 << bit != 0);
                temperatures[bit] |= own & thermal.temperature(Heat(heat));
                eases[bit] |= own & thermal.ease;
            }
        }
        self.temperatures[1..=SIDE].copy_from_slice(&temperatures);
        self.eases[1..=SIDE].copy_from_slice(&eases);
        for bit in ones(planes.plane(x, y, CARRIES)) {
            let ease = &mut self.eases[bit as usize + 1];
            *ease = *ease * mass_at(storage, x + bit as i32, y) as i32 / FULL as i32;
        }
    }

    /// Loads the cells beside the row, where they touch one of some `cells`.
    #[inline(always)]
    fn load_ends(&mut self, storage: &Storage, x: i32, y: i32, cells: u32) {
        for (at, x, end) in [(0, x - 1, 1), (SIDE + 1, x + TILE as i32, 1 << 31)] {
            self.eases[at] = 0;
            if cells & end != 0 && (x as u32) < storage.layout().width {
                let grain = storage.planes.rows().grain(x, y);
                let thermal = storage.rules.thermal(grain.id);
                self.temperatures[at] = thermal.temperature(grain.heat());
                self.eases[at] = thermal.ease * MASS.read(grain.payload) as i32 / FULL as i32;
            }
        }
    }
}

/// For each cell of a row, the sum of its faces' fluxes, and how many of them have any.
#[inline(always)]
fn fluxes([up, here, down]: [&Line; 3]) -> [[i32; SIDE]; 2] {
    let [mut net, mut flowing] = [[0; SIDE]; 2];
    for (other, first) in [(up, 1), (down, 1), (here, 0), (here, 2)] {
        for bit in 0..SIDE {
            let ease = here.eases[bit + 1].min(other.eases[bit + first]);
            // Division rounds toward zero, so both cells see the same flux.
            let flux =
                (other.temperatures[bit + first] - here.temperatures[bit + 1]) * ease / EASE_SCALE;
            net[bit] += flux;
            flowing[bit] += i32::from(flux != 0);
        }
    }
    [net, flowing]
}

#[inline(always)]
fn conduct_tile(storage: &Storage, tiles: &Tiles, place: [u32; 2], is_lit: bool) -> Vec<Update> {
    let ([x, top], uneven) = (
        place.map(|along| (along * TILE) as i32),
        tiles.around(place, |tile| &tile.uneven).spread(),
    );
    let view = if is_lit { View::new(tiles, place) } else { None };
    let air_conducts = storage.rules.thermal(0).ease != 0;
    let (mut updates, mut flows) = (Vec::new(), Flows { air_conducts, ..Flows::default() });
    // Rows take turns in these three. `next` is the first row that none has held yet.
    let (mut lines, mut next) = ([Line { temperatures: [0; _], eases: [0; _] }; 3], -1);
    for row in 0..(TILE as i32).min(storage.layout().height as i32 - top) {
        let (y, mut cells) = (top + row, uneven[row as usize]);
        if let Some(view) = &view {
            cells |= radiate(storage, view, [x, top], row, &mut flows.gains);
        }
        if cells == 0 {
            continue;
        }
        let slot = |row: i32| (row + 1) as usize % 3;
        for row in next.max(row - 1)..row + 2 {
            lines[slot(row)].load(storage, x, top + row);
        }
        next = row + 2;
        lines[slot(row)].load_ends(storage, x, y, cells);
        [flows.net, flows.flowing] =
            fluxes([&lines[slot(row - 1)], &lines[slot(row)], &lines[slot(row + 1)]]);
        let update = flows.update(storage, x, y, cells);
        flows.gains = [0; SIDE];
        if update.changed | update.due != 0 {
            updates.push(update);
        }
    }
    updates
}

/// What reaches each cell of a row: the sum of its faces' fluxes, how many of them have any, and its radiation.
#[derive(Default)]
struct Flows {
    net: [i32; SIDE],
    flowing: [i32; SIDE],
    gains: [i32; SIDE],
    air_conducts: bool,
}

impl Flows {
    /// What becomes of some `cells` of the block row.
    #[inline(always)]
    fn update(&self, storage: &Storage, x: i32, y: i32, cells: u32) -> Update {
        let (planes, ids) = (&storage.planes, storage.planes.ids(x, y));
        let (old, carries) = (planes.heat_row(x, y), planes.plane(x, y, CARRIES));
        let mut update = Update { y, heat: old, changed: 0, due: 0 };
        for (material, cells) in by_material(ids, cells & !empty(&ids)) {
            let (id, thermal) = (material.0.into(), storage.rules.thermal(material.0.into()));
            // With no branch and a constant mass, this becomes vector instructions.
            for (bit, heat) in update.heat.iter_mut().enumerate() {
                let own = u32::from(cells & !carries & 1 << bit != 0).wrapping_neg();
                *heat ^= own & (*heat ^ self.next_heat(bit, thermal, Heat(old[bit]), FULL).0);
            }
            for bit in ones(cells & carries).map(|bit| bit as usize) {
                let mass = mass_at(storage, x + bit as i32, y);
                update.heat[bit] = self.next_heat(bit, thermal, Heat(old[bit]), mass).0;
            }
            let mut beyond = HeatRow::default();
            for (beyond, &heat) in beyond.iter_mut().zip(&update.heat) {
                *beyond = may_be_due(thermal, Heat(heat)).into();
            }
            for bit in ones(cells & nonzero(&beyond)) {
                update.due |=
                    u32::from(due(id, thermal, Heat(update.heat[bit as usize])).is_some()) << bit;
            }
        }
        update.changed = nonzero(&std::array::from_fn(|bit| update.heat[bit] ^ old[bit]));
        update
    }

    /// A cell's heat after it has taken in what reaches it, and has recovered.
    #[inline(always)]
    fn next_heat(&self, bit: usize, thermal: &Thermal, old: Heat, mass: u32) -> Heat {
        let glow = self.gains[bit] / EASE_SCALE * mass as i32 / FULL as i32;
        let (net, flowing) = (self.net[bit] + glow, self.flowing[bit] + i32::from(glow != 0));
        let (content, gain) = (old.content(mass), net * thermal.lightness);
        let (least, most) =
            ((thermal.low - thermal.own) * mass as i32, (thermal.high - thermal.own) * mass as i32);
        let gap = (content + gain).max(least).min(most);
        let (size, fraction) = (gap.unsigned_abs(), (1 << RECOVERY_BITS) - 1);
        let mut back = (size >> RECOVERY_BITS) * thermal.recovery
            + (((size & fraction) * thermal.recovery) >> RECOVERY_BITS);
        if flowing == 0 && thermal.recovery != 0 {
            // A share of what is left would take for ever to close the gap.
            back = back.max(size.min(thermal.lightness as u32));
        }
        let change = gain - gap.signum() * back as i32;
        // A change that rounding alone could have caused is dropped, or cells in a steady flow would flicker for ever.
        // Where heat is conserved, nothing is dropped.
        let dead_band = match thermal.recovery {
            0 => (flowing + 1) / 2 * i32::from(self.air_conducts),
            _ => (3 * flowing + 3) / 4,
        };
        if change.abs() > dead_band * thermal.lightness {
            Heat::of_content(content + change, mass)
        } else {
            old
        }
    }
}
