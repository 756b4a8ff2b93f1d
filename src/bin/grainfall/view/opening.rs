//! Turns the viewer to another world, or to a new version of its file.

use super::sandbox::{Job, Sandbox};
use super::source::{Opened, Source};
use super::viewer::Viewer;
use crate::host;
use crate::words::why_no_gpu;
use anyhow::{Result, anyhow};
use grainfall::{Gpu, MaterialId, Shaders, Snapshot, World, WorldOptions};
use std::path::PathBuf;
use web_time::Instant;

impl Viewer {
    /// Reads the open file again, if it changed and has since been left alone.
    pub async fn reload_if_due(&mut self) {
        if self.reload_at.take_if(|at| *at <= Instant::now()).is_some() {
            self.load(&self.source.clone(), true).await;
        }
    }

    /// Shows another world, or else why it cannot, and keeps the running one.
    pub async fn load(&mut self, source: &Source, saved: bool) {
        if let Err(error) = async { self.replace_world(source.load()?, saved).await }.await {
            self.error = Some(format!("{error:#}"));
        }
    }

    /// `saved` is whether its file has just changed on disk.
    async fn replace_world(
        &mut self,
        Opened { source, snapshot, notice, included }: Opened,
        saved: bool,
    ) -> Result<()> {
        // The file that is open updates the running world, unless its size has changed.
        let (world, reloaded) = (&self.sandbox.world, source == self.source);
        let suits = reloaded || snapshot.bitmap.materials() == world.materials();
        let suits = suits && snapshot.bitmap.grid() == world.grid();
        if suits && let Ok(differs) = self.adopt(&snapshot).await {
            // Opening it again by hand starts it again.
            if differs || !saved {
                self.replace_cells(Job::Reset);
            }
        } else {
            let sandbox = sandbox(
                &self.gpu,
                self.on_cpu,
                self.sandbox.world.shaders(),
                snapshot,
                &source,
                |_, _| {},
            )
            .await?;
            self.sandbox.wait_finish().await?;
            self.write_products();
            let old = std::mem::replace(&mut self.sandbox, sandbox).world;
            let world = &self.sandbox.world;
            if world.grid() != old.grid() {
                self.stage.show(world.grid());
            }
            let held = old.materials().get(self.brush.material);
            let same = held.and_then(|material| world.materials().id(&material.name));
            self.brush.material = same.unwrap_or(MaterialId::SAND);
            self.overlays.forget();
            self.workshop.has_palette = false;
        }
        if source != self.source {
            self.stage.fit();
        }
        self.brush.lift();
        self.announce(source, &included, notice);
        Ok(())
    }

    /// Notes where the world now shown came from.
    pub fn announce(&mut self, source: Source, included: &[PathBuf], notice: Option<String>) {
        (self.error, self.reload_at, self.workshop.revision) = Default::default();
        self.watcher = source.watch(included, self.post.clone()).unwrap_or_else(|error| {
            self.notify(format!("{} will not reload when it changes: {error}", source.name()));
            None
        });
        if let Some(notice) = notice {
            self.notify(notice);
        }
        host::set_linked_scene(source.built_in_name());
        self.source = source;
    }
}

/// `known` are the shaders of the last world, if there was one. `progress` is told how many are compiled, of how many.
pub async fn sandbox(
    gpu: &Gpu,
    on_cpu: bool,
    known: Option<Shaders>,
    start: Snapshot,
    source: &Source,
    mut progress: impl FnMut(usize, usize),
) -> Result<Sandbox> {
    let made = async {
        if on_cpu {
            let mut world = World::on_cpu(start.clone())?;
            world.show_on(&gpu.device, &gpu.queue)?;
            return Sandbox::new(world, start);
        }
        let shaders = known.unwrap_or_else(|| Shaders::new(&gpu.device, &gpu.queue));
        // The tools throw cells and add bodies. On a software adapter, being ready for that doubles the start.
        let options = WorldOptions::default().with_flight(crate::bench::is_hardware(gpu));
        World::check_fits(&gpu.device, start.bitmap.grid(), start.bitmap.materials())?;
        let show = |done, total| {
            host::show_compiled(done, total);
            progress(done, total);
        };
        shaders.compile(&start, &options, show).await?;
        host::begin_compiling();
        Sandbox::new(World::on_shaders(&shaders, start.clone(), options)?, start)
    };
    made.await.map_err(|error| {
        let (name, why) = (source.name(), why_no_gpu(&error));
        anyhow!("{name}: {why}\n`grainfall run --backend cpu` can run it without a window")
    })
}
