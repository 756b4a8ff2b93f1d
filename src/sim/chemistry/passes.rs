//! Chemistry's rows of the table of passes.

use super::{burn, ignite, kindle, react, sense};
use crate::engine::pass::Buffer::*;
use crate::engine::pass::Scope::List;
use crate::engine::pass::{GridTwin, Pass, kernel, on_blocks};
use crate::layout::STRIP;

const SENSE: Pass<GridTwin> = kernel!("sense" in "sim/chemistry/sense", List(Hot))
    .reads(&[Strips, Outcomes])
    .writes(&[Payloads])
    .twin(on_blocks!(sense::sense))
    .when(|needs, _| needs.sense);

pub const REACT: &[Pass<GridTwin>] = &[
    kernel!("kindle" in "sim/chemistry/kindle", List(Awake))
        .reads(&[Strips])
        .writes(&[Flags])
        .fills(Hot)
        .twin(on_blocks!(kindle::kindle))
        .when(|needs, _| needs.react || needs.burn),
    SENSE,
    // Reactions and fire reach 4 cells, but that is into the next tile's blocks.
    kernel!("react" in "sim/chemistry/react", List(Hot))
        .reads(&[Outcomes])
        .writes(&[Strips, Payloads, Handover, Flags])
        .twin(on_blocks!(react::react))
        // Any partition may go first, or a cell would favour one side by its position.
        .twice(|p| [STRIP * ((p.phase ^ p.key) & 1), (p.phase ^ p.key >> 1) & 1])
        .reach(2)
        .when(|needs, _| needs.react),
    SENSE.in_phases(1..2),
    kernel!("ignite" in "sim/chemistry/ignite", List(Hot))
        .reads(&[Strips])
        .writes(&[Payloads, Handover])
        .twin(on_blocks!(ignite::ignite))
        .reach(2)
        .when(|needs, _| needs.ignite),
    kernel!("burn" in "sim/chemistry/burn", List(Hot))
        .reads(&[Handover])
        .writes(&[Strips, Payloads, Flags])
        .twin(on_blocks!(burn::burn))
        .when(|needs, _| needs.burn),
];
