// Which panel each slot holds, and the squares that cover those which are stale.

#import render/common

fn slot_index(slot: vec2<i32>) -> i32 {
    return slot.y * frame.slots.x + slot.x;
}

// Whether a panel is at most `margin` from one in view.
fn is_near_view(panel: vec2<i32>, margin: i32) -> bool {
    let last = (frame.first_texel + vec2<i32>(frame.texels) - 1) / PANEL;
    return all(panel >= frame.first_texel / PANEL - margin) && all(panel <= last + margin);
}

// Light comes from as far as PANEL_REACH beyond the view, so that is where the panels start.
fn panel_in(slot: vec2<i32>) -> vec2<i32> {
    let first = frame.first_texel / PANEL - PANEL_REACH;
    return first + wrapped(slot - wrapped(first, frame.slots), frame.slots);
}

struct Place {
    @builtin(position) position: vec4<f32>,
    // The panel less its slot.
    @location(0) @interpolate(flat, either) to_world: vec2<i32>,
}

// An instance is a slot, with a bit for each pass that must draw it again. A pass has four vertices of its own.
@vertex
fn cover_stale(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32, @location(0) stale: u32) -> Place {
    let slot = vec2(i32(instance) % frame.slots.x, i32(instance) / frame.slots.x);
    let corner = (vec2(index, index >> 1u) & vec2(1u)) * ((stale >> (index / 4u)) & 1u);
    let across = (vec2<f32>(slot) + vec2<f32>(corner)) / vec2<f32>(frame.slots);
    return Place(vec4(across.x * 2.0 - 1.0, 1.0 - across.y * 2.0, 0.0, 1.0), panel_in(slot) - slot);
}
