//! TLS on rustls, without I/O: JavaScript feeds in what the peer sent, and sends what comes out.
//!
//! The handshake proves only that the peer holds its certificate's key. As in Node, whether that certificate is
//! trusted is decided afterwards, by `builtins/node/tls/verify.js` with `verifyChain`, before any data passes.

mod chain;
mod config;
mod connection;
mod errors;
mod resumption;

use crate::bindings::prelude::*;

pub fn init(exports: &Exports) {
    chain::init(exports);
    config::init(exports);
    connection::init(exports);
    resumption::init(exports);
}
