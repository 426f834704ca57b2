//! Opens an addon's shared object, and finds the function that initialises it.

use crate::engine::napi::{self, Env, Handle};
use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_void};
use std::{cell::Cell, mem::transmute, path::Path, sync::Mutex};

type Initialiser = extern "C" fn(&Env, Handle) -> Handle;

/// What an addon that is built with `NAPI_EXPERIMENTAL` gives as its version.
const EXPERIMENTAL: u32 = i32::MAX as u32;
/// The version of an addon that declares none.
const DEFAULT_VERSION: u32 = 8;
const USES_V8: &str = "this addon is written on V8's own API, which mote does not have; only Node-API addons load";
const USES_LIBUV: &str = "this addon calls a function of libuv that mote does not implement";
const USES_NEWER: &str = "this addon needs a newer Node-API than mote's version 10";

/// The start of `napi_module`.
#[repr(C)]
struct Module {
    version: c_int,
    flags: c_uint,
    filename: *const c_char,
    initialise: Option<Initialiser>,
}

thread_local! {
    static JUST_REGISTERED: Cell<Option<Initialiser>> = const { Cell::new(None) };
}

/// A library's constructors run only once, so what they registered is kept, by its handle, for later loads and workers.
static REGISTERED: Mutex<Vec<(usize, Initialiser)>> = Mutex::new(Vec::new());

#[unsafe(no_mangle)]
extern "C" fn napi_module_register(module: Option<&Module>) {
    JUST_REGISTERED.set(module.and_then(|module| module.initialise));
}

/// Returns the initialiser, and the version of Node-API that the addon was built for.
///
/// An addon is never unloaded, since its threads and thread-local destructors may outlive any engine.
pub fn open(path: &Path, flags: c_int) -> Result<(Initialiser, u32), String> {
    let shown = path.display();
    let name = CString::new(path.as_os_str().as_encoded_bytes()).map_err(|_| format!("{shown}: the path holds NUL"))?;
    let mut registered = crate::platform::lock(&REGISTERED);
    // Were it bound lazily, a missing function would end the process when first called, and nothing could catch that.
    let flags = flags & !libc::RTLD_LAZY | libc::RTLD_NOW;
    // SAFETY: the program has asked to run this native code.
    let library = unsafe { libc::dlopen(name.as_ptr(), flags) };
    if library.is_null() {
        return Err(last_failure());
    }
    registered.extend(JUST_REGISTERED.take().map(|initialise| (library.addr(), initialise)));

    // SAFETY: the library is open.
    let find = |name: &CStr| unsafe { libc::dlsym(library, name.as_ptr()) };
    // SAFETY: these are the types that Node-API gives the two names, and null becomes `None`.
    let (version, exported) = unsafe {
        (
            transmute::<*mut c_void, Option<extern "C" fn() -> u32>>(find(c"node_api_module_get_api_version_v1")),
            transmute::<*mut c_void, Option<Initialiser>>(find(c"napi_register_module_v1")),
        )
    };
    let version = version.map_or(DEFAULT_VERSION, |get_version| get_version());
    if (napi::VERSION + 1..EXPERIMENTAL).contains(&version) {
        return Err(format!("{shown}: {USES_NEWER}"));
    }
    let by_constructor = registered.iter().find(|entry| entry.0 == library.addr()).map(|entry| entry.1);
    by_constructor.or(exported).map(|initialise| (initialise, version)).ok_or_else(|| {
        match find(c"node_register_module_v147").is_null() {
            true => format!("Module did not self-register: '{shown}'."),
            false => format!("{shown}: {USES_V8}"),
        }
    })
}

/// The loader's message, with what a missing symbol says of the addon.
fn last_failure() -> String {
    // SAFETY: after a failure the loader has a message, which lasts until this thread's next call.
    let message = unsafe { libc::dlerror().as_ref().map(|text| CStr::from_ptr(text).to_string_lossy()) };
    let message = message.unwrap_or("dlopen failed".into());
    let symbol = message.split_once("undefined symbol: ").map_or("", |(_, symbol)| symbol);
    let is_in = |namespace| symbol.starts_with("_Z") && symbol.contains(namespace);
    let cause = match symbol {
        _ if symbol == "node_module_register" || is_in("2v8") || is_in("4node") => USES_V8,
        _ if symbol.starts_with("uv_") => USES_LIBUV,
        _ if symbol.starts_with("napi_") || symbol.starts_with("node_api_") => USES_NEWER,
        _ => return message.into_owned(),
    };
    format!("{message}: {cause}")
}
