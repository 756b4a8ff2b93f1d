//! A running world, as a component.

use crate::{SandBackend, SandSettings};
use bevy::camera::visibility::{VisibilityClass, add_visibility_class};
use bevy::math::Affine3A;
use bevy::prelude::*;
use grainfall::bodies::Motion;
use grainfall::{CellPos, Error, Result, Shaders, Snapshot};
use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};

/// A running world, which a [`SandRoot`](crate::SandRoot) gives its entity. It dereferences to
/// [`grainfall::World`], for edits and queries; leave stepping, and the `take_` calls, to the plugin.
///
/// It is centred on its transform, and a cell is one unit wide before that scales it. Cells count from
/// the top left, with y downward. A world at rest does not count as `Changed`.
#[derive(Component, Debug)]
#[require(SandSettings, Transform, Visibility, VisibilityClass)]
#[component(on_add = add_visibility_class::<SandWorld>)]
pub struct SandWorld {
    pub(crate) world: grainfall::World,
    /// Whether it is on Bevy's present device, and so can be drawn.
    pub(crate) shown: bool,
    /// Whether it has been borrowed mutably since its last step, and so may have edits to send.
    pub(crate) touched: bool,
    /// Whether it has stopped at an error.
    pub(crate) failed: bool,
    /// How its bodies are moving, which the library leaves to its host.
    pub(crate) motions: Vec<Motion>,
    /// The bodies that it started with, until a physics engine takes them over.
    #[cfg(feature = "avian2d")]
    pub(crate) arrivals: Option<Vec<grainfall::bodies::Body>>,
    snapshot_wanted: bool,
    /// The tick of each snapshot that is on its way, with the motions as they were then.
    awaited: VecDeque<(u64, Vec<Motion>)>,
}

impl SandWorld {
    pub(crate) fn new(
        start: Snapshot,
        settings: &SandSettings,
        gpu: Option<(&wgpu::Device, &wgpu::Queue, &Shaders)>,
    ) -> Result<Self> {
        let (options, motions) = (settings.options.clone(), start.motions.clone());
        #[cfg(feature = "avian2d")]
        let arrivals = Some(start.bitmap.bodies().collect());
        let mut world = match (settings.backend, gpu) {
            (SandBackend::Auto, Some((device, ..))) if grainfall::Gpu::is_software(device) => {
                static NOTICE: std::sync::Once = std::sync::Once::new();
                NOTICE.call_once(|| {
                    info!("grainfall runs on the CPU, which is faster than a software adapter")
                });
                grainfall::World::on_cpu_with(start, options)?
            }
            (SandBackend::Auto | SandBackend::Gpu, Some((.., shaders))) => {
                grainfall::World::on_shaders(shaders, start, options)?
            }
            _ => grainfall::World::on_cpu_with(start, options)?,
        };
        gpu.map_or(Ok(()), |(device, queue, _)| world.show_on(device, queue))?;
        Ok(Self {
            world,
            shown: gpu.is_some(),
            touched: false,
            failed: false,
            motions,
            #[cfg(feature = "avian2d")]
            arrivals,
            snapshot_wanted: false,
            awaited: VecDeque::new(),
        })
    }

    /// Its width and height in cells.
    pub fn size(&self) -> Vec2 {
        UVec2::new(self.grid().width(), self.grid().height()).as_vec2()
    }

    /// The cell at a point of Bevy's world, if the point is inside this one.
    pub fn cell_at(&self, transform: &GlobalTransform, point: Vec2) -> Option<CellPos> {
        let cell = CellPos::containing(self.to_cells(transform, point).into()).ok()?;
        self.grid().bounds().contains(cell).then_some(cell)
    }

    /// A point of Bevy's world, in cells. It is not finite if the transform has no area.
    pub fn to_cells(&self, transform: &GlobalTransform, point: Vec2) -> Vec2 {
        let Affine3A { matrix3, translation } = self.world_from_cells(transform);
        // In the plane alone, since 2D games often scale z by 0.
        Mat2::from_mat3a(matrix3).inverse() * (point - translation.truncate())
    }

