//! The table of what happens when one material meets another.

use super::random;
use crate::base::heat::{COLDEST, HOTTEST, KELVIN, steps};
use crate::materials::Pair;
use crate::{Direction, MaterialId, Materials};
use bytemuck::{Pod, Zeroable};

// The *facts* about two cells that meet. The low byte has a bit for each of the first's `nears` that is around it,
// and the next byte the same for the second.
pub const NEAR_EITHER: u32 = 0xffff;
// Where the second lies.
pub const BESIDE: u32 = 1 << 16;
pub const BELOW: u32 = 1 << 17;
pub const ABOVE: u32 = 1 << 18;
// The first's temperature is within `Outcome::temperatures`, and the second's.
pub const FIRST_SUITS: u32 = 1 << 19;
pub const SECOND_SUITS: u32 = 1 << 20;

/// In `Outcome::products`.
pub const KEEPS_COLOR: u32 = 1 << 16;
/// From this bit of them up is the heat that the reaction gives, signed and in halves of a kelvin.
pub const GIVES_HEAT: u32 = 18;

/// Times its place among its pair's reactions, this keeps a reaction's roll apart from the others'.
pub const NEXT_ROLL: u32 = 0x9e37_79b9;

/// One reaction of a pair.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Outcome {
    /// A [`random::threshold`]; 0 where there is no reaction.
    pub chance: u32,
    /// The first cell's product, the second's in the next byte, [`KEEPS_COLOR`] and [`GIVES_HEAT`].
    pub products: u32,
    /// The facts that must hold.
    pub needs: u32,
    /// The index of the pair's next reaction, or 0.
    pub next: u32,
    /// In a pair's first entry: the facts that a cell of the second material gives to one of the first that it is near.
    pub sensed: u32,
    /// The lowest temperature that suits it, and in the upper half the highest. Both count from [`COLDEST`].
    pub temperatures: u32,
}

impl Outcome {
    #[inline(always)]
    pub fn suits(&self, temperature: i32) -> bool {
        let [low, high] = [self.temperatures & 0xffff, self.temperatures >> 16];
        (low..=high).contains(&((temperature - COLDEST) as u32))
    }
}

/// The steps of temperature that an outcome's `products` gain.
#[inline(always)]
pub fn heat_given(products: u32) -> i32 {
    (products as i32 >> GIVES_HEAT) * (KELVIN / 2)
}

#[derive(Debug, PartialEq)]
pub struct Outcomes {
    /// Each pair's first reaction, by `first * count + second`, and then all later ones.
    pub table: Vec<Outcome>,
    count: usize,
    /// The pairs that react, each once.
    pub pairs: Vec<[MaterialId; 2]>,
}

/// The same facts, with the two cells the other way round.
#[inline(always)]
pub fn turned(facts: u32) -> u32 {
    let (lower, upper) = (BELOW | FIRST_SUITS, ABOVE | SECOND_SUITS);
    swap_low_bytes(facts & !(lower | upper)) | (facts & lower) << 1 | (facts & upper) >> 1
}

#[inline(always)]
pub fn swap_low_bytes(word: u32) -> u32 {
    word & !0xffff | u32::from((word as u16).swap_bytes())
}

impl Outcomes {
    pub fn new(materials: &Materials) -> Self {
        let count = materials.count();
        let mut all = Self { table: vec![Outcome::default(); count * count], count, pairs: vec![] };
        let acts = |p: &&Pair| p.chance > 0.0 && (p.between != p.becomes || p.heat != 0.0);
        for pair in materials.pairs.all.iter().filter(acts) {
            let ([a, b], [c, d]) = (pair.between, pair.becomes.map(|id| u32::from(id.0)));
            if all.first(a.0.into(), b.0.into()).chance == 0 {
                all.pairs.push(pair.between);
            }
            let (chance, needs) = (random::threshold(pair.chance), needs(pair));
            let keeps_color = u32::from(pair.keeps_color) * KEEPS_COLOR;
            let heat = ((2.0 * pair.heat).round() as i32 as u32) << GIVES_HEAT;
            let [low, high] = [(0, COLDEST), (1, HOTTEST)]
                .map(|(end, open)| (pair.temperatures[end].map_or(open, steps) - COLDEST) as u32);
            let outcome = |products: u32, needs| Outcome {
                chance,
                products: products | keeps_color | heat,
                needs,
                temperatures: low | high << 16,
                ..Outcome::default()
            };
            all.append([a, b], outcome(c | d << 8, needs));
            if a != b {
                all.append([b, a], outcome(d | c << 8, turned(needs)));
            }
        }
        for (row, nears) in all.table.chunks_mut(count).zip(&materials.pairs.nears) {
            for (bit, near) in nears.iter().enumerate() {
                near.iter().for_each(|id| row[usize::from(id.0)].sensed |= 1 << bit);
            }
        }
        all
    }

    fn append(&mut self, [first, second]: [MaterialId; 2], outcome: Outcome) {
        let mut last = usize::from(first.0) * self.count + usize::from(second.0);
        while self.table[last].next != 0 {
            last = self.table[last].next as usize;
        }
        if self.table[last].chance == 0 {
            self.table[last] = outcome;
        } else {
            self.table[last].next = self.table.len() as u32;
            self.table.push(outcome);
        }
    }

    #[inline(always)]
    pub fn first(&self, first: u32, second: u32) -> &Outcome {
        &self.table[first as usize * self.count + second as usize]
    }

    /// A pair's reactions, in the order in which they are tried.
    #[inline(always)]
    pub fn of(&self, first: u32, second: u32) -> impl Iterator<Item = &Outcome> {
        let first = Some(self.first(first, second)).filter(|one| one.chance != 0);
        std::iter::successors(first, |one| (one.next != 0).then(|| &self.table[one.next as usize]))
    }
}

fn needs(pair: &Pair) -> u32 {
    let place = pair.direction.map_or(0, |direction| match direction {
        Direction::Up => ABOVE,
        Direction::Down => BELOW,
        Direction::Side => BESIDE,
    });
    let suits = if pair.temperatures == [None; 2] { 0 } else { FIRST_SUITS };
    place | suits | pair.near.map_or(0, |bit| 1 << bit)
}
