//! What a world can need, given its materials.

use crate::layout::payload::{COLOR, HEAT, SIDECAR, WordSet};
use crate::rules::outcomes::NEAR_EITHER;
use crate::rules::thermal::LIT_AS;
use crate::rules::{EXPLODES, INERTIA, RISES, Rules, SAME_FIRE, TRACKED};
use crate::{Edges, MaterialId, MaterialSet};

/// Which optional passes and buffers could change anything, given every material that a world has
/// been handed and all that those can turn into. Leaving the others out does not affect results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    possible: MaterialSet,
    /// The words of a payload that can be other than zero.
    pub words: WordSet,
    pub react: bool,
    /// Whether a reaction needs something near.
    pub sense: bool,
    pub ignite: bool,
    pub burn: bool,
    pub settle: bool,
    pub rise: bool,
    /// Whether pools are levelled: first for materials that fall, and then for those that rise.
    pub pools: [bool; 2],
    pub lids: bool,
    /// Whether any cell can be in flight.
    pub flight: bool,
    pub inertia: bool,
    pub explosions: bool,
    /// The most cells that can be in flight at once.
    pub budget: u32,
    pub bodies: bool,
    pub open: Edges,
    /// Whether the world is a window, which can move.
    pub window: bool,
}

impl Needs {
    /// The needs of a world that holds only air. `admit` adds those of its materials.
    pub fn new(budget: u32, open: Edges, window: bool) -> Self {
        Self { budget, open, window, ..Self::default() }
    }

    /// All that a world with these rules can ever need, but for flight if no material is made for it.
    pub fn most(rules: &Rules) -> Self {
        let flight = rules.entries.iter().any(|entry| entry.debris != 0);
        let react = !rules.is.reacts_first.is_empty();
        let words = WordSet::default().with(COLOR, rules.textures.iter().any(Option::is_some));
        let mut needs = Self { flight, react, words, ..Self::default() };
        needs.admit(rules, (0..rules.count).map(|id| MaterialId(id as u8)).collect());
        needs
    }

    /// The [most](Self::most) that a world with these needs can come to, unless it is first given
    /// flight or bodies. That allows for any material that may be added without new shaders.
    pub fn at_most(self, rules: &Rules) -> Self {
        let mut most = Self { open: self.open, window: self.window, ..Self::most(rules) };
        most.allow(self.flight, self.bodies);
        most.words = most.words.with(HEAT, self.heat() || !rules.is_classic());
        if !rules.is_classic() {
            (most.react, most.ignite, most.burn, most.settle) = (true, true, true, true);
            (most.sense, most.pools, most.lids) = (true, [true; 2], true);
            (most.inertia, most.explosions) = (most.flight, most.flight);
        }
        most
    }

    /// Adds the needs of `materials`, and of everything that they can turn into.
    pub fn admit(&mut self, rules: &Rules, materials: MaterialSet) {
        self.words = self.words.with(HEAT, rules.has_heat);
        let mut possible = self.possible | materials | MaterialId::AIR.into();
        let meets = |set: MaterialSet, other| set & other != MaterialSet::NONE;
        while possible != self.possible {
            self.possible = possible;
            let mut heat_sets_off = false;
            let mut add = |id: u32| possible.insert(MaterialId(id as u8));
            for id in self.possible.iter() {
                let entry = rules.entry(id.0.into());
                add(entry.becomes);
                add(entry.debris);
                let thermal = rules.thermal(id.0.into());
                [thermal.above, thermal.below, thermal.flags >> LIT_AS]
                    .into_iter()
                    .for_each(&mut add);
                heat_sets_off |= entry.is(EXPLODES) && thermal.ignites_at != i32::MAX;
                if entry.burns_as != SAME_FIRE && meets(self.possible, rules.fire) {
                    add(entry.burns_as);
                }
            }
            let can_meet =
                |pair: &&[MaterialId; 2]| pair.iter().all(|&id| self.possible.contains(id));
            let pairs = rules.outcomes.pairs.iter().filter(can_meet);
            for outcome in pairs.flat_map(|[a, b]| rules.outcomes.of(a.0.into(), b.0.into())) {
                [outcome.products & 0xff, outcome.products >> 8 & 0xff]
                    .into_iter()
                    .for_each(&mut add);
                self.react = true;
                self.sense |= outcome.needs & NEAR_EITHER != 0;
            }
            let (tracked, rises) = (rules.flagged(TRACKED), rules.flagged(RISES));
            self.inertia = meets(possible, rules.flagged(INERTIA));
            self.explosions = heat_sets_off
                || meets(possible, rules.fire) && meets(possible, rules.flagged(EXPLODES));
            self.flight |= self.inertia || self.explosions;
            let sidecars = self.flight || self.sense || meets(possible, rules.carriers);
            self.words = self.words.with(SIDECAR, sidecars);
            self.ignite = meets(possible, rules.fire) && meets(possible, rules.flammable);
            self.burn = meets(possible, rules.ages);
            self.settle = meets(possible, rules.settles);
            self.rise = meets(possible, rises);
            // A lid is part of a lake from the start, since it may sleep before its pool arrives.
            let pooled = tracked | rules.floats;
            self.pools = [meets(possible, pooled & !rises), meets(possible, pooled & rises)];
            self.lids = meets(possible, rules.floats);
        }
    }

    /// The needs of the same world under other rules. Whatever its materials can now turn into is admitted too.
    pub fn under(mut self, rules: &Rules) -> Self {
        let possible = std::mem::take(&mut self.possible);
        self.admit(rules, possible);
        self
    }

    /// Allows for cells being thrown, and for bodies, which throw what they push aside.
    pub fn allow(&mut self, flight: bool, bodies: bool) {
        self.bodies |= bodies;
        self.flight |= flight || bodies;
        self.words = self.words.with(SIDECAR, self.flight);
    }

    pub fn heat(&self) -> bool {
        self.words.contains(HEAT)
    }

    /// Whether pools level in a tick. Those of liquid do on even ticks and those of gas on odd ones,
    /// so that the two never claim the same air.
    pub fn pools_in(&self, tick: u32) -> bool {
        self.pools[(tick & 1) as usize]
    }
}
