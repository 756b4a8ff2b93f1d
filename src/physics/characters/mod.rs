//! Characters that walk, jump, swim and dig among the cells, with no physics engine.
//!
//! A [`Character`] is an upright box. Keep yours wherever you like, set their [`controls`](Character::controls), and
//! pass them all to [`step`] once before each tick.
//!
//! ```
//! use grainfall::characters::{self, Character, CharacterOptions};
//! use grainfall::{Bitmap, Grid, Materials, World};
//!
//! let mut world = World::on_cpu(Bitmap::new(Grid::new(128, 64)?, Materials::default()))?;
//! let mut hero = Character::new(CharacterOptions::default(), [20.0, 20.0])?;
//! hero.controls.walk = 1.0;
//! for _ in 0..200 {
//!     characters::step(&mut world, [&mut hero])?;
//!     world.step(None, 1)?;
//! }
//! assert_eq!(hero.position(), [125.0, 57.0]);
//! # Ok::<(), grainfall::Error>(())
//! ```

mod advance;
mod contacts;
mod movement;
pub(crate) mod obstacles;
mod options;
mod waders;
#[cfg(feature = "save")]
pub(crate) mod words;

pub use contacts::{Contacts, Touch};
pub use options::{CharacterOptions, Controls};

use crate::base::error::check_range;
use crate::base::ids::BodyId;
use crate::base::limits::MAX_CHARACTERS;
use crate::sim::bodies::pose::Pose;
use crate::{Rect, Result, Velocity, World};
use movement::CELL;

/// Along each axis, in cells a tick.
const MAX_SPEED: f32 = 10.0;
/// How far around a still character the mirror is kept whole, in cells.
const WATCHED_MARGIN: u32 = 24;
/// A blast that is older than this many ticks throws no one.
const BLAST_TICKS: u64 = 30;

/// A character. With the `save` feature, `to_bytes` gives it a form to keep in a save.
#[derive(Clone, Debug)]
pub struct Character {
    /// What its player asks of it. They hold until you change them.
    pub controls: Controls,
    options: CharacterOptions,
    /// Its top left corner and its velocity, in steps of 1/[`CELL`].
    corner: [i64; 2],
    velocity: [i64; 2],
    /// The ticks since it last stood, up to just past the last in which it can still jump.
    air_ticks: u8,
    /// The body that it stands on, and where that was.
    platform: Option<(BodyId, Pose)>,
    wader: Option<BodyId>,
    digging: bool,
    /// Whether any cell was flying through it.
    in_current: bool,
    contacts: Contacts,
}

impl Character {
    /// A character at rest, with its centre at `position`.
    ///
    /// # Errors
    /// If an option is out of its range, or the position is past the [`limits`](crate::limits) of a body's.
    pub fn new(options: CharacterOptions, position: [f64; 2]) -> Result<Self> {
        options.check()?;
        let (controls, corner, velocity, platform, wader, digging, in_current, contacts) =
            Default::default();
        let air_ticks = u8::MAX;
        let mut new = Self {
            controls,
            options,
            corner,
            velocity,
            air_ticks,
            platform,
            wader,
            digging,
            in_current,
            contacts,
        };
        new.set_position(position).map(|()| new)
    }

    /// What it is like.
    pub fn options(&self) -> CharacterOptions {
        self.options
    }

    /// Changes what it is like, as for a crouch. Its feet stay where they are.
    ///
    /// # Errors
    /// If an option is out of its range.
    pub fn set_options(&mut self, options: CharacterOptions) -> Result<()> {
        options.check()?;
        let [wider, taller] =
            [0, 1].map(|k| i64::from(options.size[k]) - i64::from(self.options.size[k]));
        self.corner = [self.corner[0] - wider * CELL / 2, self.corner[1] - taller * CELL];
        self.options = options;
        Ok(())
    }

    /// Its centre, in cells. Draw it there.
    pub fn position(&self) -> [f64; 2] {
        [0, 1].map(|k| self.corner[k] as f64 / CELL as f64 + f64::from(self.options.size[k]) / 2.0)
    }

    /// Puts its centre somewhere else, and keeps its velocity.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn set_position(&mut self, position: [f64; 2]) -> Result<()> {
        let corner = [0, 1].map(|k| position[k] - f64::from(self.options.size[k]) / 2.0);
        (self.corner, self.platform, self.wader) = (Pose::new(corner, 0.0)?.at, None, None);
        Ok(())
    }

    /// In cells a tick, apart from that of any body which carries it.
    pub fn velocity(&self) -> Velocity {
        Velocity::new(self.velocity[0] as f32 / CELL as f32, self.velocity[1] as f32 / CELL as f32)
    }

    /// Throws it, as for a recoil, at up to 10 cells a tick along each axis.
    ///
    /// # Errors
    /// If the velocity is not finite.
    pub fn set_velocity(&mut self, velocity: impl Into<Velocity>) -> Result<()> {
        let velocity = velocity.into();
        velocity.check()?;
        self.velocity = [velocity.x, velocity.y]
            .map(|along| (along.clamp(-MAX_SPEED, MAX_SPEED) * CELL as f32) as i64);
        Ok(())
    }

    /// The cells that it takes up.
    pub fn bounds(&self) -> Rect {
        let [x, y] = self.corner.map(|along| (along + CELL / 2).div_euclid(CELL) as i32);
        Rect::new(x, y, self.options.size[0], self.options.size[1])
    }

    /// What it met in its last step.
    pub fn contacts(&self) -> &Contacts {
        &self.contacts
    }
}

/// Moves every character of a world by one tick. Call it once before each tick, with all of them, and after any
/// step of your physics.
///
/// It keeps the cells around them in the mirror, apart from the regions that you [watch](World::watch). It makes
/// edits for their splashes, and a [`Tracker`](crate::bodies::Tracker) gives bodies their weight and their pushes.
///
/// # Errors
/// If there are more than [`MAX_CHARACTERS`]; or as for [`World::edit`].
pub fn step<'a>(
    world: &mut World,
    characters: impl IntoIterator<Item = &'a mut Character>,
) -> Result<()> {
    let mut all = Vec::from_iter(characters);
    check_range("the number of characters", all.len(), 0..=MAX_CHARACTERS)?;
    let (late, mut blasts, mut shoves) =
        (obstacles::late_bodies(world), world.take_blasts_for_characters(), Vec::new());
    blasts.retain(|blast| blast.tick.saturating_add(BLAST_TICKS) >= world.tick());
    for character in &mut all {
        character.advance(world, &late, &blasts, &mut shoves);
    }
    *world.shoves() = shoves;
    watch(world, all.iter().map(|one| &**one));
    waders::follow(world, &mut all)
}

/// Has the GPU send the cells and the currents around some characters. A fast one needs a wider margin, since the
/// mirror is late.
pub(crate) fn watch<'a>(world: &mut World, all: impl Iterator<Item = &'a Character> + Clone) {
    let margin = |one: &Character| {
        WATCHED_MARGIN + (4 * one.velocity[0].abs().max(one.velocity[1].abs()) / CELL) as u32
    };
    let regions = all.clone().map(|one| one.bounds().grown(margin(one))).collect();
    world.watch_for_characters(
        regions,
        all.filter(|one| one.in_current).map(Character::bounds).collect(),
    );
}
