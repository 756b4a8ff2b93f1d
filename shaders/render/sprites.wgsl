// A sprite's patches. Each is a parallelogram of one colour, given in clip space.

struct Painted {
    @builtin(position) position: vec4<f32>,
    @location(0) @interpolate(flat, either) color: vec4<f32>,
    @location(1) @interpolate(flat, either) lit: f32,
}

@vertex
fn place(
    @builtin(vertex_index) index: u32,
    @location(0) corner: vec2<f32>,
    @location(1) across: vec2<f32>,
    @location(2) down: vec2<f32>,
    @location(3) color: vec4<f32>,
    @location(4) lit: f32,
) -> Painted {
    let point = corner + across * f32(index & 1u) + down * f32(index >> 1u);
    return Painted(vec4(point, 0.0, 1.0), color, lit);
}

fn encoded(painted: Painted) -> vec3<f32> {
    let light = mix(vec3(1.0), grainfall_light(painted.position.xy), painted.lit);
    return min(painted.color.rgb * light, vec3(1.0));
}

@fragment
fn fill_encoded(painted: Painted) -> @location(0) vec4<f32> {
    return vec4(encoded(painted), 1.0) * painted.color.a;
}

@fragment
fn fill_linear(painted: Painted) -> @location(0) vec4<f32> {
    let color = encoded(painted);
    let linear = select(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, color <= vec3(0.04045));
    return vec4(linear, 1.0) * painted.color.a;
}
