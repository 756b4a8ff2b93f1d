//! Chance as a hash of seed, tick and position. Positions are the plane's, so that what happens in a
//! window does not depend on where its edges are.

/// A chance of 1. Rolls have 24 bits.
pub const CERTAIN: u32 = 1 << 24;

// Salts that keep the different uses of chance independent.
pub const FILL: u32 = 0x1b87_3593;
pub const REACT: u32 = 0x2c1b_3c6d;
pub const DECAY: u32 = 0x297a_2d39;
pub const LEVEL: u32 = 0x632b_e5ab;
pub const ORDER: u32 = 0x7ed5_5d16;
pub const YIELD: u32 = 0x1656_67b1;
pub const CREEP: u32 = 0x5be0_cd19;
pub const SHARE: u32 = 0x3c6e_f372;
pub const SCATTER: u32 = 0x510e_527f;
pub const WANDER: u32 = 0x1f83_d9ab;
pub const IGNITE: u32 = 0x9b05_688c;

/// A bijection in which every input bit affects every output bit.
#[inline(always)]
pub fn mix(mut h: u32) -> u32 {
    h = (h ^ h >> 16).wrapping_mul(0x7feb_352d);
    h = (h ^ h >> 15).wrapping_mul(0x846c_a68b);
    h ^ h >> 16
}

/// The random word of a position.
#[inline(always)]
pub fn hash(key: u32, [x, y]: [i32; 2]) -> u32 {
    mix(mix(key ^ y as u32).wrapping_add(x as u32))
}

/// Whether something with the chance `threshold` happens at a position.
#[inline(always)]
pub fn roll(key: u32, at: [i32; 2], threshold: u32) -> bool {
    hash(key, at) >> 8 < threshold
}

/// Whether something with a chance of `part` in `whole`, both in steps of mass, happens at a position.
#[inline(always)]
pub fn roll_share(key: u32, at: [i32; 2], part: u32, whole: u32) -> bool {
    (hash(key, at) >> 16) * whole < part << 16
}

/// The key of one tick.
pub fn key(seed: u64, tick: u64) -> u32 {
    let words = [seed as u32, (seed >> 32) as u32, tick as u32, (tick >> 32) as u32];
    words.into_iter().fold(0x9e37_79b9, |key, word| mix(key ^ word).wrapping_add(0x9e37_79b9))
}

/// A chance from 0 to 1 as a threshold for [`roll`]. Only 0 never happens.
pub fn threshold(chance: f64) -> u32 {
    (chance * f64::from(CERTAIN)).ceil() as u32
}
