//! Movement's rows of the table of passes.

use super::{drain, fall, finish, flow, relay, settle};
use crate::Edges;
use crate::engine::pass::Buffer::*;
use crate::engine::pass::GridTwin::Whole;
use crate::engine::pass::Scope::List;
use crate::engine::pass::{GridTwin, Pass, kernel, on_blocks};
use crate::engine::shader::wgsl;
use crate::layout::STRIP;

const DRAIN: Pass<GridTwin> = kernel!("drain" in "sim/movement/drain", List(Awake))
    .writes(&[Strips, Payloads, Flags])
    .twin(on_blocks!(drain::drain));

pub const MOVE: &[Pass<GridTwin>] = &[
    DRAIN.when(|needs, _| needs.open.includes(Edges::TOP | Edges::BOTTOM)),
    // The second fall reaches 16 rows beyond a tile, and the flows 6 more and 16 cells sideways.
    kernel!("fall" in "sim/movement/gpu_fall_by_blocks", List(Awake))
        .on_hardware(wgsl!("sim/movement/gpu_fall_by_rows"))
        .writes(&[Strips, Payloads])
        .twin(on_blocks!(fall::fall))
        .twice(|p| [0, STRIP * p.phase]),
    kernel!("flow" in "sim/movement/flow", List(Awake))
        .writes(&[Strips, Payloads, Lookouts, Flags])
        .fills(Shelves)
        .twin(on_blocks!(flow::flow))
        // Each row moves once a tick; which rows go first rotates, so that none is favoured.
        .twice(|p| [STRIP * p.partition(), ((p.number >> 1) + 2 * p.phase) & 3]),
    kernel!("relay" in "sim/movement/relay", List(Shelves))
        .reads(&[Strips])
        .writes(&[Lookouts, Flags])
        .twin(Whole(relay::relay)),
];

pub const DRAIN_SIDES: &[Pass<GridTwin>] =
    &[DRAIN.in_phases(1..2).when(|needs, _| needs.open.includes(Edges::LEFT | Edges::RIGHT))];

pub const FINISH: &[Pass<GridTwin>] = &[
    kernel!("settle" in "sim/movement/settle", List(Awake))
        .writes(&[Strips, Payloads, Flags])
        .twin(on_blocks!(settle::settle))
        .when(|needs, _| needs.settle),
    kernel!("finish" in "sim/movement/finish", List(Awake))
        .writes(&[Strips, Flags])
        .twin(on_blocks!(finish::finish)),
];
