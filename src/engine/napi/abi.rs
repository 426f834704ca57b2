//! The C types of Node-API. Only an addon makes the pointers here, which is what makes their methods safe.

use super::Env;
use crate::engine::Error;
use std::{borrow::Cow, ffi::CStr, ffi::c_void, slice};

/// An addon's own pointer, which is only ever handed back.
pub type Data = *mut c_void;
pub type Finalize = Option<extern "C" fn(&Env, Data, Data)>;

/// `napi_status`, less the codes that are never returned.
#[repr(C)]
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Ok = 0,
    InvalidArg = 1,
    ObjectExpected = 2,
    StringExpected = 3,
    NameExpected = 4,
    FunctionExpected = 5,
    NumberExpected = 6,
    BooleanExpected = 7,
    ArrayExpected = 8,
    GenericFailure = 9,
    PendingException = 10,
    Cancelled = 11,
    EscapeCalledTwice = 12,
    HandleScopeMismatch = 13,
    CallbackScopeMismatch = 14,
    QueueFull = 15,
    Closing = 16,
    BigintExpected = 17,
    DateExpected = 18,
    ArrayBufferExpected = 19,
    CannotRunJs = 23,
}

impl Status {
    pub(super) fn message(self) -> Option<&'static CStr> {
        Some(match self {
            Self::Ok => return None,
            Self::InvalidArg => c"Invalid argument",
            Self::ObjectExpected => c"An object was expected",
            Self::StringExpected => c"A string was expected",
            Self::NameExpected => c"A string or symbol was expected",
            Self::FunctionExpected => c"A function was expected",
            Self::NumberExpected => c"A number was expected",
            Self::BooleanExpected => c"A boolean was expected",
            Self::ArrayExpected => c"An array was expected",
            Self::GenericFailure => c"Unknown failure",
            Self::PendingException => c"An exception is pending",
            Self::Cancelled => c"The async work item was cancelled",
            Self::EscapeCalledTwice => c"napi_escape_handle already called on scope",
            Self::HandleScopeMismatch => c"Invalid handle scope usage",
            Self::CallbackScopeMismatch => c"Invalid callback scope usage",
            Self::QueueFull => c"Thread-safe function queue is full",
            Self::Closing => c"Thread-safe function handle is closing",
            Self::BigintExpected => c"A bigint was expected",
            Self::DateExpected => c"A date was expected",
            Self::ArrayBufferExpected => c"An arraybuffer was expected",
            Self::CannotRunJs => c"Cannot run JavaScript",
        })
    }
}

/// Why a call failed: the status to return, and perhaps an exception to leave pending.
pub struct Failure(pub(super) Status, pub(super) Option<Error>);

pub type Outcome<T = ()> = Result<T, Failure>;

impl From<Status> for Failure {
    fn from(status: Status) -> Self {
        Self(status, None)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(Status::PendingException, Some(error))
    }
}

impl From<rquickjs::Error> for Failure {
    fn from(error: rquickjs::Error) -> Self {
        Error::from(error).into()
    }
}

pub fn ensure(condition: bool, otherwise: Status) -> Outcome {
    condition.ok_or_else(|| otherwise.into())
}

/// `napi_value`: a place on the stack of handles, counted from one.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq)]
pub struct Handle(pub(super) usize);

impl Handle {
    pub const NONE: Self = Self(0);
    // These stay valid in every scope, as they do in V8; some addons count on that.
    pub const UNDEFINED: Self = Self(1);
    pub(super) const NULL: Self = Self(2);
    pub(super) const FALSE: Self = Self(3);
    pub(super) const TRUE: Self = Self(4);
}

/// Where an addon wants a result.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Out<T>(*mut T);

impl<T: Copy> Out<T> {
    pub fn is_wanted(self) -> bool {
        !self.0.is_null()
    }

    /// Stores a result that the addon must take.
    pub fn set(self, value: T) -> Outcome {
        self.offer(value);
        ensure(self.is_wanted(), Status::InvalidArg)
    }

    /// Stores a result that the addon may do without.
    pub fn offer(self, value: T) {
        self.fill([value]);
    }

    /// Stores an array, which the caller has cut to the size that the addon gave.
    pub(super) fn fill(self, values: impl IntoIterator<Item = T>) {
        if self.is_wanted() {
            // SAFETY: the addon has room for this many.
            values.into_iter().enumerate().for_each(|(index, value)| unsafe { self.0.add(index).write(value) });
        }
    }

    /// What is there now, for a parameter that goes both ways.
    pub(super) fn get(self) -> Outcome<T> {
        // SAFETY: the addon has initialised such a parameter.
        Ok(*unsafe { self.0.as_ref() }.ok_or(Status::InvalidArg)?)
    }
}

/// An array or a string that an addon lends for the call.
#[repr(transparent)]
pub struct Items<T>(*const T);

/// The length of a string that ends with a NUL.
const AUTO_LENGTH: usize = usize::MAX;

impl<T> Items<T> {
    pub(super) fn is_given(&self) -> bool {
        !self.0.is_null()
    }

    pub(super) fn as_data(&self) -> Data {
        self.0.cast_mut().cast()
    }

    pub fn take(&self, count: usize) -> Outcome<&[T]> {
        if count == 0 {
            return Ok(&[]);
        }
        ensure(self.is_given() && i32::try_from(count).is_ok(), Status::InvalidArg)?;
        // SAFETY: the addon says that there are this many.
        Ok(unsafe { slice::from_raw_parts(self.0, count) })
    }
}

impl<T: Default + PartialEq> Items<T> {
    /// A string's code units.
    pub(super) fn units(&self, mut length: usize) -> Outcome<&[T]> {
        if length == AUTO_LENGTH && self.is_given() {
            // SAFETY: the addon says that there is a NUL, and nothing past it is read.
            length = (0..AUTO_LENGTH).take_while(|&index| unsafe { *self.0.add(index) != T::default() }).count();
        }
        self.take(length)
    }
}

impl Items<u8> {
    pub(super) fn terminated(&self) -> Outcome<&[u8]> {
        self.units(AUTO_LENGTH)
    }

    /// A string that may be left out.
    pub fn text_or_empty(&self, length: usize) -> Cow<'_, str> {
        String::from_utf8_lossy(self.units(length).unwrap_or_default())
    }
}
