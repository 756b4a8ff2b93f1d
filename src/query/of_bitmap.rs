//! A mirror's queries, as methods of a bitmap.

use super::{Filter, Hit};
use crate::base::ids::BodyId;
use crate::{Amount, Bitmap, CellPos, MaterialId, Mirror, Rect, Result};

macro_rules! forward {
    ($($name:ident($($argument:ident: $type:ty),*) -> $answer:ty;)*) => {$(
        #[doc = concat!("As [`Mirror::", stringify!($name), "`].")]
        pub fn $name(&self, $($argument: $type),*) -> $answer {
            Mirror::from(self).$name($($argument),*)
        }
    )*};
}

impl Bitmap {
    forward! {
        material_at(point: [f64; 2], filter: impl Into<Filter>) -> Result<Option<MaterialId>>;
        body_at(cell: impl Into<CellPos>) -> Option<BodyId>;
        count(rect: Rect, filter: impl Into<Filter>) -> u64;
        amounts(rect: Rect, filter: impl Into<Filter>) -> Vec<Amount>;
        cast_ray(from: [f64; 2], to: [f64; 2], filter: impl Into<Filter>) -> Result<Option<Hit>>;
        ground_below(point: [f64; 2], filter: impl Into<Filter>) -> Result<Option<Hit>>;
        cast_box(corner: [f64; 2], size: [f64; 2], motion: [f64; 2], filter: impl Into<Filter>)
            -> Result<Option<Hit>>;
    }
}
