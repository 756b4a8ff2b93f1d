//! The passes of a tick, and the numbers that vary from one tick to the next.

use super::{RISES, Rules, SAME_FIRE, TRACKED, random};
use crate::layout::STRIP;
use crate::{MaterialId, MaterialSet};
use bytemuck::{Pod, Zeroable};

/// Where [`Tick::round`] wraps: a multiple of both numbers of buffers that take turns.
pub const ROUNDS: u32 = 6 << 28;

/// The flow pass's two partitions take turns, but one goes twice in a row once in this many ticks.
/// Otherwise whatever happens every other tick, as pools do, would always meet the same block edges.
pub const REPEAT_EVERY: u32 = 32;

/// A pass. Its name is that of its WGSL entry point and of its Rust twin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pass {
    Mark,
    React,
    Ignite,
    Burn,
    Fall,
    Flow,
    Relay,
    PoolList,
    PoolLabel,
    PoolJoin,
    PoolGauge,
    PoolFlood,
    PoolSeat,
    PoolMeasure,
    PoolBid,
    PoolShare,
    PoolLevel,
    PoolLift,
    Finish,
    // The rest run between ticks, and only on the GPU.
    Edit,
    Gather,
    CopyTiles,
}

/// What a pass runs over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Something whose size is known when the pass is recorded.
    Fixed,
    AwakeTiles,
    /// The rows that have news of a drop to carry.
    CalledRows,
    /// The tiles of lakes that have an awake one.
    Lakes,
    /// Those of them that hold a pool's surface.
    Surfaces,
}

impl Pass {
    pub fn scope(self) -> Scope {
        match self {
            Self::Mark
            | Self::PoolList
            | Self::PoolLift
            | Self::Edit
            | Self::Gather
            | Self::CopyTiles => Scope::Fixed,
            Self::React | Self::Ignite | Self::Burn | Self::Fall | Self::Flow | Self::Finish => {
                Scope::AwakeTiles
            }
            Self::Relay => Scope::CalledRows,
            Self::PoolLabel
            | Self::PoolJoin
            | Self::PoolGauge
            | Self::PoolFlood
            | Self::PoolSeat => Scope::Lakes,
            Self::PoolMeasure | Self::PoolBid | Self::PoolShare | Self::PoolLevel => {
                Scope::Surfaces
            }
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Mark => "mark",
            Self::React => "react",
            Self::Ignite => "ignite",
            Self::Burn => "burn",
            Self::Fall => "fall",
            Self::Flow => "flow",
            Self::Relay => "relay",
            Self::PoolList => "pool_list",
            Self::PoolLabel => "pool_label",
            Self::PoolJoin => "pool_join",
            Self::PoolGauge => "pool_gauge",
            Self::PoolFlood => "pool_flood",
            Self::PoolSeat => "pool_seat",
            Self::PoolMeasure => "pool_measure",
            Self::PoolBid => "pool_bid",
            Self::PoolShare => "pool_share",
            Self::PoolLevel => "pool_level",
            Self::PoolLift => "pool_lift",
            Self::Finish => "finish",
            Self::Edit => "edit",
            Self::Gather => "gather",
            Self::CopyTiles => "copy_tiles",
        }
    }
}

/// Which optional passes could change anything, given every material that a world has been handed
/// and all that those can turn into. Leaving the others out does not affect results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stages {
    possible: MaterialSet,
    react: bool,
    ignite: bool,
    burn: bool,
    rise: bool,
    /// For materials that fall, and for those that rise.
    pools: [bool; 2],
    lids: bool,
}

impl Stages {
    /// Allows for `materials` being in the world.
    pub fn admit(&mut self, rules: &Rules, materials: MaterialSet) {
        let mut possible = self.possible | materials | MaterialId::AIR.into();
        let meets = |set: MaterialSet, other| set & other != MaterialSet::NONE;
        while possible != self.possible {
            self.possible = possible;
            let mut add = |id: u32| possible.insert(MaterialId(id as u8));
            for id in self.possible.iter() {
                let entry = rules.entry(id.0.into());
                add(entry.becomes);
                if entry.burns_as != SAME_FIRE && meets(self.possible, rules.fire) {
                    add(entry.burns_as);
                }
            }
            for [a, b] in
                rules.pairs.iter().filter(|pair| pair.iter().all(|&id| self.possible.contains(id)))
            {
                let products = rules.outcome(a.0.into(), b.0.into()).products;
                [products & 0xff, products >> 8].into_iter().for_each(&mut add);
                self.react = true;
            }
            let (tracked, rises) = (rules.flagged(TRACKED), rules.flagged(RISES));
            self.ignite = meets(possible, rules.fire) && meets(possible, rules.flammable);
            self.burn = meets(possible, rules.ages);
            self.rise = meets(possible, rises);
            // A lid is part of a lake from the start, since it may sleep before its pool arrives.
            let pooled = tracked | rules.floats;
            self.pools = [meets(possible, pooled & !rises), meets(possible, pooled & rises)];
            self.lids = meets(possible, rules.floats);
        }
    }

