//! The one list of a material's options. Scenes, checks and saves all follow it, so a new option is
//! a field of [`Material`] and a row here.

use super::{Explosion, Kind, Look, Material, PhaseChange, Texture};
use crate::base::error::{brief, within};
use crate::base::heat::TEMPERATURES;
use crate::base::limits::{MAX_EXPLOSION_RADIUS, MAX_LATENT, MAX_TAGS};
use std::ops::RangeInclusive;

macro_rules! options {
    ($($field:ident: $slot:ident $(($range:expr))?, $whom:expr;)*) => {
        /// Every field of a material but its name.
        pub const KEYS: &[Key] = &[$(Key {
            name: stringify!($field),
            slot: |material| Slot::$slot(&mut material.$field $(, $range)?),
            differs: |a, b| a.$field != b.$field,
            clear: |material| material.$field = Default::default(),
            whom: $whom,
        }),*];

        // A field without a row does not compile.
        const _: fn(Material) = |Material { name: _, $($field: _),* }| {};
    };
}

// The field, which is also its name in scenes and saves; what it holds; and who may have it.
// New rows go last, since saves of format version 1 hold the first ones by their place.
options! {
    kind: Kind, ALL;
    color: Color, ALL;
    symbol: Symbol, ALL;
    flammable: Flag, NOT_AIR_OR_FIRE;
    burns_as: Material, FLAMMABLE;
    burn_duration: Count(1..=256), FIRE;
    lifetime: Count(1..=65_535), CAN_DECAY;
    decay_chance: Number(0.0..=1.0), AGEING;
    becomes: Material, AGEING;
    settles_to: Material, SAND;
    settle_after_ticks: Count(1..=256), SAND;
    flow_distance: Count(0..=16), FLUIDS;
    mass_tracked: Flag, FLUIDS;
    displaces: Flag, MOBILE;
    rank: Tenths(0.0..=25.5), RANKED;
    hardness: Byte, NOT_AIR;
    glows: Flag, ALL;
    viscosity: Number(0.0..=1.0), LIQUIDS;
    inertia: Flag, FALLING;
    debris: Material, STATIC;
    explodes: Explosion(1..=MAX_EXPLOSION_RADIUS), NOT_AIR_OR_FIRE;
    density: Number(0.01..=25.0), ALL;
    tags: Names, ALL;
    look: Look, NOT_AIR;
    texture: Texture, NOT_AIR;
    ignite_chance: Number(0.001..=1.0), FLAMMABLE;
    temperature: Number(TEMPERATURES), ALL;
    conductivity: Number(0.0..=1.0), ALL;
    heat_capacity: Number(1.0..=8.0), ALL;
    recovery: Number(0.0..=1.0), ALL;
    above: PhaseChange, NOT_AIR;
    below: PhaseChange, NOT_AIR;
    ignites_at: Number(TEMPERATURES), FLAMMABLE;
    shatters_at: Number(1.0..=10.0), STATIC;
    daylight: Number(0.0..=1.0), AIR;
    least_light: Number(0.0..=1.0), AIR;
}

/// The materials that may have an option: in words, and as a test.
type Whom = (&'static str, fn(&Material) -> bool);

const ALL: Whom = ("all materials", |_| true);
const AIR: Whom = ("air", |m| m.kind == Kind::Air);
const NOT_AIR: Whom = ("materials other than air", |m| m.kind != Kind::Air);
const NOT_AIR_OR_FIRE: Whom =
    ("materials other than air and fire", |m| !matches!(m.kind, Kind::Air | Kind::Fire));
const FLAMMABLE: Whom = ("flammable materials", Material::is_fuel);
const FIRE: Whom = ("fire", |m| m.kind == Kind::Fire);
const CAN_DECAY: Whom = ("materials other than air, fire and sand that settles", |m| {
    NOT_AIR_OR_FIRE.1(m) && !(SAND.1(m) && m.settles_to.is_some())
});
const AGEING: Whom =
    ("fire, or a material with a lifetime", |m| m.kind == Kind::Fire || m.lifetime.is_some());
const SAND: Whom = ("sand", |m| m.kind == Kind::Sand);
const FLUIDS: Whom = ("liquids and gases", |m| m.kind.is_fluid());
const LIQUIDS: Whom = ("liquids", |m| matches!(m.kind, Kind::Water | Kind::Oil));
const FALLING: Whom = ("sand and liquids that are heavier than air", |m| {
    m.kind.flies() && m.rank_in_tenths() > Kind::Air.rank()
});
const STATIC: Whom = ("static materials", |m| m.kind == Kind::Static);
const MOBILE: Whom = ("sand, liquids and gases", |m| m.kind.is_mobile());
const RANKED: Whom =
    ("sand, liquids, gases and fire", |m| m.kind.is_mobile() || m.kind == Kind::Fire);

/// One option.
#[derive(Debug)]
pub struct Key {
    pub name: &'static str,
    /// Finds it in a material.
    pub slot: fn(&mut Material) -> Slot<'_>,
    pub differs: fn(&Material, &Material) -> bool,
    /// Gives it its default.
    pub clear: fn(&mut Material),
    whom: Whom,
}

impl Key {
    /// Who may have it, if `material` may not.
    pub fn only_for(&self, material: &Material) -> Option<&'static str> {
        let (words, test) = self.whom;
        (!test(material)).then_some(words)
    }
}

