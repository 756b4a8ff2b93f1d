//! The one description of each part of a cell's state: what it is called, which materials have it,
//! and where it is stored. Reading and writing cells, hashes, saves, the change to another registry,
//! and what a world allocates and reads back all follow it.

use super::payload::{COLOR, HEAT, Payload, SIDECAR};
use super::{FROM_LEFT, FROM_RIGHT, Field, ID_PLANES};
use crate::base::color::{color_of, color_word};
use crate::base::heat::Heat;
use crate::{Cell, Mass, Material, MaterialId, MaterialSet, Materials, Side, layout};
use std::ops::RangeInclusive;

/// One kind of state.
// Only saves name and size a part.
#[cfg_attr(not(feature = "save"), expect(dead_code))]
pub struct Part {
    /// Its name in a save.
    pub name: &'static str,
    /// The bytes that a value takes in a save, up to 4.
    pub bytes: usize,
    /// The values that a material's cells can have. `None` if they lack this part, and so keep
    /// what a fresh cell has.
    values: fn(&Material, &Materials) -> Option<RangeInclusive<u32>>,
    pub get: fn(&Cell) -> u32,
    pub set: fn(&mut Cell, u32),
    pub place: Place,
}

/// Where a part is stored. Moves and the transfers to and from the GPU copy both kinds whole.
#[derive(Clone, Copy)]
pub enum Place {
    /// A plane for each bit of its value, lowest first.
    Planes(&'static [usize]),
    Payload(Field),
}

/// It comes first, since it says which of the others a cell has.
pub const MATERIAL: Part = Part {
    name: "material",
    bytes: 1,
    values: |_, all| Some(0..=all.count() as u32 - 1),
    get: |cell| cell.material.0.into(),
    set: |cell, id| *cell = Cell::fresh(MaterialId(id as u8)),
    place: Place::Planes(&ID_PLANES),
};

/// New rows go last, since saves of format version 1 hold the first ones by their place.
pub const SIDECARS: &[Part] = &[
    Part {
        name: "flow_source",
        bytes: 1,
        values: |m, _| m.kind.is_fluid().then_some(0..=2),
        get: |cell| match cell.flow_source {
            None => 0,
            Some(Side::Left) => 1,
            Some(Side::Right) => 2,
        },
        set: |cell, side| {
            cell.flow_source = [None, Some(Side::Left), Some(Side::Right), None][side as usize];
        },
        place: Place::Planes(&[FROM_LEFT, FROM_RIGHT]),
    },
    Part {
        name: "timer",
        bytes: 2,
        // A cell can outlive its material's duration, if that has been shortened since.
        values: |m, _| m.life().or(m.settle_after_ticks).map(|_| 0..=layout::TIMER.mask()),
        get: |cell| cell.timer.into(),
        set: |cell, ticks| cell.timer = ticks as u16,
        place: Place::Payload(layout::TIMER),
    },
    Part {
        name: "mass",
        bytes: 2,
        values: |m, _| m.mass_tracked.then_some(1..=Mass::MAX.0.into()),
        get: |cell| cell.mass.0.into(),
        set: |cell, steps| cell.mass = Mass(steps as u16),
        place: Place::Payload(layout::MASS),
    },
];

/// All that a cell has beside its planes.
#[inline]
pub fn pack(cell: &Cell) -> Payload {
    let mut payload = Payload::default();
    for part in SIDECARS {
        if let Place::Payload(field) = part.place {
            payload = field.write(payload, (part.get)(cell));
        }
    }
    (payload[COLOR], payload[HEAT]) = (color_word(cell.color), cell.heat.0);
    payload
}

/// The reverse of [`pack`], into a cell that has a fresh one's payload so far.
#[inline]
pub fn unpack(payload: Payload, mut cell: Cell) -> Cell {
    for part in SIDECARS {
        match part.place {
            Place::Payload(field) if payload[field.word] != 0 => {
                (part.set)(&mut cell, field.read(payload))
            }
            _ => {}
        }
    }
    Cell { color: color_of(payload[COLOR]), heat: Heat(payload[HEAT]), ..cell }
}

/// The materials whose cells can have something in their sidecar word.
pub fn carriers(materials: &Materials) -> MaterialSet {
    let in_word = || {
        SIDECARS
            .iter()
            .filter(|part| matches!(part.place, Place::Payload(Field { word: SIDECAR, .. })))
    };
    materials.matching(|m| in_word().any(|part| (part.values)(m, materials).is_some()))
}

/// A part as one registry has it.
pub struct Column {
    pub part: &'static Part,
    by_id: Vec<Option<RangeInclusive<u32>>>,
}

impl Column {
    pub fn new(part: &'static Part, materials: &Materials) -> Self {
        Self { part, by_id: materials.iter().map(|(_, m)| (part.values)(m, materials)).collect() }
    }

    /// The sidecars that at least one of the materials has.
    pub fn sidecars(materials: &Materials) -> impl Iterator<Item = Self> {
        let all = SIDECARS.iter().map(|part| Self::new(part, materials));
        all.filter(|column| column.by_id.iter().any(Option::is_some))
    }

    /// The values that a registered material's cells can have, if they have this part.
    pub fn values(&self, material: MaterialId) -> Option<&RangeInclusive<u32>> {
        self.by_id[usize::from(material.0)].as_ref()
    }
}
