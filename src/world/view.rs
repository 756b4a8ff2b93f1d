//! What drawing needs of a GPU world, apart from the world itself.

use crate::gpu::{CellBuffers, GpuEngine, Guard};
use crate::{Bitmap, Grid, Materials};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A handle on a GPU world's cells, from [`World::view`](crate::World::view), with which one thread
/// can [draw](crate::render) while another owns the world. It is cheap to clone.
///
/// A view is live: what is drawn through it is what the steps submitted before the drawing have
/// left. It follows a restore, and once the world is dropped it keeps the last cells, and their
/// memory on the GPU.
#[derive(Clone)]
pub struct WorldView(Arc<Shared>);

struct Shared {
    device: wgpu::Device,
    queue: wgpu::Queue,
    cells: Arc<CellBuffers>,
    grid: Grid,
    materials: Materials,
    tick: AtomicU64,
}

impl WorldView {
    pub(super) fn new(engine: &GpuEngine, bitmap: &Bitmap) -> Self {
        Self(Arc::new(Shared {
            device: engine.guard.device.clone(),
            queue: engine.guard.queue.clone(),
            cells: engine.cell_buffers(),
            grid: bitmap.grid(),
            materials: bitmap.materials().clone(),
            tick: bitmap.tick().into(),
        }))
    }

    /// The world's size, and its chunks.
    pub fn grid(&self) -> Grid {
        self.0.grid
    }

    /// [`World::tick`](crate::World::tick), as of the world's last call.
    pub fn tick(&self) -> u64 {
        self.0.tick.load(Relaxed)
    }

    pub(super) fn set_tick(&self, tick: u64) {
        self.0.tick.store(tick, Relaxed);
    }

    pub(crate) fn materials(&self) -> &Materials {
        &self.0.materials
    }

    pub(crate) fn cells(&self) -> &CellBuffers {
        &self.0.cells
    }

    pub(crate) fn device(&self) -> &wgpu::Device {
        &self.0.device
    }

    /// A guard apart from the world's, so that each hears only of its own errors.
    pub(crate) fn new_guard(&self) -> Guard {
        Guard::new(&self.0.device, &self.0.queue)
    }
}

impl std::fmt::Debug for WorldView {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("WorldView");
        fields.field("grid", &self.grid()).field("tick", &self.tick()).finish_non_exhaustive()
    }
}
