//! Walks around the solid cells of one patch of a mask.

use crate::Rect;
use crate::sim::paint::mask::Mask;

/// A point in quarters of a cell.
pub type Quarters = [i32; 2];

/// One cell's side between solid and open space, or on the patch's border. On screen, the solid
/// lies to the right of the walk.
#[derive(Clone, Copy)]
pub struct Edge {
    /// The vertex where it starts.
    pub start: Quarters,
    /// The centre of the solid cell.
    pub inside: Quarters,
    /// The centre of the cell across it.
    pub outside: Quarters,
    /// The cell across it is solid too, in another patch, so this edge is no surface.
    pub seam: bool,
    /// Another patch's outline meets this one at `start`, which therefore must stay.
    pub pinned: bool,
}

/// Each piece of solid in `patch`, as closed walks: the one around it, then one for each hole.
///
/// Cells that meet at a corner are one piece. The vertices there move a quarter of a cell into the
/// open, so that no walk touches itself or another.
pub fn pieces(mask: &Mask, patch: Rect) -> Vec<Vec<Vec<Edge>>> {
    let mut tracer = Tracer { mask, patch, owners: Vec::new() };
    let mut pieces: Vec<Vec<Vec<Edge>>> = Vec::new();
    for y in patch.rows() {
        for run in mask.runs(y, patch.columns()) {
            // In row-major order a piece first shows a run's left end, and a hole a run's right end.
            let piece = tracer.owner(run.start, y).unwrap_or_else(|| {
                pieces.push(vec![tracer.walk([run.start, y], [0, -1], pieces.len())]);
                pieces.len() - 1
            });
            if tracer.owner(run.end, y).is_none() {
                pieces[piece].push(tracer.walk([run.end - 1, y], [0, 1], piece));
            }
        }
    }
    pieces
}

struct Tracer<'a> {
    mask: &'a Mask,
    patch: Rect,
    /// For each upright edge, 1 more than the piece that it has been walked for, or 0.
    owners: Vec<u32>,
}

impl Tracer<'_> {
    /// The index in `owners` of the edge to the left of a cell.
    fn slot(&self, x: i32, y: i32) -> usize {
        (y - self.patch.y) as usize * (self.patch.width as usize + 1) + (x - self.patch.x) as usize
    }

    fn owner(&self, x: i32, y: i32) -> Option<usize> {
        (*self.owners.get(self.slot(x, y))? as usize).checked_sub(1)
    }

    /// Walks a whole loop, from the side of solid `cell` that is passed along `heading`.
    fn walk(&mut self, mut cell: [i32; 2], mut heading: [i32; 2], piece: usize) -> Vec<Edge> {
        self.owners.resize(self.slot(self.patch.x, self.patch.rows().end), 0);
        let (mask, patch) = (self.mask, self.patch);
        let solid = |[x, y]: [i32; 2]| mask.get(x, y);
        let ours = |[x, y]: [i32; 2]| patch.contains((x, y)) && mask.get(x, y);
        let add = |a: [i32; 2], b: [i32; 2]| [a[0] + b[0], a[1] + b[1]];
        let left_of = |[x, y]: [i32; 2]| [y, -x];
        let centre = |cell: [i32; 2]| cell.map(|v| 4 * v + 2);
        let first = (cell, heading);
        let mut edges = Vec::new();
        loop {
            let left = left_of(heading);
            let (beside, ahead) = (add(cell, left), add(cell, heading));
            let diagonal = add(ahead, left);
            let mut start = add(centre(cell), add(left, heading).map(|v| 2 * v));
            let pinch = solid(diagonal) && !solid(ahead) && !solid(beside);
            if ours(diagonal) {
                if pinch {
                    start = add(start, add(left, heading.map(|v| -v)));
                }
                (cell, heading) = (diagonal, left);
            } else if ours(ahead) {
                cell = ahead;
            } else {
                heading = left.map(|v| -v);
            }
            let across = add(cell, left_of(heading));
            let seam = solid(across);
            let pinned = seam != solid(beside) || (pinch && !ours(diagonal));
            edges.push(Edge { start, inside: centre(cell), outside: centre(across), seam, pinned });
            if heading[0] == 0 {
                let slot = self.slot(cell[0].max(across[0]), cell[1]);
                self.owners[slot] = piece as u32 + 1;
            }
            if (cell, heading) == first {
                return edges;
            }
        }
    }
}
