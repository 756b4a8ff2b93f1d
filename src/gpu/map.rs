//! The sizes of a world's buffers, and where each part of them starts, in words.

use crate::layout::{Layout, TILE};
use crate::rules::pools::SEATS;
use crate::{Error, Grid, Materials, Result};

/// Words that the pool passes keep for each row of a tile, for the tile, and for each pool.
pub const ROW_MASKS: u32 = 9;
pub const TILE_NOTES: u32 = 2;
pub const RECORD_WORDS: u32 = 10;
pub const POOL_TILE_WORDS: u32 = ROW_MASKS * TILE + TILE_NOTES + SEATS * RECORD_WORDS;

// The lengths of the lists, at the start of the flags. Two words take turns for the awake tiles.
pub const AWAKE_COUNT: u32 = 0;
pub const POOL_COUNT: u32 = 2;
pub const SURFACE_COUNT: u32 = 3;
pub const RELAY_COUNT: u32 = 4;
/// The round that should run next, and a word that is set once another has run instead.
pub const NEXT_ROUND: u32 = 5;
pub const OUT_OF_ORDER: u32 = 6;

#[derive(Clone, Copy, Debug)]
pub struct Map {
    pub grid: Grid,
    pub layout: Layout,
    pub tracked: bool,
    /// The words in a grid with a bit for each tile, and for each chunk.
    pub tile_words: u32,
    pub chunk_words: u32,
    /// In the lookouts' buffer.
    pub notes: u32,

    // The rest are in the flags' buffer.
    /// Three tile grids.
    pub stirred: u32,
    /// Tile grids: anything changed, and a static cell changed, since the mirror was sent the tile.
    pub unread: u32,
    pub unread_static: u32,
    /// Chunk grids.
    pub dirty: u32,
    pub visual: u32,
    /// A word for each tile.
    pub awake_list: u32,
    pub pool_list: u32,
    pub surface_list: u32,
    /// For each lake, the last round in which it had an awake tile, plus one.
    pub called: u32,
    /// A word for each row, and then two.
    pub relay_list: u32,
    pub row_calls: u32,
    /// Two words for each column.
    pub column_calls: u32,
    pub outcomes: u32,
    end: u32,
}

impl Map {
    pub fn new(grid: Grid, materials: &Materials) -> Self {
        let layout = Layout::new(grid, materials.count());
        let tile_words = layout.tiles_across.div_ceil(32) * layout.tiles_down;
        let chunk_words = grid.chunks_across().div_ceil(32) * grid.chunks_down();
        let mut next = OUT_OF_ORDER + 1;
        let mut take = |words: u32| {
            next += words;
            next - words
        };
        Self {
            grid,
            layout,
            tracked: materials.iter().any(|(_, material)| material.mass_tracked),
            tile_words,
            chunk_words,
            notes: layout.rows() * layout.strips_across(),
            stirred: take(3 * tile_words),
            unread: take(tile_words),
            unread_static: take(tile_words),
            dirty: take(chunk_words),
            visual: take(chunk_words),
            awake_list: take(layout.tiles()),
            pool_list: take(layout.tiles()),
            surface_list: take(layout.tiles()),
            called: take(layout.tiles()),
            relay_list: take(layout.height),
            row_calls: take(2 * layout.height),
            column_calls: take(2 * layout.width),
            outcomes: take(2 * materials.count().pow(2) as u32),
            end: take(0),
        }
    }

    /// Where the tiles stirred `age` ticks before `round` are.
    pub fn stirred(&self, round: u32, age: u32) -> u32 {
        self.stirred + (round + 3 - age) % 3 * self.tile_words
    }

    /// The names and bytes of the storage buffers, in the order of their bindings from 1.
    pub fn buffers(&self) -> [(&'static str, u64); 6] {
        let layout = self.layout;
        let cells = layout.width * layout.height;
        let for_pools = |words: u32| if self.tracked { words } else { 1 };
        [
            (
                "grainfall strips",
                layout.rows() * layout.strips_across() * layout.vecs_per_strip() * 4,
            ),
            ("grainfall sidecars", cells),
            ("grainfall lookouts", self.notes + layout.rows() * (layout.tiles_across + 1)),
            ("grainfall flags", self.end),
            ("grainfall pool parents", for_pools(cells + 2 * layout.tiles())),
            ("grainfall pools", for_pools(layout.tiles() * POOL_TILE_WORDS)),
        ]
        .map(|(name, words)| (name, 4 * u64::from(words)))
    }

    pub fn check_fits(&self, limits: &wgpu::Limits) -> Result<()> {
        let limit = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        let needed = self.buffers().into_iter().fold(0, |most, (_, bytes)| bytes.max(most));
        if needed <= limit {
            return Ok(());
        }
        Err(Error::TooLargeForDevice {
            width: self.layout.width,
            height: self.layout.height,
            needed,
            limit,
        })
    }
}
