//! Where a window should be, to hold several players.

use crate::base::grid::REGION;
use crate::{CellPos, Grid};

/// The players that one window can hold together.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group<T> {
    /// The cell for a stream to [follow](super::Stream::follow).
    pub center: CellPos,
    /// The players that do not fit. Bring them to the others, or they will wait where the window leaves them.
    pub strays: Vec<T>,
}

impl<T> Group<T> {
    /// Takes the first player, and then each that still fits in `window` with a `view` of this size around it.
    /// So list the leader first. With no players, the window stays where it is.
    pub fn new(
        window: Grid,
        view: [u32; 2],
        players: impl IntoIterator<Item = (T, CellPos)>,
    ) -> Self {
        let (corner, size) = (window.origin(), [window.width(), window.height()]);
        let (mut hull, mut strays) = (None::<[[i32; 2]; 2]>, Vec::new());
        for (player, CellPos { x, y }) in players {
            let [low, high] = hull.unwrap_or([[x, y]; 2]);
            let [low, high] = [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]];
            // The window's middle may be up to a region from the cell that it follows.
            let room = |k: usize| size[k].saturating_sub(view[k].saturating_add(2 * REGION));
            match (0..2).all(|k| low[k].abs_diff(high[k]) <= room(k)) {
                true => hull = Some([low, high]),
                false => strays.push(player),
            }
        }
        let [x, y] = match hull {
            Some([low, high]) => [0, 1].map(|k| low[k].midpoint(high[k])),
            None => corner.plus(size[0] as i32 / 2, size[1] as i32 / 2),
        };
        Self { center: CellPos::new(x, y), strays }
    }
}
