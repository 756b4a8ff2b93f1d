// Copies runs of words from a step's data into the bodies' buffers, between the passes that use them. A
// job is where its run goes, and the run's start and end. No two runs of a dispatch overlap.

#import sim/paint/gpu_edits
#buffer bodies: array<u32>
#buffer atlas: array<u32>
#buffer tallies: array<u32>

@compute @workgroup_size(TILE)
fn post(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let job = params.first_job + 3u * group.x;
    for (var at = edits[job + 1u] + thread; at < edits[job + 2u]; at += TILE) {
        let to = (edits[job] & ~(TO_ATLAS | TO_TALLIES)) + at - edits[job + 1u];
        if (edits[job] & TO_ATLAS) != 0u {
            atlas[to] = edits[at];
        } else if (edits[job] & TO_TALLIES) != 0u {
            tallies[to] = edits[at];
        } else {
            bodies[to] = edits[at];
        }
    }
}
