//! Flight's rows of the table of passes.

use super::{balance, claim, currents, explode, faces, fly, list, project, recall, relax};
use super::{rouse, scatter, seat, survey, unplug, unsettle, walls};
use crate::Bitmap;
use crate::bitmap::throw::Cause;
use crate::cell::Tally;
use crate::passes::Buffer::*;
use crate::passes::Scope::{List, Threads};
use crate::passes::pass::TILE_WORDS;
use crate::passes::pass::Twin::{self, Whole};
use crate::passes::{Cpu, Kernel, Pass, kernel};
use crate::rules::flight::{RELAX_ROUNDS, SEAT_ROUNDS};
use crate::rules::{Needs, Params};

const FLIGHT: fn(&Needs, u32) -> bool = |needs, _| needs.flight;
const INERTIA: fn(&Needs, u32) -> bool = |needs, _| needs.inertia;
const BODIES: fn(&Needs, u32) -> bool = |needs, _| needs.bodies;
const EXPLOSIONS: fn(&Needs, u32) -> bool = |needs, _| needs.explosions;

/// The CPU drops a record as soon as it is gone, and `launch` counts as it goes.
const NO_NEED: Twin = Whole(|_, _, _| {});

/// What follows any pass that aims, in a tick or in an edit.
pub static THROW: [Kernel; 5] = [KICK, FIND_GAPS, FILL_GAPS, ALLOT, LAUNCH];

const KICK: Kernel =
    kernel!("kick" in "bitmap/kick", List(Airborne)).reads(&[Marks]).writes(&[Flyers]);
const FIND_GAPS: Kernel =
    kernel!("find_gaps" in "gpu/find_gaps", List(Airborne)).reads(&[Flyers]).writes(&[Ledger]);
const FILL_GAPS: Kernel =
    kernel!("fill_gaps" in "gpu/fill_gaps", List(Airborne)).writes(&[Flyers, Ledger]);
const ALLOT: Kernel = kernel!("allot" in "gpu/allot", Threads(|layout| layout.tiles_down))
    .writes(&[Ledger, Airborne, Struck]);
const LAUNCH: Kernel = kernel!("launch" in "bitmap/launch", List(Struck))
    .writes(&[Strips, Sidecars, Colors, Flags, Flyers, Ledger, Marks]);

fn launch(cpu: &mut Cpu, bitmap: &mut Bitmap, cause: Cause, params: Params) {
    let unreported = &mut Tally::new(bitmap.materials().count());
    bitmap.launch(&std::mem::take(&mut cpu.struck), cause, params.key, unreported);
}

