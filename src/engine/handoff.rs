//! What the threads of one pass leave for a later pass that runs on a single thread.

use super::gpu::guard::lock;
use crate::layout::TILE;
use crate::rules::Rules;
use std::collections::BTreeMap;
use std::sync::Mutex;

/// For each row with news to carry, the first and last lookout that has some. They are few, so
/// threads seldom meet at the lock.
#[derive(Default)]
pub struct Calls(pub Mutex<BTreeMap<i32, [i32; 2]>>);

impl Calls {
    pub fn call(&self, x: i32, y: i32) {
        let mut rows = lock(&self.0);
        let [first, last] = rows.entry(y).or_insert([x, x]);
        (*first, *last) = (x.min(*first), x.max(*last));
    }
}

/// The greatest fuse of each tile, by its row and column.
#[derive(Default)]
pub struct Fuses(pub Mutex<BTreeMap<[u32; 2], u32>>);

impl Fuses {
    /// Notes that a cell of `id` was lit and became `fire`. The widest explosion in a tile wins, and
    /// of equals one at random.
    pub fn light(&self, rules: &Rules, key: u32, [x, y]: [u32; 2], id: u32, fire: u32) {
        let place = (y % TILE * TILE + x % TILE) ^ key & 1023;
        let fuse = (rules.entry(id).explosion >> 8) << 26 | place << 16 | id << 8 | fire;
        let mut fuses = lock(&self.0);
        let best = fuses.entry([y / TILE, x / TILE]).or_default();
        *best = fuse.max(*best);
    }
}
