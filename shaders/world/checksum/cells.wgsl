// Adds a hash of each block row that is not all air to the checksum.

#import world/checksum/mod
#import engine/cells

@compute @workgroup_size(THREADS_PER_GROUP)
fn sum_cells(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let across = sizes.tiles_across - 1u;
    for (var row = id.x; row < across * sizes.height; row += THREADS_PER_GROUP * groups.x) {
        let x = i32(row % across * TILE);
        let y = i32(row / across);
        let cells = load(x, y);
        var lanes = fold4(fold4(fold(fold(SEED, u32(x)), u32(y)), cells.low), cells.high);
        lanes = fold(fold(lanes, cells.from_left), cells.from_right);
        for (var left = (cells.carries | when(stores(HEAT))) & ~empty(cells); left != 0u; left &= left - 1u) {
            let bit = firstTrailingBit(left);
            let payload = pick_up(cells, x, y, bit).payload;
            if has(cells.carries, bit) || payload[HEAT] != 0u {
                lanes = fold(fold(fold(lanes, bit | (mass_of(payload) << 16u)), timer_of(payload)), payload[HEAT]);
            }
        }
        if empty(cells) != ALL {
            add_to_sum(lanes);
        }
    }
}
