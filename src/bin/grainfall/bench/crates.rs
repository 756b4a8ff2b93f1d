//! The bodies of the workloads that have some, and all that a game does for them but its physics.

use grainfall::bodies::{BodyId, Pose, Tracker};
use grainfall::{Bitmap, CellPos, Edit, MaterialId, Result, Stamp, World};

const ACROSS: u32 = 25;
const DOWN: u32 = 20;

/// Spreads them evenly over the top `rows` of a world.
pub fn add(world: &mut Bitmap, rows: u32) -> Result<()> {
    let (cells, width) = (Stamp::from_fn(16, 16, |_| MaterialId::WOOD)?, world.grid().width());
    (0..ACROSS * DOWN).try_for_each(|i| {
        let [x, y] = [i % ACROSS * width / ACROSS + 12, i / ACROSS * rows / DOWN + 4];
        let corner = CellPos::new(x as i32, y as i32);
        world.apply(&Edit::add_body(BodyId::new(i as u16), cells.clone(), corner)).map(drop)
    })
}

pub struct Crates {
    tracker: Tracker,
    /// Those that are awake, with where they started.
    homes: Vec<(BodyId, Pose)>,
}

impl Crates {
    /// `None` for a world with no bodies.
    pub fn new(start: &Bitmap, awake: bool) -> Option<Self> {
        let (mut tracker, mut homes) = (Tracker::new(), Vec::new());
        _ = start.bodies().next()?;
        for body in start.bodies() {
            homes.extend(awake.then_some((body.id, body.pose)));
            tracker.adopt(body, start.materials());
        }
        Some(Self { tracker, homes })
    }

    /// Each goes round a circle at half a cell a tick, and rocks.
    pub fn tick(&mut self, world: &mut World) -> Result<()> {
        self.tracker.update(world)?;
        let (sin, cos) = (world.tick() as f64 / 12.0).sin_cos();
        let pose = |&(body, home): &(BodyId, Pose)| {
            std::hint::black_box(self.tracker.push(
                world,
                body,
                [0.5 * cos as f32, 0.5 * sin as f32],
                0.0,
            ));
            let [x, y] = home.position();
            Ok((body, Pose::new([x + 6.0 * sin, y + 6.0 - 6.0 * cos], 0.3 * sin as f32)?))
        };
        let poses: Vec<_> = self.homes.iter().map(pose).collect::<Result<_>>()?;
        self.tracker.place(world, poses)
    }
}
