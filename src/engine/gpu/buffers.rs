//! A world's buffers, each made when it is first needed, and the bind groups over them.

use super::bindings::bind_group;
use super::buffer;
use super::pipelines::{Pipeline, bindings};
use super::sizes::{ATLAS_CELLS, FLIGHT_LISTS, LISTS, ORIGIN_WORDS, PAGES, Sizes, owner_bytes};
use crate::engine::needs::Needs;
use crate::engine::params::Params;
use crate::engine::pass::{Buffer, Kernel};
use crate::layout::Layout;
use crate::layout::payload::WordSet;
use std::collections::HashMap;
use std::sync::Arc;
use wgpu::BufferUsages as Usages;

/// What stands in for a buffer that a pass binds but has no use for yet.
const STAND_IN_BYTES: u64 = 64;
/// The least that a step asks for, so that small changes in its size make no new buffer.
const LEAST_STEP_BYTES: u64 = 1 << 14;

/// The buffers that hold the cells, which drawing reads too. `layout/mod.rs` describes them.
#[derive(Clone)]
pub struct CellBuffers {
    pub strips: wgpu::Buffer,
    /// One array for each payload word in `words`, or `None` if the world stores no such word.
    pub payloads: Option<wgpu::Buffer>,
    pub words: WordSet,
    /// Set once the world has had a body. `shaders/sim/bodies/owners.wgsl` describes it.
    pub owners: Option<wgpu::Buffer>,
    pub layout: Layout,
}

impl CellBuffers {
    /// Makes the buffers for a layout, or reuses the `old` ones if they have the same layout.
    pub fn new(device: &wgpu::Device, layout: Layout, old: Option<&Arc<Self>>) -> Arc<Self> {
        old.filter(|old| old.layout == layout).cloned().unwrap_or_else(|| {
            let bytes = 4 * u64::from(layout.strip_words() + ORIGIN_WORDS);
            let strips = make(device, Buffer::Strips, bytes);
            Self { strips, payloads: None, words: WordSet::default(), owners: None, layout }.into()
        })
    }

    /// The same cells with room for more `words`, and for `owners`. `encoder` carries over the words
    /// that they had.
    pub fn grown(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        words: WordSet,
        owners: bool,
    ) -> Self {
        let mut new = Self { words: self.words | words, ..self.clone() };
        if new.words != self.words {
            let array = 4 * u64::from(self.layout.width * self.layout.height);
            let payloads = make(device, Buffer::Payloads, array * u64::from(new.words.count()));
            if let Some(old) = &self.payloads {
                copy_arrays(encoder, [(old, self.words), (&payloads, new.words)], 0, array);
            }
            new.payloads = Some(payloads);
        }
        if owners {
            new.owners
                .get_or_insert_with(|| make(device, Buffer::Owners, owner_bytes(self.layout)));
        }
        new
    }

    /// Lists the buffers that exist so far, each with its name.
    pub fn iter(&self) -> impl Iterator<Item = (Buffer, &wgpu::Buffer)> {
        let all = [Some(&self.strips), self.payloads.as_ref(), self.owners.as_ref()];
        let names = [Buffer::Strips, Buffer::Payloads, Buffer::Owners];
        names.into_iter().zip(all).filter_map(|(name, buffer)| Some((name, buffer?)))
    }
}

/// Copies a buffer that holds `head` bytes, and then an array for each of some words, into one with more words.
fn copy_arrays(
    encoder: &mut wgpu::CommandEncoder,
    [(from, few), (to, more)]: [(&wgpu::Buffer, WordSet); 2],
    head: u64,
    array: u64,
) {
    encoder.copy_buffer_to_buffer(from, 0, to, 0, head);
    for word in few.iter() {
        let start = |words: WordSet| head + array * u64::from(words.slot(word).unwrap_or(0));
        encoder.copy_buffer_to_buffer(from, start(few), to, start(more), array);
    }
}

/// The buffers that a step can replace with larger copies. Undoing the step brings these back.
#[derive(Clone)]
pub struct Checkpoint {
    cells: Arc<CellBuffers>,
    atlas: Option<wgpu::Buffer>,
}

pub struct Buffers {
    device: wgpu::Device,
    sizes: Sizes,
    all: HashMap<Buffer, wgpu::Buffer>,
    /// The bind groups, by the name of their kernel.
    groups: HashMap<&'static str, wgpu::BindGroup>,
    pub cells: Arc<CellBuffers>,
}

