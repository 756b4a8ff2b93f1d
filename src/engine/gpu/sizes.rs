//! What each of a world's buffers holds, how large it is, and where the parts of the flags start.

use super::events::SLOT_WORDS;
use crate::base::limits::{
    MAX_BODIES, MAX_BODY_SIDE, MAX_BODY_SQUARES, MAX_REPORTED_EXPLOSIONS, MAX_WATCHED_REGIONS,
};
use crate::engine::feature::Features;
use crate::engine::needs::Needs;
use crate::engine::pass::Buffer;
use crate::layout::payload::WordSet;
use crate::layout::{Layout, TILE};
use crate::rules::thermal::Thermal;
use crate::rules::{DISPLACES, Entry, RISES, Rules};
use crate::storage::Storage;
use crate::storage::events::slots;
use crate::{Edges, Error, Grid, Materials, Result};

/// The buffers that `shaders/engine/gpu/lists.wgsl` describes.
pub const LISTS: [Buffer; 5] =
    [Buffer::Awake, Buffer::Hot, Buffer::Shelves, Buffer::Lakes, Buffer::Surfaces];
/// The lists of flight. Unlike the other lists, their headers are written by flight's own passes.
pub const FLIGHT_LISTS: [Buffer; 3] = [Buffer::Airborne, Buffer::Aloft, Buffer::Struck];
/// The header of an empty list.
pub const HEADER: [u32; 4] = [0, 1, 1, 0];
pub const HEADER_WORDS: u32 = HEADER.len() as u32;

/// Places in the buffer that `shaders/sim/flight/gpu_ledger.wgsl` describes, after its counters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ledger {
    /// A tile grid: it holds a cell in flight or a source of unrest.
    pub busy: u32,
    /// For each row of tiles, each tile and each block row, what a pass that aims has found there.
    pub band_counts: u32,
    pub tile_counts: u32,
    pub row_counts: u32,
    /// For each tile, the cells that want to leave before its own.
    pub tile_ranks: u32,
    /// The free slots among the records of flight.
    pub gaps: u32,
}

impl Ledger {
    /// The words of counters, and the two of them that a snapshot holds.
    pub const COUNTERS: u32 = 10;
    pub const SLOTS: usize = 0;
    pub const NEXT_NAME: usize = 2;
    /// How many explosions the game has yet to hear of, and then three words for each that fits.
    pub const EXPLOSIONS: u32 = Self::COUNTERS;

    fn new(layout: Layout) -> Self {
        let mut take = places(Self::EXPLOSIONS + 1 + 3 * MAX_REPORTED_EXPLOSIONS as u32);
        Self {
            busy: take(layout.tile_words()),
            band_counts: take(layout.tiles_down),
            tile_counts: take(layout.tiles()),
            row_counts: take(layout.tiles() * TILE),
            tile_ranks: take(layout.tiles()),
            gaps: take(0),
        }
    }
}

/// The words in the buffer of a list: a header for even ticks and one for odd, and then its items.
pub fn list_words(items: u32) -> u32 {
    2 * HEADER_WORDS + items
}

pub const fn words_of<T>() -> u32 {
    size_of::<T>() as u32 / 4
}

/// The cells in all the pages of the bodies' atlas. The atlas has an array of them for each word of the payload.
pub const ATLAS_CELLS: u32 = MAX_BODY_SQUARES * TILE * TILE;

/// Where the first page starts in the bodies' atlas, in words: after an entry for every square of every body.
pub const PAGES: u32 = MAX_BODIES as u32 * (MAX_BODY_SIDE / TILE).pow(2);

pub fn owner_bytes(layout: Layout) -> u64 {
    4 * u64::from(layout.width * layout.height + layout.block_rows())
}

/// Gives the start of one part after another, given the words of each.
fn places(mut next: u32) -> impl FnMut(u32) -> u32 {
    move |words| {
        next += words;
        next - words
    }
}

/// The optional work that is compiled into a world's shaders only if the world uses it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Extras {
    pub events: bool,
    pub open_edges: bool,
}

impl Extras {
    pub fn of(storage: &Storage, events: bool) -> Self {
        Self { events, open_edges: storage.open_edges() != Edges::NONE }
    }
}

