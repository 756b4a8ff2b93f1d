//! What [characters](crate::characters) need of a world.

use super::Backend;
use crate::base::ids::BodyId;
use crate::{BlastEvent, Rect, Velocity, World};

/// The momentum that a character gives a body in one tick, where a cell of water has mass 1.
#[derive(Clone, Copy)]
pub struct Shove {
    pub body: BodyId,
    pub momentum: [f32; 2],
    /// The point of the world at which it acts, unless that is the body's centre of mass.
    pub at: Option<[f64; 2]>,
    /// A steady weight leaves a body asleep.
    pub wakes: bool,
}

#[derive(Clone, Default)]
pub struct CharacterLink {
    /// The regions that the mirror holds for them, beside the game's own.
    pub watched: Vec<Rect>,
    /// The boxes in which the current is measured at the end of each step, and the last answers.
    pub probes: Vec<Rect>,
    pub currents: Vec<(Rect, Velocity)>,
    /// What they last did to bodies, until a tracker takes it.
    pub shoves: Vec<Shove>,
}

impl World {
    pub(crate) fn watch_for_characters(&mut self, regions: Vec<Rect>, probes: Vec<Rect>) {
        let link = &mut self.state.characters;
        link.currents.retain(|_| !probes.is_empty());
        (link.watched, link.probes) = (regions, probes);
        if let Backend::Gpu(gpu) = &mut self.backend {
            gpu.watch(&self.state);
        }
    }

    /// The mean velocity of the cells that fly in a box, going by the nearest box that has been measured.
    pub(crate) fn current_in(&self, area: Rect) -> Velocity {
        let distance = |other: Rect| other.x.abs_diff(area.x).max(other.y.abs_diff(area.y));
        let near = self.state.characters.currents.iter().filter(|one| distance(one.0) < 32);
        near.min_by_key(|one| distance(one.0)).map_or(Velocity::default(), |one| one.1)
    }

    pub(crate) fn shoves(&mut self) -> &mut Vec<Shove> {
        &mut self.state.characters.shoves
    }

    pub(crate) fn take_blasts_for_characters(&mut self) -> Vec<BlastEvent> {
        self.state.blasts.for_characters.drain(..).collect()
    }
}
