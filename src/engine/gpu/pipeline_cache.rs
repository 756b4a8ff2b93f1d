//! The pipelines that have been compiled on a device, which its worlds share.

use super::events::GATHER_EVENTS;
use super::generated;
use super::generated::Generated;
use super::guard::{SharedDevice, lock};
use super::pipelines::{Pipeline, kernels};
use super::sizes::Extras;
use super::tuning::Tuning;
use crate::Result;
use crate::engine::feature::Features;
use crate::engine::needs::Needs;
use crate::engine::pass::Kernel;
use crate::rules::Rules;
use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// So that an editor which tries world after world does not fill the memory.
const MOST_VARIANTS: usize = 8;

pub struct PipelineCache {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub tuning: Tuning,
    pub features: Features,
    /// The game's own cache, in which the driver keeps what it compiles.
    stored: Option<wgpu::PipelineCache>,
    /// The cached variants, with the most recently requested first.
    variants: Mutex<VecDeque<Arc<Variant>>>,
    count: AtomicUsize,
}

/// The pipelines for one text of what Rust prints.
pub struct Variant {
    generated: Generated,
    events: bool,
    /// The pipelines compiled so far, by the name of their kernel.
    compiled: Mutex<HashMap<&'static str, Pipeline>>,
}

impl Variant {
    pub fn pipelines(&self) -> HashMap<&'static str, Pipeline> {
        lock(&self.compiled).clone()
    }

    /// The kernels for these needs that are yet to be compiled, each once.
    fn lacking(&self, features: Features, needs: Needs) -> Vec<&'static Kernel> {
        let compiled = lock(&self.compiled);
        let mut lacking = Vec::from_iter(kernels(features, needs));
        lacking.retain(|kernel| self.events || kernel.name != GATHER_EVENTS.name);
        lacking.retain(|kernel| !compiled.contains_key(kernel.name));
        lacking.sort_by_key(|kernel| kernel.name);
        lacking.dedup_by_key(|kernel| kernel.name);
        lacking
    }
}

impl PipelineCache {
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        features: Features,
        stored: Option<wgpu::PipelineCache>,
    ) -> Self {
        let (variants, count) = Default::default();
        let tuning = Tuning::of(device);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            tuning,
            features,
            stored,
            variants,
            count,
        }
    }

    pub fn count(&self) -> usize {
        self.count.load(Relaxed)
    }

    pub fn variant(&self, rules: &Rules, extras: Extras) -> Arc<Variant> {
        let generated = generated::all(rules, extras, self.tuning, self.features);
        let variants = &mut *lock(&self.variants);
        let known = variants.iter().position(|variant| variant.generated == generated);
        let variant = known.and_then(|place| variants.remove(place));
        let variant = variant.unwrap_or_else(|| {
            Variant { generated, events: extras.events, compiled: Mutex::default() }.into()
        });
        variants.push_front(Arc::clone(&variant));
        variants.truncate(MOST_VARIANTS);
        variant
    }

    /// Makes the pipelines that are lacking, and submits nothing. A driver may put off the rest of the
    /// work until each first runs.
    pub fn provide(&self, guard: &SharedDevice, variant: &Variant, needs: Needs) -> Result<()> {
        self.make(guard, variant, &variant.lacking(self.features, needs)).map(drop)
    }

    /// Makes them, and has the driver finish them. `progress` is told how many are done, and of how many.
    pub async fn compile(
        &self,
        guard: &SharedDevice,
        variant: &Variant,
        needs: Needs,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<()> {
        let (lacking, mut done) = (variant.lacking(self.features, needs), 0);
        progress(done, lacking.len());
        if lacking.is_empty() {
            return Ok(());
        }
        guard.check_alive()?;
        // The driver finishes one batch while the next is being made.
        for batch in lacking.chunks(threads()) {
            let made = self.make(guard, variant, batch)?;
            if done > 0 {
                guard.drain().await?;
                progress(done, lacking.len());
            }
            let mut encoder = guard.encoder();
            guard.catching(|| {
                let each = batch.iter().zip(&made);
                each.for_each(|(kernel, made)| made.rehearse(&self.device, kernel, &mut encoder));
                Ok(())
            })?;
            guard.submit(encoder)?;
            done += batch.len();
        }
        guard.drain().await?;
        progress(done, lacking.len());
        guard.check()
    }

    fn make(
        &self,
        guard: &SharedDevice,
        variant: &Variant,
        kernels: &[&'static Kernel],
    ) -> Result<Vec<Pipeline>> {
        let make = |kernel: &&'static Kernel| {
            let Self { device, tuning, stored, .. } = self;
            let made = guard.catching(|| {
                Ok(Pipeline::new(device, kernel, &variant.generated, *tuning, stored.as_ref()))
            })?;
            lock(&variant.compiled).insert(kernel.name, made.clone());
            self.count.fetch_add(1, Relaxed);
            Ok(made)
        };
        cfg_select! {
            all(feature = "threads", not(target_family = "wasm")) => {
                use rayon::prelude::*;
                kernels.par_iter().map(make).collect()
            }
            _ => { kernels.iter().map(make).collect() }
        }
    }
}

/// How many pipelines are made at once.
fn threads() -> usize {
    cfg_select! {
        all(feature = "threads", not(target_family = "wasm")) => { rayon::current_num_threads() }
        _ => { 1 }
    }
}
