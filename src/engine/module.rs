//! ES modules. The built-in loader finds and connects them; the engine only links and runs what it is given.

use super::ffi::{
    JS_EVAL_FLAG_NO_RESOLVE, JS_GetModuleAwaitLine, JS_GetModuleOutcome, JS_GetModuleRequests, JS_LinkModule,
    JS_ModuleHasTopLevelAwait, JS_ModuleIsEvaluating, JS_SetModuleImport,
};
use super::{Error, Function, Object, Result, Value, borrowed, ctx, owned, raw_context, raw_runtime, retained};
use rquickjs::qjs;
use std::ffi::{CStr, c_char, c_void};

/// What `script::compile_terminated` takes to compile a module.
pub const KIND: u32 = qjs::JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_NO_RESOLVE;

/// A compiled module. The engine keeps it until the realm goes.
pub struct Module {
    raw: *mut qjs::JSModuleDef,
    realm: *mut qjs::JSContext,
}

impl Module {
    /// A module of the main realm.
    pub fn new(compiled: Value) -> Result<Self> {
        // SAFETY: the main realm outlives every handle.
        unsafe { Self::in_realm(compiled, raw_context()) }
    }

    /// # Safety
    /// `compiled` belongs to `realm`, which outlives every use of the result.
    pub(super) unsafe fn in_realm(compiled: Value, realm: *mut qjs::JSContext) -> Result<Self> {
        if !compiled.is_module() {
            return Err(Error::type_error("not a module"));
        }
        // SAFETY: a module's value points to its definition.
        Ok(Self { raw: unsafe { qjs::JS_VALUE_GET_PTR(compiled.as_raw()) }.cast(), realm })
    }

    /// `[specifier, attributes, ...names]` for each import statement.
    pub fn requests(&self) -> Result<Value> {
        // SAFETY: the module lives as long as the realm.
        Ok(unsafe { owned(JS_GetModuleRequests(self.realm, self.raw)) }?)
    }

    pub fn set_import(&self, request: i32, imported: &Self) {
        // SAFETY: as above; the engine checks the index.
        unsafe { JS_SetModuleImport(self.raw, request, imported.raw) }
    }

    /// Modules with the same `id` export the same bindings, so reaching one through two of them is not ambiguous.
    pub fn set_origin(&self, id: i32) {
        // SAFETY: as above; an integer holds no reference.
        unsafe { qjs::JS_SetModulePrivateValue(self.realm, self.raw, qjs::JS_MKVAL(qjs::JS_TAG_INT, id)) };
    }

    /// See [`super::script::set_import_referrer`].
    pub fn set_import_referrer(&self, referrer: &Value) -> Result<()> {
        // SAFETY: the module lives as long as the realm.
        let compiled = unsafe { borrowed(qjs::JS_MKPTR(qjs::JS_TAG_MODULE, self.raw.cast())) };
        super::script::set_import_referrer(&compiled, referrer)
    }

    pub fn has_top_level_await(&self) -> bool {
        // SAFETY: as above.
        unsafe { JS_ModuleHasTopLevelAwait(self.raw) }
    }

    pub fn is_evaluating(&self) -> bool {
        // SAFETY: as above.
        unsafe { JS_ModuleIsEvaluating(self.raw) }
    }

    /// `undefined` until the module has run, then an array of the error that it or a dependency threw, if any.
    pub fn get_outcome(&self) -> Result<Value> {
        // SAFETY: the module lives as long as the realm.
        Ok(unsafe { owned(JS_GetModuleOutcome(self.realm, self.raw)) }?)
    }

    /// The line and column of the top-level await at which the module is suspended.
    pub fn await_position(&self) -> Option<Vec<i32>> {
        let mut column = 0;
        // SAFETY: as above.
        let line = unsafe { JS_GetModuleAwaitLine(self.realm, self.raw, &mut column) };
        (line > 0).then(|| vec![line, column])
    }

    pub fn meta(&self) -> Result<Value> {
        // SAFETY: as above.
        Ok(unsafe { owned(qjs::JS_GetImportMeta(self.realm, self.raw)) }?)
    }

    /// Binds the graph's imports to its exports.
    ///
    /// # Safety
    /// Every request in the graph has been set, and no module in it is evaluating.
    pub unsafe fn link(&self) -> Result<()> {
        // SAFETY: the caller's promise.
        if unsafe { JS_LinkModule(self.realm, self.raw) } < 0 { Err(Error::THROWN) } else { Ok(()) }
    }

    /// Runs the graph, and returns the promise of its end.
    ///
    /// # Safety
    /// As for `link`.
    pub unsafe fn evaluate(&self) -> Result<Value> {
        // SAFETY: the caller's promise; the engine consumes the reference that is added here.
        unsafe {
            let value = borrowed(qjs::JS_MKPTR(qjs::JS_TAG_MODULE, self.raw.cast()));
            Ok(owned(qjs::JS_EvalFunction(self.realm, retained(&value)))?)
        }
    }

    /// # Safety
    /// The module has been linked.
    pub unsafe fn namespace(&self) -> Result<Value> {
        // SAFETY: the caller's promise.
        Ok(unsafe { owned(qjs::JS_GetModuleNamespace(self.realm, self.raw)) }?)
    }
}

/// Sends `import()` to the built-in loader.
pub(super) fn route_dynamic_imports() {
    unsafe extern "C" fn import(
        _: *mut qjs::JSContext,
        referrer: *const c_char,
        specifier: *const c_char,
        token: qjs::JSValue,
        attributes: qjs::JSValue,
        _: *mut c_void,
    ) {
        // SAFETY: the engine lends the strings and the attributes, and hands the token over.
        let (referrer, specifier, token, attributes) = unsafe {
            (CStr::from_ptr(referrer), CStr::from_ptr(specifier), Value::from_raw(ctx(), token), borrowed(attributes))
        };
        // `import.source()` has no attributes, and the engine passes `true` for them.
        let is_source_phase = attributes.is_bool();
        let attributes = (!is_source_phase).then_some(attributes);
        let start = || -> Result<Value> {
            let loader: Function = super::builtins::require("internal/esm/loader")?.get("importDynamically")?;
            Ok(loader.call((
                &*specifier.to_string_lossy(),
                &*referrer.to_string_lossy(),
                attributes,
                is_source_phase,
            ))?)
        };
        // The token holds the functions that settle the promise that `import()` returned.
        let (name, outcome) =
            start().map_or_else(|error| ("reject", error.into_value()), |promise| ("resolve", promise));
        let settle = Object::from_value(token).and_then(|token| token.get::<_, Function>(name));
        if settle.and_then(|settle| settle.call::<_, ()>((outcome,))).is_err() {
            ctx().catch();
        }
    }
    // SAFETY: the callback uses no opaque data.
    unsafe { qjs::JS_SetDynamicImportFunc(raw_runtime(), Some(import), std::ptr::null_mut()) };
}
