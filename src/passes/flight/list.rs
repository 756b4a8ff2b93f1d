//! Lists the tiles that are aloft: those within one of a flyer or a source of unrest.

use super::Air;
use crate::layout::ones;

pub fn list(air: &mut Air) {
    let near = air.busy.spread(1);
    air.busy.clear();
    let columns = |row| {
        let words = (0..).step_by(32).zip(near.row(row));
        words.flat_map(|(first, word)| ones(word).map(move |bit| first + bit)).collect()
    };
    air.aloft = (0..near.down).map(columns).collect();
}
