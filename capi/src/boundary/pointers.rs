//! Checks what C passes in, and hands results out.
//!
//! The generator reads the meaning of a parameter from these types: `Option<&T>` is an input, `Out<T>` a result,
//! `*const c_char` a text, and a pointer followed by a `usize` a list.

use super::error::{Result, c_string, guard, invalid, wrong_state};
use crate::api::status::Status;
use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{CStr, c_char, c_int};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::panic::Location;

/// Where a result goes. C sees a `T *`.
pub type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

/// An enum as C gives it, which may hold any number. C sees a `T`.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Raw<T>(c_int, PhantomData<T>);

impl<T: Copy> Raw<T> {
    pub fn new(number: c_int) -> Self {
        Self(number, PhantomData)
    }

    /// `all` lists the enum's values in their order.
    pub fn among(self, all: &[T], what: &str) -> Result<T> {
        let found = usize::try_from(self.0).ok().and_then(|index| all.get(index));
        found.copied().ok_or_else(|| invalid(format!("{} is no value of {what}", self.0)))
    }
}

/// Marks a definition as made by the library, since one that is zeroed lacks the defaults.
pub const COOKIE: u32 = 0x6772_6166;

pub fn check_cookie(cookie: u32, maker: &str) -> Result<()> {
    (cookie == COOKIE).then_some(()).ok_or_else(|| invalid(format!("start from {maker}")))
}

pub fn required<T>(pointer: Option<T>, what: &str) -> Result<T> {
    pointer.ok_or_else(|| invalid(format!("the pointer to {what} is null")))
}

/// # Safety
/// The pointer is null, or ends in a zero and stays valid for `'a`.
pub unsafe fn text<'a>(text: *const c_char, what: &str) -> Result<&'a str> {
    required((!text.is_null()).then_some(()), what)?;
    // SAFETY: It is not null, and the caller vouches for the rest.
    unsafe { CStr::from_ptr(text) }.to_str().map_err(|_| invalid(format!("{what} is not UTF-8")))
}

/// # Safety
/// The pointer is null, or has `count` items that stay valid for `'a`.
pub unsafe fn list<'a, T>(items: *const T, count: usize, what: &str) -> Result<&'a [T]> {
    // SAFETY: `start` has checked the pointer and the size, and the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts(start(items, count, what)?, count) })
}

/// # Safety
/// The pointer is null, or has room for `size` bytes that nothing else uses during `'a`.
pub unsafe fn room<'a>(
    bytes: *mut u8,
    size: usize,
    what: &str,
) -> Result<&'a mut [MaybeUninit<u8>]> {
    let start = start(bytes, size, what)?.cast_mut().cast();
    // SAFETY: As in `list`. The bytes need not be initialised.
    Ok(unsafe { std::slice::from_raw_parts_mut(start, size) })
}

/// A pointer that a slice can have. C may give null for an empty list.
fn start<T>(items: *const T, count: usize, what: &str) -> Result<*const T> {
    if count == 0 {
        return Ok(std::ptr::dangling());
    }
    required((!items.is_null()).then_some(()), what)?;
    match items.is_aligned() && std::alloc::Layout::array::<T>(count).is_ok() {
        true => Ok(items),
        false => Err(invalid(format!("the pointer to {what} cannot hold {count} items"))),
    }
}

/// Zeroes a result before any work, so that a failed call leaves null handles and empty lists.
pub fn cleared<T>(out: Out<'_, T>) -> Result<&mut MaybeUninit<T>> {
    let out = required(out, "a result")?;
    *out = MaybeUninit::zeroed();
    Ok(out)
}

/// [`guard`], for a function with one result.
pub fn give<T>(out: Out<T>, body: impl FnOnce() -> Result<T>) -> Status {
    guard(|| {
        cleared(out)?.write(body()?);
        Ok(())
    })
}

/// [`guard`], for a function whose result is a list.
#[track_caller]
pub fn lend<T: 'static>(
    items: Out<*const T>,
    count: Out<usize>,
    body: impl FnOnce() -> Result<Vec<T>>,
) -> Status {
    let function = Location::caller();
    guard(|| {
        let (items, count) = (cleared(items), cleared(count));
        let (items, count, list) = (items?, count?, body()?);
        let length = list.len();
        items.write(keep(function, list)?);
        count.write(length);
        Ok(())
    })
}

/// [`guard`], for a function whose result is a text.
#[track_caller]
pub fn lend_text(text: Out<*const c_char>, body: impl FnOnce() -> Result<String>) -> Status {
    let function = Location::caller();
    give(text, || Ok(keep(function, c_string(&body()?).into_bytes_with_nul())?.cast()))
}

/// Keeps a list until this thread calls the same function again. So nothing that another thread does can free it, and
/// a game can call other functions as it goes through the list.
fn keep<T: 'static>(function: &'static Location, list: Vec<T>) -> Result<*const T> {
    thread_local! {
        static LENT: RefCell<HashMap<&'static Location<'static>, Box<dyn Any>>> = RefCell::default();
    }
    let items = if list.is_empty() { std::ptr::null() } else { list.as_ptr() };
    let kept = LENT.try_with(|lent| _ = lent.borrow_mut().insert(function, Box::new(list)));
    kept.map(|()| items).map_err(|_| wrong_state("a thread that is ending cannot be given a list"))
}
