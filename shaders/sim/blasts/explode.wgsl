// Works out what this tick's explosions throw. Each tile has at most one, which `burn` chose.

#import sim/blasts/blast
#import storage/flags
#import sim/flight/gpu_counts
#import engine/blocks

// `src/sim/blasts/report.rs` describes a record.
fn report(center: vec2<i32>, what: u32) {
    let rank = atomicAdd(&ledger[EXPLOSIONS], 1u);
    if rank < MAX_REPORTED_EXPLOSIONS {
        let at = EXPLOSIONS + 1u + 3u * rank;
        atomicStore(&ledger[at], params.number);
        atomicStore(&ledger[at + 1u], u32(center.x | (center.y << 16u)));
        atomicStore(&ledger[at + 2u], what);
    }
}

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS_PER_TILE)
fn explode(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let rows = share(tile, id.y);
    // A tile that had a fuse in the last tick is still awake.
    atomicStore(&flags[fuses(1u) + tile_number(tile)], 0u);
    var blasts: array<Blast, 9>;
    // The open side of each, and its fire.
    var extras: array<vec3<i32>, 9>;
    var count = 0u;
    for (var near = 0; near < 9; near++) {
        let corner = tile_corner(tile) + (vec2(near % 3, near / 3) - 1) * i32(TILE);
        if in_world(corner) && atomicLoad(&flags[fuses(0u) + tile_of(corner)]) != 0u {
            let fuse = atomicLoad(&flags[fuses(0u) + tile_of(corner)]);
            let place = ((fuse >> 16u) ^ params.key) & 1023u;
            let entry = entries[(fuse >> 8u) & 255u];
            blasts[count] = Blast(corner + vec2<i32>(vec2(place % TILE, place / TILE)), i32(entry.explosion >> 8u), entry.explosion & 255u);
            extras[count] = vec3(open_side(blasts[count]), i32(fuse & 255u));
            if near == 4 && id.y == 0u {
                report(blasts[count].center, (entry.explosion << 8u) | ((fuse >> 8u) & 255u));
            }
            count++;
        }
    }
    for (var y = rows.top; y < rows.bottom && count != 0u; y++) {
        let cells = load(rows.x, y);
        var struck = false;
        var leaving = 0u;
        for (var left = ~empty(cells); left != 0u; left &= left - 1u) {
            let bit = firstTrailingBit(left);
            let at = vec2(rows.x + i32(bit), y);
            let grain = Grain(id_at(cells, bit), FLYING & when(has(displaced(cells), bit)), load_sidecar(cell_index(at.x, y)));
            // The nearest that holds it.
            var nearest = 9u;
            var least = 1 << 30u;
            for (var i = 0u; i < count; i++) {
                let squared = dot(at - blasts[i].center, at - blasts[i].center);
                if squared < least && squared <= blasts[i].radius * blasts[i].radius {
                    nearest = i;
                    least = squared;
                }
            }
            if nearest == 9u || !is(entries[grain.id], FLIES | STATIC | EXPLODES) {
                continue;
            }
            shove_body(blasts[nearest], at, params.key);
            if exposed(blasts[nearest], at, false) {
                let mark = blast_throw(blasts[nearest], extras[nearest].xy, at, params.key, u32(extras[nearest].z));
                marks[cell_index(at.x, y)] = mark;
                struck = true;
                leaving += u32(can_leave(shattered(CAUSE_EXPLOSION, grain, mark, at)));
            }
        }
        count_row(vec2(rows.x, y), struck, leaving);
    }
}
