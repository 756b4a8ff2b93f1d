//! What one resting cell does: pour, slide, push, spread or flow.
//!
//! "Ahead" is the way that the cell would fall or rise, and "behind" is the other way.

mod mass;

use crate::engine::blocks::Band;
use crate::engine::cells::{Cells, has};
use crate::layout::{TILE, bits_below};
use crate::rules::traits::{Traits, empty};
use crate::rules::{
    Channel, DISPLACES, Entry, FLUID, MIDDLE_HALF, PUSH_REACH, RISES, TRACKED, random,
};
use crate::storage::grain::{Grain, LEFT, RIGHT};
use crate::storage::lookouts::{left_bit, sees_drop_left, sees_drop_right};
use crate::storage::planes::holding;
use std::cmp::Ordering;

/// Gives each `restless` cell of a block row its turn. Returns whether any changed.
#[inline(never)]
pub fn slide_row(band: &mut Band, x: i32, y: i32, resting: u32, mut restless: u32) -> bool {
    let [mut up, mut here, mut down] = [y - 1, y, y + 1].map(|y| band.load(0, x, y));
    // Neither side always goes first.
    let [column, row] = band.origin.plus(x, y);
    let from_left = random::hash(band.params.shuffle, [column, !row]) & 1 == 0;
    let mut changed = false;
    while restless != 0 {
        let bit = if from_left { restless.trailing_zeros() } else { 31 - restless.leading_zeros() };
        let entry = band.rules.entry(here.id(bit));
        let (behind, ahead, ahead_y) =
            if entry.is(RISES) { (&down, &mut up, y - 1) } else { (&up, &mut down, y + 1) };
        let mut turn = Turn { band, entry, x, y, ahead_y, bit, behind, here: &mut here, ahead };
        changed |= turn.take(resting);
        restless &= !(1 << bit | (here.acted & !here.displaced()));
    }
    if changed {
        for (y, cells) in [(y - 1, &up), (y, &here), (y + 1, &down)] {
            band.store(x, y, cells);
        }
    }
    changed
}

struct Turn<'a, 'b> {
    band: &'a mut Band<'b>,
    entry: &'a Entry,
    x: i32,
    y: i32,
    ahead_y: i32,
    bit: u32,
    behind: &'a Cells<u32>,
    here: &'a mut Cells<u32>,
    ahead: &'a mut Cells<u32>,
}

impl Turn<'_, '_> {
    /// Returns whether anything changed.
    fn take(&mut self, resting: u32) -> bool {
        let (entry, bit) = (self.entry, self.bit);
        let grain = self.band.pick_up(self.here, self.x, self.y, bit);
        let displaced = has(self.here.displaced(), bit);
        if entry.is(TRACKED) && !displaced && self.pour(grain) {
            return true;
        }
        if !displaced && self.waits(grain) {
            return false;
        }
        let open = self.open(self.here, self.y);
        let open_ahead = self.open(self.ahead, self.ahead_y);
        let drops = open & open_ahead;
        let at = self.band.origin.plus(self.x + bit as i32, self.y);
        let coin = random::hash(self.band.params.shuffle, at);
        // A cell that has just moved in beside this one is no wall: it was air when the tick began.
        let passing = self.here.acted & self.band.rules.is.mobile.of(&self.here.ids);
        if displaced {
            return self.escape(open, passing, coin);
        }
        let slopes = sides((open | passing) & open_ahead, bit);
        let mut load = if entry.stride == 0 { 0 } else { self.load() };
        let mut slides = slopes != 0;
        let wet = if entry.is(TRACKED) { holding(&self.ahead.ids, grain.id) } else { 0 };
        if entry.is(TRACKED) && entry.stride != 0 {
            // The bed stays put and spreads instead, so that a flood is one pool right to its tip.
            load &= wet;
            slides &= has(wet, bit) || !self.clings(grain, drops);
        }
        // A fluid under load pushes instead, which carries far more off a steep face.
        if slides && !has(load, bit) {
            if self.holds_back(grain) {
                return false;
            }
            self.slide(grain, choose(slopes, grain.heading, coin));
            return true;
        }
        if entry.stride == 0 {
            return false;
        }

        // Under load: the run that this cell is in moves out, and the load drops into the holes.
        // It pushes through any of its own cells that are falling past.
        let own = holding(&self.here.ids, grain.id);
        let end = |side| toward(bit, side, span(own & self.here.acted, bit, side));
        let outlets = sides(open, end(LEFT)) & LEFT | sides(open, end(RIGHT)) & RIGHT;
        if outlets == 0 {
            return false;
        }
        let side = choose(outlets, 0, coin);
        let length = span(own, bit, side ^ (LEFT | RIGHT)).min(PUSH_REACH * entry.stride) as i32;
        let first = bit as i32 - if side == RIGHT { length } else { 0 };
        let run = bits_below(first + length + 1) & !bits_below(first);
        // Only this side can reach a cell at the block's edge, so taking it would favour this side.
        let loaded = run & resting & !self.here.acted & load & (!self.edges() | 1 << bit);
        if loaded != 0 {
            if self.holds_back(grain) {
                return false;
            }
            let end = end(side);
            self.push(loaded, end, side, path(open, drops, end, side).min(entry.stride), coin);
            return true;
        }

        if !entry.is(TRACKED) {
            return self.wander(grain, open, drops, coin);
        }
        // Over its own kind a tracked fluid is levelled as a pool instead. The bed spills onto it.
        let air = open & empty(&self.here.ids);
        let dry = if has(wet, bit) { air & !wet } else { air };
        self.spread(grain, dry, drops, coin) || self.wander(grain, open & !air, drops & !air, coin)
    }