/// An option's place in one material, with the values that it takes. Scenes and saves each have a
/// way to read every variant.
#[cfg_attr(not(any(feature = "scene", feature = "save")), expect(dead_code))]
pub enum Slot<'a> {
    Kind(&'a mut Kind),
    Color(&'a mut [u8; 3]),
    Symbol(&'a mut Option<char>),
    Flag(&'a mut bool),
    Byte(&'a mut u8),
    Count(&'a mut Option<u32>, RangeInclusive<u32>),
    Number(&'a mut Option<f64>, RangeInclusive<f64>),
    Tenths(&'a mut Option<f32>, RangeInclusive<f32>),
    /// The name of another material.
    Material(&'a mut Option<String>),
    /// With the range of its radius.
    Explosion(&'a mut Option<Explosion>, RangeInclusive<u32>),
    Names(&'a mut Vec<String>),
    Look(&'a mut Option<Look>),
    Texture(&'a mut Option<Texture>),
    PhaseChange(&'a mut Option<PhaseChange>),
}

impl Slot<'_> {
    /// Whether it holds anything but its default. A kind and a colour always do.
    pub fn is_given(&self) -> bool {
        match self {
            Self::Kind(_) | Self::Color(_) => true,
            Self::Symbol(symbol) => symbol.is_some(),
            Self::Flag(flag) => **flag,
            Self::Byte(byte) => **byte != 0,
            Self::Count(count, _) => count.is_some(),
            Self::Number(number, _) => number.is_some(),
            Self::Tenths(tenths, _) => tenths.is_some(),
            Self::Material(name) => name.is_some(),
            Self::Explosion(explosion, _) => explosion.is_some(),
            Self::Names(names) => !names.is_empty(),
            Self::Look(look) => look.is_some(),
            Self::Texture(texture) => texture.is_some(),
            Self::PhaseChange(change) => change.is_some(),
        }
    }

    /// Whether it is given, and is not part of what the material is known by.
    pub fn is_option(&self) -> bool {
        self.is_given() && !matches!(self, Self::Kind(_) | Self::Color(_) | Self::Symbol(_))
    }

    /// The other material that it names, if any.
    pub fn material(&self) -> Option<&str> {
        match self {
            Self::Material(name) => name.as_deref(),
            Self::PhaseChange(change) => change.as_ref().map(|change| &*change.becomes),
            _ => None,
        }
    }

    /// Its number and what that must be, if it is not.
    pub fn out_of_range(&self) -> Option<(String, String)> {
        match self {
            Self::Count(Some(count), range) => outside(*count, range),
            Self::Number(Some(number), range) => outside(*number, range),
            Self::Tenths(Some(number), range) => outside(*number, range).or_else(|| {
                let between = (*number * 10.0 - (*number * 10.0).round()).abs() > 1e-3;
                between.then(|| (number.to_string(), "in tenths, such as 3.5".into()))
            }),
            Self::Explosion(Some(explosion), range) => {
                outside(explosion.radius, range).map(|(radius, allowed)| {
                    (format!("of radius {radius}"), format!("of a radius {allowed}"))
                })
            }
            Self::PhaseChange(Some(change)) => {
                let parts = [
                    ("temperature", change.temperature, TEMPERATURES),
                    ("latent", change.latent, 0.0..=MAX_LATENT),
                ];
                parts.into_iter().find_map(|(part, number, range)| {
                    let (number, allowed) = outside(number, &range)?;
                    Some((format!("of {part} {number}"), format!("of a {part} {allowed}")))
                })
            }
            Self::Names(names) if names.len() > MAX_TAGS => {
                Some((format!("{} names", names.len()), format!("at most {MAX_TAGS} names")))
            }
            Self::Names(names) => {
                let odd = names.iter().find(|name| name.is_empty() || name.starts_with('#'))?;
                Some((format!("\"{}\"", brief(odd)), "names that do not start with #".into()))
            }
            _ => None,
        }
    }
}

fn outside<T>(number: T, range: &RangeInclusive<T>) -> Option<(String, String)>
where
    T: PartialOrd + std::fmt::Display,
{
    (!range.contains(&number)).then(|| (number.to_string(), within(range)))
}
