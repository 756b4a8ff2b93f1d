//! A material, as a game or a scene defines it.

use super::{Look, PhaseChange, Texture};

/// The rule that a material follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// Empty space. Only material 0 has this kind.
    Air,
    /// Stays, and makes colliders.
    #[default]
    Static,
    /// Falls, or else slides diagonally.
    Sand,
    /// Falls, slides, or else flows sideways.
    Water,
    /// A liquid lighter than water.
    Oil,
    /// A liquid upside down.
    Gas,
    /// Lights its neighbours, and burns out.
    Fire,
}

impl Kind {
    /// Each kind with its name in scenes and saves. Saves of format version 1 have its place here.
    pub(crate) const NAMES: [(Self, &str); 7] = [
        (Self::Air, "air"),
        (Self::Static, "static"),
        (Self::Sand, "sand"),
        (Self::Water, "water"),
        (Self::Oil, "oil"),
        (Self::Gas, "gas"),
        (Self::Fire, "fire"),
    ];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    /// Water, oil or gas.
    pub const fn is_fluid(self) -> bool {
        matches!(self, Self::Water | Self::Oil | Self::Gas)
    }

    /// Whether it moves by itself.
    pub(crate) const fn is_mobile(self) -> bool {
        self.is_fluid() || matches!(self, Self::Sand)
    }

    /// Whether its cells can be thrown.
    pub(crate) const fn flies(self) -> bool {
        matches!(self, Self::Sand | Self::Water | Self::Oil)
    }

    /// The kind's rank, in tenths.
    pub(crate) const fn rank(self) -> u32 {
        match self {
            Self::Gas | Self::Static => 0,
            Self::Air => 10,
            Self::Fire => 20,
            Self::Oil => 30,
            Self::Water => 40,
            Self::Sand => 50,
        }
    }
}

/// A material's definition. Start from [`Material::new`] and set fields; each is also a scene key.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Unique in its registry. Other definitions and saves refer to a material by it.
    pub name: String,
    /// The rule that it follows.
    pub kind: Kind,
    /// Red, green and blue, in sRGB.
    pub color: [u8; 3],
    /// Its character in maps and text output.
    pub symbol: Option<char>,
    /// Whether fire lights it.
    pub flammable: bool,
    /// Below 1, it burns slowly from its surface: this is the chance in each tick, from 0.001, that fire lights a
    /// cell that is open to the air. Fire beside it stays alight. Default 1.
    pub ignite_chance: Option<f64>,
    /// The material that it becomes when lit. By default, the fire that lit it.
    pub burns_as: Option<String>,
    /// For fire, where it is required: the tick, 1 to 256, on which it goes out.
    pub burn_duration: Option<u32>,
    /// For any other kind: the tick, 1 to 65,535, on which it decays.
    pub lifetime: Option<u32>,
    /// The chance of going out or decaying on that tick and each later one. Default 1.
    pub decay_chance: Option<f64>,
    /// What is left when it goes out or decays. By default, air.
    pub becomes: Option<String>,
    /// For sand: what it becomes once it has lain still.
    pub settles_to: Option<String>,
    /// For sand: the still tick, 1 to 256, on which it settles.
    pub settle_after_ticks: Option<u32>,
    /// For liquids and gases: cells a tick sideways, 0 to 16. Default 4.
    pub flow_distance: Option<u32>,
    /// For liquids and gases: cells can be partly full, and connected ones seek one level.
    pub mass_tracked: bool,
    /// For sand, liquids and gases: slides and flows into lighter fluids as into air.
    pub displaces: bool,
    /// Replaces the kind's rank: 0 to 25.5, in tenths. Air is 1, oil 3, water 4 and sand 5.
    pub rank: Option<f32>,
    /// The power that an edit needs to remove it.
    pub hardness: u8,
    /// Drawn as giving off light, and from 100 °C warms what it can see. Fire always does.
    pub glows: bool,
    /// For liquids: 0 to 1. The greater it is, the more slowly the liquid creeps and levels. Default 0.
    pub viscosity: Option<f64>,
    /// For sand and liquids: takes off by itself in free fall, from an unsupported face, or when struck.
    pub inertia: bool,
    /// For static materials: the sand or liquid that a blast throws it as. By default it vanishes.
    pub debris: Option<String>,
    /// The blast that it makes when fire lights it, which it does even without `flammable`.
    pub explodes: Option<Explosion>,
    /// What a cell weighs in a [body](crate::bodies) or on one: 0.01 to 25, where water is 1. By default
    /// oil has 0.85, sand 1.6, `wood` 0.6 and other static materials 2.5. Rank still orders cells.
    pub density: Option<f64>,
    /// Up to 16 names. In a [`Reaction`](crate::Reaction), `"#soft"` stands for each material with the tag `soft`.
    pub tags: Vec<String>,
    /// How it is drawn. By default that follows from its kind and colour.
    pub look: Option<Look>,
    /// Gives its cells their [colours](crate::Cell::color) as they are made.
    pub texture: Option<Texture>,
    /// In °C: what a painted cell starts at, and recovers toward. By default the air's, which is 20.
    pub temperature: Option<f64>,
    /// 0 to 1. Heat crosses a face by the lesser of its two. By default air has 0.01, gas 0.02, sand and oil 0.05,
    /// fire 0.1, water 0.15 and static materials 0.2.
    pub conductivity: Option<f64>,
    /// 1 to 8. By default gas and fire have 1, water 4 and the others 2.
    pub heat_capacity: Option<f64>,
    /// 0 to 1: the share of the gap to its own `temperature` that closes in a tick. Default 0.004, or 1 for fire.
    pub recovery: Option<f64>,
    /// What it melts or boils into.
    pub above: Option<PhaseChange>,
    /// What it freezes or condenses into.
    pub below: Option<PhaseChange>,
    /// For flammable materials and explosives: the temperature in °C at which it is lit with no flame.
    pub ignites_at: Option<f64>,
    /// For static materials: the speed, from 1 to 10 cells a tick, of an [impact](crate::bodies::Impact) that breaks
    /// it into shards if it is part of a body.
    pub shatters_at: Option<f64>,
    /// For air: how bright the sky's light is drawn, from 0 for night to 1, which is the default.
    pub daylight: Option<f64>,
    /// For air: how bright a cell is drawn that no light reaches, from 0 to 1. Default 0.15.
    pub least_light: Option<f64>,
}

