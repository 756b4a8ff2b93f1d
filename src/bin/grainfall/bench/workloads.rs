//! The worlds that are timed.

use super::{crates, game};
use grainfall::limits::MAX_FLYING;
use grainfall::{
    Bitmap, Edit, Grid, Kind, Material, MaterialId as Id, Materials, Reaction, Rect, Result,
    ScheduledEdit, Snapshot,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Workload {
    /// A level with flight, fire, reactions and bodies, as a game runs it. The size is its width
    Game,
    /// Half-dense sand over empty space
    Avalanche,
    /// The top half is 20% sand, 20% water and 10% oil
    Mixed,
    /// Mixed, with a colour of its own for every cell
    Colored,
    /// Two thin streams onto a stone floor
    Pour,
    /// A lake at rest
    Settled,
    /// The mix over the whole world, with sleeping off
    Awake,
    /// Mixed, with mass-tracked water
    Tracked,
    /// Mixed, with one cell in a hundred on fire
    Burning,
    /// Mixed, with one small fire
    Ember,
    /// A wall of tracked water gives way, beside falling sand
    Dam,
    /// A drip into a tracked lake that fills the world
    Drip,
    /// A drip into a small one, beside and above many sleeping lakes
    DripLakes,
    /// Burning, with tracked and displacing materials, lava, steam and settling sand
    Everything,
    /// 120,000 cells of water in flight, thrown along a floor
    Splash,
    /// One such splash for every 1024×1024 cells
    Splashes,
    /// Tracked, with 500 crates of 16×16 that move, turn and are weighed in every tick
    Crates,
    /// Settled, with the same crates asleep
    CratesAsleep,
}

impl Workload {
    pub fn name(self) -> String {
        clap::ValueEnum::to_possible_value(&self)
            .map(|value| value.get_name().into())
            .unwrap_or_default()
    }

    pub fn ticks(self) -> u64 {
        match self {
            Self::Splash | Self::Splashes => 60,
            Self::Awake => 100,
            Self::Avalanche
            | Self::Mixed
            | Self::Colored
            | Self::Tracked
            | Self::Burning
            | Self::Ember
            | Self::Dam
            | Self::Crates => 200,
            Self::Game | Self::Pour | Self::Drip | Self::DripLakes | Self::Everything => 600,
            Self::Settled | Self::CratesAsleep => 2000,
        }
    }

    /// The sides of the worlds that are timed by default.
    pub fn sizes(self, hardware: bool) -> &'static [u32] {
        match (self, hardware) {
            (Self::Game, false) => &[512, 2048],
            (Self::Game, true) => &[512, 2048, 4096],
            (Self::Awake, false) => &[512, 2048],
            (Self::Awake, true) => &[512, 2048, 8192],
            (Self::Splashes, _) => &[3240],
            (Self::Drip, _) => &[1024, 3240],
            (Self::Pour | Self::Splash, _)
            | (Self::Avalanche | Self::Mixed | Self::Settled | Self::Tracked, true) => {
                &[1024, 4096]
            }
            _ => &[1024],
        }
    }

    pub fn sleeps(self) -> bool {
        self != Self::Awake
    }

    pub fn materials(self) -> Result<Materials> {
        if self == Self::Everything {
            return every_rule();
        }
        let tracked =
            matches!(self, Self::Tracked | Self::Crates | Self::Dam | Self::Drip | Self::DripLakes);
        let inertia = matches!(self, Self::Splash | Self::Splashes);
        Materials::classic()
            .to_builder()
            .change("water", |m| (m.mass_tracked, m.inertia) = (tracked, inertia))
            .build()
    }

    pub fn build(self, side: u32) -> anyhow::Result<Snapshot> {
        let band = |top: u32, height: u32| Rect::new(0, top as i32, side, height);
        let solid = |rect, material| (rect, material, 1.0);
        let mix =
            |rect| vec![(rect, Id::SAND, 0.286), (rect, Id::WATER, 0.222), (rect, Id::OIL, 0.1)];
        let lake = |x: u32, y: u32| {
            let (x, y) = (x as i32, y as i32);
            [
                solid(Rect::new(x, y + 32, 192, 96), Id::AIR),
                solid(Rect::new(x, y + 64, 192, 64), Id::WATER),
            ]
        };
        let paints = match self {
            Self::Game => return game::build(side),
            Self::Splash => return Ok(self.splashes(side, 1)?),
            Self::Splashes => return Ok(self.splashes(side, side.pow(2) >> 20)?),
            Self::Avalanche => vec![(band(0, side / 2), Id::SAND, 0.5)],
            Self::Mixed | Self::Colored | Self::Tracked | Self::Ember | Self::Crates => {
                mix(band(0, side / 2))
            }
            Self::Burning => {
                [mix(band(0, side / 2)), vec![(band(0, side / 2), Id::FIRE, 0.01)]].concat()
            }
            Self::Dam => vec![
                solid(Rect::new(0, side as i32 / 3, side * 3 / 4, side), Id::WATER),
                (Rect::new(side as i32 * 4 / 5, 0, side, side / 2), Id::SAND, 0.3),
            ],
            Self::Awake => mix(band(0, side)),
            Self::Pour => vec![solid(band(512, side), Id::STONE)],
            Self::Settled | Self::CratesAsleep => vec![
                solid(band(side * 3 / 4, side), Id::STONE),
                solid(band(side / 2, side / 4), Id::WATER),
            ],
            Self::Everything => {
                let (high, low) = (band(side / 4, side / 4), band(side * 7 / 8, side));
                let lake = solid(band(side * 3 / 4, side / 8), Id::WATER);
                [
                    mix(high),
                    vec![(high, Id::FIRE, 0.01), (high, LAVA, 0.02), lake, solid(low, Id::STONE)],
                ]
                .concat()
            }
            Self::Drip => vec![solid(band(64, side), Id::WATER)],
            Self::DripLakes => {
                let across = side.div_ceil(256);
                let lakes =
                    (0..across * across).flat_map(|i| lake(i % across * 256, i / across * 256));
                [solid(band(0, side), Id::STONE)].into_iter().chain(lakes).collect()
            }
        };
        let streams = match self {
            Self::Pour => {
                vec![(Rect::new(341, 0, 8, 1), Id::SAND), (Rect::new(682, 0, 8, 1), Id::WATER)]
            }
            Self::Ember => vec![(Rect::new(96, side as i32 - 8, 8, 8), Id::FIRE)],
            Self::Drip | Self::DripLakes => vec![(Rect::new(96, 32, 1, 1), Id::WATER)],
            _ => Vec::new(),
        };

        let mut start = Snapshot::from(Bitmap::new(Grid::new(side, side)?, self.materials()?));
        for (salt, (rect, material, fill)) in (0..).zip(paints) {
            start.bitmap.apply(&Edit::paint(rect, material).fill(fill, salt))?;
        }
        match self {
            Self::Colored => start.bitmap.color_cells(|at| Some([at.x as u8, at.y as u8, 128])),
            Self::Crates => crates::add(&mut start.bitmap, side)?,
            Self::CratesAsleep => crates::add(&mut start.bitmap, side / 2)?,
            _ => {}
        }
        let stream =
            |(rect, material)| ScheduledEdit::new(Edit::paint(rect, material), 0..self.ticks());
        start.edits = streams.into_iter().map(stream).collect();
        Ok(start)
    }

    /// Each in a basin of 1024×512, of which there is room for twice as many as are asked for.
    fn splashes(self, side: u32, count: u32) -> Result<Snapshot> {
        let (count, across) = (count.clamp(1, MAX_FLYING / 120_000), (side / 1024).max(1));
        let world = Bitmap::new(Grid::new(side, side)?, self.materials()?);
        let mut world = world.with_max_flying(count * 120_000)?;
        for (x, y) in (0..count).map(|i| ((i % across * 1024) as i32, (i / across * 512) as i32)) {
            world.apply(&Edit::paint(Rect::new(x, y + 508, 1024, 4), Id::STONE))?;
            world.apply(&Edit::paint(Rect::new(x + 1020, y, 4, 512), Id::STONE))?;
            let water = Edit::paint(Rect::new(x + 100, y + 308, 600, 200), Id::WATER);
            world.apply(&water.with_velocity([3.0, 0.0]))?;
        }
        Ok(world.into())
    }
}

/// The first material that `every_rule` adds.
pub const LAVA: Id = Id::new(8);

pub fn every_rule() -> Result<Materials> {
    let mut lava = Material::new("lava", Kind::Water, [0xff, 0x5e, 0x14]);
    (lava.rank, lava.viscosity, lava.displaces) = (Some(4.5), Some(0.8), true);
    let mut steam = Material::new("steam", Kind::Gas, [0xdd; 3]);
    (steam.lifetime, steam.becomes) = (Some(200), Some("water".into()));
    Materials::classic()
        .to_builder()
        .material(lava)
        .material(steam)
        .change("water", |m| (m.mass_tracked, m.displaces) = (true, true))
        .change("oil", |m| m.mass_tracked = true)
        .change("sand", |m| {
            (m.settles_to, m.settle_after_ticks) = (Some("stone".into()), Some(200))
        })
        .reaction(Reaction::new(["lava", "water"], ["sand", "steam"]).with_chance(0.03))
        .build()
}
