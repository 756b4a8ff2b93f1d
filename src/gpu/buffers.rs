//! A world's buffers, each made when it is first needed, and the bind groups over them.

use super::bindings::bind_group;
use super::pipelines::{Pipeline, bindings};
use super::sizes::{FLIGHT_LISTS, LISTS, owner_bytes};
use super::{Sizes, buffer};
use crate::layout::Layout;
use crate::passes::{Buffer, Kernel};
use crate::rules::{Needs, Params};
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use wgpu::BufferUsages as Usages;

/// What stands in for a buffer that a pass binds but has no use for yet.
const STAND_IN_BYTES: u64 = 64;
/// The least that a step asks for, so that small changes in its size make no new buffer.
const LEAST_STEP_BYTES: u64 = 1 << 14;

/// The cells' buffers, for drawing. `layout.rs` describes them.
pub struct CellBuffers {
    pub strips: wgpu::Buffer,
    sidecars: OnceLock<wgpu::Buffer>,
    pub colors: Option<wgpu::Buffer>,
    /// Set once the world has had a body. `shaders/bitmap/bodies/owners.wgsl` describes it.
    owners: OnceLock<wgpu::Buffer>,
    pub layout: Layout,
}

impl CellBuffers {
    /// It keeps what it can of the `old` ones, so that a game's own bind groups stay good.
    pub fn new(device: &wgpu::Device, sizes: &Sizes, old: Option<&Self>) -> Self {
        let old = old.filter(|old| old.layout == sizes.layout);
        let bytes =
            |name| sizes.buffers(Needs::default()).find(|one| one.0 == name).map(|one| one.1);
        let kept_or_new = |name, old: Option<&wgpu::Buffer>, bytes| {
            old.filter(|old| old.size() == bytes)
                .cloned()
                .unwrap_or_else(|| make(device, name, bytes))
        };
        let (strips, colors) =
            (old.map(|old| &old.strips), old.and_then(|old| old.colors.as_ref()));
        Self {
            strips: kept_or_new(Buffer::Strips, strips, bytes(Buffer::Strips).unwrap_or_default()),
            sidecars: old.map(|old| old.sidecars.clone()).unwrap_or_default(),
            colors: bytes(Buffer::Colors).map(|bytes| kept_or_new(Buffer::Colors, colors, bytes)),
            owners: old.map(|old| old.owners.clone()).unwrap_or_default(),
            layout: sizes.layout,
        }
    }

    /// The sidecars, which this makes if no cell has needed them yet.
    pub fn sidecars(&self, device: &wgpu::Device) -> &wgpu::Buffer {
        let bytes = 4 * u64::from(self.layout.width) * u64::from(self.layout.height);
        self.sidecars.get_or_init(|| make(device, Buffer::Sidecars, bytes))
    }

    pub fn owners(&self, device: &wgpu::Device) -> &wgpu::Buffer {
        self.owners.get_or_init(|| make(device, Buffer::Owners, owner_bytes(self.layout)))
    }

    /// What to bind for now as the strips, the sidecars, the owners and the colours. No cell sends a
    /// shader to one that is not there.
    pub fn so_far(&self) -> [&wgpu::Buffer; 4] {
        let all = [None, self.sidecars.get(), self.owners.get(), self.colors.as_ref()];
        all.map(|made| made.unwrap_or(&self.strips))
    }
}

pub struct Buffers {
    device: wgpu::Device,
    sizes: Sizes,
    all: HashMap<Buffer, wgpu::Buffer>,
    /// By kernel.
    groups: HashMap<&'static str, wgpu::BindGroup>,
    pub cells: Arc<CellBuffers>,
}

impl Buffers {
    /// Those that every world needs, and those of the `old` cells that it can keep.
    pub fn new(device: &wgpu::Device, sizes: Sizes, old: Option<&CellBuffers>) -> Self {
        let cells = Arc::new(CellBuffers::new(device, &sizes, old));
        let kept = [
            (Buffer::Strips, Some(&cells.strips)),
            (Buffer::Sidecars, cells.sidecars.get()),
            (Buffer::Owners, cells.owners.get()),
            (Buffer::Colors, cells.colors.as_ref()),
        ];
        let all = kept.into_iter().filter_map(|(name, one)| Some((name, one?.clone()))).collect();
        let mut buffers =
            Self { device: device.clone(), sizes, all, groups: HashMap::new(), cells };
        buffers.provide(Needs::default());
        buffers
    }

    /// One that has been provided, reserved or bound.
    pub fn get(&self, name: Buffer) -> &wgpu::Buffer {
        &self.all[&name]
    }

    pub fn iter(&self) -> impl Iterator<Item = (Buffer, &wgpu::Buffer)> {
        self.all.iter().map(|(&name, buffer)| (name, buffer))
    }

    /// Makes those that the world has come to need, full of zeros.
    pub fn provide(&mut self, needs: Needs) {
        self.sizes.buffers(needs).for_each(|(name, bytes)| self.grow(name, bytes));
    }

    /// Makes room for a step's data. Steps fill and empty these buffers by copies in their encoders,
    /// so one serves however many are in flight, and those already recorded keep the one that they had.
    pub fn reserve(&mut self, name: Buffer, bytes: u64) -> &wgpu::Buffer {
        self.grow(name, bytes.next_power_of_two().max(LEAST_STEP_BYTES));
        self.get(name)
    }

    fn grow(&mut self, name: Buffer, bytes: u64) {
        let new = match name {
            // Drawing reads these too, so a stand-in will not do even if it is large enough.
            Buffer::Sidecars => self.cells.sidecars(&self.device).clone(),
            Buffer::Owners => self.cells.owners(&self.device).clone(),
            _ if self.all.get(&name).is_some_and(|old| old.size() >= bytes) => return,
            _ => make(&self.device, name, bytes),
        };
        if self.all.insert(name, new.clone()).is_some_and(|old| old != new) {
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
        Buffer::Params | Buffer::Sizes | Buffer::Entries => Usages::UNIFORM,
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
