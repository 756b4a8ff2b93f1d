// Takes a part out of a body, as it is now and not as the game last saw it. A workgroup takes a row of the
// part. The data is the two bodies' numbers, the part's corner and its width, and then its mask.

#import layout/write_atlas
#import sim/paint/gpu_edits

@compute @workgroup_size(TILE)
fn split(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let data = params.first_job;
    let width = edits[data + 4u];
    for (var x = thread; x < width; x += TILE) {
        let cell = vec2<i32>(vec2(x, group.x));
        let taken = atlas_index(edits[data], cell + vec2<i32>(vec2(edits[data + 2u], edits[data + 3u])));
        var entry = Payload();
        if edits[data + 5u + group.x * width + x] != 0u {
            entry = entry_at(taken);
            set_entry(taken, Payload(), ALL);
        }
        if edits[data + 1u] != NUMBER_MASK {
            set_entry(atlas_index(edits[data + 1u], cell), entry, ALL);
        }
    }
}
