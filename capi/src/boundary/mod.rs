//! Errors, handles and pointers as they cross to and from C.

pub mod error;
pub mod handles;
pub mod pointers;
