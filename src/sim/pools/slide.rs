//! Takes the labels and the lakes along when a window moves, so that a lake which sleeps need not wake.

use super::Pools;
use super::forest::Forest;
use crate::layout::TILE;
use crate::storage::shift::Shift;

impl Pools {
    pub fn slide(&mut self, shift: Shift) {
        if self.rows.is_empty() {
            return;
        }
        let (across, by) = (self.layout.tiles_across, shift.in_units_of(TILE));
        for number in shift.leaving().map(|[x, y]| (y * across + x) as usize) {
            self.tiles[number] = Default::default();
            self.rows[number * TILE as usize..][..TILE as usize].fill(bytemuck::Zeroable::zeroed());
        }
        let offset = by.y as isize * across as isize + by.x as isize;
        self.rows.slide(offset * TILE as isize);
        let tiles = std::mem::replace(
            &mut self.tiles,
            vec![Default::default(); self.layout.tiles() as usize],
        );
        let lakes =
            std::mem::replace(&mut self.lakes, [(); 2].map(|()| Forest::new(self.layout.tiles())));
        // The tile that stood for a lake may have left, so the first that stays takes over.
        let mut heirs = vec![[None; 2]; tiles.len()];
        for at in shift.kept().in_units_of(TILE).cells() {
            let new = at.y as u32 * across + at.x as u32;
            let old = new.wrapping_add_signed(offset as i32);
            self.tiles[new as usize] = tiles[old as usize];
            for (way, lakes) in lakes.iter().enumerate() {
                let heir = *heirs[lakes.parent(old) as usize][way].get_or_insert(new);
                self.lakes[way].set_parent(new, heir);
            }
        }
    }
}
