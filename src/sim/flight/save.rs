//! The settings for flight, and the cells in flight, in a save.

use super::constants::{BLASTED, LEFTWARD, MAX_PRESSURE, NAME_MASK, SHOWN, SPENT};
use super::flyers::{Flight, Flyer};
use crate::base::codec::bytes::{Decoded, Field, Reader, Writer, invalid};
use crate::base::codec::record::{missing, unknown};
use crate::base::color::{color_of, color_word};
use crate::base::error::check_range;
use crate::base::fixed::{ONE, TOP_SPEED};
use crate::base::limits::MAX_FLYING;
use crate::layout::parts::Column;
use crate::layout::payload::{COLOR, HEAT, WordSet};
use crate::layout::{MASS, TIMER};
use crate::rules::{FLIES, STATIC};
use crate::storage::Storage;
use crate::{Cell, Mass, MaterialId};
use std::collections::HashSet;

struct Saved {
    gravity: f32,
    max_flying: u32,
    next_name: u32,
    flyers: Vec<Flyer>,
}

record!("flight", Saved { gravity, max_flying, next_name = 0, flyers = Vec::new() });

/// A count, and then each of their parts for all of them, under its name.
impl Field for Vec<Flyer> {
    fn put(&self, out: &mut Writer) {
        out.put(&(self.len() as u32));
        let is_used = |(_, part): &&(&str, Part)| self.iter().any(|flyer| (part.get)(flyer) != 0);
        for (name, part) in PARTS.iter().chain(DENSE_PARTS.iter().filter(is_used)) {
            self.iter().fold(out.tag(name), |out, flyer| out.put(&(part.get)(flyer)));
        }
        out.end();
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        let (count, mut flyers) = (from.get::<u32>()?, Vec::new());
        check_range("the number of flying cells", count, 0..=MAX_FLYING)?;
        let names = from.tagged(|tag, from| {
            let Some((name, part)) =
                PARTS.iter().chain(&DENSE_PARTS).find(|(name, _)| *name == tag)
            else {
                return unknown("part of a flying cell", tag);
            };
            let values = from.several(count as usize, Reader::get::<i32>)?;
            flyers.resize(values.len(), Flyer::default());
            for (flyer, value) in flyers.iter_mut().zip(values) {
                if !(part.least..=part.most).contains(&value) {
                    let (least, most) = (part.least, part.most);
                    return invalid(format!(
                        "the {name} of a flying cell is {value}, not from {least} to {most}"
                    ));
                }
                (part.set)(flyer, value);
            }
            Ok(())
        })?;
        match PARTS.iter().find(|(name, _)| !names.iter().any(|seen| seen == name)) {
            Some((name, _)) => missing("part of a flying cell", name),
            None => Ok(flyers),
        }
    }
}

struct Part {
    least: i32,
    most: i32,
    get: fn(&Flyer) -> i32,
    set: fn(&mut Flyer, i32),
}

macro_rules! part {
    ($least:expr, $most:expr, $($field:tt)*) => {
        Part {
            least: $least,
            most: $most as i32,
            get: |flyer| flyer.$($field)* as i32,
            set: |flyer, value| flyer.$($field)* = value as _,
        }
    };
}

const PARTS: [(&str, Part); 12] = [
    ("name", part!(0, NAME_MASK, name)),
    ("x", part!(0, i32::MAX, at[0])),
    ("y", part!(0, i32::MAX, at[1])),
    ("velocity_x", part!(-TOP_SPEED, TOP_SPEED, velocity[0])),
    ("velocity_y", part!(-TOP_SPEED, TOP_SPEED, velocity[1])),
    ("pressure", part!(0, MAX_PRESSURE, pressure)),
    ("flags", part!(0, SHOWN | SPENT | LEFTWARD | BLASTED, flags)),
    ("unrest", part!(0, u8::MAX, unrest)),
    ("waited", part!(0, u8::MAX, waited)),
    ("material", part!(0, u8::MAX, id)),
    (
        "timer",
        Part {
            least: 0,
            most: TIMER.mask() as i32,
            get: |flyer| TIMER.read(flyer.payload) as i32,
            set: |flyer, ticks| flyer.payload = TIMER.write(flyer.payload, ticks as u32),
        },
    ),
    (
        "mass",
        Part {
            least: 1,
            most: Mass::MAX.0 as i32,
            get: |flyer| MASS.read(flyer.payload) as i32,
            set: |flyer, steps| flyer.payload = MASS.write(flyer.payload, steps as u32),
        },
    ),
];