/// Before the cells in the grid move.
pub const FLY: &[Pass] = &[
    kernel!("recall" in "passes/flight/recall", List(Airborne))
        .writes(&[Strips, Sidecars, Colors, Flags, Flyers, Ledger])
        .twin(Whole(|cpu, bitmap, params| {
            cpu.air.prepare(bitmap, cpu.is_plain());
            recall::recall(&mut cpu.air, bitmap, params);
        }))
        .when(FLIGHT),
    kernel!("unsettle" in "passes/flight/unsettle", List(Awake))
        .reads(&[Strips])
        .writes(&[Flags, Ledger, Sums])
        .twin(Whole(|cpu, bitmap, params| {
            unsettle::unsettle(&mut cpu.air, &cpu.awake, bitmap, params)
        }))
        // Cells take off in the tiles beside these, whose blocks reach into the next.
        .reach(2)
        .when(INERTIA),
    kernel!("list_aloft" in "passes/flight/list", TILE_WORDS)
        .writes(&[Ledger])
        .fills(Aloft)
        .twin(Whole(|cpu, _, _| list::list(&mut cpu.air)))
        .when(FLIGHT),
    kernel!("survey" in "passes/flight/survey", List(Aloft))
        .reads(&[Strips])
        .writes(&[Rooms])
        .twin(Whole(|cpu, bitmap, _| survey::survey(&mut cpu.air, bitmap)))
        .when(FLIGHT),
    kernel!("scatter" in "passes/flight/scatter", List(Airborne))
        .reads(&[Flyers, Rooms])
        .writes(&[Sums])
        .twin(Whole(|cpu, bitmap, _| scatter::scatter(&mut cpu.air, bitmap)))
        .when(FLIGHT),
    kernel!("faces" in "passes/flight/faces", List(Aloft))
        .reads(&[Rooms])
        .writes(&[Sums, Nodes])
        .twin(Whole(|cpu, _, _| faces::faces(&mut cpu.air)))
        .when(FLIGHT),
    kernel!("balance" in "passes/flight/balance", List(Aloft))
        .writes(&[Nodes])
        .twin(Whole(|cpu, bitmap, _| balance::balance(&mut cpu.air, bitmap)))
        .when(FLIGHT),
    kernel!("walls" in "passes/flight/walls", List(Aloft))
        .reads(&[Rooms, Bodies, Owners])
        .writes(&[Nodes])
        .twin(Whole(|cpu, bitmap, params| walls::walls(&mut cpu.air, bitmap, params)))
        .when(BODIES),
    kernel!("relax" in "passes/flight/relax", List(Aloft))
        .writes(&[Nodes])
        .twin(Whole(|cpu, _, params| relax::relax(&mut cpu.air, params)))
        .in_phases(0..RELAX_ROUNDS)
        .when(FLIGHT),
    kernel!("project" in "passes/flight/project", List(Aloft))
        .writes(&[Nodes])
        .twin(Whole(|cpu, _, _| project::project(&mut cpu.air)))
        .when(FLIGHT),
    kernel!("currents" in "passes/flight/currents", List(Airborne))
        .reads(&[Flyers, Rooms, Bodies, Owners])
        .writes(&[Tallies])
        .twin(Whole(|cpu, bitmap, params| currents::currents(&cpu.air, bitmap, params)))
        .when(BODIES),
    kernel!("fly" in "passes/flight/fly", List(Airborne))
        .reads(&[Rooms, Nodes])
        .writes(&[Flags, Flyers, Ledger])
        .twin(Whole(|cpu, bitmap, _| fly::fly(&mut cpu.air, bitmap)))
        .when(FLIGHT),
    kernel!("rouse" in "passes/flight/rouse", List(Aloft))
        .reads(&[Strips, Rooms, Nodes])
        .writes(&[Ledger, Marks])
        .twin(Whole(|cpu, bitmap, _| cpu.struck = rouse::rouse(&cpu.air, bitmap)))
        .when(INERTIA),
    // These run even where nothing takes off, so that the GPU forgets the flyers that have landed.
    FIND_GAPS.twin(NO_NEED).when(FLIGHT),
    FILL_GAPS.twin(NO_NEED).when(FLIGHT),
    ALLOT.twin(NO_NEED).when(FLIGHT),
    LAUNCH
        .twin(Whole(|cpu, bitmap, params| launch(cpu, bitmap, Cause::Inertia, params)))
        .caused_by(Cause::Inertia)
        .when(INERTIA),
];

/// Once they have moved.
pub const UNPLUG: &[Pass] = &[kernel!("unplug" in "passes/flight/unplug", List(Aloft))
    .writes(&[Strips, Ledger, Rooms, Sums, Nodes])
    .twin(Whole(|cpu, bitmap, _| unplug::unplug(&mut cpu.air, bitmap)))
    .when(FLIGHT)];

const CLAIM: Pass = kernel!("claim" in "passes/flight/claim", List(Airborne))
    .reads(&[Strips])
    .writes(&[Flyers, Marks])
    .twin(Whole(|cpu, bitmap, params| claim::claim(&mut cpu.air, bitmap, params)))
    .when(FLIGHT);
const SEAT: Pass = kernel!("seat" in "passes/flight/seat", List(Airborne))
    .writes(&[Strips, Sidecars, Colors, Flags, Flyers, Ledger, Marks])
    .twin(Whole(|cpu, bitmap, params| seat::seat(&mut cpu.air, bitmap, params)))
    .when(FLIGHT);

/// At the end of a tick.
pub const LAND: &[Pass] = &[
    CLAIM,
    SEAT,
    CLAIM.in_phases(1..SEAT_ROUNDS),
    SEAT.in_phases(1..SEAT_ROUNDS),
    // What is lit lies within a tile of a stirred one, and its blast within a tile of that.
    kernel!("explode" in "passes/flight/explode", List(Awake))
        .reads(&[Strips, Sidecars, Owners])
        .writes(&[Flags, Ledger, Marks, Tallies])
        .twin(Whole(|cpu, bitmap, params| {
            cpu.struck = explode::explode(&mut cpu.fuses, bitmap, params)
        }))
        .reach(2)
        .when(EXPLOSIONS),
    KICK.twin(Whole(|cpu, bitmap, _| bitmap.kick(&cpu.struck))).when(EXPLOSIONS),
    FIND_GAPS.twin(NO_NEED).when(EXPLOSIONS),
    FILL_GAPS.twin(NO_NEED).when(EXPLOSIONS),
    ALLOT.twin(NO_NEED).when(EXPLOSIONS),
    LAUNCH
        .twin(Whole(|cpu, bitmap, params| launch(cpu, bitmap, Cause::Explosion, params)))
        .caused_by(Cause::Explosion)
        .when(EXPLOSIONS),
];
