//! Turns errors and panics into a status, and keeps the message for the calling thread.

use crate::api::status::Status;
use grainfall::files::FileError;
use grainfall::net::NetError;
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

pub type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub struct Failure(pub Status, pub String);

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// Runs the body of a function that C has called.
pub fn guard(body: impl FnOnce() -> Result<()>) -> Status {
    // What a panic leaves half done is behind a lock, which the panic poisons.
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Err(Failure(Status::Internal, format!("a bug in grainfall: {text}")))
    });
    let Err(Failure(status, message)) = outcome else { return Status::Ok };
    // A thread that is ending may have no storage left, and then gets only the status.
    _ = MESSAGE.try_with(|last| last.replace(c_string(&message)));
    status
}

pub fn last_message() -> *const c_char {
    MESSAGE.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

pub fn invalid(message: impl Into<String>) -> Failure {
    Failure(Status::InvalidArgument, message.into())
}

pub fn wrong_state(message: &str) -> Failure {
    Failure(Status::WrongState, message.into())
}

impl From<grainfall::Error> for Failure {
    fn from(error: grainfall::Error) -> Self {
        use grainfall::Error::*;
        let status = match error {
            NoAdapter | TooLargeForDevice { .. } | Unsupported(_) => Status::NoDevice,
            DeviceLost(_) | StepsOutOfOrder | SubmitRejected => Status::DeviceLost,
            NoSuchBody(_) => Status::BadHandle,
            _ => Status::InvalidArgument,
        };
        Self(status, error.to_string())
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        Self(Status::File, error.to_string())
    }
}

impl From<NetError> for Failure {
    fn from(error: NetError) -> Self {
        match error {
            NetError::World(error) => error.into(),
            NetError::Refused(_) => Self(Status::Refused, error.to_string()),
            _ => Self(Status::Network, error.to_string()),
        }
    }
}