/// Each is left out unless a flyer has it. A colour has red in the lowest byte, and bit 24 set.
const DENSE_PARTS: [(&str, Part); 2] = [
    (
        "color",
        Part {
            least: 0,
            most: (1 << 25) - 1,
            get: |flyer| flyer.payload[COLOR] as i32 & ((1 << 25) - 1),
            set: |flyer, color| flyer.payload[COLOR] = color_word(color_of(color as u32)),
        },
    ),
    ("heat", part!(i32::MIN, i32::MAX, payload[HEAT])),
];

/// Writes nothing for a world that has the default settings and nothing in flight.
pub fn put(storage: &Storage, flight: &Flight, out: &mut Writer) {
    let flyers = flight.by_name();
    let usual = (Flight::DEFAULT_GRAVITY, Flight::default_budget(storage.layout()));
    if (flight.gravity, flight.budget) != usual || !flyers.is_empty() {
        let next_name = if flyers.is_empty() { 0 } else { flight.next_name };
        out.put(&Saved {
            gravity: flight.gravity_in_cells(),
            max_flying: flight.budget,
            next_name,
            flyers,
        });
    }
}

/// Reads the flyers and their settings into a world whose cells have been read already.
pub fn get(storage: &mut Storage, flight: &mut Flight, from: &mut Reader<'_>) -> Decoded<()> {
    let Saved { gravity, max_flying, next_name, flyers } = from.get()?;
    check_range("the next name of a flying cell", next_name, 0..=NAME_MASK)?;
    let sidecars = Vec::from_iter(
        crate::layout::parts::SIDECARS.iter().map(|part| Column::new(part, storage.materials())),
    );
    let (mut names, mut places) = (HashSet::new(), HashSet::new());
    for flyer in flyers {
        storage.planes.provide(WordSet::of(flyer.payload).dense());
        let ([x, y], cell) = (flyer.at.map(|along| along / ONE), flyer.cell());
        let is = |id: MaterialId, flags| storage.rules.entry(id.0.into()).is(flags);
        let suits = |column: &Column| {
            let (value, fresh) =
                ((column.part.get)(&cell), (column.part.get)(&Cell::fresh(cell.material)));
            column.values(cell.material).map_or(value == fresh, |values| values.contains(&value))
        };
        storage.materials().check_id(cell.material)?;
        let problem = if !storage.layout().bounds().contains((x, y)) {
            "is outside the world"
        } else if !names.insert(flyer.name) {
            "has the name of another"
        } else if flyer.is_gone()
            || (flyer.id == 0 && WordSet::of(flyer.payload).dense().count() != 0)
            || !sidecars.iter().all(suits)
        {
            "holds nothing, or a sidecar that its material cannot have"
        } else if flyer.is(SHOWN)
            && (!places.insert([x, y])
                || !is(storage.stored_material((x, y)), FLIES)
                || is(cell.material, FLIES | STATIC))
        {
            "does not match the cell that shows it"
        } else if if flyer.is(SPENT) { flyer.is(SHOWN) } else { flyer.waited != 0 } {
            "is both landing and flying"
        } else {
            flight.add(flyer);
            continue;
        };
        return invalid(format!("the flying cell at ({x}, {y}) {problem}"));
    }
    flight.next_name = next_name;
    flight.set_gravity(gravity)?;
    flight.set_max_flying(max_flying)?;
    flight.mark_places(storage);
    Ok(())
}
