//! Windows that move, and their stores.

mod damage;
mod disk;
mod failures;
mod far;
mod frontier;
mod helpers;
mod materials;
mod physics;
mod saves;
mod wander;

pub use disk::be_the_child;

use crate::harness::{Backend, Dice, Suite, classic};
use grainfall::bodies::BodyId;
use grainfall::endless::{BoxError, Store, Stream};
use grainfall::{
    Bitmap, CellPos, Edit, Grid, MaterialId, Materials, Rect, Stamp, World, WorldOptions,
};

pub fn register(suite: &mut Suite) {
    damage::register(suite);
    disk::register(suite);
    failures::register(suite);
    far::register(suite);
    frontier::register(suite);
    helpers::register(suite);
    materials::register(suite);
    physics::register(suite);
    saves::register(suite);
    wander::register(suite);
}

/// Near a corner of the plane, and a multiple of 2¹⁶.
const FAR: CellPos = CellPos::new(15_258 << 16, -15_258 << 16);

trait Generator: FnMut(&mut Bitmap) -> Result<(), BoxError> + Send + 'static {}
impl<T: FnMut(&mut Bitmap) -> Result<(), BoxError> + Send + 'static> Generator for T {}

fn window(area: Rect, materials: Materials) -> Bitmap {
    let grid = Grid::new(area.width, area.height).and_then(|grid| grid.window_at((area.x, area.y)));
    Bitmap::new(grid.unwrap(), materials)
}

fn lively() -> Materials {
    let water =
        |water: &mut grainfall::Material| (water.mass_tracked, water.inertia) = (true, true);
    classic().change("water", water).build().unwrap()
}

/// Each region gets its part of these.
fn drawn(edits: Vec<Edit>) -> impl Generator {
    move |region: &mut Bitmap| Ok(edits.iter().try_for_each(|edit| region.apply(edit).map(drop))?)
}

/// The same numbers each time that a region is generated.
fn dice_for(region: &Bitmap) -> Dice {
    let Rect { x, y, .. } = region.grid().bounds();
    Dice(region.seed() ^ Dice((x as u64) << 32 ^ u64::from(y as u32)).next())
}

/// A cup of stone in every region, with water or sand above it, and now and then a plank.
fn cups(region: &mut Bitmap) -> Result<(), BoxError> {
    let (Rect { x, y, .. }, mut dice) = (region.grid().bounds(), dice_for(region));
    region.apply(&Edit::paint(Rect::new(x + 4, y + 40, 50, 20), MaterialId::STONE))?;
    region.apply(&Edit::carve(Rect::new(x + 8, y + 40, 42, 16), 255))?;
    let loose = *dice.pick(&[MaterialId::WATER, MaterialId::SAND]);
    region.apply(
        &Edit::paint(Rect::new(x + dice.within(0..40), y + 10, 24, 20), loose)
            .with_color([9, 8, 7]),
    )?;
    if dice.one_in(3) {
        let plank = Stamp::from_fn(30, 4, |_| MaterialId::WOOD)?;
        region.apply(&Edit::add_body(BodyId::new(0), plank, CellPos::new(x + 50, y + 2)))?;
    }
    Ok(())
}

struct Game {
    stream: Stream,
    world: World,
}

impl Game {
    fn open(
        backend: &Backend,
        store: impl Store,
        generator: impl Generator,
        first: &Bitmap,
    ) -> Self {
        let (stream, start) = Stream::open(store, generator, first).unwrap();
        Self { stream, world: backend.world_with(start, WorldOptions::default().with_events(true)) }
    }

    fn go(&mut self, center: impl Into<CellPos>) {
        self.stream.wait_follow(&mut self.world, center).unwrap();
    }

    fn run(&mut self, ticks: u64) {
        self.world.step(None, ticks).unwrap();
    }

    fn run_to_rest(&mut self) {
        while !self.world.is_settled() {
            assert!(self.world.tick() < 50_000, "it never comes to rest");
            self.run(100);
            self.world.wait().unwrap();
        }
    }

    fn cells(&mut self) -> Bitmap {
        self.world.wait_snapshot().unwrap().bitmap
    }

    fn save(&mut self) {
        self.stream.wait_save(&mut self.world, b"").unwrap();
    }
}

fn masses(bitmap: &Bitmap) -> Vec<(MaterialId, f64)> {
    bitmap.totals().iter().map(|amount| (amount.material, amount.mass)).collect()
}
