// A mesh's colour, multiplied by the light where it is in the viewport.

import bevy_sprite_render::mesh2d::{vertex_output::VertexOutput, view_bindings::view};
import package::render::output::for_view;

@group(constants::MATERIAL_BIND_GROUP) @binding(0) var<uniform> color: vec4<f32>;
@group(constants::MATERIAL_BIND_GROUP) @binding(1) var texture: texture_2d<f32>;
@group(constants::MATERIAL_BIND_GROUP) @binding(2) var texture_sampler: sampler;
@group(constants::MATERIAL_BIND_GROUP) @binding(3) var light_map: texture_2d<f32>;
@group(constants::MATERIAL_BIND_GROUP) @binding(4) var light_sampler: sampler;

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let light = textureSample(light_map, light_sampler, (in.position.xy - view.viewport.xy) / view.viewport.zw);
    return for_view(color * textureSample(texture, texture_sampler, in.uv) * light);
}
