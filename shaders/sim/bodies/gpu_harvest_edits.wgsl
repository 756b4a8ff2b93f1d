// Writes back to the bodies what some edits have done to their cells: a workgroup to each tile.

#import sim/bodies/harvest
#import sim/paint/gpu_edits

@compute @workgroup_size(TILE)
fn harvest_edits(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) row: u32) {
    harvest_row(tile_corner(edits[params.first_job + 3u * group.x]) + vec2(0, i32(row)));
}
