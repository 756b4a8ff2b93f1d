//! Finds the tiles that this tick visits: those within reach of one stirred in the last two ticks.

use super::blocks::BlockRunner;
use super::params::Params;
use super::pass::{GridTwin, Pass, TILE_WORDS, kernel};
use crate::engine::pass::Buffer::*;
use crate::storage::Storage;

pub fn mark(runner: &mut BlockRunner, storage: &mut Storage, params: Params) {
    runner.awake = storage.flags.awake(params.reach);
    runner.hot.clear();
    if params.sleepless != 0 {
        runner.awake.set_all();
    }
    storage.flags.age(params.repeats_partition());
}

pub const MARK: &[Pass<GridTwin>] = &[kernel!("mark" in "engine/mark", TILE_WORDS)
    .reads(&[Parents])
    .writes(&[Flags, Hot, Shelves, Lakes, Surfaces])
    .fills(Awake)
    .twin(GridTwin::Whole(mark))];
