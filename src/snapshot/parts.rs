//! The parts of a cell's state, each as a number. Saves and the change to another registry follow
//! this table, so a new kind of state needs only a row here to reach them.

use crate::{Cell, Mass, Material, MaterialId, Materials, Side};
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
}

/// It comes first, since it says which of the others a cell has.
#[cfg(feature = "save")]
pub const MATERIAL: Part = Part {
    name: "material",
    bytes: 1,
    values: |_, all| Some(0..=all.count() as u32 - 1),
    get: |cell| cell.material.0.into(),
    set: |cell, id| *cell = Cell::fresh(MaterialId(id as u8)),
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
            cell.flow_source = [None, Some(Side::Left), Some(Side::Right)][side as usize];
        },
    },
    Part {
        name: "timer",
        bytes: 2,
        values: |m, _| m.life().or(m.settle_after_ticks).map(|ticks| 0..=ticks - 1),
        get: |cell| cell.timer.into(),
        set: |cell, ticks| cell.timer = ticks as u16,
    },
    Part {
        name: "mass",
        bytes: 2,
        values: |m, _| m.mass_tracked.then_some(1..=Mass::MAX.0.into()),
        get: |cell| cell.mass.0.into(),
        set: |cell, steps| cell.mass = Mass(steps as u16),
    },
];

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
