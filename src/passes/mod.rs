//! The passes of a tick: the one table that both backends follow, and the CPU's twin of each shader.
//!
//! A file here and the one of the same name in `shaders/passes` do the same thing, bit for bit.

mod blocks;
mod burn;
mod cells;
mod crew;
mod drain;
mod fall;
mod finish;
mod flight;
mod flow;
mod harvest;
mod ignite;
mod kindle;
mod mark;
mod moves;
mod pass;
mod pools;
mod react;
mod relay;
mod slide;
mod transform;
mod vectors;

pub use blocks::Cpu;
pub use crew::Crew;
pub use flight::table::THROW;
pub(crate) use pass::kernel;
pub use pass::{Buffer, Kernel, Pass, Scope, THREADS_PER_WORD};

use crate::Edges;
use crate::layout::{Layout, STRIP};
use crate::rules::{self, Needs};
use crate::shader::wgsl;
use Buffer::*;
use Scope::{List, Threads};
use flight::table::{FLY, LAND, UNPLUG};
use pass::Twin::Whole;
use pass::{TILE_WORDS, on_blocks};

/// In the order that they run.
static PASSES: &[&[Pass]] = &[START, FLY, MOVE, UNPLUG, FINISH, LAND, BLASTED];

const START: &[Pass] = &[
    kernel!("mark" in "passes/mark", TILE_WORDS)
        .reads(&[Parents])
        .writes(&[Flags, Hot, Shelves, Lakes, Surfaces])
        .fills(Awake)
        .twin(Whole(mark::mark)),
    kernel!("kindle" in "passes/kindle", List(Awake))
        .reads(&[Strips])
        .writes(&[Flags])
        .fills(Hot)
        .twin(on_blocks!(kindle::kindle))
        .when(|needs, _| needs.react || needs.burn),
    // Reactions and fire reach 4 cells, but that is into the next tile's blocks.
    kernel!("react" in "passes/react", List(Hot))
        .reads(&[Outcomes])
        .writes(&[Strips, Payloads, Handover, Flags])
        .twin(on_blocks!(react::react))
        // Any partition may go first, or a cell would favour one side by its position.
        .twice(|p| [STRIP * ((p.phase ^ p.key) & 1), (p.phase ^ p.key >> 1) & 1])
        .reach(2)
        .when(|needs, _| needs.react),
    kernel!("ignite" in "passes/ignite", List(Hot))
        .reads(&[Strips])
        .writes(&[Payloads, Handover])
        .twin(on_blocks!(ignite::ignite))
        .reach(2)
        .when(|needs, _| needs.ignite),
    kernel!("burn" in "passes/burn", List(Hot))
        .reads(&[Handover])
        .writes(&[Strips, Payloads, Flags])
        .twin(on_blocks!(burn::burn))
        .when(|needs, _| needs.burn),
];

const DRAIN: Pass = kernel!("drain" in "passes/drain", List(Awake))
    .writes(&[Strips, Payloads, Flags])
    .twin(on_blocks!(drain::drain));

