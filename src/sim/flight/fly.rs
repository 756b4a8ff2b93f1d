//! Gives each flyer the pressure's push, moves it, and decides whether it is spent.

use super::FlightSolver;
use super::constants::{
    ALONE, BLASTED, CALM, DENSE, DRY_FADE, FALL_GAIN, FLOW_GAIN, GENTLE, GRID_SHARE, HARD_LANDING,
    IMPACT_GAIN, LEFTWARD, MOST_MADE, SAND_FRICTION, SKID_FRICTION, SPENT, WET_FADE, side_toll,
};
use super::flyers::{Flight, Flyer, pick, sift};
use super::nodes::{Between, Flow, Nodes, weights};
use super::room::{Room, Rooms};
use super::stencil::{BATCH, Lanes, Stencil, beside};
use crate::base::fixed::{CELL_BITS, ONE, capped, extent, scale_down};
use crate::rules::{FLUID, Rules, random};
use crate::storage::Storage;
use crate::storage::grain::Grain;
use crate::{Edges, EventKind};

pub fn fly(solver: &mut FlightSolver, flight: &mut Flight, storage: &mut Storage) {
    let left = solver.threads.share(
        flight.bands.iter_mut().enumerate().filter(|(_, band)| !band.is_empty()),
        #[inline(always)]
        |(row, band)| {
            let (flying, mut batch) = (pick(band, |flyer| !flyer.is(SPENT)), Batch::default());
            for slots in flying.chunks(BATCH) {
                batch.load(band, slots, &storage.rules);
                batch.gather(&solver.nodes);
                batch.push(slots.len());
                batch.advance(band, slots, storage, &solver.rooms);
                batch.finish();
                batch.store(band, slots);
            }
            sift(band, row, flying, |_| {})
        },
    );
    left.into_iter().flatten().for_each(|flyer| flight.add(flyer));
}

/// Some flyers on their way through a tick. Lanes that have no flyer keep an earlier one, or zeros.
#[derive(Default)]
struct Batch {
    start: [Lanes; 2],
    before: [Lanes; 2],
    corners: Lanes,
    /// For a liquid, the speed that it loses to friction in a crowd, in 1024ths. It is 0 for sand.
    viscosity: Lanes,
    blasted: Lanes,
    pressure: Lanes,
    unrest: Lanes,

    /// The greatest fill of the nodes in reach, and what they have of `Flow::PRESSED` and `Flow::SUPPORTED`.
    fill: Lanes,
    crowd: Lanes,
    /// The crowd's velocity, and how much of it is the pressure's doing.
    flow: [Lanes; 2],
    push: [Lanes; 2],

    velocity: [Lanes; 2],
    travel: [Lanes; 2],
    end: [Lanes; 2],
    /// A bit for each axis along which it was stopped, with [`GROUNDED`] and [`ENDED`].
    contact: Lanes,
}

/// There is no room under the flyer.
const GROUNDED: i32 = 4;
/// Its flight is over.
const ENDED: i32 = 8;
/// A crowd in the air has nothing to rub against, so it keeps its momentum. One that has both of these rubs.
const BORNE: i32 = Flow::PRESSED | Flow::SUPPORTED;

#[expect(clippy::needless_range_loop, reason = "one index picks a lane in many arrays")]
impl Batch {
    #[inline(always)]
    fn load(&mut self, band: &[Flyer], slots: &[u32], rules: &Rules) {
        for (i, &slot) in slots.iter().enumerate().take(BATCH) {
            let flyer = &band[slot as usize];
            for axis in 0..2 {
                (self.start[axis][i], self.before[axis][i]) =
                    (flyer.at[axis], flyer.velocity[axis]);
            }
            let entry = rules.entry(flyer.id.into());
            self.viscosity[i] =
                if entry.is(FLUID) { 2 + ((random::CERTAIN - entry.pace) >> 16) as i32 } else { 0 };
            (self.corners[i], self.blasted[i]) = (flyer.waited.into(), flyer.is(BLASTED).into());
            (self.pressure[i], self.unrest[i]) = (flyer.pressure, flyer.unrest.into());
        }
    }

