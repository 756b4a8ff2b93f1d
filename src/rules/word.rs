//! A bit for each of 32 cells, for one block or for several side by side.

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u16x32, u32x8, u32x16};
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// The blocks in the narrower vector. The wider is used only for more than that, so neither overshoots
/// the last block by as many.
pub const NARROW_LANES: usize = 8;

/// One plane of a block row. Rules are written once against this: `u32` is the plain twin of the
/// shaders, and a vector runs the same lines on 8 or 16 blocks.
///
/// A vector is proof that the CPU has its instructions, so new words are made from an existing one,
/// whose value is ignored.
pub trait Word:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// How many blocks.
    const LANES: usize;

    fn splat(self, bits: u32) -> Self;

    fn load(self, words: &[u32]) -> Self;

    fn store(self, words: &mut [u32]);

    /// From two strips for each lane.
    fn load_strips(self, strips: &[u16]) -> Self;

    fn store_strips(self, strips: &mut [u16]);

    fn lane(self, lane: usize) -> u32;

    fn any(self) -> bool;

    /// All ones in the lanes where this word is the greater number.
    fn exceeds(self, other: Self) -> Self;

    fn lowest_bit(self) -> Self;

    /// Compiles `work` with this word's instructions. They reach only code that is inlined into it.
    fn vectorized<R>(self, work: impl FnOnce() -> R) -> R;

    #[inline(always)]
    fn none(self) -> Self {
        self.splat(0)
    }

    /// `yes` where this word has a bit set, and `no` elsewhere.
    #[inline(always)]
    fn pick(self, yes: Self, no: Self) -> Self {
        no ^ ((no ^ yes) & self)
    }
}

impl Word for u32 {
    const LANES: usize = 1;

    #[inline(always)]
    fn splat(self, bits: u32) -> Self {
        bits
    }

    #[inline(always)]
    fn load(self, words: &[u32]) -> Self {
        words[0]
    }

    #[inline(always)]
    fn store(self, words: &mut [u32]) {
        words[0] = self;
    }

    #[inline(always)]
    fn load_strips(self, strips: &[u16]) -> Self {
        u32::from(strips[0]) | u32::from(strips[1]) << 16
    }

    #[inline(always)]
    fn store_strips(self, strips: &mut [u16]) {
        strips.copy_from_slice(&[self as u16, (self >> 16) as u16]);
    }

    #[inline(always)]
    fn lane(self, _: usize) -> u32 {
        self
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != 0
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> Self {
        u32::from(self > other).wrapping_neg()
    }

    #[inline(always)]
    fn lowest_bit(self) -> Self {
        self & self.wrapping_neg()
    }

    #[inline(always)]
    fn vectorized<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

macro_rules! vector {
    ($words:ident, $strips:ident, $lanes:expr) => {
        impl<S: Simd> Word for $words<S> {
            const LANES: usize = $lanes;

            #[inline(always)]
            fn splat(self, bits: u32) -> Self {
                SimdBase::splat(self.simd, bits)
            }

            #[inline(always)]
            fn load(self, words: &[u32]) -> Self {
                Self::from_slice(self.simd, words)
            }

            #[inline(always)]
            fn store(self, words: &mut [u32]) {
                self.store_slice(words);
            }

            #[inline(always)]
            fn load_strips(self, strips: &[u16]) -> Self {
                $strips::from_slice(self.simd, strips).bitcast()
            }

            #[inline(always)]
            fn store_strips(self, strips: &mut [u16]) {
                self.bitcast::<$strips<S>>().store_slice(strips);
            }

            #[inline(always)]
            fn lane(self, lane: usize) -> u32 {
                self[lane]
            }

            #[inline(always)]
            fn any(self) -> bool {
                !self.simd_eq(0).all_true()
            }

            #[inline(always)]
            fn exceeds(self, other: Self) -> Self {
                self.simd_gt(other).select(!self.none(), self.none())
            }

            #[inline(always)]
            fn lowest_bit(self) -> Self {
                self & (self.none() - self)
            }

            #[inline(always)]
            fn vectorized<R>(self, work: impl FnOnce() -> R) -> R {
                self.simd.vectorize(work)
            }
        }
    };
}

vector!(u32x8, u16x16, NARROW_LANES);
vector!(u32x16, u16x32, 2 * NARROW_LANES);
