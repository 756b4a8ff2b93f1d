//! Flight's rows of the table of passes.

use super::constants::{RELAX_ROUNDS, SEAT_ROUNDS};
use super::flyers::Flight;
use super::throw::Cause;
use super::{
    FlightSolver, balance, faces, fly, list, project, recall, relax, rouse, scatter, seat, survey,
    unplug, unsettle, wander,
};
use crate::base::cell::Tally;
use crate::engine::blocks::BlockRunner;
use crate::engine::needs::Needs;
use crate::engine::params::Params;
use crate::engine::pass::Buffer::*;
use crate::engine::pass::Scope::{List, Threads};
use crate::engine::pass::{Kernel, Pass, TILE_WORDS, kernel};
use crate::storage::Storage;

/// What the twins of flight's passes work on.
pub struct FlightParts<'a> {
    pub runner: &'a mut BlockRunner,
    pub storage: &'a mut Storage,
    pub flight: &'a mut Flight,
    pub solver: &'a mut FlightSolver,
}

pub type FlightTwin = fn(FlightParts, Params);

/// The twin of kernels that only the GPU needs. The CPU drops a record as soon as it is gone, its `launch`
/// counts as it goes, and its `seat` makes the claims.
const NO_NEED: FlightTwin = |_, _| {};

fn launch(on: FlightParts, cause: Cause, params: Params) {
    let unreported = &mut Tally::new(on.storage.materials().count());
    let struck = std::mem::take(&mut on.solver.struck);
    on.flight.launch(on.storage, &struck, cause, params.key, unreported);
}

const FLIGHT: fn(&Needs, u32) -> bool = |needs, _| needs.flight;
/// New flyers fill the slots of those that have gone, so the gaps need closing only now and then.
const COMPACTS: fn(&Needs, u32) -> bool = |needs, tick| needs.flight && tick.is_multiple_of(16);
const INERTIA: fn(&Needs, u32) -> bool = |needs, _| needs.inertia;
const EXPLOSIONS: fn(&Needs, u32) -> bool = |needs, _| needs.explosions;

/// The kernels that carry out the throws which an aiming pass has marked, in a tick or in an edit.
pub static THROW: [Kernel; 3] = [KICK, ALLOT, LAUNCH];

const KICK: Kernel =
    kernel!("kick" in "sim/flight/kick", List(Airborne)).reads(&[Marks]).writes(&[Flyers]);
const FIND_GAPS: Kernel = kernel!("find_gaps" in "sim/flight/gpu_find_gaps", List(Airborne))
    .reads(&[Flyers])
    .writes(&[Ledger]);
const FILL_GAPS: Kernel =
    kernel!("fill_gaps" in "sim/flight/gpu_fill_gaps", List(Airborne)).writes(&[Flyers, Ledger]);
pub const ALLOT: Kernel =
    kernel!("allot" in "sim/flight/gpu_allot", Threads(|layout| layout.tiles_down))
        .writes(&[Ledger, Airborne, Struck]);
const LAUNCH: Kernel = kernel!("launch" in "sim/flight/launch", List(Struck))
    .writes(&[Strips, Payloads, Flags, Flyers, Ledger, Marks]);

/// Takes the flyers out of the grid, and sets up the equations for their pressure.
pub const PREPARE: &[Pass<FlightTwin>] = &[
    kernel!("recall" in "sim/flight/recall", List(Airborne))
        .writes(&[Strips, Payloads, Flags, Flyers, Ledger])
        .twin::<FlightTwin>(|on, params| {
            on.solver.prepare(on.storage.layout());
            recall::recall(on.solver, on.flight, on.storage, params);
        })
        .when(FLIGHT),
    kernel!("unsettle" in "sim/flight/unsettle", List(Awake))
        .reads(&[Strips])
        .writes(&[Flags, Ledger, Sums])
        .twin::<FlightTwin>(|on, params| {
            unsettle::unsettle(on.solver, &on.runner.awake, on.storage, params)
        })
        // Cells take off in the tiles beside these, whose blocks reach into the next.
        .reach(2)
        .when(INERTIA),
    kernel!("list_aloft" in "sim/flight/list", TILE_WORDS)
        .writes(&[Ledger])
        .fills(Aloft)
        .twin::<FlightTwin>(|on, _| list::list(on.solver))
        .when(FLIGHT),
    kernel!("survey" in "sim/flight/survey", List(Aloft))
        .reads(&[Strips])
        .writes(&[Rooms])
        .twin::<FlightTwin>(|on, _| survey::survey(on.solver, on.storage))
        .when(FLIGHT),
    kernel!("scatter" in "sim/flight/scatter", List(Airborne))
        .reads(&[Flyers, Rooms])
        .writes(&[Sums])
        .twin::<FlightTwin>(|on, _| scatter::scatter(on.solver, on.flight, on.storage))
        .when(FLIGHT),
    kernel!("faces" in "sim/flight/faces", List(Aloft))
        .reads(&[Rooms])
        .writes(&[Sums, Nodes])
        .twin::<FlightTwin>(|on, _| faces::faces(on.solver))
        .when(FLIGHT),
    kernel!("balance" in "sim/flight/balance", List(Aloft))
        .writes(&[Nodes])
        .twin::<FlightTwin>(|on, _| balance::balance(on.solver, on.storage))
        .when(FLIGHT),
];

