//! Heat's rows of the table of passes.

use super::{HeatSolver, change};
use crate::engine::blocks::BlockRunner;
use crate::engine::params::Params;
use crate::engine::pass::Buffer::*;
use crate::engine::pass::Scope::List;
use crate::engine::pass::{GridTwin, Pass, kernel, on_blocks};
use crate::storage::Storage;

pub type HeatTwin = fn(&mut HeatSolver, &mut BlockRunner, &mut Storage, Params);

pub const CONDUCT: &[Pass<HeatTwin>] = &[
    kernel!("heat_scan" in "sim/heat/scan", List(Awake))
        .reads(&[Strips, Payloads])
        .writes(&[HeatRows])
        .twin::<HeatTwin>(|heat, runner, storage, _| heat.scan(runner, storage))
        .when(|needs, _| needs.heat()),
    // It works within a tile of a stirred one, and reads what `heat_scan` found within a tile of that.
    kernel!("heat_conduct" in "sim/heat/conduct", List(Awake))
        .reads(&[Strips, Payloads])
        .writes(&[HeatRows, Flags])
        .twin::<HeatTwin>(|heat, runner, storage, params| heat.conduct(runner, storage, params))
        .reach(2)
        .when(|needs, _| needs.heat()),
];

pub const CHANGE: &[Pass<GridTwin>] = &[kernel!("heat_change" in "sim/heat/change", List(Awake))
    .reads(&[HeatRows])
    .writes(&[Strips, Payloads, Flags])
    .twin(on_blocks!(change::change))
    .when(|needs, _| needs.heat())];
