//! What drawing needs of a world, apart from the world itself.

use super::blasts::Drawn;
use super::state::State;
use crate::engine::gpu::buffers::CellBuffers;
use crate::engine::gpu::guard::{SharedDevice, lock};
use crate::{BlastEvent, CellPos, Grid, Materials};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// A handle on a world's cells on its device, from [`World::view`](crate::World::view), with which one
/// thread can [draw](crate::render) while another owns the world. It is cheap to clone.
///
/// A view is live: what is drawn through it is what the steps submitted before the drawing have
/// left. It follows a restore and a change of materials, and once the world is dropped it keeps the last
/// cells, and their memory on the GPU.
#[derive(Clone)]
pub struct WorldView(Arc<Shared>);

struct Shared {
    device: wgpu::Device,
    queue: wgpu::Queue,
    cells: Mutex<Arc<CellBuffers>>,
    grid: Mutex<Grid>,
    materials: Mutex<Materials>,
    tick: AtomicU64,
    blasts: Mutex<Drawn>,
}

impl WorldView {
    pub(super) fn new(
        guard: &SharedDevice,
        cells: &Arc<CellBuffers>,
        State { bitmap, blasts, .. }: &State,
    ) -> Self {
        Self(Arc::new(Shared {
            device: guard.device.clone(),
            queue: guard.queue.clone(),
            cells: Arc::clone(cells).into(),
            grid: bitmap.grid().into(),
            materials: bitmap.materials().clone().into(),
            tick: bitmap.tick().into(),
            blasts: Arc::clone(&blasts.drawn).into(),
        }))
    }

    /// The world's size, and its chunks. A window's place is as of its last step.
    pub fn grid(&self) -> Grid {
        *lock(&self.0.grid)
    }

    /// [`World::tick`](crate::World::tick), as of the world's last call.
    pub fn tick(&self) -> u64 {
        self.0.tick.load(Relaxed)
    }

    /// Publishes the world's buffers, tick and top left cell (`origin`) to the view's clones.
    pub(super) fn advance(&self, cells: &Arc<CellBuffers>, tick: u64, origin: CellPos) {
        lock(&self.0.cells).clone_from(cells);
        self.0.tick.store(tick, Relaxed);
        let mut grid = lock(&self.0.grid);
        if grid.is_window() {
            *grid = grid.moved_to(origin);
        }
    }

    pub(super) fn set_materials(&self, materials: &Materials) {
        lock(&self.0.materials).clone_from(materials);
    }

    /// Points the view at a world that has been restarted, with its new buffers and materials.
    pub(super) fn follow(&self, cells: &Arc<CellBuffers>, State { bitmap, blasts, .. }: &State) {
        lock(&self.0.blasts).clone_from(&blasts.drawn);
        self.set_materials(bitmap.materials());
        self.advance(cells, bitmap.tick(), bitmap.grid().origin());
    }

    pub(crate) fn materials(&self) -> Materials {
        lock(&self.0.materials).clone()
    }

    /// The latest blasts, oldest first.
    pub(crate) fn blasts(&self) -> Vec<BlastEvent> {
        Vec::from_iter(lock(&lock(&self.0.blasts)).iter().copied())
    }

    pub(crate) fn cells(&self) -> Arc<CellBuffers> {
        lock(&self.0.cells).clone()
    }

    pub(crate) fn device(&self) -> &wgpu::Device {
        &self.0.device
    }

    /// A `SharedDevice` apart from the world's, so that each hears only of its own errors.
    pub(crate) fn new_guard(&self) -> SharedDevice {
        SharedDevice::new(&self.0.device, &self.0.queue)
    }
}

impl std::fmt::Debug for WorldView {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("WorldView");
        fields.field("grid", &self.grid()).field("tick", &self.tick()).finish_non_exhaustive()
    }
}