    /// Reads the nodes around each flyer.
    #[inline(always)]
    fn gather(&mut self, nodes: &Nodes) {
        let pitch = nodes.pitch as u32 as usize;
        // For the left faces, the top faces and the centres.
        let (mut firsts, mut shares) = ([[0; BATCH]; 3], [[[0; BATCH]; 4]; 2]);
        let (mut nearest, mut sides, mut tolls) = ([0; BATCH], [[0; BATCH]; 2], [[0; BATCH]; 2]);
        for i in 0..BATCH {
            let at = [self.start[0][i], self.start[1][i]];
            let Stencil { centres: [x, y], faces } = Stencil::new(at, self.corners[i]);
            let places =
                [(faces[0], y), (x, faces[1]), (Between::centres(at[0]), Between::centres(at[1]))];
            for kind in 0..3 {
                let (x, y) = places[kind];
                firsts[kind][i] = (y.node() + 1) * pitch as i32 + x.node();
            }
            for axis in 0..2 {
                let weights = weights(places[axis].0, places[axis].1);
                for corner in 0..4 {
                    shares[axis][corner][i] = weights[corner];
                }
            }
            let (row, beside) =
                ((y.nearest() + 1) * pitch as i32, beside(x, side_toll(self.viscosity[i] != 0)));
            nearest[i] = row + x.nearest();
            for side in 0..2 {
                (sides[side][i], tolls[side][i]) = (row + beside[side].0, beside[side].1);
            }
        }

        let (mut words, mut pressures, mut unrest) =
            ([[[0; BATCH]; 4]; 3], [0; BATCH], [[0; BATCH]; 2]);
        for i in 0..BATCH {
            for kind in 0..3 {
                let flows = &nodes.flows[firsts[kind][i] as u32 as usize..][..pitch + 2];
                for (corner, node) in [0, 1, pitch, pitch + 1].into_iter().enumerate() {
                    words[kind][corner][i] =
                        *flows[node].faces.get(kind).unwrap_or(&flows[node].crowd);
                }
            }
            pressures[i] = nodes.flows[nearest[i] as usize].pressure;
            for side in 0..2 {
                unrest[side][i] = i32::from(nodes.unrest[0][sides[side][i] as usize]);
            }
        }

        for i in 0..BATCH {
            let (mut fill, mut crowd) = (0, 0);
            for corner in 0..4 {
                let word = words[2][corner][i] & -(self.corners[i] >> corner & 1);
                (fill, crowd) = (fill.max(word & !BORNE), crowd | word & BORNE);
            }
            (self.fill[i], self.crowd[i]) = (fill, crowd);
            for axis in 0..2 {
                let (mut flow, mut push) = (0, 0);
                for corner in 0..4 {
                    let (word, share) = (words[axis][corner][i], shares[axis][corner][i]);
                    (flow, push) = (flow + share * (word >> 16), push + share * (word << 16 >> 16));
                }
                (self.flow[axis][i], self.push[axis][i]) =
                    (scale_down(flow, 12), scale_down(push, 12));
            }
            // Going only half way damps the swings of a deep pool, which one solve cannot reach the bottom of.
            self.pressure[i] =
                (self.pressure[i] + if crowd & Flow::PRESSED != 0 { pressures[i] } else { 0 }) / 2;
            let reached = (unrest[0][i] - tolls[0][i]).max(unrest[1][i] - tolls[1][i]);
            self.unrest[i] = self.unrest[i].max(if self.corners[i] == 0 { 0 } else { reached });
        }
    }

