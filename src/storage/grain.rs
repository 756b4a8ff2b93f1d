//! One cell out of its row, with all that it carries.

use crate::base::heat::Heat;
use crate::layout::payload::{COLOR, HEAT, Payload};
use crate::layout::{FULL, MASS};
use crate::rules::thermal::STARTS_FRESH;
use crate::rules::{Rules, TRACKED, random};

#[derive(Clone, Copy, Default)]
pub struct Grain {
    pub id: u32,
    /// [`LEFT`], [`RIGHT`] or 0: the way that it last moved sideways. Both, if it is displaced or
    /// [`FLYING`].
    pub heading: u32,
    pub payload: Payload,
}

pub const LEFT: u32 = 1;
pub const RIGHT: u32 = 2;
/// The heading of a flying cell that shows in the grid until the next tick.
pub const FLYING: u32 = LEFT | RIGHT;

/// The heading of a static cell that belongs to a body.
pub const IN_BODY: u32 = RIGHT;

impl Grain {
    /// The grain's density scaled by how full it is, in the units of `Entry::density`.
    #[inline(always)]
    pub fn weight(self, rules: &Rules) -> i32 {
        (rules.entry(self.id).density * MASS.read(self.payload) / FULL) as i32
    }

    #[inline(always)]
    pub fn heat(self) -> Heat {
        Heat(self.payload[HEAT])
    }

    /// The heat that gives a cell of the material `id` this one's temperature. What is made of air starts at its
    /// own, as fire does.
    #[inline(always)]
    pub fn heat_as(self, rules: &Rules, id: u32) -> Heat {
        let new = rules.thermal(id);
        if self.id == 0 || id == 0 || new.is(STARTS_FRESH) {
            return Heat::default();
        }
        new.heat_at(rules.thermal(self.id).temperature(self.heat()))
    }

    /// What stands in a flying cell's place while the cells in the grid move, to keep them out of it.
    /// No other static cell has its heading.
    #[inline(always)]
    pub fn plug(rules: &Rules) -> Self {
        Self { id: rules.plug, heading: if rules.plug == 0 { 0 } else { LEFT }, ..Self::default() }
    }

    /// What it is as another material, which keeps the mass if it is tracked. If not, a partly full
    /// cell makes a whole one that often, and otherwise air. Its place is in the plane.
    #[inline(always)]
    pub fn changed(self, rules: &Rules, id: u32, key: u32, [x, y]: [i32; 2]) -> Self {
        let (tracked, mass) = (rules.entry(id).is(TRACKED), MASS.read(self.payload));
        let made = tracked || random::roll_share(key ^ random::YIELD ^ id, [x, y], mass, FULL);
        let mut payload = MASS.write(Payload::default(), if tracked { mass } else { FULL });
        let id = if made { id } else { 0 };
        (payload[COLOR], payload[HEAT]) = (rules.dye(id, x, y), self.heat_as(rules, id).0);
        Self { id, heading: 0, payload }
    }
}
