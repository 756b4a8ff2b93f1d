//! The bodies' rows of the table of passes.

use super::{Bodies, Surroundings, currents, walls};
use crate::engine::params::Params;
use crate::engine::pass::Buffer::*;
use crate::engine::pass::Scope::List;
use crate::engine::pass::{Pass, kernel};
use crate::sim::flight::passes::FlightParts;

pub type BodyTwin = fn(FlightParts, &mut Bodies, Params);

pub const WALLS: &[Pass<BodyTwin>] = &[kernel!("walls" in "sim/bodies/walls", List(Aloft))
    .reads(&[Rooms, Bodies, Owners])
    .writes(&[Nodes])
    .twin::<BodyTwin>(|on, bodies, params| walls::walls(on.solver, bodies, params))
    .when(|needs, _| needs.bodies)];

pub const CURRENTS: &[Pass<BodyTwin>] =
    &[kernel!("currents" in "sim/bodies/currents", List(Airborne))
        .reads(&[Flyers, Rooms, Bodies, Owners])
        .writes(&[Tallies])
        .twin::<BodyTwin>(|on, bodies, params| {
            currents::currents(
                on.solver,
                on.flight,
                Surroundings { storage: on.storage, bodies },
                params,
            )
        })
        .when(|needs, _| needs.bodies)];

const HARVEST: Pass<BodyTwin> = kernel!("harvest" in "sim/bodies/gpu_harvest_tick", List(Awake))
    .reads(&[Strips, Payloads, Bodies])
    .writes(&[Owners, Atlas, Tallies])
    .twin::<BodyTwin>(|on, bodies, _| bodies.harvest(on.storage, on.runner.awake.iter()));

pub const HARVEST_CHEMISTRY: &[Pass<BodyTwin>] =
    &[HARVEST.when(|needs, _| needs.bodies && (needs.react || needs.burn || needs.heat()))];

pub const HARVEST_BLASTS: &[Pass<BodyTwin>] =
    &[HARVEST.when(|needs, _| needs.bodies && needs.explosions)];
