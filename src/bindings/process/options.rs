//! The command line's options, as JavaScript reads them.

use crate::bindings::{prelude::*, program::invocation};
use crate::cli;

pub fn init(exports: &Exports) {
    exports.function("options", options);
    exports.function("environmentFlags", environment_flags);
}

fn options() -> Result<Object> {
    let options = invocation().borrow().options.clone();
    object! {
        "eval": options.eval,
        "print": options.print,
        "check": options.check,
        "interactive": options.interactive,
        "build": options.build,
        "test": options.test,
        "testNamePattern": options.test_name_pattern,
        "testOnly": options.test_only,
        "testSkipPattern": options.test_skip_pattern,
        "testReporter": options.test_reporter,
        "testReporterDestination": options.test_reporter_destination,
        "testConcurrency": options.test_concurrency,
        "testIsolation": options.test_isolation,
        "testShard": options.test_shard,
        "testTimeout": options.test_timeout,
        "testForceExit": options.test_force_exit,
        "testUpdateSnapshots": options.test_update_snapshots,
        "testTagFilter": options.experimental_test_tag_filter,
        "testForbidOnly": options.test_forbid_only,
        "testRandomize": options.test_randomize,
        "testRandomSeed": options.test_random_seed.map(f64::from),
        "require": options.require,
        "import": options.import,
        "loader": options.loader,
        "noRequireModule": options.no_require_module,
        "noAddons": options.no_addons,
        "vmModules": options.experimental_vm_modules,
        "importMetaResolve": options.experimental_import_meta_resolve,
        "noWebsocket": options.no_experimental_websocket,
        "noNavigator": options.no_experimental_global_navigator,
        "useStrict": options.use_strict,
        "inputType": options.input_type,
        "conditions": options.conditions,
        "preserveSymlinks": options.preserve_symlinks,
        "preserveSymlinksMain": options.preserve_symlinks_main,
        "enableSourceMaps": options.enable_source_maps,
        "disableProto": options.disable_proto,
        "abortOnUncaughtException": options.abort_on_uncaught_exception,
        "unhandledRejections": options.unhandled_rejections,
        "exposeGc": options.expose_gc,
        "stackTraceLimit": options.stack_trace_limit,
        "maxHttpHeaderSize": options.max_http_header_size.unwrap_or(16384),
        "insecureHttpParser": options.insecure_http_parser,
        "dnsResultOrder": options.dns_result_order,
        "noNetworkFamilyAutoselection": options.no_network_family_autoselection,
        "networkFamilyAutoselectionAttemptTimeout": options.network_family_autoselection_attempt_timeout,
        "useSystemCa": options.use_system_ca,
        "useOpensslCa": options.use_openssl_ca,
        "tlsCipherList": options.tls_cipher_list,
        "tlsKeylog": options.tls_keylog,
        "tlsMinVersion": options.tls_min_version,
        "tlsMaxVersion": options.tls_max_version,
        "title": options.title,
        "noWarnings": options.no_warnings,
        "disableWarning": options.disable_warning,
        "redirectWarnings": options.redirect_warnings,
        "traceWarnings": options.trace_warnings,
        "noDeprecation": options.no_deprecation,
        "pendingDeprecation": options.pending_deprecation,
        "throwDeprecation": options.throw_deprecation,
        "traceDeprecation": options.trace_deprecation,
    }
}

/// The options that `NODE_OPTIONS` may hold.
fn environment_flags() -> Vec<String> {
    let allowed = cli::known_flags().iter().filter(|flag| cli::is_allowed_in_environment(flag.long));
    allowed
        .flat_map(|flag| [Some(flag.long.to_owned()), flag.short.map(|short| format!("-{short}"))])
        .flatten()
        .chain(cli::other_names().map(String::from))
        .collect()
}
