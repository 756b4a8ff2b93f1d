//! The pools' share of a GPU world.

use super::constants::{
    CARRIED_WORDS, POOL_ROW_WORDS, POOL_TILE_WORDS, RECORDS_PER_TILE, wgsl_constants,
};
use crate::engine::feature::Feature;
use crate::engine::gpu::sizes::Sizes;
use crate::engine::needs::Needs;
use crate::engine::pass::Buffer;

pub const POOLS: Feature = Feature { constants: wgsl_constants, buffers, ..Feature::NONE };

fn buffers(sizes: &Sizes, needs: Needs) -> Vec<(Buffer, u32)> {
    if !needs.pools.contains(&true) {
        return Vec::new();
    }
    let layout = sizes.layout;
    let (cells, tiles) = (layout.width * layout.height, layout.tiles());
    let mut buffers = vec![
        // `forest`, `rows` and `records` in `shaders/sim/pools` describe these.
        (Buffer::Parents, cells + 2 * tiles),
        (Buffer::PoolRows, layout.height * layout.tiles_across * POOL_ROW_WORDS),
        (Buffer::PoolRecords, tiles * POOL_TILE_WORDS),
    ];
    buffers.extend(
        needs.heat().then_some((Buffer::PoolHeat, tiles * RECORDS_PER_TILE * CARRIED_WORDS)),
    );
    buffers
}
