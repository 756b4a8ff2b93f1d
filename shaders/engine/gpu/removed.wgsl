// Counts what edits remove and write.

#import generated/numbers
// For each reported edit, what it removed and then what it wrote. Each has two words for each material:
// cells and steps of mass.
#buffer removed: array<atomic<u32>>

// Counts a change of mass in one material, with the `cells` that came or went with it.
fn count_change(report: u32, id: u32, cells: u32, before: u32, after: u32) {
    if report != NO_REPORT {
        let at = report + 2u * (id + select(0u, sizes.materials, after > before));
        atomicAdd(&removed[at], cells);
        atomicAdd(&removed[at + 1u], max(before, after) - min(before, after));
    }
}
