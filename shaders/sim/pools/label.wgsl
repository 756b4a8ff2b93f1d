// Works out each row's masks, and makes every run a set of its own.

#import engine/blocks
#import sim/pools/lids
#import sim/pools/records
#import sim/pools/rows
#buffer parents: array<u32>
#buffer pool_records: array<atomic<u32>>

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS_PER_TILE)
fn pool_label(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let rows = share(tile, id.y);
    var up = load(rows.x, rows.top - 1);
    var here = load(rows.x, rows.top);
    // The rows with tops, and the plain ones.
    var found = vec2(0u);
    for (var y = rows.top; y < rows.bottom; y++) {
        let down = load(rows.x, y + 1);
        found |= vec2<u32>(label_row(rows.x, y, up, here, down)) << vec2(u32(y) % TILE);
        up = here;
        here = down;
    }
    if found.x != 0u {
        atomicOr(&pool_records[tile_word(tile_number(tile), TOP_ROWS)], found.x);
    }
    let plain_rows = tile_word(tile_number(tile), PLAIN_ROWS);
    let news = (atomicLoad(&pool_records[plain_rows]) ^ found.y) & share_bits(id.y);
    if news != 0u {
        atomicXor(&pool_records[plain_rows], news);
    }
}

// Returns whether it has tops, and whether it is plain.
fn label_row(x: i32, y: i32, up: Cells, here: Cells, down: Cells) -> vec2<bool> {
    let up_is = traits(up, x, y - 1);
    let here_is = traits(here, x, y);
    let down_is = traits(down, x, y + 1);
    let lies = select(
        ~(here_is.rises | down_is.air | unstable(here_is, down_is)),
        here_is.rises & ~(up_is.air | unstable(up_is, here_is)),
        rising(),
    );
    let members = here_is.tracked & ~here.acted & lies;
    if members == 0u {
        pool_rows[row_index(x, y)].members = 0u;
        return vec2(false);
    }
    let back = either(rising(), down, up);
    let covered = alike(here, back);
    let starts = members & ~((members << 1u) & alike(here, with_ids(here.low << vec4(1u), here.high << vec4(1u))));
    let links = members & covered & ~back.acted;
    let tops = members & ~covered;
    var lidded = 0u;
    if !CLASSIC {
        lidded = liftable(x, y, here, tops & floating(back));
    }
    let free = lidded | (tops & select(up_is.air, down_is.air, rising()));
    let ends = id_at(here, 0u) | (id_at(here, 31u) << 8u);
    let bed = members & ~alike(here, either(rising(), up, down));
    pool_rows[row_index(x, y)] = Row(members, starts, links, tops, free, lidded, ends, Sides(bed, bed));
    let surface = free | (tops & here.carries);
    for (var waiting = starts; waiting != 0u; waiting &= waiting - 1u) {
        let node = node_at(x + i32(firstTrailingBit(waiting)), y);
        parents[node] = ROOT | node | select(NO_SURFACE, 0u, (first_run(waiting) & surface) != 0u);
    }
    return vec2(tops != 0u, links == ALL && starts == 1u && bed == 0u);
}
