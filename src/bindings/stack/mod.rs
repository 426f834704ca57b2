//! Call sites, throw sites, and the positions in source maps.

mod source_map;

use crate::bindings::prelude::*;
use crate::engine::trace;

pub fn init(exports: &Exports) {
    exports.function("callSites", trace::call_sites);
    exports.function("throwSite", trace::throw_site);
    exports.function("decodeMappings", |mappings: Text| Buffer(source_map::decode_mappings(&mappings)));
}