/// The blast of a material that [`explodes`](Material::explodes).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explosion {
    /// In cells, from 1 to [`MAX_EXPLOSION_RADIUS`](crate::limits::MAX_EXPLOSION_RADIUS).
    pub radius: u32,
    /// The greatest hardness that it destroys.
    pub power: u8,
}

impl Explosion {
    /// An explosion like an [`Edit::blast`](crate::Edit::blast) of this size.
    pub const fn new(radius: u32, power: u8) -> Self {
        Self { radius, power }
    }
}

impl Material {
    /// A material with no symbol and no options.
    pub fn new(name: impl Into<String>, kind: Kind, color: [u8; 3]) -> Self {
        Self { name: name.into(), kind, color, ..Self::default() }
    }

    /// Whether `name` is one of its tags, after a `#`.
    pub(crate) fn answers_to(&self, name: &str) -> bool {
        name.strip_prefix('#').is_some_and(|tag| self.tags.iter().any(|own| own == tag))
    }

    pub(crate) fn effective_density(&self) -> f64 {
        self.density.unwrap_or(match self.kind {
            Kind::Static if self.name == "wood" => 0.6,
            Kind::Static => 2.5,
            Kind::Sand => 1.6,
            Kind::Water => 1.0,
            Kind::Oil => 0.85,
            Kind::Air | Kind::Gas | Kind::Fire => 0.0,
        })
    }

    pub(crate) fn rank_in_tenths(&self) -> u32 {
        self.rank.map_or(self.kind.rank(), |rank| (rank * 10.0).round() as u32)
    }

    /// Whether it heads upward. Rank decides, so that sliding never undoes a swap with air.
    pub(crate) fn rises(&self) -> bool {
        let (rank, air) = (self.rank_in_tenths(), Kind::Air.rank());
        self.kind != Kind::Static && (rank < air || (rank == air && self.kind == Kind::Gas))
    }

    /// Whether fire lights it.
    pub(crate) fn is_fuel(&self) -> bool {
        self.flammable || self.explodes.is_some()
    }

    /// Whether it is a fuel that fire lights only by chance.
    pub(crate) fn is_slow_fuel(&self) -> bool {
        self.ignite_chance.is_some_and(|chance| chance < 1.0)
    }

    /// The age at which it goes out or decays.
    pub(crate) fn life(&self) -> Option<u32> {
        self.burn_duration.or(self.lifetime)
    }
}