const MOVE: &[Pass] = &[
    DRAIN.when(|needs, _| needs.open.includes(Edges::TOP | Edges::BOTTOM)),
    // The second fall reaches 16 rows beyond a tile, and the flows 6 more and 16 cells sideways.
    kernel!("fall" in "gpu/fall_by_blocks", List(Awake))
        .on_hardware(wgsl!("gpu/fall_by_rows"))
        .writes(&[Strips, Payloads])
        .twin(on_blocks!(fall::fall))
        .twice(|p| [0, STRIP * p.phase]),
    kernel!("flow" in "passes/flow", List(Awake))
        .writes(&[Strips, Payloads, Lookouts, Flags])
        .fills(Shelves)
        .twin(on_blocks!(flow::flow))
        // Each row moves once a tick; which rows go first rotates, so that none is favoured.
        .twice(|p| [STRIP * p.partition(), ((p.number >> 1) + 2 * p.phase) & 3]),
    kernel!("relay" in "passes/relay", List(Shelves))
        .reads(&[Strips])
        .writes(&[Lookouts, Flags])
        .twin(Whole(relay::relay)),
    kernel!("pool_list" in "passes/pools/list", Threads(Layout::tiles))
        .reads(&[Flags])
        .writes(&[Parents, PoolRecords])
        .fills(Lakes)
        .twin(Whole(|cpu, _, params| cpu.pools.list(&cpu.awake, params)))
        .when(Needs::pools_in),
    kernel!("pool_label" in "passes/pools/label", List(Lakes))
        .reads(&[Strips])
        .writes(&[Parents, PoolRows, PoolRecords])
        .twin(Whole(|cpu, bitmap, _| cpu.pools.label(bitmap)))
        .when(Needs::pools_in),
    kernel!("pool_join" in "passes/pools/join", List(Lakes))
        .reads(&[Strips])
        .writes(&[Parents, PoolRows, PoolRecords])
        .twin(Whole(|cpu, bitmap, _| cpu.pools.join(bitmap)))
        .when(Needs::pools_in),
    kernel!("pool_join_deep" in "passes/pools/join_deep", Threads(Layout::tiles))
        .reads(&[PoolRows, PoolRecords])
        .writes(&[Parents])
        .twin(Whole(|cpu, _, _| cpu.pools.join_deep()))
        .when(Needs::pools_in),
    kernel!("pool_file_deep" in "passes/pools/file_deep", Threads(Layout::tiles))
        .reads(&[PoolRecords])
        .writes(&[Parents])
        .twin(Whole(|cpu, _, _| cpu.pools.file_deep()))
        .when(Needs::pools_in),
    kernel!("pool_find_floods" in "passes/pools/find_floods", List(Lakes))
        .reads(&[PoolRows])
        .writes(&[Parents, PoolRecords])
        .twin(Whole(|cpu, _, _| cpu.pools.find_floods()))
        .when(Needs::pools_in),
    kernel!("pool_join_floods" in "passes/pools/join_floods", List(Lakes))
        .reads(&[PoolRows, PoolRecords])
        .writes(&[Parents])
        .twin(Whole(|cpu, _, _| cpu.pools.join_floods()))
        .when(Needs::pools_in),
    kernel!("pool_record" in "passes/pools/record", List(Lakes))
        .reads(&[PoolRows])
        .writes(&[Parents, PoolRecords])
        .fills(Surfaces)
        .twin(Whole(|cpu, _, _| cpu.pools.record()))
        .when(Needs::pools_in),
    kernel!("pool_measure" in "passes/pools/measure", List(Surfaces))
        .reads(&[Payloads, Parents, PoolRows])
        .writes(&[PoolRecords])
        .twin(Whole(|cpu, bitmap, _| cpu.pools.measure(bitmap)))
        .when(Needs::pools_in),
    kernel!("pool_bid" in "passes/pools/bid", List(Surfaces))
        .reads(&[Payloads, Parents, PoolRows])
        .writes(&[PoolRecords])
        .twin(Whole(|cpu, _, _| cpu.pools.bid()))
        .when(Needs::pools_in),
    kernel!("pool_share" in "passes/pools/share", List(Surfaces))
        .reads(&[Payloads, Parents, PoolRows])
        .writes(&[PoolRecords, Flags])
        .twin(Whole(|cpu, bitmap, params| cpu.pools.share(bitmap, params)))
        .when(Needs::pools_in),
    kernel!("pool_level" in "passes/pools/level", List(Surfaces))
        .reads(&[Parents, PoolRows, PoolRecords])
        .writes(&[Strips, Payloads, Flags])
        .twin(Whole(|cpu, bitmap, params| cpu.pools.level(bitmap, params)))
        .when(Needs::pools_in),
    kernel!("pool_lift" in "passes/pools/lift", Threads(|layout| layout.width))
        .writes(&[Strips, Payloads, Flags])
        .twin(Whole(|cpu, bitmap, _| cpu.pools.lift(bitmap)))
        .when(|needs, tick| needs.lids && needs.pools_in(tick)),
];

const HARVEST: Pass = kernel!("harvest" in "passes/harvest", List(Awake))
    .reads(&[Strips, Payloads, Bodies])
    .writes(&[Owners, Atlas, Tallies])
    .twin(Whole(harvest::harvest));

const FINISH: &[Pass] = &[
    DRAIN.in_phases(1..2).when(|needs, _| needs.open.includes(Edges::LEFT | Edges::RIGHT)),
    HARVEST.when(|needs, _| needs.bodies && (needs.react || needs.burn)),
    kernel!("finish" in "passes/finish", List(Awake))
        .writes(&[Strips, Payloads, Flags])
        .twin(on_blocks!(finish::finish)),
];

const BLASTED: &[Pass] = &[HARVEST.when(|needs, _| needs.bodies && needs.explosions)];

/// Each run of a pass in one tick, in order.
pub fn of_tick(
    needs: Needs,
    tick: rules::Params,
) -> impl Iterator<Item = (&'static Pass, rules::Params)> {
    let needed =
        PASSES.iter().copied().flatten().filter(move |pass| (pass.needed)(&needs, tick.number));
    needed.flat_map(move |pass| pass.phases(tick).map(move |params| (pass, params)))
}

/// The passes that run in some tick or other.
pub fn ever(needs: Needs) -> impl Iterator<Item = &'static Pass> {
    PASSES
        .iter()
        .copied()
        .flatten()
        .filter(move |pass| (0..2).any(|tick| (pass.needed)(&needs, tick)))
}

/// How many tiles around a stirred one must be awake.
pub fn reach(needs: Needs) -> u32 {
    ever(needs).map(|pass| pass.reach).max().unwrap_or(0)
}
