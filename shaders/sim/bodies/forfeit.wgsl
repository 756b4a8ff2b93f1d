// Counts as lost the cells of a body that has left the world: a workgroup to each of its rows. The edit's
// data is the body's number and its width.

#import sim/bodies/atlas
#import storage/events
#import sim/paint/gpu_edits

@compute @workgroup_size(TILE)
fn forfeit(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    for (var x = thread; x < edits[params.first_job + 1u]; x += TILE) {
        let id = atlas[atlas_index(edits[params.first_job], vec2<i32>(vec2(x, group.x)))] & 255u;
        if id != 0u {
            count_lost(Grain(id, 0u, Payload()));
        }
    }
}
