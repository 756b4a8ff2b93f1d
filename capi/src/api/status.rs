//! What a call returns, and why it failed.

use std::ffi::c_char;

/// How a call went. `gfGetLastError` says more about a failure.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Ok,
    /// A pointer is null, a number is out of range, or a text is not UTF-8.
    InvalidArgument,
    /// A handle is null, or its object is gone.
    BadHandle,
    /// The world cannot do that as it is, such as an edit on a client.
    WrongState,
    /// A file cannot be read or written, or has a mistake.
    File,
    /// There is no GPU that can run the world.
    NoDevice,
    /// The GPU has failed. Make a new world from a snapshot.
    DeviceLost,
    /// A packet is damaged or out of turn, a message is too large, or there is no such player.
    Network,
    /// A client cannot join, since it has other materials or another version, or the host is full.
    Refused,
    /// A bug in grainfall. The object that met it can only be destroyed.
    Internal,
}

/// The message of this thread's last failure. It lasts until the thread's next failure, and is never null.
#[unsafe(no_mangle)]
pub extern "C" fn gfGetLastError() -> *const c_char {
    crate::boundary::error::last_message()
}