    /// A point in cells, in Bevy's world. The cell (0, 0) spans 0 to 1 on both axes.
    pub fn to_world(&self, transform: &GlobalTransform, cells: Vec2) -> Vec2 {
        self.world_from_cells(transform).transform_point3(cells.extend(0.0)).truncate()
    }

    pub(crate) fn world_from_cells(&self, transform: &GlobalTransform) -> Affine3A {
        transform.affine()
            * Affine3A::from_scale(Vec3::new(1.0, -1.0, 1.0))
            * Affine3A::from_translation(self.size().extend(0.0) / -2.0)
    }

    /// Asks for the whole state, without stalling a frame. It comes as a
    /// [`SandMessage<Snapshot>`](crate::SandMessage), with how the bodies were moving.
    ///
    /// # Errors
    /// As for [`grainfall::World::request_snapshot`].
    pub fn request_snapshot(&mut self) -> Result<()> {
        self.deref_mut().request_snapshot()?;
        self.snapshot_wanted = true;
        Ok(())
    }

    /// The whole state now, with how the bodies are moving. It waits for the GPU.
    ///
    /// # Errors
    /// As for [`grainfall::World::wait_snapshot`].
    #[cfg(not(target_family = "wasm"))]
    pub fn wait_snapshot(&mut self) -> Result<Snapshot> {
        let snapshot = self.world.wait_snapshot()?;
        // The library has taken an earlier request for this one.
        if self.snapshot_wanted {
            self.world.request_snapshot()?;
        }
        Ok(with_motions(snapshot, self.motions.clone()))
    }

    /// Goes back to a snapshot, with its bodies' motions, and compiles no shader.
    ///
    /// # Errors
    /// As for [`grainfall::World::restore`]. For another size or other materials, change the
    /// [`SandRoot`](crate::SandRoot) instead.
    pub fn restore(&mut self, snapshot: impl Into<Snapshot>) -> Result<()> {
        let snapshot = snapshot.into();
        let motions = snapshot.motions.clone();
        #[cfg(feature = "avian2d")]
        let arrivals = snapshot.bitmap.bodies().collect();
        self.deref_mut().restore(snapshot)?;
        #[cfg(feature = "avian2d")]
        self.arrivals.replace(arrivals);
        (self.motions, self.failed, self.snapshot_wanted) = (motions, false, false);
        self.awaited.clear();
        Ok(())
    }

    pub(crate) fn run(&mut self, ticks: u64) -> Result<()> {
        match self.world.step(None, ticks) {
            // A browser cannot wait for new shaders, so the world stands still until a later step.
            Err(Error::Behind) => return Ok(()),
            outcome => outcome?,
        }
        self.touched = false;
        if std::mem::take(&mut self.snapshot_wanted) {
            self.awaited.push_back((self.tick(), self.motions.clone()));
        }
        Ok(())
    }

    pub(crate) fn arrived_snapshot(&mut self) -> Option<Snapshot> {
        let (snapshot, mut motions) = (self.world.take_snapshot()?, None);
        while let Some(due) = self.awaited.pop_front_if(|due| due.0 <= snapshot.bitmap.tick()) {
            motions = Some(due.1);
        }
        Some(with_motions(snapshot, motions.unwrap_or_else(|| self.motions.clone())))
    }
}

fn with_motions(mut snapshot: Snapshot, mut motions: Vec<Motion>) -> Snapshot {
    let bodies: Vec<_> = snapshot.bitmap.bodies().map(|body| body.id).collect();
    motions.retain(|motion| bodies.contains(&motion.body));
    snapshot.motions = motions;
    snapshot
}

impl Deref for SandWorld {
    type Target = grainfall::World;

    fn deref(&self) -> &Self::Target {
        &self.world
    }
}

impl DerefMut for SandWorld {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.touched = true;
        &mut self.world
    }
}