    /// The cells at the ends of the block row, where the world goes on.
    fn edges(&self) -> u32 {
        let beyond = self.x + (TILE as i32) < self.band.index.layout.width as i32;
        u32::from(self.x > 0) | u32::from(beyond) << 31
    }

    /// What lies past the block's edge is unknown until the blocks shift, and choosing without it
    /// would favour the other side. Only a cell that is already heading inward goes ahead.
    fn waits(&self, grain: Grain) -> bool {
        if self.entry.is(TRACKED) {
            return !has(MIDDLE_HALF, self.bit);
        }
        has(self.edges(), self.bit) && grain.heading != if self.bit == 0 { RIGHT } else { LEFT }
    }

    /// Whether none of the cell's own kind is beside or behind it.
    fn is_lone(&self, grain: Grain) -> bool {
        let [behind, beside] = [self.behind, self.here].map(|row| holding(&row.ids, grain.id));
        !has(behind, self.bit) && sides(behind | beside, self.bit) == 0
    }

    /// Whether a thick liquid lets this chance to move go by. A cell that has run ahead of the rest
    /// lets more go by, so that they catch it up and no string of beads forms.
    fn holds_back(&self, grain: Grain) -> bool {
        if self.entry.pace == random::CERTAIN {
            return false;
        }
        let pace = if self.is_lone(grain) { self.entry.lone_pace } else { self.entry.pace };
        let x = self.x + self.bit as i32;
        // It stays awake for as long as it could move.
        self.band.flags.stir(x, self.y);
        !random::roll(
            self.band.params.shuffle ^ random::CREEP,
            self.band.origin.plus(x, self.y),
            pace,
        )
    }

    /// Moves a displaced cell past the `passing` ones to the nearest open cell, or else it would
    /// climb a whole stream of something heavier. It stays if one past the edge may be nearer.
    fn escape(&mut self, open: u32, passing: u32, coin: u32) -> bool {
        let end = |side| toward(self.bit, side, span(passing, self.bit, side));
        let (left, right) = (end(LEFT), end(RIGHT));
        let outlets = sides(open, left) & LEFT | sides(open, right) & RIGHT;
        let unseen = u32::from(has(self.edges() & 1, left)) * LEFT
            + u32::from(has(self.edges() & !1, right)) * RIGHT;
        let nearer = match (self.bit - left).cmp(&(right - self.bit)) {
            Ordering::Less => LEFT,
            Ordering::Greater => RIGHT,
            Ordering::Equal => 0,
        };
        let side = choose(outlets | unseen, nearer, coin);
        if outlets & side != 0 {
            self.shift(self.bit, toward(end(side), side, 1), side);
        }
        outlets & side != 0
    }

    /// The cells of a row that this material can enter.
    fn open(&self, cells: &Cells<u32>, y: i32) -> u32 {
        if !self.entry.is(DISPLACES) {
            return empty(&cells.ids) & self.band.inside(0, self.x, y);
        }
        self.band.rules.open(self.channel(), &self.band.traits(cells, self.x, y))
    }

    fn channel(&self) -> Channel {
        Channel { rises: self.entry.is(RISES), displaces: Some(self.entry.rank) }
    }

    /// The cells behind which something would follow into a hole.
    fn load(&self) -> u32 {
        let (rules, ids) = (self.band.rules, &self.behind.ids);
        let rises = rules.is.rises.of(ids);
        let load = rules.is.presses.of(ids) & if self.entry.is(RISES) { rises } else { !rises };
        if !self.entry.is(DISPLACES) {
            return load;
        }
        // The hole may hold a displaced fluid, which nothing lighter than this cell is sure to sink in.
        load & !rules
            .open(self.channel(), &Traits { fluid: u32::MAX, ..rules.traits(ids, u32::MAX) })
    }

