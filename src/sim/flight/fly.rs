//! Gives each flyer the pressure's push, moves it, and decides whether it is spent.

use super::FlightSolver;
use super::constants::{
    ALONE, BLASTED, CALM, DENSE, DRY_FADE, FALL_GAIN, FLOW_GAIN, GENTLE, GRID_SHARE, HARD_LANDING,
    IMPACT_GAIN, LEFTWARD, MOST_MADE, SAND_FRICTION, SKID_FRICTION, SPENT, WET_FADE, side_toll,
};
use super::flyers::{Flight, Flyer, sift};
use super::nodes::{Between, Nodes, index, weights};
use super::room::Rooms;
use super::stencil::Stencil;
use crate::base::fixed::{CELL_BITS, ONE, capped, extent, scale_down};
use crate::rules::{FLUID, random};
use crate::storage::Storage;
use crate::storage::grain::Grain;
use crate::{Edges, EventKind};

pub fn fly(solver: &mut FlightSolver, flight: &mut Flight, storage: &mut Storage) {
    let mut bands = std::mem::take(&mut flight.bands);
    let left = solver.threads.share(
        bands.iter_mut().enumerate().filter(|(_, band)| !band.is_empty()),
        #[inline(always)]
        |(row, band)| {
            sift(
                band,
                row,
                #[inline(always)]
                |flyer| {
                    if !flyer.is(SPENT) && !step(flyer, storage, &solver.nodes, &solver.rooms) {
                        flyer.set(SPENT, true);
                        flyer.set(LEFTWARD, random::mix(flyer.name) & 1 != 0);
                        (flyer.velocity, flyer.pressure, flyer.unrest) = Default::default();
                    }
                },
            )
        },
    );
    flight.bands = bands;
    left.into_iter().flatten().for_each(|flyer| flight.add(flyer));
}

/// Moves one flyer through a tick, and returns whether it flies on.
#[inline(always)]
fn step(flyer: &mut Flyer, storage: &Storage, nodes: &Nodes, rooms: &Rooms) -> bool {
    let ([x, y], entry) = (flyer.place(), storage.rules.entry(flyer.id.into()));
    let blasted = flyer.is(BLASTED);
    flyer.set(BLASTED, false);
    if !rooms.is_free(x, y) {
        return false;
    }
    let ([across, down], pitch) = (flyer.at, nodes.pitch);
    let stencil = Stencil::new(flyer.at, rooms);
    let first = index(pitch, flyer.at.map(|along| Between::centres(along).node()));
    let (sites, levels) = (four(&nodes.sites, first, pitch), four(&nodes.levels[0], first, pitch));
    let (mut fill, mut pressed, mut supported) = (0, false, false);
    for corner in (0..4).filter(|corner| stencil.corners >> corner & 1 != 0) {
        fill = fill.max(i32::from(sites[corner].fill));
        pressed |= levels[corner].pressure() != 0;
        supported |= levels[corner].support() != 0;
    }
    let (centre, before) = (stencil.centres, flyer.velocity);
    let liquid = entry.is(FLUID);
    let (mut velocity, mut travel) = (flyer.velocity, flyer.velocity);
    if (pressed || fill >= DENSE) && !blasted {
        let [crowd_x, push_x] = gather(nodes, 0, stencil.faces[0], centre[1]);
        let [crowd_y, push_y] = gather(nodes, 1, centre[0], stencil.faces[1]);
        // The flyer moves with the crowd, but keeps most of its own velocity for when it is alone again.
        let blend = |own: i32, crowd: i32| own + scale_down((crowd - own) * GRID_SHARE, 6);
        velocity = [blend(velocity[0] + push_x, crowd_x), blend(velocity[1] + push_y, crowd_y)];
        travel = [crowd_x, crowd_y];
        // A crowd in the air has nothing to rub against, so it keeps its momentum.
        if pressed && supported {
            // The speed lost to friction, in 1024ths. It follows a liquid's viscosity, or the push that holds sand
            // up.
            let lost = match liquid {
                true => 2 + ((random::CERTAIN - entry.pace) >> 16) as i32,
                false => extent([push_x, push_y]) * SAND_FRICTION * 16 / extent(travel).max(1),
            };
            let slow = |speed: i32| scale_down(speed * (1024 - lost.min(1024)), 10);
            (velocity, travel) =
                ([slow(velocity[0]), slow(velocity[1])], [slow(travel[0]), slow(travel[1])]);
        }
    }

    let blocked;
    (flyer.at, blocked) = advance(flyer.at, travel, rooms);
    if blocked != [false; 2] && strike(flyer, storage, travel, blocked) {
        return false;
    }
    let friction = if liquid { 2 } else { SKID_FRICTION };
    let rubbed = |speed: i32, lost: i32| {
        let most = (lost.abs() * friction) >> 6;
        speed - speed.max(-most).min(most)
    };
    if blocked[0] {
        velocity = [0, rubbed(velocity[1], velocity[0])];
    }
    if blocked[1] {
        velocity = [rubbed(velocity[0], velocity[1]), 0];
    }
    flyer.velocity = [capped(velocity[0]), capped(velocity[1])];

    let level = nodes.levels[0][index(pitch, centre.map(Between::nearest))];
    // Going only half way damps the swings of a deep pool, which one solve cannot reach the bottom of.
    flyer.pressure = (flyer.pressure + if pressed { level.pressure() } else { 0 }) / 2;
    // The speed is how far the flyer really went, since a crowd can press against a wall at any velocity.
    let speed = extent([flyer.at[0] - across, flyer.at[1] - down]);
    let change = extent([flyer.velocity[0] - before[0], flyer.velocity[1] - before[1]]);
    let shock = match (liquid, speed > CALM) {
        // A jammed crowd is pushed and stopped in every tick, but does no work.
        (_, false) => 0,
        (true, true) => (speed - CALM) * if pressed && supported { FLOW_GAIN } else { FALL_GAIN },
        (false, true) => (change - GENTLE).max(0) * IMPACT_GAIN,
    };
    let made = ((shock * (fill.min(256) - ALONE).max(0)) >> 18).min(MOST_MADE);
    let reached = stencil.unrest(&nodes.levels[0], pitch, side_toll(liquid));
    let kept = reached.max(flyer.unrest.into()) - if liquid { WET_FADE } else { DRY_FADE };
    flyer.unrest = kept.max(made).clamp(0, 255) as u8;

    let [x, y] = flyer.place();
    let grounded = !rooms.is_free(x, y + 1) && flyer.velocity[1] >= 0;
    let calm = flyer.unrest == 0 && speed < CALM;
    !((calm && (grounded || (pressed && supported))) || (grounded && fill < ALONE))
}

