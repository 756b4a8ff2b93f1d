//! Worlds without end: a window that moves over a plane, and a store for all that is outside it.
//!
//! ```
//! use grainfall::endless::{BoxError, MemoryStore, Stream};
//! use grainfall::{Bitmap, Edit, Grid, MaterialId, Materials, Rect, Shape, World};
//!
//! // Rock, from row 100 down.
//! fn generate(region: &mut Bitmap) -> Result<(), BoxError> {
//!     let here = region.grid().bounds();
//!     region.apply(&Edit::paint(Rect { y: here.y.max(100), ..here }, MaterialId::STONE))?;
//!     Ok(())
//! }
//!
//! let first = Bitmap::new(Grid::new(256, 256)?, Materials::default());
//! let (mut stream, start) = Stream::open(MemoryStore::new(), generate, &first)?;
//! let mut world = World::on_cpu(start)?;
//! world.edit(Edit::carve(Shape::circle((50, 150), 10), 100))?;
//!
//! // A game calls `follow` in every frame instead, which never waits.
//! stream.wait_follow(&mut world, (900_000_000, 100))?;
//! assert_eq!(world.mirror().material((900_000_000, 150)), MaterialId::STONE);
//! stream.wait_follow(&mut world, (50, 100))?;
//! assert_eq!(world.mirror().material((50, 150)), MaterialId::AIR);
//! stream.wait_save(&mut world, b"where the player is")?;
//! # Ok::<(), BoxError>(())
//! ```

mod disk;
mod error;
mod ground;
mod group;
mod loose;
mod noise;
mod opening;
mod records;
mod store;
mod store_worker;
mod stored;
mod stream;
mod thread;

pub use disk::DiskStore;
pub use error::{BoxError, StreamError};
pub use group::Group;
pub use noise::Noise;
pub use store::{Key, MemoryStore, Store};
pub use stream::Stream;

use crate::base::grid::REGION;
use crate::{CellPos, Grid};

/// The corner that puts the middle of a window nearest to a cell.
fn corner_around(window: Grid, center: CellPos) -> CellPos {
    let along = |center: i32, side: u32| center - side as i32 / 2 + REGION as i32 / 2;
    ground::corner_of(
        CellPos::new(along(center.x, window.width()), along(center.y, window.height())),
        REGION,
    )
}
