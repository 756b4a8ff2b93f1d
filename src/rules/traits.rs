//! The vocabulary of the movement rules: what 32 cells are, and how they compare with 32 others.

use super::selector::{Selector, each_group, pairs};
use super::word::Word;
use super::{Channel, Rules, Selectors};

/// Outside the world every mask is clear, so it behaves as a wall.
#[derive(Clone, Copy)]
pub struct Traits<W> {
    pub air: W,
    /// Not static.
    pub loose: W,
    /// Sand, liquid or gas.
    pub mobile: W,
    pub fluid: W,
    pub rises: W,
    /// The bits of the rank, lowest first.
    pub rank: [W; 8],
}

/// The traits of four consecutive ids, as a bit for each. The CPU decodes every row that it loads,
/// and these tables are several times quicker to walk than the selectors that they come from.
#[derive(Clone, Copy, Debug)]
pub struct Quad {
    /// Loose, mobile, fluid, rises.
    is: [u8; 4],
    rank: [u8; 8],
}

impl Quad {
    pub fn new(is: &Selectors, rank_bits: &[Selector], group: usize) -> Self {
        let ids = std::array::from_fn(|bit| {
            (0..4).fold(0, |plane, i| plane | ((4 * group + i) as u32 >> bit & 1) << i)
        });
        let subset = |selector: &Selector| (selector.of(&ids) & 15) as u8;
        let rank = std::array::from_fn(|bit| rank_bits.get(bit).map_or(0, subset));
        Self { is: [&is.loose, &is.mobile, &is.fluid, &is.rises].map(subset), rank }
    }
}

/// The cells that hold air, or lie outside the world.
#[inline(always)]
pub fn empty<W: Word>(ids: &[W; 8]) -> W {
    !(ids[0] | ids[1] | ids[2] | ids[3] | ids[4] | ids[5] | ids[6] | ids[7])
}

/// The cells that hold the same material in both rows.
#[inline(always)]
pub fn alike<W: Word>(a: &[W; 8], b: &[W; 8]) -> W {
    let mut same = a[0].splat(u32::MAX);
    for bit in 0..8 {
        same = same & !(a[bit] ^ b[bit]);
    }
    same
}

/// The materials of the cells' right neighbours. The last has air.
#[inline(always)]
pub fn to_the_right<W: Word>(ids: &[W; 8]) -> [W; 8] {
    let mut shifted = *ids;
    shifted.iter_mut().for_each(|plane| *plane = *plane >> 1);
    shifted
}

impl Rules {
    #[inline(always)]
    pub fn traits<W: Word>(&self, ids: &[W; 8], inside: W) -> Traits<W> {
        // Every subset of the four ids that differ only in their two low bits.
        let (singles, quarters) = (pairs(ids[0], ids[1]), pairs(ids[2], ids[3]));
        let mut subsets = [inside.none(); 16];
        for subset in 1..16usize {
            subsets[subset] =
                subsets[subset & (subset - 1)] | singles[subset.trailing_zeros() as usize];
        }
        let mut is = [inside.none(); 4];
        let mut rank = [inside.none(); 8];
        each_group(
            ids,
            inside,
            self.quads.len().div_ceil(4),
            #[inline(always)]
            |group, cells| {
                for (quad, &quarter) in self.quads[4 * group..].iter().zip(&quarters) {
                    let within = cells & quarter;
                    if group != 0 && !within.any() {
                        continue;
                    }
                    for (plane, &subset) in is.iter_mut().zip(&quad.is) {
                        *plane = *plane | (within & subsets[usize::from(subset & 15)]);
                    }
                    for (plane, &subset) in
                        rank.iter_mut().zip(&quad.rank).take(self.rank_bits.len())
                    {
                        *plane = *plane | (within & subsets[usize::from(subset & 15)]);
                    }
                }
            },
        );
        let [loose, mobile, fluid, rises] = is;
        Traits { air: empty(ids) & inside, loose, mobile, fluid, rises, rank }
    }

    /// Where rank `a` is greater than rank `b`.
    #[inline(always)]
    pub fn heavier<W: Word>(&self, a: &[W; 8], b: &[W; 8]) -> W {
        let mut greater = a[0].none();
        for (&a, &b) in a.iter().zip(b).take(self.rank_bits.len()) {
            greater = (a ^ b).pick(a, greater);
        }
        greater
    }

    /// Where a cell and the one below it are the wrong way up.
    #[inline(always)]
    pub fn unstable<W: Word>(&self, upper: &Traits<W>, lower: &Traits<W>) -> W {
        self.heavier(&upper.rank, &lower.rank)
            & upper.loose
            & lower.loose
            & (upper.mobile | lower.mobile)
    }

    /// The cells that a material can slide or flow into: air, and whatever it displaces. What falls
    /// displaces lighter fluids; what rises displaces heavier fluids that also rise. No two
    /// materials displace each other, so they cannot trade places for ever.
    #[inline(always)]
    pub fn open<W: Word>(&self, channel: Channel, row: &Traits<W>) -> W {
        let Some(rank) = channel.displaces else { return row.air };
        let mut own = [row.air.splat(0); 8];
        for (bit, plane) in own.iter_mut().enumerate() {
            *plane = row.air.splat((rank >> bit & 1).wrapping_neg());
        }
        let yields = match channel.rises {
            true => row.rises & self.heavier(&row.rank, &own),
            false => self.heavier(&own, &row.rank),
        };
        row.air | (row.fluid & yields)
    }
}

impl<W: Word> Traits<W> {
    /// A row of walls.
    #[inline(always)]
    pub fn none(w: W) -> Self {
        let none = w.none();
        Self { air: none, loose: none, mobile: none, fluid: none, rises: none, rank: [none; 8] }
    }
}
