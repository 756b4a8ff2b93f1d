//! What only another processor can show. `scripts/test --emulated` runs it.

use crate::harness::Suite;

/// The library's own choice, which is not public.
#[allow(dead_code)]
#[path = "../../src/engine/vectors.rs"]
mod vectors;

pub fn register(suite: &mut Suite) {
    if cfg!(target_arch = "aarch64") {
        cases!(suite.plain: arm_runs_its_passes_on_neon);
    }
}

/// The scalar passes reach the same hashes, so those cannot show it.
fn arm_runs_its_passes_on_neon() {
    let chosen = std::any::type_name_of_val(&vectors::vector().unwrap());
    assert!(chosen.contains("Neon"), "{chosen}");
}
