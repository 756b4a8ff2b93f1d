//! Random worlds with heat.

use crate::harness::Dice;
use crate::sim::random::{self, Options};
use crate::sim::{bodies, content, flight};
use grainfall::bodies::BodyId;
use grainfall::{
    Bitmap, CellPos, Edit, Kind, MaterialId, Materials, PhaseChange, Reaction, Rect, ScheduledEdit,
    Snapshot, Stamp,
};

fn temperature(dice: &mut Dice) -> f64 {
    *dice.pick(&[-270.0, -30.0, 20.0, 99.5, 400.0, 1200.0, 3500.0])
}

/// With conductivities and capacities. Unless the world is `closed`, they also have temperatures of their own,
/// recover and glow, and where things react they change phase, catch fire and react by heat.
pub fn materials(
    dice: &mut Dice,
    materials: &Materials,
    options: Options,
    closed: bool,
) -> Materials {
    let names = Vec::from_iter(materials.iter().map(|(_, material)| material.name.clone()));
    let mut builder = materials.to_builder();
    for name in &names {
        builder = builder.change(name, |m| {
            let is_air = m.kind == Kind::Air;
            m.conductivity =
                Some(*dice.pick(if is_air { &[0.005, 0.01, 0.2] } else { &[0.03, 0.3, 1.0] }));
            m.heat_capacity = Some(*dice.pick(&[1.0, 2.5, 7.0, 8.0]));
            m.temperature = dice.one_in(4).then(|| temperature(dice));
            m.recovery = *dice.pick(&[None, None, Some(0.0), Some(0.05), Some(1.0)]);
            m.glows = !closed && dice.one_in(4);
            if closed {
                (m.recovery, m.conductivity) =
                    (Some(0.0), m.conductivity.filter(|_| !is_air).or(Some(0.0)));
            } else if options == Options::All && !is_air {
                let mut change = |temperature| {
                    let mut change = PhaseChange::new(temperature, dice.pick::<String>(&names));
                    (change.latent, change.keeps_color) =
                        (*dice.pick(&[0.0, 40.0, 900.0]), dice.one_in(2));
                    Some(change).filter(|change| change.becomes != *name && dice.one_in(2))
                };
                (m.above, m.below) = (change(300.0), change(-10.0));
                m.ignites_at = (m.flammable || m.explodes.is_some()).then_some(250.0);
            }
        });
    }
    for _ in 0..if options == Options::All && !closed { 3 } else { 0 } {
        let [between, becomes] =
            [(); 2].map(|()| [(); 2].map(|()| dice.pick(&names[1..7]).as_str()));
        let reaction = Reaction::new(between, becomes)
            .with_chance(0.2)
            .with_heat(*dice.pick(&[-90.5, 0.0, 300.0]));
        builder = builder.reaction(match dice.one_in(2) {
            true => reaction.with_min_temperature(60.0),
            false => reaction.with_max_temperature(5.0),
        });
    }
    builder.build().unwrap()
}

fn edit(dice: &mut Dice, bitmap: &Bitmap) -> Edit {
    let at = CellPos::new(dice.within(-9..90), dice.within(-9..90));
    let patch = Rect::new(at.x, at.y, 30, 12);
    let cells =
        Stamp::from_fn(20, 9, |_| *dice.pick(&[MaterialId::WOOD, MaterialId::STONE])).unwrap();
    let made = match dice.within(0..8) {
        0 => Edit::add_body(BodyId::new(dice.within(9..13) as u16), cells, at),
        1 => Edit::give(patch, MaterialId::WATER, 50.5),
        2 => Edit::paint(patch, MaterialId::SAND).with_velocity([2.0, -3.0]),
        3 => Edit::paint(patch, MaterialId::WATER),
        _ => {
            return Edit::heat(
                random::shape(dice, bitmap.grid()),
                *dice.pick(&[-200.0, 7.3, 900.0]),
            );
        }
    };
    made.with_temperature(temperature(dice))
}

pub fn world(dice: &mut Dice, options: Options, ticks: i32) -> Snapshot {
    let make = *dice.pick(&[random::world, flight::random::world, bodies::random::world]);
    let mut start = make(dice, options, ticks);
    start.bitmap = start.bitmap.with_open_edges(content::random::edges(dice));
    let (plain, change) = (start.bitmap.materials().clone(), Edit::change_materials);
    // Some worlds get their heat only as they run.
    if !dice.one_in(4) {
        start.bitmap.apply(&change(materials(dice, &plain, options, false))).unwrap();
    }
    for count in 0..12 {
        let at = dice.within(0..ticks) as u64;
        let edit = match count {
            0 => change(materials(dice, &plain, options, false)),
            _ => edit(dice, &start.bitmap),
        };
        start.edits.push(ScheduledEdit::new(edit, at..at + 1));
    }
    bodies::random::without_refusals(start)
}

/// One in which things only move and conduct, with no edits to come but a push.
pub fn closed_world(dice: &mut Dice, options: Options) -> Snapshot {
    let mut bitmap = flight::random::world(dice, options, 1).bitmap;
    let closed = materials(dice, bitmap.materials(), options, true);
    bitmap.apply(&Edit::change_materials(closed)).unwrap();
    for _ in 0..12 {
        let by = *dice.pick(&[-20.0, 7.3, 150.0]);
        bitmap.apply(&Edit::heat(random::shape(dice, bitmap.grid()), by).fill(0.7, 0)).unwrap();
    }
    let push = Edit::push(random::shape(dice, bitmap.grid()), [2.0, -3.0]);
    let mut start = Snapshot::from(bitmap);
    start.edits.push(ScheduledEdit::new(push, 40..41));
    start
}
