//! An array that can slide along itself without moving its items, so that a window's move costs by its
//! edges and not by its area.

use std::ops::{Deref, DerefMut};

#[derive(Debug)]
pub struct Slab<T> {
    /// The items, after `start` zeros.
    all: Vec<T>,
    start: usize,
}

impl<T: bytemuck::Zeroable + Copy> Slab<T> {
    /// Makes a slab of zeros, whose pages take no memory until they are written.
    pub fn zeroed(length: usize) -> Self {
        bytemuck::zeroed_vec(length).into()
    }

    /// Makes the item at `offset` the first, at any distance. What comes in is all zeros, provided that
    /// what drops out always is.
    pub fn slide(&mut self, offset: isize) {
        let (length, step) = (self.len(), offset.unsigned_abs());
        if step >= length {
            return;
        }
        // It roams over twice its length, and is copied to the far end of that when it runs out of room.
        if self.start.checked_add_signed(offset).is_none_or(|start| start > length) {
            let (old, new) = (self.start, if offset < 0 { length } else { 0 });
            self.all.reserve_exact(2 * length - self.all.len());
            self.all.resize(old.max(new) + length, T::zeroed());
            self.all.copy_within(old..old + length, new);
            self.all[old.min(new)..new].fill(T::zeroed());
            self.all.truncate(new + length);
            self.start = new;
        }
        self.start = self.start.wrapping_add_signed(offset);
        self.all.resize(self.start + length, T::zeroed());
    }
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T> From<Vec<T>> for Slab<T> {
    fn from(all: Vec<T>) -> Self {
        Self { all, start: 0 }
    }
}

impl<T: Clone> Clone for Slab<T> {
    fn clone(&self) -> Self {
        self.to_vec().into()
    }
}

impl<T> Deref for Slab<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.all[self.start..]
    }
}

impl<T> DerefMut for Slab<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.all[self.start..]
    }
}

#[test]
fn it_slides_as_an_array_that_is_copied_each_time_does() {
    let (mut slab, mut plain, mut dice) = (Slab::<u32>::zeroed(40), [0; 40], 1);
    for _ in 0..2000 {
        dice = crate::rules::random::mix(dice + 1);
        let offset = (dice % 51) as isize - 25;
        for (at, item) in plain.iter_mut().enumerate() {
            let stays = (0..40).contains(&(at as isize - offset));
            *item = if stays { *item | 1 << (dice % 32) } else { 0 };
        }
        slab.copy_from_slice(&plain);
        slab.slide(offset);
        plain = std::array::from_fn(|at| *plain.get(at.wrapping_add_signed(offset)).unwrap_or(&0));
        assert_eq!(*slab, plain);
        assert!(slab.all.len() <= 80);
    }
}
