// Empties the slots of the events into records, in the slots' order, so that both backends leave out the
// same ones if there are too many. One workgroup does it all, and each thread takes a run of slots.

#import storage/events
// How many records there were to be, and then as many as fit.
#buffer heard: array<u32>

var<workgroup> counts: array<u32, THREADS_PER_GROUP>;

// Passes over the slots of ids that no material has yet.
fn slot_of(turn: u32) -> u32 {
    return turn / sizes.materials * MATERIAL_IDS + turn % sizes.materials;
}

fn steps_in(slot: u32) -> vec2<u32> {
    let at = sizes.event_slots + slot * SLOT_WORDS;
    return vec2(atomicLoad(&flags[at]), atomicLoad(&flags[at + 1u]));
}

@compute @workgroup_size(THREADS_PER_GROUP)
fn gather_events(@builtin(local_invocation_index) thread: u32) {
    let slots = atomicLoad(&flags[sizes.listeners]) * EVENT_KINDS * sizes.materials;
    let first = slots * thread / THREADS_PER_GROUP;
    let end = slots * (thread + 1u) / THREADS_PER_GROUP;
    var count = 0u;
    for (var turn = first; turn < end; turn++) {
        count += u32(any(steps_in(slot_of(turn)) != vec2(0u)));
    }
    counts[thread] = count;
    workgroupBarrier();
    var rank = 0u;
    for (var earlier = 0u; earlier < thread; earlier++) {
        rank += counts[earlier];
    }
    if thread == THREADS_PER_GROUP - 1u {
        heard[0] = rank + count;
    }
    for (var turn = first; turn < end; turn++) {
        let slot = slot_of(turn);
        let steps = steps_in(slot);
        if all(steps == vec2(0u)) {
            continue;
        }
        var words: array<u32, SLOT_WORDS>;
        for (var i = 0u; i < SLOT_WORDS; i++) {
            words[i] = atomicExchange(&flags[sizes.event_slots + slot * SLOT_WORDS + i], 0u);
        }
        let least = ~words[SLOT_EXTREMES] | (~words[SLOT_EXTREMES + 1u] << 16u);
        let most = words[SLOT_EXTREMES + 2u] | (words[SLOT_EXTREMES + 3u] << 16u);
        var record = array(slot, words[SLOT_TICK], least, most, steps.x, steps.y);
        for (var i = 0u; i < 6u && rank < MAX_EVENTS; i++) {
            heard[1u + 6u * rank + i] = record[i];
        }
        rank++;
    }
}
