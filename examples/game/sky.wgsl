// The sky. Colours are sRGB values.

struct View {
    center: vec2f,
    viewport: vec2f,
    pixels_per_cell: f32,
    tick: f32,
}

@group(0) @binding(0) var<uniform> view: View;

@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(vec2f(vec2(index & 1u, index >> 1u)) * 2.0 - 1.0, 0.0, 1.0);
}

// The cell under a pixel, in a layer that scrolls at `speed` times the world's.
fn layer(pixel: vec2f, speed: f32) -> vec2f {
    return floor((pixel - view.viewport / 2.0) / view.pixels_per_cell + view.center * vec2(speed, 1.0));
}

// A jagged skyline, from 0 to about 1.
fn ridge(x: f32) -> f32 {
    let teeth = abs(fract(x * vec3(1.0, 2.7, 7.3) + vec3(0.0, 0.3, 0.6)) * 2.0 - 1.0);
    return dot(teeth, vec3(0.62, 0.28, 0.08));
}

@fragment
fn sky(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let far = layer(position.xy, 0.05);
    let haze = vec3(0.99, 0.72, 0.52);
    var color = mix(vec3(0.13, 0.17, 0.36), vec3(0.52, 0.40, 0.60), smoothstep(-10.0, 70.0, far.y));
    color = mix(color, haze, smoothstep(45.0, 130.0, far.y));

    let from_sun = distance(far, vec2(-40.0, 78.0));
    color += vec3(0.30, 0.20, 0.08) * exp(-from_sun / 45.0);
    color = select(color, vec3(1.0, 0.95, 0.78), from_sun < 13.0);

    let drift = layer(position.xy, 0.1) + vec2(floor(view.tick / 30.0), 0.0);
    let band = sin(drift.y * 0.17 + sin(drift.x * 0.05) * 0.35 + sin(drift.x * 0.19) * 0.08);
    let cloud = band + sin(drift.x * 0.021 + floor(drift.y * 0.17 / 6.283 + 0.25) * 2.4);
    color = mix(color, vec3(1.0, 0.80, 0.72), (step(1.45, cloud) + step(1.7, cloud)) * 0.16);

    for (var i = 0.0; i < 3.0; i += 1.0) {
        let at = layer(position.xy, 0.15 + 0.17 * i);
        let below = at.y - (118.0 + 19.0 * i - (50.0 - 9.0 * i) * ridge(at.x / (190.0 - 35.0 * i) + i * 0.37));
        let rock = mix(vec3(0.62, 0.46, 0.60), vec3(0.25, 0.23, 0.42), i / 2.0);
        color = select(color, mix(rock, haze, clamp(below / 260.0, 0.0, 0.3 - 0.1 * i)), below > 0.0);
    }
    return vec4(color, 1.0);
}
