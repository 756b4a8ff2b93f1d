//! The pools' rows of the table of passes.

use super::Pools;
use crate::engine::needs::Needs;
use crate::engine::params::Params;
use crate::engine::pass::Buffer::*;
use crate::engine::pass::Scope::{List, Threads};
use crate::engine::pass::{Pass, kernel};
use crate::layout::Layout;
use crate::storage::Storage;
use crate::storage::bits::BitGrid;

/// The twin of a pool pass. The `BitGrid` holds the awake tiles.
pub type PoolTwin = fn(&mut Pools, &mut Storage, &BitGrid, Params);

pub const LEVEL: &[Pass<PoolTwin>] = &[
    kernel!("pool_list" in "sim/pools/list", Threads(Layout::tiles))
        .reads(&[Flags])
        .writes(&[Parents, PoolRecords])
        .fills(Lakes)
        .twin::<PoolTwin>(|pools, _, awake, params| pools.list(awake, params))
        .when(Needs::pools_in),
    kernel!("pool_label" in "sim/pools/label", List(Lakes))
        .reads(&[Strips])
        .writes(&[Parents, PoolRows, PoolRecords])
        .twin::<PoolTwin>(|pools, storage, _, _| pools.label(storage))
        .when(Needs::pools_in),
    kernel!("pool_join" in "sim/pools/join", List(Lakes))
        .reads(&[Strips])
        .writes(&[Parents, PoolRows, PoolRecords])
        .twin::<PoolTwin>(|pools, storage, _, _| pools.join(storage))
        .when(Needs::pools_in),
    kernel!("pool_join_deep" in "sim/pools/join_deep", Threads(Layout::tiles))
        .reads(&[PoolRows, PoolRecords])
        .writes(&[Parents])
        .twin::<PoolTwin>(|pools, _, _, _| pools.join_deep())
        .when(Needs::pools_in),
    kernel!("pool_file_deep" in "sim/pools/file_deep", Threads(Layout::tiles))
        .reads(&[PoolRecords])
        .writes(&[Parents])
        .twin::<PoolTwin>(|pools, _, _, _| pools.file_deep())
        .when(Needs::pools_in),
    kernel!("pool_find_floods" in "sim/pools/find_floods", List(Lakes))
        .reads(&[PoolRows])
        .writes(&[Parents, PoolRecords])
        .twin::<PoolTwin>(|pools, _, _, _| pools.find_floods())
        .when(Needs::pools_in),
    kernel!("pool_join_floods" in "sim/pools/join_floods", List(Lakes))
        .reads(&[PoolRows, PoolRecords])
        .writes(&[Parents])
        .twin::<PoolTwin>(|pools, _, _, _| pools.join_floods())
        .when(Needs::pools_in),
    kernel!("pool_record" in "sim/pools/record", List(Lakes))
        .reads(&[PoolRows])
        .writes(&[Parents, PoolRecords, PoolHeat])
        .fills(Surfaces)
        .twin::<PoolTwin>(|pools, _, _, _| pools.record())
        .when(Needs::pools_in),
    kernel!("pool_measure" in "sim/pools/measure", List(Surfaces))
        .reads(&[Payloads, Parents, PoolRows])
        .writes(&[PoolRecords])
        .twin::<PoolTwin>(|pools, storage, _, _| pools.measure(storage))
        .when(Needs::pools_in),
    kernel!("pool_bid" in "sim/pools/bid", List(Surfaces))
        .reads(&[Payloads, Parents, PoolRows])
        .writes(&[PoolRecords])
        .twin::<PoolTwin>(|pools, _, _, _| pools.bid())
        .when(Needs::pools_in),
    kernel!("pool_share" in "sim/pools/share", List(Surfaces))
        .reads(&[Payloads, Parents, PoolRows])
        .writes(&[PoolRecords, Flags])
        .twin::<PoolTwin>(|pools, storage, _, params| pools.share(storage, params))
        .when(Needs::pools_in),
    kernel!("pool_carry" in "sim/pools/carry", List(Surfaces))
        .reads(&[Payloads, Parents, PoolRows, PoolRecords])
        .writes(&[PoolHeat])
        .twin::<PoolTwin>(|pools, storage, _, params| pools.carry(storage, params))
        .in_phases(0..2)
        .when(|needs, tick| needs.heat() && needs.pools_in(tick)),
    kernel!("pool_level" in "sim/pools/level", List(Surfaces))
        .reads(&[Parents, PoolRows, PoolRecords, PoolHeat])
        .writes(&[Strips, Payloads, Flags])
        .twin::<PoolTwin>(|pools, storage, _, params| pools.level(storage, params))
        .when(Needs::pools_in),
    kernel!("pool_lift" in "sim/pools/lift", Threads(|layout| layout.width))
        .writes(&[Strips, Payloads, Flags])
        .twin::<PoolTwin>(|pools, storage, _, _| pools.lift(storage))
        .when(|needs, tick| needs.lids && needs.pools_in(tick)),
];
