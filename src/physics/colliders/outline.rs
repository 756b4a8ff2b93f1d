//! The shape of some solid cells, as chains and as triangles.

use super::trace::{Edge, Quarters};
use super::{simplify, trace};
use crate::sim::paint::mask::Mask;
use crate::{CellPos, Rect};

/// A stretch of surface.
///
/// Seen on screen, with y downward, the solid lies to the right as the points go: a floor runs
/// toward higher x, and a segment `[dx, dy]` has the outward normal `[dy, -dx]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    points: Vec<[f64; 2]>,
}

impl Chain {
    /// Two or more points, in cells. A closed chain ends with its first point again.
    pub fn points(&self) -> &[[f64; 2]] {
        &self.points
    }

    /// Whether it is a whole loop. An open chain ends exactly where another one starts.
    pub fn is_closed(&self) -> bool {
        self.points.first() == self.points.last()
    }
}

/// The shape of some solid cells. A chunk's points are the world's, and an island's or a body's count from
/// the top left of its box.
///
/// It is simplified as far as it can be while the centre of every solid cell stays inside and that
/// of every other cell outside. Cells that meet at a corner are joined.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    chains: Vec<Chain>,
    polygons: Vec<Polygon>,
    /// The cell that the polygons count from.
    origin: CellPos,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Polygon {
    /// The outer ring, then each hole's.
    vertices: Vec<Quarters>,
    /// Where each hole's ring starts.
    holes: Vec<u32>,
}

impl Outline {
    pub(super) const EMPTY: &Self =
        &Self { chains: Vec::new(), polygons: Vec::new(), origin: CellPos::new(0, 0) };

    /// Moves it so that the mask's cell `corner` lies on `origin`. The polygons then count from there, so
    /// that a chunk's outline is the same wherever its window is.
    pub(super) fn move_to(&mut self, corner: CellPos, origin: CellPos) {
        for point in self.chains.iter_mut().flat_map(|chain| &mut chain.points) {
            *point = [0, 1].map(|i| point[i] - corner.to_point()[i] + origin.to_point()[i]);
        }
        for vertex in self.polygons.iter_mut().flat_map(|polygon| &mut polygon.vertices) {
            *vertex = [vertex[0] - 4 * corner.x, vertex[1] - 4 * corner.y];
        }
        self.origin = origin;
    }

    /// Whether there is no solid cell. A chunk that is solid throughout, among solid neighbours, has
    /// no chains but is not empty.
    pub fn is_empty(&self) -> bool {
        self.polygons.is_empty()
    }

    /// The surfaces. None runs where the solid carries on into the next chunk, so bodies slide
    /// across chunk borders without snagging.
    pub fn chains(&self) -> &[Chain] {
        &self.chains
    }

    /// Triangles that fill the solid and leave its caves hollow, wound as the chains are. Each call
    /// computes them.
    pub fn triangles(&self) -> Vec<[[f64; 2]; 3]> {
        let mut earcut = earcut::int::EarcutI32::new();
        let (mut indices, mut triangles) = (Vec::new(), Vec::new());
        for Polygon { vertices, holes } in &self.polygons {
            earcut.earcut_slice(vertices, holes, &mut indices);
            let corners = indices.as_chunks::<3>().0.iter();
            triangles.extend(
                corners.map(|three| three.map(|i| in_cells(vertices[i as usize], self.origin))),
            );
        }
        triangles
    }

    /// Adds the solid cells in one patch of a mask.
    pub(crate) fn add_patch(&mut self, mask: &Mask, patch: Rect) {
        for walks in trace::pieces(mask, patch) {
            let mut polygon = Polygon::default();
            for ring in walks.into_iter().map(simplify::ring) {
                if !polygon.vertices.is_empty() {
                    polygon.holes.push(polygon.vertices.len() as u32);
                }
                polygon.vertices.extend(ring.iter().map(|edge| edge.start));
                self.add_chains(ring);
            }
            self.polygons.push(polygon);
        }
    }

    /// Adds the stretches of a ring between its seams.
    fn add_chains(&mut self, mut ring: Vec<Edge>) {
        let first_seam = ring.iter().position(|edge| edge.seam).unwrap_or(0);
        ring.rotate_left(first_seam);
        let mut end = 0;
        for stretch in ring.chunk_by(|a, b| a.seam == b.seam) {
            end += stretch.len();
            if !stretch[0].seam {
                let edges = stretch.iter().chain([&ring[end % ring.len()]]);
                self.chains.push(Chain {
                    points: edges.map(|edge| in_cells(edge.start, self.origin)).collect(),
                });
            }
        }
    }
}

fn in_cells(point: Quarters, origin: CellPos) -> [f64; 2] {
    [0, 1].map(|i| origin.to_point()[i] + f64::from(point[i]) / 4.0)
}
