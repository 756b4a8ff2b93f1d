//! A reaction, as a game or a scene defines it.

use crate::Error;
use crate::base::error::check_range;
use crate::base::heat::{TEMPERATURES, WARMINGS};

/// Turns two cells that share a side into two others.
///
/// `"#soft"` stands for each material with that [tag](crate::Material::tags), unless one has that very name. As
/// a product it leaves the cell unchanged. Of the reactions for a pair, only those with the fewest tags count. They are
/// tried in order, and the first whose conditions and chance hold is taken.
///
/// ```
/// use grainfall::{Direction, Reaction};
///
/// let rusts = Reaction::new(["iron", "water"], ["rust", "water"]).with_chance(0.001).with_near("air");
/// let grows = Reaction::new(["bud", "air"], ["stem", "bud"]).with_direction(Direction::Up);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reaction {
    /// The names of the two materials that meet.
    pub between: [String; 2],
    /// What replaces each. A cell that keeps its material keeps its sidecars.
    pub becomes: [String; 2],
    /// The chance each tick, from 0 to 1.
    pub chance: f64,
    /// A material or a tag that must be among the eight cells around the first, as the tick begins.
    pub near: Option<String>,
    /// Where the second must lie, seen from the first.
    pub direction: Option<Direction>,
    /// Whether the products keep the cells' [own colours](crate::Cell::color).
    pub keeps_color: bool,
    /// The lowest temperature, in °C, that the first may have.
    pub min_temperature: Option<f64>,
    /// The highest temperature that the first may have.
    pub max_temperature: Option<f64>,
    /// The kelvins that are added to each product, to the nearest half. A negative number cools them.
    pub heat: f64,
}

/// Where the second cell of a [`Reaction`] lies, seen from the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Direction {
    /// Above it.
    Up,
    /// Below it.
    Down,
    /// To its left or its right.
    Side,
}

impl Direction {
    /// Every direction.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Up, Self::Down, Self::Side].into_iter()
    }

    /// Its name in scenes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Up => "up",
            Self::Down => "down",
            Self::Side => "side",
        }
    }
}

impl Reaction {
    /// A reaction that always happens.
    pub fn new(between: [&str; 2], becomes: [&str; 2]) -> Self {
        let [between, becomes] = [between, becomes].map(|names| names.map(Into::into));
        Self {
            between,
            becomes,
            chance: 1.0,
            near: None,
            direction: None,
            keeps_color: false,
            min_temperature: None,
            max_temperature: None,
            heat: 0.0,
        }
    }

    /// The same reaction with a chance each tick.
    #[must_use]
    pub fn with_chance(self, chance: f64) -> Self {
        Self { chance, ..self }
    }

    /// The same reaction, only [near](Self::near) a material or a tag.
    #[must_use]
    pub fn with_near(self, name: &str) -> Self {
        Self { near: Some(name.into()), ..self }
    }

    /// The same reaction, only in one [direction](Self::direction).
    #[must_use]
    pub fn with_direction(self, direction: Direction) -> Self {
        Self { direction: Some(direction), ..self }
    }

    /// The same reaction, whose products [keep the cells' colours](Self::keeps_color).
    #[must_use]
    pub fn keeping_color(self) -> Self {
        Self { keeps_color: true, ..self }
    }

    /// The same reaction, only while the first is at least this hot, in °C.
    #[must_use]
    pub fn with_min_temperature(self, celsius: f64) -> Self {
        Self { min_temperature: Some(celsius), ..self }
    }

    /// The same reaction, only while the first is at most this hot, in °C.
    #[must_use]
    pub fn with_max_temperature(self, celsius: f64) -> Self {
        Self { max_temperature: Some(celsius), ..self }
    }

    /// The same reaction, which adds this [heat](Self::heat) to each product.
    #[must_use]
    pub fn with_heat(self, heat: f64) -> Self {
        Self { heat, ..self }
    }

    /// Finds the first number that is out of range, with its key.
    pub(crate) fn check_numbers(&self) -> Result<(), (&'static str, Error)> {
        let least = self.min_temperature.unwrap_or(*TEMPERATURES.start());
        let numbers = [
            ("chance", Some(self.chance), 0.0..=1.0),
            ("min_temperature", self.min_temperature, TEMPERATURES),
            ("max_temperature", self.max_temperature, least..=*TEMPERATURES.end()),
            ("heat", Some(self.heat), WARMINGS),
        ];
        numbers.into_iter().try_for_each(|(key, number, range)| {
            number.map_or(Ok(()), |number| check_range(key, number, range).map_err(|e| (key, e)))
        })
    }

    /// Whether it depends on a temperature.
    pub(super) fn needs_heat(&self) -> bool {
        self.min_temperature.or(self.max_temperature).is_some()
    }

    /// The two names in a fixed order, so that either spelling of a pair is one key.
    pub(crate) fn pair(&self) -> (&str, &str) {
        let [a, b] = [0, 1].map(|i| self.between[i].as_str());
        (a.min(b), a.max(b))
    }

    /// Whether its conditions tell the first cell from the second.
    pub(super) fn is_one_sided(&self) -> bool {
        self.near.is_some()
            || self.needs_heat()
            || matches!(self.direction, Some(Direction::Up | Direction::Down))
    }

    /// The reactions that the material `name` gets from this one by being like `model`.
    pub(super) fn copies(&self, name: &str, model: &str) -> Vec<Self> {
        let copy = |sides: [bool; 2], products: [bool; 2]| {
            let renamed = |names: &[String; 2], which: [bool; 2]| {
                [0, 1].map(|i| if which[i] && names[i] == model { name } else { &names[i] }.into())
            };
            let (between, becomes) =
                (renamed(&self.between, sides), renamed(&self.becomes, products));
            Self { between, becomes, ..self.clone() }
        };
        match self.between.each_ref().map(|side| side == model) {
            [false, false] => Vec::new(),
            // The model reacts with itself, so the copy does with itself and with the model.
            [true, true] => {
                let is_even = !self.is_one_sided() && self.becomes[0] == self.becomes[1];
                let sides = [[true, true], [true, false], [false, true]];
                sides[..3 - usize::from(is_even)].iter().map(|&sides| copy(sides, sides)).collect()
            }
            sides => vec![copy(sides, [true; 2])],
        }
    }
}