/// A field of the shaders' `sizes`. They are not constants, so that worlds of any size share shaders.
type Field = (&'static str, fn(&Sizes) -> u32);

/// The words of `sizes` before its fields: four for the world's top left cell, and then the [`rule_words`].
pub const ORIGIN_WORDS: u32 = 4;
const RULE_WORDS: usize = 24;
pub const FIRST_FIELD: u32 = ORIGIN_WORDS + RULE_WORDS as u32;

/// The part of `sizes` that can change in a running world. It is the slot of each word of a payload, or all ones
/// if that is not stored; the numbers of materials and of channels; and what `look_in_every_channel` needs of each.
pub fn rule_words(rules: &Rules, stored: WordSet) -> [u32; RULE_WORDS] {
    let mut words = [0; RULE_WORDS];
    (0..4).for_each(|word| words[word] = stored.slot(word).unwrap_or(u32::MAX));
    (words[4], words[5]) = (rules.count as u32, rules.channels.len() as u32);
    for (word, channel) in words[8..].iter_mut().zip(&rules.channels) {
        let displaces = channel.displaces.map_or(0, |rank| DISPLACES | rank << 16);
        *word = displaces | (RISES * u32::from(channel.rises));
    }
    words
}

pub const UNIFORM: [Field; 33] = [
    ("width", |s| s.layout.width),
    ("height", |s| s.layout.height),
    ("strips_across", |s| s.layout.strips_across()),
    ("nodes_across", |s| s.layout.nodes_across()),
    ("tiles_across", |s| s.layout.tiles_across),
    ("tiles_down", |s| s.layout.tiles_down),
    ("tiles", |s| s.layout.tiles()),
    ("tile_pitch", |s| s.tile_words / s.layout.tiles_down),
    ("tile_words", |s| s.tile_words),
    ("chunk_size", |s| s.grid.chunk_size()),
    ("chunk_pitch", |s| s.chunk_words / s.grid.chunks_down()),
    ("chunk_words", |s| s.chunk_words),
    ("stirred", |s| s.stirred),
    ("unread", |s| s.unread),
    ("unread_static", |s| s.unread_static),
    ("dirty", |s| s.dirty),
    ("visual", |s| s.visual),
    ("lost", |s| s.lost),
    ("called", |s| s.called),
    ("woken", |s| s.woken),
    ("heated", |s| s.heated),
    ("row_calls", |s| s.row_calls),
    ("column_calls", |s| s.column_calls),
    ("fuses", |s| s.fuses),
    ("listeners", |s| s.listeners),
    ("event_slots", |s| s.event_slots),
    ("textures", |s| s.textures),
    ("busy", |s| s.ledger.busy),
    ("band_counts", |s| s.ledger.band_counts),
    ("tile_counts", |s| s.ledger.tile_counts),
    ("tile_ranks", |s| s.ledger.tile_ranks),
    ("row_counts", |s| s.ledger.row_counts),
    ("gaps", |s| s.ledger.gaps),
];

/// The sizes of a world's buffers, and the offsets of their parts. Both are in words.
#[derive(Clone, Copy, PartialEq)]
pub struct Sizes {
    features: Features,
    /// The world's grid without its place in the plane, so that moving a window does not change the sizes.
    pub grid: Grid,
    pub layout: Layout,
    pub extras: Extras,
    /// The words in a grid with a bit for each tile, and for each chunk.
    pub tile_words: u32,
    pub chunk_words: u32,
    pub ledger: Ledger,

    // The rest are places in the flags.
    /// Three tile grids.
    pub stirred: u32,
    /// Tile grids: anything changed, and a static cell changed, since the mirror was sent the tile.
    pub unread: u32,
    pub unread_static: u32,
    /// Two grids with a bit for each chunk: its dirty flag, and its visual dirty flag.
    pub dirty: u32,
    pub visual: u32,
    /// Four words for each material, if an edge is open.
    pub lost: u32,
    /// For each lake, the serial of the last tick in which it had an awake tile, plus one.
    pub called: u32,
    /// A serial plus one for each tile, as in `called`: when it was last awake while pools levelled, and last hot.
    woken: u32,
    heated: u32,
    /// Two words for each row, and for each column.
    pub row_calls: u32,
    pub column_calls: u32,
    /// Two words for each tile: its explosion in this tick, and in the last.
    pub fuses: u32,
    /// The listening regions and the event slots, if a game listens. `shaders/storage/events.wgsl` describes them.
    pub listeners: u32,
    pub event_slots: u32,
    /// The materials' textures, if any material has one. `shaders/storage/colors.wgsl` describes them.
    pub textures: u32,
    end: u32,
}

impl Sizes {
    pub fn of(storage: &Storage, events: bool, features: Features) -> Self {
        Self::new(storage.grid(), storage.materials(), Extras::of(storage, events), features)
    }

    pub fn new(grid: Grid, materials: &Materials, extras: Extras, features: Features) -> Self {
        let textures = materials.iter().filter_map(|(_, material)| material.texture.as_ref());
        let texels: u32 = textures.map(|texture| texture.colors.len() as u32).sum();
        let layout = Layout::new(grid, materials.count());
        // There is room for every material that can be added while it runs.
        let (count, listens) = (layout.material_ids(), u32::from(extras.events));
        let tile_words = layout.tile_words();
        let chunk_words = grid.chunks_across().div_ceil(32) * grid.chunks_down();
        let mut take = places(0);
        Self {
            features,
            grid: grid.unplaced(),
            layout,
            extras,
            tile_words,
            chunk_words,
            ledger: Ledger::new(layout),
            stirred: take(3 * tile_words),
            unread: take(tile_words),
            unread_static: take(tile_words),
            dirty: take(chunk_words),
            visual: take(chunk_words),
            lost: take(4 * count as u32 * u32::from(extras.open_edges)),
            called: take(layout.tiles()),
            woken: take(layout.tiles()),
            heated: take(layout.tiles()),
            row_calls: take(2 * layout.height),
            column_calls: take(2 * layout.width),
            fuses: take(2 * layout.tiles()),
            listeners: take(listens * (3 + 2 * MAX_WATCHED_REGIONS as u32)),
            event_slots: take(listens * SLOT_WORDS * slots(MAX_WATCHED_REGIONS, count) as u32),
            textures: take(if texels == 0 { 0 } else { 2 * count as u32 + texels }),
            end: take(0),
        }
    }

    /// Where the tiles stirred `age` ticks before the one with this `serial` are.
    pub fn stirred(&self, serial: u32, age: u32) -> u32 {
        self.stirred + (serial + 3 - age) % 3 * self.tile_words
    }

    /// The buffers that a world with these needs keeps, with their bytes. Steps size the others.
    pub fn buffers(&self, needs: Needs) -> impl Iterator<Item = (Buffer, u64)> + use<> {
        let layout = self.layout;
        let (cells, tiles) = (layout.width * layout.height, layout.tiles());
        let strips = layout.rows() * layout.strips_across();
        let others = Vec::from_iter(
            self.features.0.iter().flat_map(|feature| (feature.buffers)(self, needs)),
        );
        [
            (Buffer::Sizes, true, FIRST_FIELD + UNIFORM.len().next_multiple_of(4) as u32),
            // What passes look up about each material. The outcomes of pairs grow with the materials.
            (Buffer::Entries, true, 256 * words_of::<Entry>()),
            (Buffer::Thermals, true, 256 * words_of::<Thermal>()),
            // The cells. The strips end with the world's top left cell, for a game's shaders.
            (Buffer::Strips, true, layout.strip_words() + ORIGIN_WORDS),
            (Buffer::Payloads, needs.words.count() > 0, cells * needs.words.count()),
            (Buffer::Lookouts, true, strips),
            // A word for each block row, which one pass hands over to the next.
            (
                Buffer::Handover,
                needs.react || needs.burn,
                layout.rows() * (layout.tiles_across + 1),
            ),
            (Buffer::Flags, true, self.end),
            // The awake tiles; those in which something may react, burn or age; the rows with news of a drop to
            // carry; the tiles of lakes that have an awake one; and those of them that hold a pool's surface.
            (Buffer::Awake, true, list_words(tiles)),
            (Buffer::Hot, true, list_words(tiles)),
            (Buffer::Shelves, true, list_words(layout.height)),
            (Buffer::Lakes, true, list_words(tiles)),
            (Buffer::Surfaces, true, list_words(tiles)),
        ]
        .into_iter()
        .filter_map(|(buffer, needed, words)| needed.then_some((buffer, words)))
        .chain(others)
        .map(|(buffer, words)| (buffer, 4 * u64::from(words)))
    }

    /// Checks that the largest buffer for these needs is within a device's limits.
    pub fn check_fits(&self, needs: Needs, limits: &wgpu::Limits) -> Result<()> {
        self.check(self.buffers(needs).fold(0, |most, (_, bytes)| bytes.max(most)), limits)
    }

    /// Whether it holds those that drawing reads, with these words of the payloads.
    pub fn check_cells_fit(&self, words: WordSet, limits: &wgpu::Limits) -> Result<()> {
        let mut needs = Needs::default();
        needs.words = words;
        self.check_fits(needs, limits)?;
        self.check(owner_bytes(self.layout), limits)
    }

    fn check(&self, needed: u64, limits: &wgpu::Limits) -> Result<()> {
        let limit = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        if needed <= limit {
            return Ok(());
        }
        let Layout { width, height, .. } = self.layout;
        Err(Error::TooLargeForDevice { width, height, needed, limit })
    }
}
