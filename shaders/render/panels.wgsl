// Which panel each slot holds, and the squares that cover those which are stale.

#import render/common

const PANEL_ZONES = PANEL / ZONE;

fn slot_index(slot: vec2<i32>) -> i32 {
    return slot.y * frame.slots.x + slot.x;
}

fn first_in_view() -> vec2<i32> {
    return frame.first_texel / PANEL;
}

fn last_in_view() -> vec2<i32> {
    return (frame.first_texel + vec2<i32>(frame.texels) - 1) / PANEL;
}

// From the nearest panel in view to this one.
fn from_view(panel: vec2<i32>) -> vec2<i32> {
    return panel - clamp(panel, first_in_view(), last_in_view());
}

fn longest(offset: vec2<i32>) -> i32 {
    return max(abs(offset.x), abs(offset.y));
}

// Light comes from as far as PANEL_REACH beyond the view, so that is where the panels start.
fn panel_in(slot: vec2<i32>) -> vec2<i32> {
    let first = first_in_view() - PANEL_REACH;
    return first + wrapped(slot - wrapped(first, frame.slots), frame.slots);
}

// The texel of a texture of zones, at a place that is less than its size outside it.
fn zone_in(source: texture_2d<f32>, at: vec2<i32>) -> vec4<f32> {
    let size = frame.slots * PANEL_ZONES;
    return textureLoad(source, at + select(vec2(0), size, at < vec2(0)) - select(vec2(0), size, at >= size), 0);
}

struct Place {
    @builtin(position) position: vec4<f32>,
    // The panel less its slot.
    @location(0) @interpolate(flat, either) to_world: vec2<i32>,
}

// In a pass over zones: which one it is, counted from the world's corner.
fn zone_of(place: Place) -> vec2<i32> {
    return vec2<i32>(place.position.xy) + place.to_world * PANEL_ZONES;
}

// An instance is a slot that the pass must draw again.
@vertex
fn cover_stale(@builtin(vertex_index) index: u32, @location(0) stale: u32) -> Place {
    let slot = vec2(i32(stale) % frame.slots.x, i32(stale) / frame.slots.x);
    let corner = vec2(index & 1u, index >> 1u);
    let across = (vec2<f32>(slot) + vec2<f32>(corner)) / vec2<f32>(frame.slots);
    return Place(vec4(across.x * 2.0 - 1.0, 1.0 - across.y * 2.0, 0.0, 1.0), panel_in(slot) - slot);
}
