//! Compresses Mozilla's root certificates.

use crate::{Result, builtins::deflate, write_if_changed};
use std::path::Path;

/// Each is its length in two bytes, then its DER.
pub fn write(out: &Path) -> Result<()> {
    let framed = |der: &[u8]| [&(der.len() as u16).to_le_bytes(), der].concat();
    let all: Vec<u8> = webpki_root_certs::TLS_SERVER_ROOT_CERTS.iter().flat_map(|root| framed(root)).collect();
    write_if_changed(&out.join("roots"), &deflate(&all, &[])?)
}
