// Writes back to the bodies what this tick has done to their cells.

#import sim/bodies/harvest
#import engine/blocks

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS_PER_TILE)
fn harvest(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let rows = share(tile, id.y);
    for (var y = rows.top; y < rows.bottom; y++) {
        harvest_row(vec2(rows.x, y));
    }
}
