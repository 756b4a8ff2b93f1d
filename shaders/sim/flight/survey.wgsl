// Finds where there is room to fly.

#import engine/blocks
#import engine/cells
#import sim/flight/room

@compute @workgroup_size(ITEMS_PER_GROUP, TILE / ALOFT_DEPTH)
fn survey(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let at = tile_corner(tile) + vec2(0, i32(id.y));
    let cells = load(at.x, at.y);
    let sets = look_up(cells, vec4(IN_LOOSE, IN_FLIES, IN_INERTIA, IN_FLUID));
    // That takes in the plugs.
    let loose = (sets.x | cells.from_right) & inside(at.x, at.y);
    rooms[room_index(at.x, at.y)] = Room(loose & ~sets.y, loose, sets.z & sets.w);
}
