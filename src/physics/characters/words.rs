//! A character as a few numbers, which a host sends as they change.

use super::movement::CELL;
use super::{Character, CharacterOptions, Controls, MAX_SPEED};
use crate::Result;
use crate::base::error::check_range;
use crate::base::limits::MAX_BODY_COORDINATE;

/// Those that change most often come first.
pub type Words = [i64; 15];

impl Character {
    pub(crate) fn to_words(&self) -> Words {
        let CharacterOptions {
            size,
            speed,
            jump_height,
            step_height,
            max_slope,
            density,
            swim_speed,
            dig_speed,
            strength,
        } = self.options;
        let state =
            [self.corner, self.velocity, [self.air_ticks.into(), self.controls.to_bits().into()]];
        let numbers = [speed, jump_height, max_slope, density, swim_speed, dig_speed, strength]
            .map(f32::to_bits);
        let options =
            [size[0] | size[1] << 8, step_height].into_iter().chain(numbers).map(i64::from);
        let mut words = state.into_iter().flatten().chain(options);
        std::array::from_fn(|_| words.next().unwrap_or(0))
    }

    pub(crate) fn from_words(words: Words) -> Result<Self> {
        let [x, y, across, down, air_ticks, controls, size, step_height, numbers @ ..] = words;
        let [speed, jump_height, max_slope, density, swim_speed, dig_speed, strength] =
            numbers.map(|bits| f32::from_bits(bits as u32));
        let (size, step_height) = ([size as u32 & 255, size as u32 >> 8], step_height as u32);
        let options = CharacterOptions {
            size,
            speed,
            jump_height,
            step_height,
            max_slope,
            density,
            swim_speed,
            dig_speed,
            strength,
        };
        // One that has fallen out of the world stops just past the limit.
        let (farthest, fastest) =
            ((i64::from(MAX_BODY_COORDINATE) + 1000) * CELL, MAX_SPEED as i64 * CELL);
        for (along, most) in [(x, farthest), (y, farthest), (across, fastest), (down, fastest)] {
            check_range("a character's position or velocity", along, -most..=most)?;
        }
        let (controls, air_ticks) = (Controls::from_bits(controls as u16), air_ticks as u8);
        Ok(Self {
            corner: [x, y],
            velocity: [across, down],
            air_ticks,
            controls,
            ..Self::new(options, [0.0; 2])?
        })
    }

    /// Works out its contacts, and leaves it where it is.
    pub(crate) fn feel_around(
        &mut self,
        world: &crate::World,
        late: &[super::obstacles::LateBody],
    ) {
        let mut ahead = self.clone();
        ahead.advance(world, late, &[], &mut Vec::new());
        (self.contacts, self.in_current) = (ahead.contacts, ahead.in_current);
    }
}
