// Moves the ends of each pool's columns toward its mean level.

#import storage/single
#import sim/pools/carried
#import rules/mod
#buffer pool_records: array<u32>
#buffer pool_heat: array<u32>

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS_PER_TILE)
fn pool_level(@builtin(global_invocation_id) id: vec3<u32>) {
    each_top(id);
}

fn recorded(at: u32) -> u32 {
    return pool_records[at];
}

fn carried(at: u32) -> u32 {
    return pool_heat[at];
}

fn at_top(top: Top) {
    let part = trade(top);
    let amount = moved(top, part);
    if amount != 0u {
        transfer(top, part.side, amount);
    }
}

// Whether a liquid with this `pace` takes this round. Its rounds are evenly spaced, and the same for
// all its pools, so that every column of one agrees.
fn levels_now(pace: u32) -> bool {
    return ((params.number / 2u) * pace) % CERTAIN < pace;
}

fn transfer(top: Top, side: u32, amount: u32) {
    let old = grain_at(top.x, top.y);
    if !CLASSIC && !levels_now(entries[old.id].pace) {
        return;
    }
    let mass = top.mass;
    let total = select(mass - amount, mass + amount, side == TAKE);
    let grows = side == TAKE && total > FULL;
    var payload = old.payload;
    if stores(HEAT) && total != 0u {
        var gain = -portion_of(payload[HEAT], mass, amount);
        if side == TAKE {
            gain = heat_taken(top, amount);
        }
        payload[HEAT] = heat_of_content(content_of(payload[HEAT], mass) + gain, total);
    }
    var kept = Grain(old.id, old.heading, with_mass(payload, select(total, FULL, grows)));
    if total == 0u {
        kept = Grain();
    }
    let spilt = with_mass(payload, total - FULL);
    if grows && top.lidded {
        // Until `pool_lift`, the rest of its sidecar is the new cell's.
        kept.payload = with_lifts(spilt, 1u);
        call(sizes.column_calls + 2u * u32(top.x), top.y);
    } else if grows {
        replace(top.x, behind(top.y), Grain(), spilt_cell(old.id, spilt));
    }
    replace(top.x, top.y, old, kept);
}
