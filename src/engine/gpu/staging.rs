//! The buffers that carry data to the GPU and back, kept for reuse since making one is dear.

use super::browser::free;
use super::mapping::Mapping;
use wgpu::BufferUsages as Usages;

/// The smallest staging buffer, which holds all that an ordinary step sends or fetches.
const LEAST_BYTES: u64 = 1 << 14;
/// Room for the largest packet. A larger buffer, such as a snapshot's, serves only once.
const MOST_BYTES: u64 = 1 << 23;
/// Beyond these, the spare buffers that have waited longest are freed.
const SPARE_BUFFERS: usize = 32;
const SPARE_BYTES: u64 = 4 * MOST_BYTES;

/// A buffer of this usage is mapped whenever it is spare or newly lent.
pub const OUTWARD: Usages = Usages::MAP_WRITE.union(Usages::COPY_SRC);
pub const HOMEWARD: Usages = Usages::MAP_READ.union(Usages::COPY_DST);

#[derive(Debug)]
pub struct Staging {
    device: wgpu::Device,
    spare: Vec<wgpu::Buffer>,
}

impl Staging {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { device: device.clone(), spare: Vec::new() }
    }

    /// Lends a buffer of at least `bytes`. It may be a reused one, with stale contents.
    pub(crate) fn lend(&mut self, usage: Usages, bytes: u64) -> wgpu::Buffer {
        let fits = |&at: &usize| self.spare[at].usage() == usage && self.spare[at].size() >= bytes;
        match (0..self.spare.len()).filter(fits).min_by_key(|&at| self.spare[at].size()) {
            Some(at) => self.spare.remove(at),
            None => self.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("grainfall staging"),
                size: bytes.next_power_of_two().clamp(LEAST_BYTES, MOST_BYTES).max(bytes),
                usage,
                mapped_at_creation: usage == OUTWARD,
            }),
        }
    }

    /// Once it is mapped, which shows that no encoder still holds it.
    pub(crate) fn take_back(&mut self, mapping: Mapping) {
        if mapping.buffer.size() > MOST_BYTES {
            return free(&mapping.buffer);
        }
        let outward = mapping.buffer.usage() == OUTWARD;
        self.spare.push(if outward { mapping.buffer } else { mapping.unmap() });
        while self.spare.len() > SPARE_BUFFERS
            || self.spare.iter().map(wgpu::Buffer::size).sum::<u64>() > SPARE_BYTES
        {
            free(&self.spare.remove(0));
        }
    }
}
