//! Shapes, and their rasterisation in integers.

use crate::base::error::check_range;
use crate::base::limits::{MAX_COORDINATE, MAX_POLYGON_CORNERS};
use crate::{CellPos, MaterialId, Rect, Result, Stamp};
use std::ops::Range;
use std::sync::Arc;

/// The cells that an edit covers. A [`Rect`] or a [`CellPos`] converts into one.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape(pub(crate) Form);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Form {
    Rect(Rect),
    /// A circle is a line of no length.
    Line {
        from: CellPos,
        to: CellPos,
        radius: u32,
    },
    Polygon(Arc<[CellPos]>),
    Mask {
        origin: CellPos,
        mask: Stamp,
    },
}

impl From<Rect> for Shape {
    fn from(rect: Rect) -> Self {
        Self(Form::Rect(rect))
    }
}

impl From<CellPos> for Shape {
    fn from(cell: CellPos) -> Self {
        Rect::new(cell.x, cell.y, 1, 1).into()
    }
}

impl Shape {
    /// The cells whose squared distance from `center` is at most `radius`².
    pub fn circle(center: impl Into<CellPos>, radius: u32) -> Self {
        let center = center.into();
        Self::line(center, center, radius)
    }

    /// The cells within `radius` of a segment: round ends, and no diagonal gaps even at radius 0.
    pub fn line(from: impl Into<CellPos>, to: impl Into<CellPos>, radius: u32) -> Self {
        Self(Form::Line { from: from.into(), to: to.into(), radius })
    }

    /// The cells inside a polygon, by the even-odd rule. Corners lie on cell edges, so the square
    /// from (0, 0) to (10, 10) holds 100 cells.
    pub fn polygon<P: Into<CellPos>>(corners: impl IntoIterator<Item = P>) -> Self {
        Self(Form::Polygon(corners.into_iter().map(Into::into).collect()))
    }

    /// The cells where `mask`, with its top left corner at `origin`, is not air.
    pub fn mask(origin: impl Into<CellPos>, mask: Stamp) -> Self {
        Self(Form::Mask { origin: origin.into(), mask })
    }

    pub(crate) fn check(&self) -> Result<()> {
        let most = MAX_COORDINATE as i32;
        let check_point = |point: &CellPos| {
            [point.x, point.y]
                .into_iter()
                .try_for_each(|v| check_range("a coordinate", v, -most..=most))
        };
        match &self.0 {
            Form::Rect(_) | Form::Mask { .. } => Ok(()),
            Form::Line { from, to, radius } => {
                check_range("radius", *radius, 0..=MAX_COORDINATE)?;
                [from, to].into_iter().try_for_each(check_point)
            }
            Form::Polygon(corners) => {
                check_range(
                    "the number of corners in a polygon",
                    corners.len(),
                    3..=MAX_POLYGON_CORNERS,
                )?;
                corners.iter().try_for_each(check_point)
            }
        }
    }

    /// A rectangle that holds every cell of a checked shape.
    pub(crate) fn bounds(&self) -> Rect {
        let around = |points: &[CellPos], margin: u32| {
            let [(x, width), (y, height)] = [|p: &CellPos| p.x, |p: &CellPos| p.y].map(|axis| {
                let low = points.iter().map(axis).min().unwrap_or(0);
                let high = points.iter().map(axis).max().unwrap_or(0);
                (low - margin as i32, high.abs_diff(low) + 2 * margin + 1)
            });
            Rect::new(x, y, width, height)
        };
        match &self.0 {
            Form::Rect(rect) => *rect,
            Form::Line { from, to, radius } => around(&[*from, *to], *radius),
            Form::Polygon(corners) => around(corners, 0),
            Form::Mask { origin, mask } => mask.placed_at(*origin),
        }
    }

    /// Calls `span` with each run of the shape's cells in `clip`, row by row from the top.
    pub(crate) fn spans(&self, clip: Rect, mut span: impl FnMut(i32, Range<i32>)) {
        let area = self.bounds().intersection(clip);
        if area.is_empty() {
            return;
        }
        for y in area.rows() {
            let mut emit = |run: Range<i64>| {
                let (start, end) = (run.start.max(area.x.into()), run.end.min(area.right()));
                if start < end {
                    span(y, start as i32..end as i32);
                }
            };
            match &self.0 {
                Form::Rect(rect) => emit(rect.x.into()..rect.right()),
                Form::Line { from, to, radius } => emit(line_span(*from, *to, *radius, y)),
                Form::Polygon(corners) => {
                    crossings(corners, y).chunks_exact(2).for_each(|pair| emit(pair[0]..pair[1]));
                }
                Form::Mask { origin, mask } => area
                    .columns()
                    .filter(|&x| mask.cell(*origin, CellPos::new(x, y)).0 != MaterialId::AIR)
                    .for_each(|x| emit(x.into()..i64::from(x) + 1)),
            }
        }
    }
}

/// The cells of a thick line in row `y`, which its bounds include. The shape is convex, so they
/// are one run around the point of the segment nearest to the row.
fn line_span(from: CellPos, to: CellPos, radius: u32, y: i32) -> Range<i64> {
    // Either direction gives the same cells.
    let (a, b) = if (from.y, from.x) <= (to.y, to.x) { (from, to) } else { (to, from) };
    let (dx, dy) = (i128::from(b.x) - i128::from(a.x), i128::from(b.y) - i128::from(a.y));
    let (radius, y) = (i128::from(radius), i128::from(y) - i128::from(a.y));
    let length_squared = dx * dx + dy * dy;
    let covers = |x: i128| {
        let (along, across) = (x * dx + y * dy, x * dy - y * dx);
        if radius == 0 {
            // The squares that the segment passes through, one of the two at an exact corner.
            let reach = dx.abs() + dy;
            (-reach..reach.max(1)).contains(&(2 * across))
        } else if along <= 0 {
            x * x + y * y <= radius * radius
        } else if along >= length_squared {
            (x - dx).pow(2) + (y - dy).pow(2) <= radius * radius
        } else {
            across * across <= radius * radius * length_squared
        }
    };
    let anchor = if dy == 0 { 0 } else { (2 * y.clamp(0, dy) * dx + dy).div_euclid(2 * dy) };
    let last_covered = |mut outside: i128| {
        let mut inside = anchor;
        while (outside - inside).abs() > 1 {
            let middle = (inside + outside) / 2;
            if covers(middle) { inside = middle } else { outside = middle }
        }
        (inside + i128::from(a.x)) as i64
    };
    last_covered(dx.min(0) - radius - 1)..last_covered(dx.max(0) + radius + 1) + 1
}

/// For each edge that crosses the centres of row `y`, the first cell whose centre is not left of it.
fn crossings(corners: &[CellPos], y: i32) -> Vec<i64> {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let mut found: Vec<i64> = edges
        .map(|(&a, &b)| if a.y <= b.y { (a, b) } else { (b, a) })
        .filter(|(top, bottom)| (top.y..bottom.y).contains(&y))
        .map(|(top, bottom)| {
            let [dx, dy, down] = [bottom.x - top.x, bottom.y - top.y, y - top.y].map(i128::from);
            // ceil(crossing - 1/2), where crossing = dx * (down + 1/2) / dy.
            i64::from(top.x) + (dx * (2 * down + 1) + dy - 1).div_euclid(2 * dy) as i64
        })
        .collect();
    found.sort_unstable();
    found
}
