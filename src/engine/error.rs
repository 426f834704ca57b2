//! The one error type of the bindings, and how it becomes a JavaScript exception.

use super::{Ctx, Function, Object, Value, builtins, ctx};
use rquickjs::{Exception, IntoJs};
use std::{io, path::Path};

pub type Result<T> = std::result::Result<T, Error>;

/// A failure on its way to JavaScript. It holds no engine value, so it can come from another thread.
#[derive(Debug)]
pub struct Error(Option<Box<Kind>>);

#[derive(Debug)]
enum Kind {
    System { errno: i32, syscall: &'static str, path: Option<String>, dest: Option<String> },
    Message { class: Class, code: Option<&'static str>, message: String },
    FeatureDisabled { what: String, feature: &'static str },
}

#[derive(Debug)]
enum Class {
    Plain,
    Type,
    Range,
}

impl Error {
    /// The engine already holds the exception.
    pub const THROWN: Self = Self(None);

    fn message(class: Class, code: Option<&'static str>, message: String) -> Self {
        Self(Some(Box::new(Kind::Message { class, code, message })))
    }

    /// An `Error` with a `code`.
    pub fn coded(code: &'static str, message: impl Into<String>) -> Self {
        Self::message(Class::Plain, Some(code), message.into())
    }

    pub fn type_error(message: impl Into<String>) -> Self {
        Self::message(Class::Type, None, message.into())
    }

    pub fn range_error(message: impl Into<String>) -> Self {
        Self::message(Class::Range, None, message.into())
    }

    /// Says that `what` needs a Cargo feature that is off.
    pub fn feature_disabled(what: &str, feature: &'static str) -> Self {
        Self(Some(Box::new(Kind::FeatureDisabled { what: what.to_owned(), feature })))
    }

    /// Node's system error.
    pub fn system(error: io::Error, syscall: &'static str, path: Option<&Path>) -> Self {
        let errno = crate::platform::errno(error).raw_os_error();
        let path = path.map(|path| path.to_string_lossy().into_owned());
        Self(Some(Box::new(Kind::System { errno, syscall, path, dest: None })))
    }

    /// Gives a type or range error a `code`.
    pub fn with_code(mut self, new_code: &'static str) -> Self {
        if let Some(Kind::Message { code, .. }) = self.0.as_deref_mut() {
            *code = Some(new_code);
        }
        self
    }

    /// Gives a system error its second path.
    pub fn with_dest(mut self, path: &Path) -> Self {
        if let Some(Kind::System { dest, .. }) = self.0.as_deref_mut() {
            *dest = Some(path.to_string_lossy().into_owned());
        }
        self
    }

    /// A system error's number.
    pub fn errno(&self) -> Option<i32> {
        match self.0.as_deref() {
            Some(Kind::System { errno, .. }) => Some(*errno),
            _ => None,
        }
    }

    /// The value that JavaScript would catch. This clears a pending exception.
    pub fn into_value(self) -> Value {
        self.0.and_then(|kind| kind.build().ok()).unwrap_or_else(|| ctx().catch())
    }

    /// Makes this the pending exception.
    pub(super) fn throw(self) -> rquickjs::Error {
        if self.0.is_some() {
            ctx().throw(self.into_value());
        }
        rquickjs::Error::Exception
    }
}

impl Kind {
    fn build(self) -> Result<Value> {
        let maker = |name| Ok::<Function, Error>(builtins::require("internal/errors")?.get(name)?);
        match self {
            Self::System { errno, syscall, path, dest } => {
                let details = crate::object! { "path": path, "dest": dest }?;
                Ok(maker("createSystemError")?.call((errno, syscall, details))?)
            }
            Self::FeatureDisabled { what, feature } => {
                Ok(maker("createCodedError")?.call(("ERR_FEATURE_LEFT_OUT", what, feature))?)
            }
            Self::Message { class, code, message } => {
                let name = match class {
                    Class::Plain => "Error",
                    Class::Type => "TypeError",
                    Class::Range => "RangeError",
                };
                let error: Object = match ctx().globals().get::<_, Function>(name) {
                    Ok(constructor) => constructor.call((message,))?,
                    Err(_) => Exception::from_message(ctx(), &message)?.into_object(),
                };
                if let Some(code) = code {
                    error.set("code", code)?;
                }
                Ok(error.into_value())
            }
        }
    }
}

impl From<rquickjs::Error> for Error {
    fn from(error: rquickjs::Error) -> Self {
        match error {
            rquickjs::Error::Exception => Self::THROWN,
            other => Self::type_error(other.to_string()).with_code("ERR_INVALID_ARG_TYPE"),
        }
    }
}

/// Lets a `Result` be a binding's return value.
impl From<Error> for rquickjs::Error {
    fn from(error: Error) -> Self {
        error.throw()
    }
}

impl IntoJs<'static> for Error {
    fn into_js(self, _: &Ctx) -> rquickjs::Result<Value> {
        Ok(self.into_value())
    }
}

/// Names the system call that an `io::Result`, or a rustix one, came from.
pub trait Syscall<T> {
    fn syscall(self, name: &'static str) -> Result<T>;
    fn syscall_at(self, name: &'static str, path: impl AsRef<Path>) -> Result<T>;
}

impl<T, E: Into<io::Error>> Syscall<T> for std::result::Result<T, E> {
    fn syscall(self, name: &'static str) -> Result<T> {
        self.map_err(|error| Error::system(error.into(), name, None))
    }

    fn syscall_at(self, name: &'static str, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|error| Error::system(error.into(), name, Some(path.as_ref())))
    }
}
