//! A character as a few numbers, which a host sends as they change, and a game keeps in its saves.

use super::movement::CELL;
use super::{Character, CharacterOptions, Controls, MAX_SPEED};
use crate::base::codec::bytes::{Decoded, Reader, Writer, invalid};
use crate::base::error::check_range;
use crate::base::limits::MAX_BODY_COORDINATE;
use crate::{Error, MaterialSet, Result};

/// Those that change most often come first. Saved bytes depend on their order.
pub type Words = [i64; 24];

/// The first of a character's bytes. A change to the words takes a new one, and the old must still be read.
const VERSION: u8 = 1;

impl Character {
    /// Its position, motion, controls and options in about 60 bytes, to keep beside a save or in a stream's notes.
    /// Later releases keep reading them.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Writer(vec![VERSION]);
        self.to_words().into_iter().for_each(|word| _ = out.signed(word));
        out.0
    }

    /// The character that gave these [bytes](Self::to_bytes). It has no contacts until its next step.
    ///
    /// # Errors
    /// If they are cut short or too long, come from a later release, or hold a number that is out of its range.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let read = |from: &mut Reader<'_>| -> Decoded<Self> {
            let (version, mut words) = (from.get::<u8>()?, Words::default());
            if version != VERSION {
                return invalid(format!(
                    "its format is {version}, and this release reads {VERSION}"
                ));
            }
            words.iter_mut().try_for_each(|word| from.signed().map(|read| *word = read))?;
            from.finish()?;
            Ok(Self::from_words(words)?)
        };
        read(&mut Reader::plain(bytes.into(), 0)).map_err(|why| Error::UnreadableCharacter(why.0))
    }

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
            fly_speed,
            passes_through,
        } = self.options;
        let state =
            [self.corner, self.velocity, [self.air_ticks.into(), self.controls.to_bits().into()]];
        let numbers =
            [speed, jump_height, max_slope, density, swim_speed, dig_speed, strength, fly_speed]
                .map(f32::to_bits);
        let options = [size[0] | size[1] << 8, step_height]
            .into_iter()
            .chain(numbers)
            .chain(passes_through.0)
            .map(i64::from);
        let mut words = state.into_iter().flatten().chain(options);
        std::array::from_fn(|_| words.next().unwrap_or(0))
    }

    pub(crate) fn from_words(words: Words) -> Result<Self> {
        let [x, y, across, down, air_ticks, controls, size, step_height, rest @ ..] = words;
        let [speed, jump_height, max_slope, density, swim_speed, dig_speed, strength, fly_speed] =
            std::array::from_fn(|k| f32::from_bits(rest[k] as u32));
        let passes_through = MaterialSet(std::array::from_fn(|k| rest[8 + k] as u32));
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
            fly_speed,
            passes_through,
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
    #[cfg(feature = "net")]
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