/// Deals with a flyer that was `blocked` along some axes. Returns whether it has left the world.
#[inline(never)]
fn strike(flyer: &mut Flyer, storage: &Storage, travel: [i32; 2], blocked: [bool; 2]) -> bool {
    let (at, layout, events) = (flyer.place(), storage.layout(), &storage.flags.events);
    let next = [0, 1].map(|k| at[k] + if blocked[k] { travel[k].signum() } else { 0 });
    let out = storage.open_edges().includes(Edges::passed(next, [layout.width, layout.height]));
    if out {
        events.lose(flyer.load(), at[0], at[1]);
        flyer.hold(Grain::default());
    } else if (0..2).any(|k| blocked[k] && flyer.velocity[k].abs() >= HARD_LANDING) {
        events.note(EventKind::Landed, flyer.load(), at[0], at[1]);
    }
    out
}

/// A square of nodes, in row-major order.
#[inline(always)]
fn four<T>(nodes: &[T], first: usize, pitch: usize) -> [&T; 4] {
    let (upper, lower) = (&nodes[first..first + 2], &nodes[first + pitch..first + pitch + 2]);
    [&upper[0], &upper[1], &lower[0], &lower[1]]
}

/// The velocity along one axis at a place among the faces, and how much of it is the pressure's doing.
#[inline(always)]
fn gather(nodes: &Nodes, axis: usize, x: Between, y: Between) -> [i32; 2] {
    let flows = four(&nodes.flows, index(nodes.pitch, [x.node(), y.node()]), nodes.pitch);
    let (weights, mut sum) = (weights(x, y), 0);
    for corner in 0..4 {
        sum += i64::from(weights[corner]) * flows[corner][axis];
    }
    [scale_down(((sum + (1 << 31)) >> 32) as i32, 12), scale_down(sum as i32, 12)]
}

/// Where a move ends, and the axes along which it was stopped.
#[inline(always)]
fn advance(start: [i32; 2], travel: [i32; 2], rooms: &Rooms) -> ([i32; 2], [bool; 2]) {
    let end = [start[0] + travel[0], start[1] + travel[1]];
    let [x, y, end_x, end_y] =
        [start[0] >> CELL_BITS, start[1] >> CELL_BITS, end[0] >> CELL_BITS, end[1] >> CELL_BITS];
    if rooms.is_all_free([x.min(end_x), y.min(end_y)], [x.max(end_x), y.max(end_y)]) {
        return (end, [false; 2]);
    }
    walk([x, y], end, travel.map(i32::signum), rooms)
}

/// Goes from cell to cell, along one axis at a time so that it cannot slip through a diagonal wall.
#[inline(never)]
fn walk(
    mut cell: [i32; 2],
    mut end: [i32; 2],
    way: [i32; 2],
    rooms: &Rooms,
) -> ([i32; 2], [bool; 2]) {
    let whole = [0, 1].map(|axis| ((end[axis] >> CELL_BITS) - cell[axis]).abs());
    let (mut to_go, mut blocked) = (whole, [false; 2]);
    while to_go != [0, 0] {
        let across = to_go[1] == 0 || (2 * to_go[0] - 1) * whole[1] > (2 * to_go[1] - 1) * whole[0];
        let axis = usize::from(!across || to_go[0] == 0);
        let next =
            if axis == 0 { [cell[0] + way[0], cell[1]] } else { [cell[0], cell[1] + way[1]] };
        if rooms.is_free(next[0], next[1]) {
            (cell, to_go[axis]) = (next, to_go[axis] - 1);
        } else {
            end[axis] = cell[axis] * ONE + ONE / 2 + way[axis] * (ONE / 2 - 1);
            (blocked[axis], to_go[axis]) = (true, 0);
        }
    }
    (end, blocked)
}
