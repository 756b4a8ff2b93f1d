//! Lookouts: how a liquid learns of a drop further away than its block.
//!
//! Every 16th column edge of every row holds two bits for each channel: whether a cell that set
//! out from there to the left, or to the right, would come to a drop before anything blocked it.
//! The flow pass updates every other one each tick, and the relay pass those along a long shelf.
//! They follow from the cells except while they lag, so hashes and saves hold only the lag.

use super::Storage;
use super::slab::Slab;
use crate::layout::STRIP;
use crate::rules::Rules;
use crate::rules::traits::Traits;
use crate::rules::word::Word;

/// Every channel's bit for looking left.
pub const LEFT_BITS: u32 = 0x5555_5555;

/// A channel's bit for looking left; the next bit is for looking right.
pub const fn left_bit(channel: u32) -> u32 {
    2 * channel
}

/// 1 if the first of the cells `among` that is not a shelf, counting up from bit 0, is a drop.
/// If all are shelves, the answer lies `beyond`.
#[inline(always)]
pub fn sees_drop_right<W: Word>(open: W, drops: W, among: u32, beyond: W) -> W {
    let (stops, none) = ((drops | !open) & open.splat(among), open.none());
    stops.exceeds(none).pick((stops.lowest_bit() & drops).exceeds(none), beyond) & open.splat(1)
}

/// Like `sees_drop_right`, but counts down from bit 31.
#[inline(always)]
pub fn sees_drop_left<W: Word>(open: W, drops: W, among: u32, beyond: W) -> W {
    let (drops, walls) = (drops & open.splat(among), !open & open.splat(among));
    (drops | walls).exceeds(open.none()).pick(drops.exceeds(walls), beyond) & open.splat(1)
}

/// What a block row shows the lookout in its middle. Both words are laid out like a lookout: a left
/// bit tells of the left strip, and a right bit of the right.
#[derive(Clone, Copy)]
pub struct View<W> {
    /// The strip has a drop before anything that blocks.
    pub drops: W,
    /// The strip is all shelf, so the answer lies beyond it.
    pub clear: W,
}

impl<W: Word> View<W> {
    #[inline(always)]
    pub fn of(rules: &Rules, up: &Traits<W>, here: &Traits<W>, down: &Traits<W>) -> Self {
        let mut view = Self { drops: here.air.none(), clear: here.air.none() };
        for (number, &channel) in (0..).zip(&rules.channels) {
            let ahead = if channel.rises { up } else { down };
            view = view.with(number, rules.open(channel, here), rules.open(channel, ahead));
        }
        view
    }

    /// Makes the view from the air alone, which is all that the first two channels see.
    #[inline(always)]
    pub fn of_air(up: W, here: W, down: W) -> Self {
        Self { drops: here.none(), clear: here.none() }.with(0, here, down).with(1, here, up)
    }

    /// Adds the bits of one channel.
    #[inline(always)]
    fn with(self, number: u32, open: W, open_ahead: W) -> Self {
        let (none, drops) = (open.none(), open & open_ahead);
        let seen = sees_drop_left(open, drops, 0xffff, none)
            | sees_drop_right(open, drops, 0xffff_0000, none) << 1;
        let stops = drops | !open;
        let clear = (!(stops << 16).exceeds(none) & open.splat(1))
            | (!(stops >> 16).exceeds(none) & open.splat(2));
        Self {
            drops: self.drops | seen << left_bit(number),
            clear: self.clear | clear << left_bit(number),
        }
    }
}

/// A lookout that differs from what the cells imply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lag {
    /// The lookout's column, which is a multiple of 16 from 0 to the world's width.
    pub x: u32,
    pub y: u32,
    /// The bits that differ.
    pub bits: u32,
}

impl Storage {
    /// The lookouts that the flow pass would reach if no cell moved.
    pub(crate) fn steady_lookouts(&self) -> Slab<u32> {
        let (index, layout, rules) = (self.planes.index, self.layout(), &self.rules);
        let mut lookouts = Slab::zeroed(layout.rows() as usize * index.pitch);
        let columns = || (0..layout.width as i32).step_by(32);
        let row = |y: i32| -> Vec<Traits<u32>> {
            columns().map(|x| rules.traits(&self.planes.ids(x, y), layout.inside(x, y))).collect()
        };
        let mut rows = [row(-1), row(-1), row(0)];
        let mut strips = Vec::new();
        for y in 0..layout.height as i32 {
            rows.rotate_left(1);
            rows[2] = row(y + 1);
            for (number, &channel) in (0..).zip(&rules.channels) {
                strips.clear();
                for (x, (here, ahead)) in
                    columns().zip(rows[1].iter().zip(&rows[if channel.rises { 0 } else { 2 }]))
                {
                    let open = rules.open(channel, here);
                    let drops = open & rules.open(channel, ahead);
                    strips.extend([
                        (x, open, drops, 0xffff),
                        (x + STRIP as i32, open, drops, 0xffff_0000),
                    ]);
                }
                let mut seen = 0;
                for &(x, open, drops, among) in &strips {
                    seen = sees_drop_left(open, drops, among, seen);
                    lookouts[index.lookout(x + STRIP as i32, y)] |= seen << left_bit(number);
                }
                seen = 0;
                for &(x, open, drops, among) in strips.iter().rev() {
                    seen = sees_drop_right(open, drops, among, seen);
                    lookouts[index.lookout(x, y)] |= seen << (left_bit(number) + 1);
                }
            }
        }
        lookouts
    }

    /// The lookouts that are out of date, in row-major order.
    pub(crate) fn lagging_lookouts(&self) -> Vec<Lag> {
        if self.planes.lookouts.is_empty() {
            return Vec::new();
        }
        let (steady, layout) = (self.steady_lookouts(), self.layout());
        let edges = (0..layout.height)
            .flat_map(|y| (0..=layout.width).step_by(STRIP as usize).map(move |x| (x, y)));
        let lag = |(x, y)| {
            let at = self.planes.index.lookout(x as i32, y as i32);
            Lag { x, y, bits: steady[at] ^ self.planes.lookouts[at] }
        };
        edges.map(lag).filter(|lag| lag.bits != 0).collect()
    }

    /// Sets the lookouts to what the cells imply, but for `lags`. Returns false, and changes
    /// nothing, if one of those is not a lookout of this world.
    pub(crate) fn set_lagging_lookouts(&mut self, lags: &[Lag]) -> bool {
        let (layout, channels) = (self.layout(), self.rules.channels.len() as u32);
        let fits = |lag: &Lag| {
            let known = u64::from(lag.bits) >> left_bit(channels) == 0;
            known && lag.x.is_multiple_of(STRIP) && lag.x <= layout.width && lag.y < layout.height
        };
        if !lags.iter().all(fits) {
            return false;
        }
        self.planes.lookouts = self.steady_lookouts();
        for lag in lags {
            self.planes.lookouts[self.planes.index.lookout(lag.x as i32, lag.y as i32)] ^= lag.bits;
        }
        true
    }
}