impl Buffers {
    /// Starts with only the cells' buffers, and reuses the `old` ones if they have the same layout.
    pub fn new(device: &wgpu::Device, sizes: Sizes, old: Option<&Arc<CellBuffers>>) -> Self {
        let cells = CellBuffers::new(device, sizes.layout, old);
        let all = cells.iter().map(|(name, buffer)| (name, buffer.clone())).collect();
        Self { device: device.clone(), sizes, all, groups: HashMap::new(), cells }
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { cells: Arc::clone(&self.cells), atlas: self.all.get(&Buffer::Atlas).cloned() }
    }

    pub fn switch_to(&mut self, Checkpoint { cells, atlas }: Checkpoint) {
        self.all
            .retain(|name, _| ![Buffer::Payloads, Buffer::Owners, Buffer::Atlas].contains(name));
        self.all.extend(cells.iter().map(|(name, buffer)| (name, buffer.clone())));
        self.all.extend(atlas.map(|atlas| (Buffer::Atlas, atlas)));
        self.groups.clear();
        self.cells = cells;
    }

    /// Returns a buffer, which must already have been provided, reserved or bound.
    pub fn get(&self, name: Buffer) -> &wgpu::Buffer {
        &self.all[&name]
    }

    pub fn iter(&self) -> impl Iterator<Item = (Buffer, &wgpu::Buffer)> {
        self.all.iter().map(|(&name, buffer)| (name, buffer))
    }

    /// Makes those that the world has come to need, full of zeros. `encoder` carries the payloads over
    /// into any that replace smaller ones.
    pub fn provide(&mut self, mut needs: Needs, encoder: &mut wgpu::CommandEncoder) {
        let old = self.checkpoint();
        let cells = old.cells.grown(&self.device, encoder, needs.words, needs.bodies);
        needs.words = cells.words;
        if !cells.iter().eq(old.cells.iter()) {
            self.switch_to(Checkpoint { cells: cells.into(), atlas: old.atlas.clone() });
        }
        self.sizes.buffers(needs).for_each(|(name, bytes)| self.grow(name, bytes));
        // One that is too small for the old words is a stand-in, or is left from before an upload.
        let [head, array] = [PAGES, ATLAS_CELLS].map(|words| 4 * u64::from(words));
        if let Some(from) = old.atlas.filter(|from| from != self.get(Buffer::Atlas))
            && from.size() >= head + array * u64::from(old.cells.words.count())
        {
            let atlases = [(&from, old.cells.words), (self.get(Buffer::Atlas), needs.words)];
            copy_arrays(encoder, atlases, head, array);
        }
    }

    /// Makes room for a step's data. Steps fill and empty these buffers by copies in their encoders,
    /// so one serves however many are in flight, and those already recorded keep the one that they had.
    pub fn reserve(&mut self, name: Buffer, bytes: u64) -> &wgpu::Buffer {
        self.grow(name, bytes.next_power_of_two().max(LEAST_STEP_BYTES));
        self.get(name)
    }

    /// Replaces a buffer that is missing or too small with one of zeros.
    pub fn grow(&mut self, name: Buffer, bytes: u64) {
        if self.all.get(&name).is_none_or(|old| old.size() < bytes)
            && self.all.insert(name, make(&self.device, name, bytes)).is_some()
        {
            self.groups.clear();
        }
    }

    /// The one bind group of a kernel, with a dynamic offset for its [`Params`].
    pub fn group(&mut self, kernel: &Kernel, pipeline: &Pipeline) -> &wgpu::BindGroup {
        let Self { device, all, groups, .. } = self;
        groups.entry(kernel.name).or_insert_with(|| {
            for name in bindings(kernel).map(|binding| binding.buffer) {
                all.entry(name).or_insert_with(|| make(device, name, STAND_IN_BYTES));
            }
            let resources = bindings(kernel).map(|binding| {
                let one = (binding.buffer == Buffer::Params).then_some(size_of::<Params>() as u64);
                wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                    buffer: &all[&binding.buffer],
                    offset: 0,
                    size: one.and_then(wgpu::BufferSize::new),
                })
            });
            bind_group(device, &pipeline.layout, resources)
        })
    }
}

fn make(device: &wgpu::Device, name: Buffer, bytes: u64) -> wgpu::Buffer {
    let usage = match name {
        Buffer::Params | Buffer::Sizes | Buffer::Entries | Buffer::Thermals => Usages::UNIFORM,
        _ if LISTS.contains(&name) || FLIGHT_LISTS.contains(&name) => {
            Usages::STORAGE | Usages::INDIRECT
        }
        _ => Usages::STORAGE,
    };
    buffer(
        device,
        &format!("grainfall {name:?}"),
        bytes,
        usage | Usages::COPY_SRC | Usages::COPY_DST,
    )
}
