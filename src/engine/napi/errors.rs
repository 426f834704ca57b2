//! Errors, and the pending exception.

use super::prelude::*;

impl Env {
    fn create_error(&self, class: &str, code: Handle, message: Handle, result: Out<Handle>) -> Outcome {
        let message = self.string(message)?;
        let code = (code != Handle::NONE).then(|| self.string(code)).transpose()?;
        self.give(result, self.new_error(class, code, message)?)
    }

    fn throw_error(&self, class: &str, code: Items<u8>, message: Items<u8>) -> Outcome {
        self.may_throw()?;
        let code = code.terminated().ok().map(JsString::utf8).transpose()?;
        let error = self.new_error(class, code, JsString::utf8(message.terminated()?)?)?;
        self.shared.exception.replace(Some(error));
        Ok(())
    }

    fn new_error(&self, class: &str, code: Option<JsString>, message: JsString) -> Outcome<Value> {
        let error: crate::engine::Object = self.helper(class, (message,))?;
        if let Some(code) = code {
            error.set("code", code)?;
        }
        Ok(error.into_value())
    }
}

node_api! {
    fn napi_create_error(env, code: Handle, message: Handle, result: Out<Handle>) {
        env.create_error("Error", code, message, result)
    }

    fn napi_create_type_error(env, code: Handle, message: Handle, result: Out<Handle>) {
        env.create_error("TypeError", code, message, result)
    }

    fn napi_create_range_error(env, code: Handle, message: Handle, result: Out<Handle>) {
        env.create_error("RangeError", code, message, result)
    }

    fn node_api_create_syntax_error(env, code: Handle, message: Handle, result: Out<Handle>) {
        env.create_error("SyntaxError", code, message, result)
    }

    fn napi_throw_error(env, code: Items<u8>, message: Items<u8>) {
        env.throw_error("Error", code, message)
    }

    fn napi_throw_type_error(env, code: Items<u8>, message: Items<u8>) {
        env.throw_error("TypeError", code, message)
    }

    fn napi_throw_range_error(env, code: Items<u8>, message: Items<u8>) {
        env.throw_error("RangeError", code, message)
    }

    fn node_api_throw_syntax_error(env, code: Items<u8>, message: Items<u8>) {
        env.throw_error("SyntaxError", code, message)
    }

    fn napi_throw(env, error: Handle) {
        env.may_throw()?;
        env.shared.exception.replace(Some(env.value(error)?));
        Ok(())
    }

    fn napi_is_error(env, value: Handle, result: Out<bool>) {
        result.set(env.value(value)?.is_error())
    }

    fn napi_is_exception_pending(env, result: Out<bool>) {
        result.set(env.may_throw().is_err())
    }

    fn napi_get_and_clear_last_exception(env, result: Out<Handle>) {
        env.give(result, env.shared.exception.take())
    }
}
