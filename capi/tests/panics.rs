//! What becomes of a panic. No input causes one, so the C tests cannot show this.

#![allow(dead_code)]

#[path = "../src/api"]
mod api {
    pub mod status;
}
#[path = "../src/boundary/mod.rs"]
mod boundary;

use api::status::{Status, gfGetLastError};
use boundary::error::guard;
use boundary::handles::{Handle, insert};

#[derive(Clone, Copy)]
struct Counter(u64);

impl Handle for Counter {
    type Object = u32;
    const NOUN: &str = "counter";

    fn generation(self) -> u64 {
        self.0
    }
}

#[test]
fn a_panic_is_an_error_that_spoils_only_its_object() {
    let [spoiled, other] = [1_u32, 2].map(|count| Counter(insert(count)));
    assert_eq!(guard(|| spoiled.with(|count| panic!("at {count}"))), Status::Internal);
    // SAFETY: The message ends in a zero, and lasts until the next failure.
    assert_eq!(unsafe { std::ffi::CStr::from_ptr(gfGetLastError()) }, c"a bug in grainfall: at 1");

    assert_eq!(guard(|| spoiled.with(|_| Ok(()))), Status::Internal);
    assert_eq!(other.with(|count| Ok(*count)).unwrap(), 2);
    assert_eq!(guard(|| spoiled.destroy()), Status::Ok);
    assert_eq!(guard(|| spoiled.destroy()), Status::BadHandle);
}
