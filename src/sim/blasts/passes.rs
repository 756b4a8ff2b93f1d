//! The row of the table of passes for explosions.

use super::explode;
use crate::base::limits::MAX_REPORTED_EXPLOSIONS;
use crate::engine::feature::{Feature, constants};
use crate::engine::gpu::sizes;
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
            on.solver.struck =
                explode::explode(&mut on.runner.fuses, around, params, &mut on.solver.explosions);
        })
        .reach(2)
        .when(|needs, _| needs.explosions),
];

pub static AIM: Kernel = kernel!("aim" in "sim/blasts/aim", Scope::Step)
    .reads(&[Buffer::Edits, Buffer::Strips, Buffer::Owners])
    .writes(&[Buffer::Flags, Buffer::Ledger, Buffer::Marks, Buffer::Tallies, Buffer::Removed]);

pub const BLASTS: Feature = Feature {
    constants: || constants!("u": EXPLOSIONS = sizes::Ledger::EXPLOSIONS, MAX_REPORTED_EXPLOSIONS),
    kernels: |needs| Vec::from_iter(needs.flight.then_some(&AIM)),
    ..Feature::NONE
};
