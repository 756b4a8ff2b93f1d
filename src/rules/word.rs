//! A bit for each of 32 cells, for one block or for several side by side.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// One plane of a block row. Rules are written once against this: `u32` is the plain twin of the
/// shaders, and [`Wide`] runs the same lines on eight blocks with vector instructions.
pub trait Word:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + bytemuck::Pod
{
    /// How many blocks.
    const LANES: usize;

    fn from_fn(lane: impl Fn(usize) -> u32) -> Self;

    fn lane(self, lane: usize) -> u32;

    #[inline(always)]
    fn splat(bits: u32) -> Self {
        Self::from_fn(|_| bits)
    }

    #[inline(always)]
    fn any(self) -> bool {
        (0..Self::LANES).fold(0, |all, lane| all | self.lane(lane)) != 0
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
    fn from_fn(lane: impl Fn(usize) -> u32) -> Self {
        lane(0)
    }

    #[inline(always)]
    fn lane(self, _: usize) -> u32 {
        self
    }
}

/// Eight blocks. The compiler turns each operator into the vector instructions that are enabled.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(32))]
pub struct Wide([u32; 8]);

impl Word for Wide {
    const LANES: usize = 8;

    #[inline(always)]
    fn from_fn(lane: impl Fn(usize) -> u32) -> Self {
        Self([lane(0), lane(1), lane(2), lane(3), lane(4), lane(5), lane(6), lane(7)])
    }

    #[inline(always)]
    fn lane(self, lane: usize) -> u32 {
        self.0[lane]
    }
}

macro_rules! lane_by_lane {
    ($($name:ident<$right:ty>::$method:ident),*) => {$(
        impl $name<$right> for Wide {
            type Output = Self;
            #[inline(always)]
            fn $method(self, right: $right) -> Self {
                Self::from_fn(#[inline(always)] |i| self.0[i].$method(right.lane(i)))
            }
        }
    )*};
}

lane_by_lane!(
    BitAnd<Wide>::bitand,
    BitOr<Wide>::bitor,
    BitXor<Wide>::bitxor,
    Shl<u32>::shl,
    Shr<u32>::shr
);

impl Not for Wide {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::splat(u32::MAX)
    }
}
