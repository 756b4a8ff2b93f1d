// Scales the composed texels to the caller's target.

#import render/common
// The passes before this one share its module.
#import render/changes
#import render/compose
#import render/faces
#import render/shade
#import render/survey

struct Corner {
    @builtin(position) position: vec4<f32>,
    // 0 to 1 across the viewport, from its top left.
    @location(0) across: vec2<f32>,
    // Where the first texel is in the textures.
    @location(1) @interpolate(flat, either) origin: vec2<f32>,
}

// One triangle over the whole viewport.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> Corner {
    let across = vec2(f32(index & 1u), f32(index >> 1u)) * 2.0;
    let origin = vec2<f32>(frame.first_texel % (frame.slots * PANEL));
    return Corner(vec4(across.x * 2.0 - 1.0, 1.0 - across.y * 2.0, 0.0, 1.0), across, origin);
}

// A polynomial is much faster than a power on a software adapter, and is within a fifth of an 8-bit step.
fn decode_srgb(c: vec3<f32>) -> vec3<f32> {
    return select((((-0.109654 * c + 0.511601) * c + 0.569838) * c + 0.026455) * c + 0.001144, c / 12.92, c <= vec3(0.04045));
}

// Reads the picture (a) and the traits of its paint (b). Each pixel is the exact mean of the area that it
// covers, so cells stay crisp at any zoom and their edges do not crawl.
@fragment
fn present(corner: Corner) -> @location(0) vec4<f32> {
    let size = frame.texels_per_pixel;
    let start = frame.corner + floor(corner.across * frame.viewport) * size;
    let low = max(start, vec2(0.0));
    let high = min(start + size, frame.world_end);
    if any(high <= low) {
        return vec4(0.0);
    }
    let first = floor(low);
    let share_of_next = max(high - first - 1.0, vec2(0.0)) / (high - low);
    let at = min(first + share_of_next, frame.texels - 1.0) + 0.5;

    // The empty top of a partly full cell shows what is above it, so the sample moves up by that share of the pixel.
    let middle = floor(at);
    let stored = vec2<i32>(corner.origin + middle);
    let side = frame.slots * PANEL;
    let headroom = textureLoad(input_b, select(stored, stored - side, stored >= side), 0).r;
    let empty = saturate((min(high.y, middle.y + headroom) - max(low.y, middle.y)) / (high.y - low.y));
    var color = tap(input_a, corner.origin + vec2(at.x, max(at.y - empty, 0.5)));
    if (frame.flags & LINEAR_TARGET) != 0u {
        color = vec4(decode_srgb(color.rgb / max(color.a, 0.001)) * color.a, color.a);
    }
    let inside = saturate((high - low) / size + 0.002);
    return color * inside.x * inside.y;
}