    /// Works out how far each flyer is to go, and its velocity.
    #[inline(always)]
    fn push(&mut self, count: usize) {
        // The speed lost to friction, in 1024ths. It follows a liquid's viscosity, or the push that holds sand up.
        let mut lost = self.viscosity;
        for i in (0..count.min(BATCH)).filter(|&i| self.viscosity[i] == 0 && self.crowd[i] == BORNE)
        {
            let [push, flow] =
                [[self.push[0][i], self.push[1][i]], [self.flow[0][i], self.flow[1][i]]];
            lost[i] = extent(push) * SAND_FRICTION * 16 / extent(flow).max(1);
        }
        for axis in 0..2 {
            for i in 0..BATCH {
                let (own, flow) = (self.before[axis][i], self.flow[axis][i]);
                let pressed = self.crowd[i] & Flow::PRESSED != 0;
                let crowded = (pressed | (self.fill[i] >= DENSE)) & (self.blasted[i] == 0);
                // The flyer moves with the crowd, but keeps most of its own velocity for when it is alone again.
                let pushed = own + self.push[axis][i];
                let blended = pushed + scale_down((flow - pushed) * GRID_SHARE, 6);
                let kept = 1024 - if self.crowd[i] == BORNE { lost[i].min(1024) } else { 0 };
                self.velocity[axis][i] = if crowded { scale_down(blended * kept, 10) } else { own };
                self.travel[axis][i] = if crowded { scale_down(flow * kept, 10) } else { own };
            }
        }
    }

    /// Moves each flyer as far as there is room.
    #[inline(always)]
    fn advance(&mut self, band: &mut [Flyer], slots: &[u32], storage: &Storage, rooms: &Rooms) {
        for (i, &slot) in slots.iter().enumerate().take(BATCH) {
            let (flyer, travel) =
                (&mut band[slot as usize], [self.travel[0][i], self.travel[1][i]]);
            let ([x, y], end) = (flyer.place(), [flyer.at[0] + travel[0], flyer.at[1] + travel[1]]);
            let [end_x, end_y] = [end[0] >> CELL_BITS, end[1] >> CELL_BITS];
            let mut contact = 0;
            if rooms.is_all_free([x.min(end_x), y.min(end_y)], [x.max(end_x), y.max(end_y)]) {
                flyer.at = end;
            } else if rooms.is(Room::Free, [x, y]) {
                let blocked;
                (flyer.at, blocked) =
                    walk([x, y], end, [travel[0].signum(), travel[1].signum()], rooms);
                let out = blocked != [false; 2] && strike(flyer, storage, travel, blocked);
                contact =
                    i32::from(blocked[0]) | i32::from(blocked[1]) << 1 | (ENDED * i32::from(out));
            } else {
                contact = ENDED;
            }
            let [x, y] = flyer.place();
            self.contact[i] = contact | (GROUNDED * i32::from(!rooms.is(Room::Free, [x, y + 1])));
            (self.end[0][i], self.end[1][i]) = (flyer.at[0], flyer.at[1]);
        }
    }

    /// Applies the friction of what stopped each flyer, and decides on its unrest and whether it flies on.
    #[inline(always)]
    fn finish(&mut self) {
        for i in 0..BATCH {
            let (liquid, contact, fill) = (self.viscosity[i] != 0, self.contact[i], self.fill[i]);
            let friction = if liquid { 2 } else { SKID_FRICTION };
            let [mut x, mut y] = [self.velocity[0][i], self.velocity[1][i]];
            [x, y] = if contact & 1 != 0 { [0, rubbed(y, x, friction)] } else { [x, y] };
            [x, y] = if contact & 2 != 0 { [rubbed(x, y, friction), 0] } else { [x, y] };
            [x, y] = [capped(x), capped(y)];
            (self.velocity[0][i], self.velocity[1][i]) = (x, y);

            // The speed is how far the flyer really went, since a crowd can press against a wall at any velocity.
            let speed =
                extent([self.end[0][i] - self.start[0][i], self.end[1][i] - self.start[1][i]]);
            let change = extent([x - self.before[0][i], y - self.before[1][i]]);
            let borne = self.crowd[i] == BORNE;
            let flowing = (speed - CALM) * if borne { FLOW_GAIN } else { FALL_GAIN };
            let shock = if liquid { flowing } else { (change - GENTLE).max(0) * IMPACT_GAIN };
            // A jammed crowd is pushed and stopped in every tick, but does no work.
            let shock = if speed > CALM { shock } else { 0 };
            let made = ((shock * (fill.min(256) - ALONE).max(0)) >> 18).min(MOST_MADE);
            let kept = self.unrest[i] - if liquid { WET_FADE } else { DRY_FADE };
            self.unrest[i] = kept.max(made);

            let grounded = (contact & GROUNDED != 0) & (y >= 0);
            let calm = (self.unrest[i] == 0) & (speed < CALM);
            self.contact[i] |=
                ENDED * i32::from((calm & (grounded | borne)) | (grounded & (fill < ALONE)));
        }
    }

