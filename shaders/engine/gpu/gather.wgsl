// Packs what the mirror has not seen. What does not fit keeps its flag, for a later packet.

#import storage/flags
#import engine/gpu/packet
#buffer packet: array<atomic<u32>>

@compute @workgroup_size(THREADS_PER_GROUP)
fn gather(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let total = sizes.tile_words + 2u * sizes.chunk_words;
    for (var step = id.x; step < total; step += THREADS_PER_GROUP * groups.x) {
        let index = (step + request.rotation % total) % total;
        if index < sizes.tile_words {
            let recent = atomicLoad(&flags[stirred(1u) + index]) | atomicLoad(&flags[stirred(2u) + index]);
            if recent != 0u {
                atomicStore(&packet[ANY_AWAKE], 1u);
            }
            send_word(index, recent);
            claim_tiles(index);
        } else {
            // The visual flags follow the dirty ones.
            let at = sizes.dirty + index - sizes.tile_words;
            if send_word(index, atomicLoad(&flags[at])) {
                atomicStore(&flags[at], 0u);
            }
        }
    }
}

fn send_word(index: u32, bits: u32) -> bool {
    if bits == 0u {
        return false;
    }
    let slot = atomicAdd(&packet[FLAG_WORDS], 1u);
    if slot >= request.room[FLAG_WORDS] {
        return false;
    }
    atomicStore(&packet[request.start[FLAG_WORDS] + 2u * slot], index);
    atomicStore(&packet[request.start[FLAG_WORDS] + 2u * slot + 1u], bits);
    return true;
}

fn claim_tiles(index: u32) {
    let first = 32u * (index % sizes.tile_pitch);
    let row = index / sizes.tile_pitch;
    var watched = 0u;
    for (var i = 0u; i < request.watched; i++) {
        let region = request.regions[i];
        let columns = bits_below(i32(region.right) - i32(first)) & ~bits_below(i32(region.left) - i32(first));
        watched |= columns & when(row >= region.top && row < region.bottom);
    }
    // A tile that is not watched counts as unread, ready for when it is.
    var unread = atomicLoad(&flags[sizes.unread + index]) | ~watched;
    var unread_static = atomicLoad(&flags[sizes.unread_static + index]);
    for (var wanted = (unread & watched) | unread_static; wanted != 0u; wanted &= wanted - 1u) {
        let bit = firstTrailingBit(wanted);
        let part = select(STATIC_TILES, WHOLE_TILES, has(watched, bit));
        let slot = atomicAdd(&packet[part], 1u);
        if slot < request.room[part] {
            atomicStore(&packet[tile_start(part, slot)], (first + bit) | (row << 16u));
            unread &= ~(watched & (1u << bit));
            unread_static &= ~(1u << bit);
        }
    }
    atomicStore(&flags[sizes.unread + index], unread);
    atomicStore(&flags[sizes.unread_static + index], unread_static);
}
