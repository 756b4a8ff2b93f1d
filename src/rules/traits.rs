//! The vocabulary of the movement rules: what 32 cells are, and how they compare with 32 others.
//! The twin of `shaders/traits.wgsl`.

use super::{Channel, Rules, Word};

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

impl Rules {
    #[inline(always)]
    pub fn traits<W: Word>(&self, ids: &[W; 8], inside: W) -> Traits<W> {
        let mut rank = [inside.none(); 8];
        for (plane, selector) in rank.iter_mut().zip(&self.rank_bits) {
            *plane = selector.of(ids);
        }
        Traits {
            air: empty(ids) & inside,
            loose: self.is.loose.of(ids) & inside,
            mobile: self.is.mobile.of(ids),
            fluid: self.is.fluid.of(ids),
            rises: self.is.rises.of(ids),
            rank,
        }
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
    /// `yes` for the cells in `mask`, and `no` for the others.
    #[inline(always)]
    pub fn pick(mask: W, yes: &Self, no: &Self) -> Self {
        let mut rank = no.rank;
        for (plane, &other) in rank.iter_mut().zip(&yes.rank) {
            *plane = mask.pick(other, *plane);
        }
        Self {
            air: mask.pick(yes.air, no.air),
            loose: mask.pick(yes.loose, no.loose),
            mobile: mask.pick(yes.mobile, no.mobile),
            fluid: mask.pick(yes.fluid, no.fluid),
            rises: mask.pick(yes.rises, no.rises),
            rank,
        }
    }
}
