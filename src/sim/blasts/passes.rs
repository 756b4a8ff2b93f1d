//! The row of the table of passes for explosions.

use super::explode;
use crate::engine::feature::Feature;
use crate::engine::pass::Buffer::*;
use crate::engine::pass::Scope::List;
use crate::engine::pass::{Buffer, Kernel, Pass, Scope, kernel};
use crate::sim::bodies::Surroundings;
use crate::sim::bodies::passes::BodyTwin;

pub const EXPLODE: &[Pass<BodyTwin>] = &[
    // What is lit lies within a tile of a stirred one, and its blast within a tile of that.
    kernel!("explode" in "sim/blasts/explode", List(Awake))
        .reads(&[Strips, Payloads, Owners])
        .writes(&[Flags, Ledger, Marks, Tallies])
        .twin::<BodyTwin>(|on, bodies, params| {
            let around = Surroundings { storage: on.storage, bodies };
            on.solver.struck = explode::explode(&mut on.runner.fuses, around, params);
        })
        .reach(2)
        .when(|needs, _| needs.explosions),
];

pub static AIM: Kernel = kernel!("aim" in "sim/blasts/aim", Scope::Step)
    .reads(&[Buffer::Edits, Buffer::Strips, Buffer::Owners])
    .writes(&[Buffer::Flags, Buffer::Ledger, Buffer::Marks, Buffer::Tallies, Buffer::Removed]);

pub const BLASTS: Feature =
    Feature { kernels: |needs| Vec::from_iter(needs.flight.then_some(&AIM)), ..Feature::NONE };
