//! Moves whole worlds, and single tiles, between the CPU's arrays and the GPU's buffers.

use super::GpuEngine;
use super::packet::TileRecord;
use super::recorder::Recorder;
use super::sizes::{FIRST_FIELD, HEADER, LISTS, ORIGIN_WORDS, Sizes, UNIFORM, rule_words};
use super::submission::{StagingRange, Submission, wide};
use crate::base::cell::Tally;
use crate::engine::needs::Needs;
use crate::engine::pass::Buffer;
use crate::layout::payload::WordSet;
use crate::layout::{CARRIES, MARGIN, STRIP, TILE};
use crate::rules::Rules;
use crate::storage::Storage;
use crate::storage::planes::Planes;
use crate::storage::slab::Slab;
use crate::{CellPos, Result, Texture};
use std::sync::Arc;

/// Every stored row, with the left edge of every strip that the GPU keeps of it.
fn every_strip(sizes: &Sizes) -> impl Iterator<Item = (i32, i32)> + use<> {
    let (margin, across) = (MARGIN as i32, sizes.layout.strips_across() as i32);
    (0..sizes.layout.rows() as i32).flat_map(move |row| {
        (0..across).map(move |strip| (strip * STRIP as i32 - margin, row - margin))
    })
}

pub(crate) fn origin_words(origin: CellPos) -> [u32; 2] {
    [origin.x as u32, origin.y as u32]
}

/// A strip on the GPU is its planes in order, 16 bits each.
fn put_strip(planes: &mut Planes, x: i32, y: i32, words: &[u32]) {
    let (index, at) = (planes.index, planes.index.strip(x, y));
    for (plane, &bits) in
        bytemuck::cast_slice::<u32, u16>(words)[..index.layout.planes()].iter().enumerate()
    {
        planes.strips[at + plane * index.pitch] = bits;
    }
}

/// Packs a strip as the GPU stores it, which is the reverse of `put_strip`. `words` must start as zeros.
pub(crate) fn read_strip(planes: &Planes, x: i32, y: i32, words: &mut [u32]) {
    let (index, at) = (planes.index, planes.index.strip(x, y));
    let halves = &mut bytemuck::cast_slice_mut::<u32, u16>(words)[..index.layout.planes()];
    for (plane, bits) in halves.iter_mut().enumerate() {
        *bits = planes.strips[at + plane * index.pitch];
    }
}

/// Packs the materials' textures into the words that `shaders/storage/colors.wgsl` describes.
fn texture_words(rules: &Rules, ids: usize) -> Vec<u32> {
    let mut words = vec![0; 2 * ids];
    for (id, texture) in rules.textures.iter().enumerate() {
        if let Some(Texture { size: [width, height], colors }) = texture {
            (words[2 * id], words[2 * id + 1]) = (words.len() as u32, width | height << 16);
            words.extend(colors.iter());
        }
    }
    words
}

/// Overwrites a tile. Unless it is whole, its cells carry no sidecars.
pub fn put_tile(planes: &mut Planes, record: &TileRecord) {
    let [x, top] = record.tile.map(|tile| (tile * TILE) as i32);
    let index = planes.index;
    for (row, words) in record.strips.chunks(record.strips.len() / TILE as usize).enumerate() {
        let (y, (left, right)) = (top + row as i32, words.split_at(words.len() / 2));
        planes.put_row([x, y], record.payloads, row * TILE as usize, |planes| {
            put_strip(planes, x, y, left);
            put_strip(planes, x + STRIP as i32, y, right);
            if !record.whole {
                index.write(&mut planes.strips, index.strip(x, y), CARRIES, 0u32);
            }
        });
    }
}

/// Where the CPU's lookouts of each half of each row are, in the GPU's order.
fn lookout_runs(planes: &Planes) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
    let index = planes.index;
    let halves = (0..2 * index.layout.rows() as usize).map(move |half| half * (index.pitch / 2));
    halves.map(move |start| start..start + index.layout.strips_across() as usize / 2)
}

/// Writes some words to a buffer, from the word that is given on.
pub type WriteBuffer<'a> = &'a dyn Fn(Buffer, u32, &[u32]);