    #[inline(always)]
    fn store(&self, band: &mut [Flyer], slots: &[u32]) {
        for (i, &slot) in slots.iter().enumerate().take(BATCH) {
            let flyer = &mut band[slot as usize];
            flyer.set(BLASTED, false);
            (flyer.velocity, flyer.waited) = ([self.velocity[0][i], self.velocity[1][i]], 0);
            (flyer.pressure, flyer.unrest) = (self.pressure[i], self.unrest[i] as u8);
            if self.contact[i] & ENDED != 0 {
                flyer.set(SPENT, true);
                flyer.set(LEFTWARD, random::mix(flyer.name) & 1 != 0);
                (flyer.velocity, flyer.pressure, flyer.unrest) = Default::default();
            }
        }
    }
}

/// What is left of a `speed` along a wall that has taken the speed `lost`. `friction` is in 64ths.
#[inline(always)]
fn rubbed(speed: i32, lost: i32, friction: i32) -> i32 {
    let most = (lost.abs() * friction) >> 6;
    speed - speed.max(-most).min(most)
}

/// Deals with a flyer that was `blocked` along some axes. Returns whether it has left the world.
#[inline(never)]
fn strike(flyer: &mut Flyer, storage: &Storage, travel: [i32; 2], blocked: [bool; 2]) -> bool {
    let (at, layout, events) = (flyer.place(), storage.layout(), &storage.flags.events);
    let next = [0, 1].map(|k| at[k] + if blocked[k] { travel[k].signum() } else { 0 });
    let out = storage.open_edges().includes(Edges::passed(next, [layout.width, layout.height]));
    if out {
        events.lose(flyer.load(), at[0], at[1]);
        flyer.hold(Grain::default());
    } else if (0..2).any(|k| blocked[k] && flyer.velocity[k].abs() >= HARD_LANDING) {
        events.note(EventKind::Landed, flyer.load(), at[0], at[1]);
    }
    out
}

/// Goes from cell to cell, along one axis at a time so that it cannot slip through a diagonal wall.
#[inline(never)]
fn walk(
    mut cell: [i32; 2],
    mut end: [i32; 2],
    way: [i32; 2],
    rooms: &Rooms,
) -> ([i32; 2], [bool; 2]) {
    let whole = [0, 1].map(|axis| ((end[axis] >> CELL_BITS) - cell[axis]).abs());
    let (mut to_go, mut blocked) = (whole, [false; 2]);
    while to_go != [0, 0] {
        let across = to_go[1] == 0 || (2 * to_go[0] - 1) * whole[1] > (2 * to_go[1] - 1) * whole[0];
        let axis = usize::from(!across || to_go[0] == 0);
        let next =
            if axis == 0 { [cell[0] + way[0], cell[1]] } else { [cell[0], cell[1] + way[1]] };
        if rooms.is(Room::Free, next) {
            (cell, to_go[axis]) = (next, to_go[axis] - 1);
        } else {
            end[axis] = cell[axis] * ONE + ONE / 2 + way[axis] * (ONE / 2 - 1);
            (blocked[axis], to_go[axis]) = (true, 0);
        }
    }
    (end, blocked)
}
