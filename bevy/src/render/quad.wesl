// Places a picture of a world.

import bevy_sprite_render::mesh2d::view_bindings::view;
import package::render::output::for_view;

struct Quad {
    // From the unit square.
    world_from_quad: mat4x4<f32>,
    // The share of the texture that holds the picture.
    used: vec2<f32>,
}

@group(1) @binding(0) var<uniform> quad: Quad;
@group(1) @binding(1) var picture: texture_2d<f32>;
@group(1) @binding(2) var picture_sampler: sampler;

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let at = vec2(f32(index & 1u), f32(index >> 1u));
    return Corner(view.clip_from_world * (quad.world_from_quad * vec4(at, 0.0, 1.0)), at * quad.used);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4<f32> {
    let premultiplied = textureSample(picture, picture_sampler, corner.uv);
    return for_view(vec4(premultiplied.rgb / max(premultiplied.a, 0.001), premultiplied.a));
}
