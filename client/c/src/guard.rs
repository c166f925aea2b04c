//! What stands between a caller and the client: handles, checked arguments, error codes and caught panics.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::client::Client;
use crate::{PG_BAD_ARGUMENT, PG_BAD_HANDLE, PG_PANICKED};

/// A code below zero, and what `pg_last_error` then says.
#[derive(Debug)]
pub struct Error(pub i32, pub String);

pub type Result<T> = std::result::Result<T, Error>;

const ERROR_BYTES_MAX: usize = 511;

/// Handles are numbers and are never reused, so one that is stale or made up is an error and not a crash.
static CLIENTS: Mutex<BTreeMap<u64, Arc<Mutex<Client>>>> = Mutex::new(BTreeMap::new());
static NEXT_HANDLE: AtomicU64 = AtomicU64::new(1);

thread_local! {
    /// Text and a zero. It never moves, so a pointer that was taken before the failing call is still good.
    pub static LAST_ERROR: RefCell<[u8; ERROR_BYTES_MAX + 1]> = const { RefCell::new([0; _]) };
}

fn clients() -> MutexGuard<'static, BTreeMap<u64, Arc<Mutex<Client>>>> {
    CLIENTS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn add(client: Client) -> u64 {
    let handle = NEXT_HANDLE.fetch_add(1, Ordering::Relaxed);
    clients().insert(handle, Arc::new(Mutex::new(client)));
    handle
}

pub fn remove(handle: u64) -> Result<Arc<Mutex<Client>>> {
    clients().remove(&handle).ok_or_else(|| unknown(handle))
}

fn unknown(handle: u64) -> Error {
    Error(PG_BAD_HANDLE, format!("{handle} is not an open client"))
}

/// Runs the body of an exported function.
pub fn guarded(call: impl FnOnce() -> Result<i32>) -> i32 {
    let outcome = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let said = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Error(PG_PANICKED, format!("the library has a bug: {}", said.unwrap_or("it has panicked"))))
    });
    outcome.unwrap_or_else(|Error(code, why)| {
        let why = c_string(&why[..why.floor_char_boundary(ERROR_BYTES_MAX)]);
        LAST_ERROR.with_borrow_mut(|last| last[..=why.count_bytes()].copy_from_slice(why.as_bytes_with_nul()));
        code
    })
}

/// The same for a function on one client. After a panic, the poisoned lock keeps its state from being used.
pub fn with_client(handle: u64, call: impl FnOnce(&mut Client) -> Result<i32>) -> i32 {
    guarded(|| {
        let client = clients().get(&handle).cloned().ok_or_else(|| unknown(handle))?;
        let mut client = client.lock().map_err(|_| Error(PG_PANICKED, "this client has met a bug before".into()))?;
        call(&mut client)
    })
}

pub fn bad(why: impl Into<String>) -> Error {
    Error(PG_BAD_ARGUMENT, why.into())
}

pub fn c_string(text: impl Into<Vec<u8>>) -> CString {
    let mut bytes = text.into();
    bytes.retain(|byte| *byte != 0);
    CString::new(bytes).unwrap_or_default()
}

/// # Safety
/// `pointer` is null, or a string that ends with a zero and outlives `'a`.
pub unsafe fn optional_text<'a>(pointer: *const c_char, name: &str) -> Result<Option<&'a str>> {
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_str());
    text.transpose().map_err(|_| bad(format!("`{name}` is not UTF-8")))
}

/// # Safety
/// As for [`optional_text`].
pub unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    unsafe { optional_text(pointer, name) }?.ok_or_else(|| bad(format!("`{name}` is null")))
}

fn check<T>(pointer: *const T, name: &str) -> Result<()> {
    let is_usable = !pointer.is_null() && pointer.is_aligned();
    is_usable.then_some(()).ok_or_else(|| bad(format!("`{name}` is null or misaligned")))
}

/// # Safety
/// `pointer` is null, or leads to `len` values that outlive `'a`.
pub unsafe fn items<'a, T>(pointer: *const T, len: usize, name: &str) -> Result<&'a [T]> {
    if len == 0 { Ok(&[]) } else { check(pointer, name).map(|()| unsafe { std::slice::from_raw_parts(pointer, len) }) }
}

/// Memory of the caller's to fill, which need not be initialised.
pub struct Out<T>(*mut T, usize);

impl<T> Out<T> {
    /// # Safety
    /// `pointer` is null, or has room for `len` values for as long as this lives.
    pub unsafe fn new(pointer: *mut T, len: usize, name: &str) -> Result<Self> {
        if len > 0 {
            check(pointer, name)?;
        }
        Ok(Self(pointer, len))
    }

    /// Writes from the value `at` on, unless they do not all fit.
    pub fn write(&mut self, at: usize, values: &[T]) -> bool {
        let fits = !values.is_empty() && at.checked_add(values.len()).is_some_and(|end| end <= self.1);
        if fits {
            // SAFETY: they lie within the room that `new` was promised.
            unsafe { self.0.add(at).copy_from_nonoverlapping(values.as_ptr(), values.len()) };
        }
        fits
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{pg_close, pg_last_error, pg_reconnect};

    #[test]
    fn a_panic_is_an_error_that_ends_only_its_own_client() {
        let (broken, other) = (add(Client::default()), add(Client::default()));
        assert_eq!(with_client(broken, |_| panic!("on purpose")), PG_PANICKED);
        assert_eq!(unsafe { CStr::from_ptr(pg_last_error()) }, c"the library has a bug: on purpose");
        assert_eq!([pg_reconnect(broken), pg_reconnect(other)], [PG_PANICKED, 0]);
        assert_eq!([pg_close(broken, 0), pg_close(broken, 0)], [0, PG_BAD_HANDLE]);
    }
}
