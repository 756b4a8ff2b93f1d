//! Slips each new cell in under its lid, which moves back into the first air.

use super::Pools;
use super::cells::replace;
use crate::storage::Storage;
use crate::{CellPos, MaterialId};
use std::cmp::Reverse;
use std::collections::VecDeque;

impl Pools {
    pub fn lift(&mut self, storage: &mut Storage) {
        let mut lifts = std::mem::take(&mut self.lifts);
        lifts.sort_by_key(|(at, _)| (at.x, Reverse(self.key(at.x, at.y))));
        let mut lifts = lifts.into_iter().peekable();
        // The cells that are out of the column, in the order that they go back.
        let mut queue = VecDeque::new();
        while let Some((mut at, spilt)) = lifts.next() {
            queue.push_back(spilt);
            while let Some(cell) = queue.pop_front() {
                at = CellPos::new(at.x, self.behind(at.y));
                let old = storage.planes.cell(at);
                queue.extend((old.material != MaterialId::AIR).then_some(old));
                queue.extend(lifts.next_if(|&(top, _)| top == at).map(|(_, spilt)| spilt));
                if old != cell {
                    replace(storage, at, cell);
                }
            }
        }
    }
}