impl GpuEngine {
    /// Replaces everything in the buffers, as of the serial 0. `more` writes the features' own state.
    pub fn upload<T>(
        &mut self,
        storage: &Storage,
        needs: Needs,
        more: impl FnOnce(WriteBuffer, WordSet) -> T,
    ) -> Result<T> {
        let guard = Arc::clone(&self.guard);
        guard.check_alive()?;
        let mut encoder = guard.encoder();
        (self.rules, self.has_tables) = (Arc::clone(&storage.rules), true);
        let outcomes = size_of_val(&storage.rules.outcomes.table[..]) as u64;
        guard.catching(|| {
            self.buffers.grow(Buffer::Outcomes, outcomes);
            self.provide(needs, &mut encoder)
        })?;
        let (sizes, planes, index) = (&self.sizes, &storage.planes, storage.planes.index);
        let strips = self.buffers.get(Buffer::Strips);
        let write = |name, word: u32, words: &[u32]| {
            let buffer = self.buffers.get(name);
            guard.queue.write_buffer(buffer, 4 * u64::from(word), bytemuck::cast_slice(words));
        };
        // The strips are written whole, and another thread that draws them must not find them blank.
        for buffer in self
            .buffers
            .iter()
            .map(|(_, buffer)| buffer)
            .filter(|&buffer| buffer != strips)
            .chain([&self.last_step])
        {
            encoder.clear_buffer(buffer, 0, None);
        }
        guard.submit(encoder)?;
        let outcome = guard.catching(|| {
            let mut words = vec![0u32; strips.size() as usize / 4];
            let each = words.chunks_mut(4 * sizes.layout.vecs_per_strip() as usize);
            each.zip(every_strip(sizes))
                .for_each(|(strip, (x, y))| read_strip(planes, x, y, strip));
            write(Buffer::Strips, 0, &words);
            let origin = origin_words(storage.grid().origin());
            write(Buffer::Strips, sizes.layout.strip_words(), &origin);
            write(Buffer::Sizes, 0, &origin);

            let (width, height) = (sizes.layout.width, sizes.layout.height);
            for (slot, word) in (0..).zip(self.words().iter()) {
                let holding =
                    || planes.block_rows().filter(|&(x, y)| planes.holders(x, y, word) != 0);
                if let (Some((_, first)), Some((_, last))) = (holding().next(), holding().last()) {
                    let rows =
                        &planes.payloads[word][index.cell(0, first)..index.cell(0, last + 1)];
                    write(Buffer::Payloads, (slot * height + first as u32) * width, rows);
                }
            }
            if storage.rules.textures.iter().any(Option::is_some) {
                write(
                    Buffer::Flags,
                    sizes.textures,
                    &texture_words(&storage.rules, sizes.layout.material_ids()),
                );
            }
            if sizes.extras.open_edges {
                write(
                    Buffer::Flags,
                    sizes.lost,
                    bytemuck::cast_slice(&storage.flags.events.lost().0),
                );
            }

            let words: Vec<u32> =
                lookout_runs(planes).flat_map(|run| &planes.lookouts[run]).copied().collect();
            write(Buffer::Lookouts, 0, &words);
            for (age, stirred) in (1..).zip(&storage.flags.stirred) {
                write(Buffer::Flags, sizes.stirred(0, age), &stirred.words().collect::<Vec<_>>());
            }
            write(Buffer::Flags, sizes.unread, &vec![u32::MAX; sizes.tile_words as usize]);
            write(Buffer::Sizes, ORIGIN_WORDS, &rule_words(&storage.rules, self.words()));
            write(Buffer::Sizes, FIRST_FIELD, &UNIFORM.map(|(_, field)| field(sizes)));
            write(Buffer::Entries, 0, bytemuck::cast_slice(&storage.rules.entries[..]));
            write(Buffer::Thermals, 0, bytemuck::cast_slice(&storage.rules.thermals[..]));
            write(Buffer::Outcomes, 0, bytemuck::cast_slice(&storage.rules.outcomes.table));
            LISTS.into_iter().for_each(|list| write(list, 0, &HEADER.repeat(2)));
            Ok(more(&write, self.words()))
        })?;
        guard.submit(guard.encoder()).map(|()| outcome)
    }
}

impl Recorder<'_> {
    /// Records a readback of a whole buffer, or of its first `most` bytes.
    pub fn fetch(&mut self, name: Buffer, most: u64) -> StagingRange {
        let buffer = self.engine.buffers.get(name);
        self.submission.fetch(buffer, buffer.size().min(most))
    }

    /// After a flush: copies the grid as it is before the tick with this `serial`. The copy is read with the
    /// mirror at hand, since its chunk flags are the mirror's and those that have yet to reach it.
    pub fn copy_storage(
        &mut self,
        serial: u32,
        origin: CellPos,
    ) -> impl FnOnce(&Submission, &Storage) -> Result<Storage> + use<> {
        let (sizes, words) = (self.engine.sizes, self.engine.words());
        let [strips, lookouts] =
            [Buffer::Strips, Buffer::Lookouts].map(|name| self.fetch(name, u64::MAX));
        let flag_words = self.fetch(Buffer::Flags, 4 * u64::from(sizes.called));
        let payloads = (words.count() > 0).then(|| (words, self.fetch(Buffer::Payloads, u64::MAX)));
        move |submission, mirror| {
            let mut storage = mirror.with_planes(Planes::new(sizes.layout));
            storage.set_origin(origin);
            let (planes, flags) = (&mut storage.planes, &mut storage.flags);
            submission.read(&strips, |words| {
                for (strip, (x, y)) in words
                    .chunks(4 * sizes.layout.vecs_per_strip() as usize)
                    .zip(every_strip(&sizes))
                {
                    put_strip(planes, x, y, strip);
                }
            })?;
            submission.read(&lookouts, |words| {
                planes.lookouts = Slab::zeroed(sizes.layout.rows() as usize * planes.index.pitch);
                for (run, words) in lookout_runs(planes)
                    .zip(words.chunks(sizes.layout.strips_across() as usize / 2))
                {
                    planes.lookouts[run].copy_from_slice(words);
                }
            })?;
            submission.read(&flag_words, |words| {
                let [last, earlier] = &mut flags.stirred;
                last.clear();
                earlier.clear();
                let starts =
                    [sizes.stirred(serial, 1), sizes.stirred(serial, 2), sizes.dirty, sizes.visual];
                for (grid, start) in
                    [last, earlier, &mut flags.dirty, &mut flags.visual].into_iter().zip(starts)
                {
                    for index in 0..grid.pitch() * grid.down {
                        grid.or_word(index, words[(start + index) as usize]);
                    }
                }
                if sizes.extras.open_edges {
                    let sums = words[sizes.lost as usize..].chunks(4);
                    flags
                        .events
                        .set_lost(&Tally(sums.map(|sum| [wide(sum), wide(&sum[2..])]).collect()));
                }
            })?;
            if let Some((words, range)) = &payloads {
                planes.provide(*words);
                let (width, height) = (sizes.layout.width as usize, sizes.layout.height as usize);
                submission.read(range, |all| {
                    let arrays = words.split(all, width * height);
                    for (x, y) in planes.block_rows() {
                        planes.put_row([x, y], arrays, y as usize * width + x as usize, |_| {});
                    }
                })?;
            }
            Ok(storage)
        }
    }
}
