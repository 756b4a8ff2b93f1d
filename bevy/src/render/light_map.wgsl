// Copies the library's light into an image of a camera's viewport.

// From the camera's clip space to the pixels of the library's picture, in homogeneous coordinates.
@group(1) @binding(0) var<uniform> pixels_from_clip: mat4x4<f32>;

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) pixel: vec3<f32>,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let clip = vec2(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Corner(vec4(clip, 0.0, 1.0), (pixels_from_clip * vec4(clip, 1.0, 0.0)).xyz);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4<f32> {
    return vec4(grainfall_linear_light(corner.pixel.xy / corner.pixel.z), 1.0);
}
