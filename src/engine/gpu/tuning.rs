//! How work is shared among threads. Results are the same either way.

use super::generated::THREADS_PER_GROUP;
use crate::engine::pass::Buffer;
use crate::layout::Layout;

/// A graphics card is bound by each pass's slowest thread, and a software adapter by the sum of all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tuning {
    Hardware,
    Software,
}

/// The most threads in a workgroup that the default limits allow.
const FULL_GROUP: u32 = 256;
/// An estimate, which no card has checked, of the idle threads that cost as much as an indirect dispatch.
const MOST_IDLE_THREADS: u32 = 1 << 18;

impl Tuning {
    /// The one that suits a device, unless `GRAINFALL_TUNING` names the other, so that a machine with
    /// one adapter can test both.
    pub fn of(device: &wgpu::Device) -> Self {
        match std::env::var("GRAINFALL_TUNING").as_deref() {
            Ok("hardware") => Self::Hardware,
            Ok("software") => Self::Software,
            _ if device.adapter_info().device_type == wgpu::DeviceType::Cpu => Self::Software,
            _ => Self::Hardware,
        }
    }

    /// Threads along y, in the passes whose threads share a tile's rows.
    pub fn threads_per_tile(self) -> u32 {
        match self {
            Self::Hardware => 32,
            Self::Software => 8,
        }
    }

    /// The rounds of an iterative pass that one dispatch runs. With more, its workgroups repeat more of each
    /// other's work.
    pub fn phases_at_once(self) -> u32 {
        match self {
            Self::Hardware => 4,
            Self::Software => 2,
        }
    }

    /// Items of a list along x in a workgroup.
    pub fn items_per_group(self) -> u32 {
        FULL_GROUP / self.threads_per_tile()
    }

    /// Workgroups along y for each group of tiles aloft. Each has the 64 nodes of four tiles.
    pub fn aloft_depth(self) -> u32 {
        self.items_per_group() / 4
    }

    /// The workgroups along x and y that cover a list however full it is, if it is better to dispatch
    /// them all than to read the count. By default wgpu checks each count with a dispatch of its own.
    pub fn whole_list(self, list: Buffer, layout: Layout, budget: u32) -> Option<[u32; 2]> {
        let of_items = |items: u32| items.div_ceil(self.items_per_group());
        let (groups, threads) = match list {
            Buffer::Airborne => ([budget.div_ceil(THREADS_PER_GROUP), 1], THREADS_PER_GROUP),
            Buffer::Aloft => ([of_items(layout.tiles()), self.aloft_depth()], FULL_GROUP),
            Buffer::Shelves => ([of_items(layout.height), 1], self.items_per_group()),
            _ => ([of_items(layout.tiles()), 1], FULL_GROUP),
        };
        let is_small = groups[0] * groups[1] * threads <= MOST_IDLE_THREADS;
        (self == Self::Hardware && is_small).then_some(groups)
    }
}
