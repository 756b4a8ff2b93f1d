//! A running world, as a component.

use crate::{SandBackend, SandSettings};
use bevy::camera::visibility::{VisibilityClass, add_visibility_class};
use bevy::math::Affine3A;
use bevy::prelude::*;
use grainfall::{CellPos, Error, Result, Shaders, Snapshot};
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
    /// Whether it has started or been restored, and its physics has yet to start afresh.
    #[cfg(feature = "avian2d")]
    pub(crate) restarted: bool,
}

impl SandWorld {
    pub(crate) fn new(
        start: Snapshot,
        settings: &SandSettings,
        gpu: Option<(&wgpu::Device, &wgpu::Queue, &Shaders)>,
    ) -> Result<Self> {
        let options = settings.options.clone();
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
            #[cfg(feature = "avian2d")]
            restarted: true,
        })
    }

    /// Its width and height in cells.
    pub fn size(&self) -> Vec2 {
        UVec2::new(self.grid().width(), self.grid().height()).as_vec2()
    }

    /// The cell at a point of Bevy's world, if the point is inside this one.
    pub fn cell_at(&self, transform: &GlobalTransform, point: Vec2) -> Option<CellPos> {
        let cell = CellPos::containing(self.to_cells(transform, point).as_dvec2().into()).ok()?;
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

    /// Goes back to a snapshot, with its bodies' motions, and compiles no shader.
    ///
    /// # Errors
    /// As for [`grainfall::World::restore`]. For another size or other materials, change the
    /// [`SandRoot`](crate::SandRoot) instead.
    pub fn restore(&mut self, snapshot: impl Into<Snapshot>) -> Result<()> {
        self.deref_mut().restore(snapshot)?;
        self.failed = false;
        #[cfg(feature = "avian2d")]
        {
            self.restarted = true;
        }
        Ok(())
    }

    pub(crate) fn run(&mut self, ticks: u64) -> Result<()> {
        match self.world.step(None, ticks) {
            // A browser cannot wait for new shaders, so the world stands still until a later step.
            Err(Error::Behind) => return Ok(()),
            outcome => outcome?,
        }
        self.touched = false;
        Ok(())
    }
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
