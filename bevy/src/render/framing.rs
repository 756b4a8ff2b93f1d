//! Works out which part of a world a camera sees, and how large.

use bevy::prelude::*;
use grainfall::render::Camera;

/// The library's closest zoom, and the inverse of its farthest.
const MOST_ZOOM: f32 = 4096.0;

/// The world is flat, so even a perspective is a 3×3 matrix.
pub fn flat(Mat4 { x_axis, y_axis, w_axis, .. }: Mat4) -> Mat3 {
    Mat3::from_cols(x_axis.xyw(), y_axis.xyw(), w_axis.xyw())
}

/// An upright camera for the library that covers what one of Bevy's sees of a world of `size` cells, in a
/// picture of at most `max_side`. `None` if that is nothing.
///
/// Where the world is upright on screen, the picture's texels fall exactly on the pixels.
pub fn frame(clip_from_cells: Mat4, viewport: UVec2, size: Vec2, max_side: u32) -> Option<Camera> {
    let clip_from_cells = flat(clip_from_cells);
    let cells_from_clip = clip_from_cells.inverse();
    if !cells_from_clip.is_finite() {
        return None;
    }
    let whole = Rect::from_corners(Vec2::ZERO, size);
    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)]
        .map(|(x, y)| cells_from_clip * Vec3::new(x, y, 1.0));
    let seen = match corners.iter().all(|corner| corner.z > 0.0) {
        true => corners.iter().fold(Rect::EMPTY, |seen, at| seen.union_point(at.xy() / at.z)),
        // The horizon is in view.
        false => whole,
    };
    let area = seen.intersect(whole);
    if area.is_empty() {
        return None;
    }

    let middle = clip_from_cells * area.center().extend(1.0);
    let pixels_along = |axis: Vec3| {
        let slope = (axis.xy() - middle.xy() / middle.z * axis.z) / middle.z;
        (slope * viewport.as_vec2() / 2.0).length()
    };
    // A turned view needs up to its diagonal. Only a squashed or tilted one would like more.
    let longest = viewport.max_element().saturating_mul(2).min(max_side - 4) as f32;
    let zoom = pixels_along(clip_from_cells.x_axis)
        .max(pixels_along(clip_from_cells.y_axis))
        .min(longest / area.size().max_element())
        .clamp(MOST_ZOOM.recip(), MOST_ZOOM);

    // In texels from the view's corner, with one to spare for filtering.
    let first = ((area.min - seen.min) * zoom).floor() - 1.0;
    let end = ((area.max - seen.min) * zoom).ceil() + 1.0;
    let (center, texels) = (seen.min + (first + end) / 2.0 / zoom, (end - first).as_uvec2());
    let sound = center.is_finite() && texels.min_element() > 0 && texels.max_element() <= max_side;
    sound.then(|| Camera::new(center.as_dvec2().into(), zoom, texels.into()))
}
