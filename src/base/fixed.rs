//! Fixed-point positions and velocities, which both backends work out alike.

/// A cell in a position, and a cell a tick in a velocity.
pub const ONE: i32 = 1 << CELL_BITS;

pub const CELL_BITS: u32 = 10;

/// Along either axis. With a step of [`STRIDE`] it keeps a cell within a tile of where it was.
pub const TOP_SPEED: i32 = 12 * ONE;

/// Divides by a power of two, to the nearest, and alike for both signs so that nothing drifts.
#[inline(always)]
pub fn scale_down(value: i32, bits: u32) -> i32 {
    value.wrapping_add((1 << (bits - 1)) + (value >> 31)) >> bits
}

/// A vector's length, to within 7%.
#[inline(always)]
pub fn extent([x, y]: [i32; 2]) -> i32 {
    x.abs().max(y.abs()) + ((x.abs().min(y.abs()) * 3) >> 3)
}

#[inline(always)]
pub fn capped(speed: i32) -> i32 {
    speed.clamp(-TOP_SPEED, TOP_SPEED)
}