    /// Every pass that a world with these rules can ever need.
    pub fn every_pass(rules: &Rules) -> Vec<Pass> {
        let mut stages = Self::default();
        stages.admit(rules, (0..rules.count).map(|id| MaterialId(id as u8)).collect());
        let mut passes = vec![Pass::Edit, Pass::Gather, Pass::CopyTiles];
        for (pass, _) in stages.passes(0).chain(stages.passes(1)) {
            if !passes.contains(&pass) {
                passes.push(pass);
            }
        }
        passes
    }

    /// Whether any cell can have a timer or a partial mass.
    pub fn uses_sidecars(self, rules: &Rules) -> bool {
        let entries = self.possible.iter().map(|id| rules.entry(id.0.into()));
        entries.into_iter().any(|entry| entry.life != 0 || entry.is(TRACKED))
    }

    /// The passes of a tick in order, each with its phase: which of two partitions it uses,
    /// or for `Burn`, whether `Ignite` ran.
    pub fn passes(self, tick: u64) -> impl Iterator<Item = (Pass, u32)> {
        // Pools of liquid level on even ticks and pools of gas on odd ones, so that the two never
        // claim the same air.
        let pools = self.pools[(tick & 1) as usize];
        [
            (true, Pass::Mark, 0),
            (self.react, Pass::React, 0),
            (self.react, Pass::React, 1),
            (self.ignite, Pass::Ignite, 0),
            (self.burn, Pass::Burn, self.ignite.into()),
            (true, Pass::Fall, 0),
            (true, Pass::Fall, 1),
            (true, Pass::Flow, 0),
            (true, Pass::Flow, 1),
            (true, Pass::Relay, 0),
            (pools, Pass::PoolList, 0),
            (pools, Pass::PoolLabel, 0),
            (pools, Pass::PoolJoin, 0),
            (pools, Pass::PoolGauge, 0),
            (pools, Pass::PoolFlood, 0),
            (pools, Pass::PoolSeat, 0),
            (pools, Pass::PoolMeasure, 0),
            (pools, Pass::PoolBid, 0),
            (pools, Pass::PoolShare, 0),
            (pools, Pass::PoolLevel, 0),
            (pools && self.lids, Pass::PoolLift, 0),
            (true, Pass::Finish, 0),
        ]
        .into_iter()
        .filter_map(|(runs, pass, phase)| runs.then_some((pass, phase)))
    }

    /// How many tiles away a change can cause another within one tick.
    ///
    /// From a tile, the second fall reaches 16 rows beyond it and the flows 6 more, and 16 cells
    /// sideways. Reactions and fire reach 4 cells, but that is into the next tile's blocks.
    pub fn reach(self) -> u32 {
        1 + u32::from(self.react || self.ignite)
    }
}

/// What one pass of one tick needs to know. The GPU reads it as a uniform.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Tick {
    /// The tick's low bits, which choose the partitions.
    pub number: u32,
    pub phase: u32,
    pub shift_x: u32,
    pub shift_y: u32,
    /// For chances, from the seed and the tick.
    pub key: u32,
    /// For ties in movement, from the tick alone.
    pub shuffle: u32,
    /// Counts the ticks that were run rather than slept through.
    pub round: u32,
    pub reach: u32,
    /// 1 to run every tile.
    pub sleepless: u32,
    /// 1 if anything can rise.
    pub rise: u32,
    /// 1 if the pool passes run.
    pub pools: u32,
    /// Where an edit pass's jobs start.
    pub first_job: u32,
}

impl Tick {
    pub fn new(stages: Stages, seed: u64, tick: u64, round: u32, sleeping: bool) -> Self {
        Self {
            number: tick as u32,
            phase: 0,
            shift_x: 0,
            shift_y: 0,
            key: random::key(seed, tick),
            shuffle: random::key(u64::MAX, tick),
            round,
            reach: stages.reach(),
            sleepless: (!sleeping).into(),
            rise: stages.rise.into(),
            pools: stages.pools[(tick & 1) as usize].into(),
            first_job: 0,
        }
    }

    /// How far left of its tile, and how far above it, a pass's block starts.
    fn shift(&self, pass: Pass) -> [u32; 2] {
        match pass {
            // Either partition may go first, or a cell would favour one side by its position.
            Pass::React => {
                [STRIP * ((self.phase ^ self.key) & 1), (self.phase ^ self.key >> 1) & 1]
            }
            Pass::Fall => [0, STRIP * self.phase],
            // Each row moves once a tick; which rows go first rotates, so that none is favoured.
            Pass::Flow => [
                STRIP * ((self.number ^ self.number.wrapping_add(1) / REPEAT_EVERY) & 1),
                ((self.number >> 1) + 2 * self.phase) & 3,
            ],
            _ => [0, 0],
        }
    }

    /// The numbers for one of this tick's passes.
    pub fn for_pass(self, pass: Pass, phase: u32) -> Self {
        let [shift_x, shift_y] = Self { phase, ..self }.shift(pass);
        Self { phase, shift_x, shift_y, ..self }
    }

    pub fn next_round(round: u32) -> u32 {
        (round + 1) % ROUNDS
    }
}
