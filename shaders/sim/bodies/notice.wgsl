// Tells which bodies are DISTURBED or DAMAGED, in two bits each at the start of the loads. A thread takes
// a body.

#import sim/bodies/tallies
#import storage/flags
#buffer loads: array<atomic<u32>>

@compute @workgroup_size(THREADS_PER_GROUP)
fn notice(@builtin(global_invocation_id) id: vec3<u32>) {
    let body = bodies[id.x];
    let low = max(body.low - GAP, vec2(0));
    let high = min(body.high + GAP, vec2<i32>(vec2(sizes.width, sizes.height)));
    var bits = atomicExchange(&tallies[id.x * TALLY_WORDS + DAMAGE_TALLY], 0u);
    let first = vec2<u32>(low) / TILE;
    let last = vec2<u32>(high - 1) / TILE;
    for (var row = first.y; row <= last.y && all(low < high); row++) {
        for (var word = first.x / 32u; word <= last.x / 32u; word++) {
            let columns = bits_below(i32(last.x + 1u - 32u * word)) & ~bits_below(i32(first.x - 32u * word));
            let at = row * sizes.tile_pitch + word;
            let recent = atomicLoad(&flags[stirred(1u) + at]) | atomicLoad(&flags[stirred(2u) + at]);
            bits |= DISTURBED & when((recent & columns) != 0u);
        }
    }
    if bits != 0u && body.size.x != 0 {
        atomicOr(&loads[id.x / 16u], bits << (id.x % 16u * 2u));
    }
}
