//! How a world is run, as against what is in it.

use crate::Rect;
use crate::engine::needs::Needs;

/// How to run a world, for [`World::on_gpu_with`](crate::World::on_gpu_with) and
/// [`World::on_cpu_with`](crate::World::on_cpu_with). The default is what the other constructors use.
/// An option that means nothing to a backend is ignored there, so one value serves both.
///
/// ```
/// use grainfall::{Bitmap, Grid, Materials, Rect, World, WorldOptions};
///
/// let level = Bitmap::new(Grid::new(256, 128)?, Materials::default());
/// let options = WorldOptions::default().with_watched(&[Rect::new(0, 64, 64, 64)]);
/// let world = World::on_cpu_with(level, options)?;
/// # Ok::<(), grainfall::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct WorldOptions {
    pub(super) sleeping: bool,
    pub(super) watched: Vec<Rect>,
    pub(super) plain_cpu: bool,
    pub(super) events: bool,
    pub(super) colors: bool,
    flight: bool,
    bodies: bool,
}

impl Default for WorldOptions {
    fn default() -> Self {
        Self {
            sleeping: true,
            watched: Vec::new(),
            plain_cpu: false,
            events: false,
            colors: false,
            flight: true,
            bodies: true,
        }
    }
}

impl WorldOptions {
    /// As [`World::set_sleeping`](crate::World::set_sleeping).
    pub fn with_sleeping(self, sleeping: bool) -> Self {
        Self { sleeping, ..self }
    }

    /// As [`World::watch`](crate::World::watch), but the mirror holds these regions from the start,
    /// with no wait for a readback.
    pub fn with_watched(self, regions: &[Rect]) -> Self {
        Self { watched: regions.to_vec(), ..self }
    }

    /// Whether it counts what happens, for [`World::take_events`](crate::World::take_events).
    pub fn with_events(self, events: bool) -> Self {
        Self { events, ..self }
    }

    /// Whether it has room for [colours](crate::Cell::color) even if it starts with none. Otherwise its
    /// first edit with a colour makes the room, which waits for nothing.
    pub fn with_colors(self, colors: bool) -> Self {
        Self { colors, ..self }
    }

    /// Whether the shaders for [thrown](crate::Edit::with_velocity) cells and blasts are compiled while
    /// loading, as they are by default. A game with no use for them loads sooner with `false`, which leaves
    /// out those of bodies too. What a material or the first snapshot needs is compiled all the same, and
    /// anything else stalls the first frame that needs it.
    pub fn with_flight(self, flight: bool) -> Self {
        Self { flight, bodies: self.bodies && flight, ..self }
    }

    /// Whether the shaders for [bodies](crate::bodies) are compiled while loading. They include those of flight.
    pub fn with_bodies(self, bodies: bool) -> Self {
        Self { bodies, ..self }
    }

    pub(super) fn foreseen(&self, mut needs: Needs) -> Needs {
        needs.allow(self.flight, self.bodies);
        needs
    }

    /// Whether a CPU world runs on the plain twin: one thread, one block at a time. It is slower, and is
    /// the reference that the other backends are tested against.
    pub fn with_plain_cpu(self, plain_cpu: bool) -> Self {
        Self { plain_cpu, ..self }
    }
}