    fn slide(&mut self, grain: Grain, side: u32) {
        let (x, to) = (self.x, toward(self.bit, side, 1));
        let displaced = self.band.pick_up(self.ahead, x, self.ahead_y, to);
        let heading = if self.entry.is(FLUID) { side } else { 0 };
        self.band.put_down(self.ahead, x, self.ahead_y, to, Grain { heading, ..grain });
        self.band.put_down(self.here, x, self.y, self.bit, pushed_back(displaced, side));
    }

    /// Moves up to `count` of the `loaded` cells, picked at random, to beyond the end of the run.
    fn push(&mut self, mut loaded: u32, end: u32, side: u32, count: u32, mut coin: u32) {
        for step in 1..=count.min(loaded.count_ones()) {
            coin = random::mix(coin.wrapping_add(step));
            let from = nth_one(loaded, ((coin >> 16) * loaded.count_ones()) >> 16);
            loaded &= !(1 << from);
            self.shift(from, toward(end, side, step), side);
        }
    }

    /// A free cell keeps its heading until it is blocked, and turns back only toward a drop.
    fn wander(&mut self, grain: Grain, open: u32, drops: u32, coin: u32) -> bool {
        let (bit, ways) = (self.bit, sides(open, self.bit));
        let side = if ways & grain.heading != 0 {
            grain.heading
        } else {
            let downhill = ways & self.drops_in_sight(open, drops);
            let options = if downhill == 0 && grain.heading == 0 { ways } else { downhill };
            if options == 0 {
                return false;
            }
            choose(options, 0, coin)
        };
        if self.holds_back(grain) {
            return false;
        }
        let distance = path(open, drops, bit, side).min(self.entry.stride);
        self.shift(bit, toward(bit, side, distance), side);
        true
    }

    /// The sides on which nothing lies between this cell and a drop.
    fn drops_in_sight(&self, open: u32, drops: u32) -> u32 {
        let lookout = |x| {
            self.band.lookouts[self.band.index.lookout(x, self.y)] >> left_bit(self.entry.channel)
        };
        let bit = self.bit as i32;
        sees_drop_left(open, drops, bits_below(bit), lookout(self.x)) * LEFT
            + sees_drop_right(open, drops, !bits_below(bit + 1), lookout(self.x + TILE as i32) >> 1)
                * RIGHT
    }

    /// Swaps two cells of the row; the first moves toward `side`.
    fn shift(&mut self, from: u32, to: u32, side: u32) {
        let (x, y) = (self.x, self.y);
        let [grain, displaced] = [from, to].map(|bit| self.band.pick_up(self.here, x, y, bit));
        let heading = if self.entry.is(FLUID) { side } else { 0 };
        self.band.put_down(self.here, x, y, to, Grain { heading, ..grain });
        self.band.put_down(self.here, x, y, from, pushed_back(displaced, side));
    }
}

/// Air, or a fluid that made way for a cell moving toward `side`.
fn pushed_back(grain: Grain, side: u32) -> Grain {
    Grain { heading: if grain.id == 0 { 0 } else { side ^ (LEFT | RIGHT) }, ..grain }
}

/// The sides on which a cell's neighbour is in `mask`.
fn sides(mask: u32, bit: u32) -> u32 {
    u32::from(has(mask << 1, bit)) * LEFT + u32::from(has(mask >> 1, bit)) * RIGHT
}

/// One of the `options`: the only one, or else the preferred one, or else by the coin.
fn choose(options: u32, preferred: u32, coin: u32) -> u32 {
    match (options, preferred) {
        (LEFT | RIGHT, _) => options,
        (_, 0) => LEFT + (coin & 1),
        _ => preferred,
    }
}

fn toward(bit: u32, side: u32, distance: u32) -> u32 {
    if side == LEFT { bit - distance } else { bit + distance }
}

/// How many cells in a row, starting beside `bit`, are in `mask`.
fn span(mask: u32, bit: u32, side: u32) -> u32 {
    if side == LEFT {
        (mask << (31 - bit) << 1).leading_ones()
    } else {
        (mask >> bit >> 1).trailing_ones()
    }
}

/// How far a cell can go: through open cells, as far as the first drop.
fn path(open: u32, drops: u32, bit: u32, side: u32) -> u32 {
    span(open, bit, side).min(span(open & !drops, bit, side) + 1)
}

/// The position of a word's `n`th set bit, counting from 0.
fn nth_one(word: u32, n: u32) -> u32 {
    [16, 8, 4, 2, 1].into_iter().fold(0, |at, step| {
        if (word & bits_below((at + step) as i32)).count_ones() <= n { at + step } else { at }
    })
}