/// Solves for the pressure.
pub const SOLVE: &[Pass<FlightTwin>] = &[
    kernel!("relax" in "sim/flight/relax", List(Aloft))
        .writes(&[Nodes])
        .twin::<FlightTwin>(|on, params| relax::relax(on.solver, params))
        .in_phases(0..RELAX_ROUNDS)
        .batched()
        .when(FLIGHT),
    kernel!("project" in "sim/flight/project", List(Aloft))
        .writes(&[Nodes])
        .twin::<FlightTwin>(|on, _| project::project(on.solver))
        .when(FLIGHT),
];

/// Moves the flyers, and sends off new ones.
pub const FLY: &[Pass<FlightTwin>] = &[
    kernel!("fly" in "sim/flight/fly", List(Airborne))
        .reads(&[Rooms, Nodes])
        .writes(&[Flags, Flyers, Ledger])
        .twin::<FlightTwin>(|on, _| fly::fly(on.solver, on.flight, on.storage))
        .when(FLIGHT),
    kernel!("rouse" in "sim/flight/rouse", List(Aloft))
        .reads(&[Strips, Rooms, Nodes])
        .writes(&[Ledger, Marks])
        .twin::<FlightTwin>(|on, _| on.solver.struck = rouse::rouse(on.solver, on.storage))
        .when(INERTIA),
    // These run even where nothing takes off, so that the GPU forgets the flyers that have landed.
    FIND_GAPS.twin(NO_NEED).when(COMPACTS),
    FILL_GAPS.twin(NO_NEED).when(COMPACTS),
    ALLOT.twin(NO_NEED).when(FLIGHT),
    LAUNCH
        .twin::<FlightTwin>(|on, params| launch(on, Cause::Inertia, params))
        .caused_by(Cause::Inertia as u32)
        .when(INERTIA),
];

/// Runs once the cells in the grid have moved.
pub const UNPLUG: &[Pass<FlightTwin>] = &[kernel!("unplug" in "sim/flight/unplug", List(Aloft))
    .writes(&[Strips, Ledger, Rooms, Sums, Nodes])
    .twin::<FlightTwin>(|on, _| unplug::unplug(on.solver, on.storage))
    .when(FLIGHT)];

const CLAIM: Pass<FlightTwin> = kernel!("claim" in "sim/flight/gpu_claim", List(Airborne))
    .reads(&[Strips, Flyers])
    .writes(&[Marks])
    .twin(NO_NEED)
    .when(FLIGHT);
const WANDER: Pass<FlightTwin> = kernel!("wander" in "sim/flight/wander", List(Airborne))
    .reads(&[Strips])
    .writes(&[Flyers, Marks])
    .twin::<FlightTwin>(|on, params| wander::wander(on.solver, on.flight, on.storage, params))
    .when(FLIGHT);
const SEAT: Pass<FlightTwin> = kernel!("seat" in "sim/flight/seat", List(Airborne))
    .writes(&[Strips, Payloads, Flags, Flyers, Ledger, Marks])
    .twin::<FlightTwin>(|on, params| seat::seat(on.solver, on.flight, on.storage, params))
    .when(FLIGHT);

/// Puts the flyers back in the grid, at the end of a tick.
pub const LAND: &[Pass<FlightTwin>] =
    &[CLAIM, SEAT, WANDER.in_phases(1..SEAT_ROUNDS), SEAT.in_phases(1..SEAT_ROUNDS)];

/// Throws what this tick's explosions have reached.
pub const SCATTER_DEBRIS: &[Pass<FlightTwin>] = &[
    KICK.twin::<FlightTwin>(|on, _| on.flight.kick(on.storage, &on.solver.struck)).when(EXPLOSIONS),
    ALLOT.twin(NO_NEED).when(EXPLOSIONS),
    LAUNCH
        .twin::<FlightTwin>(|on, params| launch(on, Cause::Explosion, params))
        .caused_by(Cause::Explosion as u32)
        .when(EXPLOSIONS),
];
