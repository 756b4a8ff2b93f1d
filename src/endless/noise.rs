//! Chance that depends only on a seed and a place.

/// Random numbers for a generator. They are the same on every platform and in every release, so regions fit together
/// whenever they are made. Each `layer` gives numbers that have nothing to do with another's.
///
/// ```
/// let noise = grainfall::endless::Noise::new(7);
/// let height = |x: i32| 40.0 * noise.smooth(f64::from(x) / 200.0, 0.0, 1);
/// assert!((height(100) - height(101)).abs() < 1.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Noise(u64);

impl Noise {
    /// The noise of a seed, such as a region's.
    pub const fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// Random bits for a place.
    pub fn bits(self, x: i64, y: i64, layer: u8) -> u32 {
        let stir = |word: u64| (word ^ word >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (stir(stir(stir(self.0 ^ u64::from(layer) << 56 ^ x as u64) ^ y as u64)) >> 32) as u32
    }

    /// A number from −1 to 1 that changes smoothly over a distance of 1. Divide a cell's place by the size of the
    /// features that you want.
    pub fn smooth(self, x: f64, y: f64, layer: u8) -> f64 {
        let [(column, across), (row, down)] = [x, y].map(|along| {
            let part = along - along.floor();
            (along.floor() as i64, part * part * (3.0 - 2.0 * part))
        });
        let corner = |x, y| {
            let bits = self.bits(column.wrapping_add(x), row.wrapping_add(y), layer);
            f64::from(bits as i32) / -f64::from(i32::MIN)
        };
        let [top, bottom] = [0, 1].map(|y| corner(0, y) * (1.0 - across) + corner(1, y) * across);
        top + (bottom - top) * down
    }
}
