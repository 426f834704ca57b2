//! The options that mote knows.

use crate::engine::Limits;
use crate::platform::memory;
use argh::{ArgsInfo, FromArgs};

/// Run a Node.js program.
#[derive(ArgsInfo, FromArgs, Default, Clone)]
#[argh(usage = "[options] [script.js | -] [arguments]")]
#[argh(help_triggers("-h", "--help"), note = "With no script, mote runs standard input, or the REPL on a terminal.")]
pub struct Options {
    /// print the version
    #[argh(switch, short = 'v')]
    pub version: bool,
    /// run this source text
    #[argh(option, short = 'e', arg_name = "source")]
    pub eval: Option<String>,
    /// print the result of the source text that follows
    #[argh(switch, short = 'p')]
    pub print: bool,
    /// check the script's syntax without running it
    #[argh(switch, short = 'c')]
    pub check: bool,
    /// start the REPL even if standard input is no terminal
    #[argh(switch, short = 'i')]
    pub interactive: bool,
    /// pack a script and what it loads into one executable
    #[argh(option, arg_name = "script")]
    pub build: Option<String>,
    /// the executable that --build writes
    #[argh(option, arg_name = "file")]
    pub output: Option<String>,
    /// build on this mote, which may be for another processor
    #[argh(option, arg_name = "file")]
    pub runtime: Option<String>,
    /// also pack this module, or this folder's modules
    #[argh(option, arg_name = "path")]
    pub include: Vec<String>,
    /// also pack this file or folder, to be read through fs
    #[argh(option, arg_name = "path")]
    pub asset: Vec<String>,
    /// run test files with node:test
    #[argh(switch)]
    pub test: bool,
    /// run only the tests whose names match
    #[argh(option, arg_name = "regexp")]
    pub test_name_pattern: Vec<String>,
    /// run only the tests marked "only"
    #[argh(switch)]
    pub test_only: bool,
    /// leave out the tests whose names match
    #[argh(option, arg_name = "regexp")]
    pub test_skip_pattern: Vec<String>,
    /// how to report tests: spec, tap, dot, junit or a module
    #[argh(option, arg_name = "name")]
    pub test_reporter: Vec<String>,
    /// where each report goes: stdout, stderr or a file
    #[argh(option, arg_name = "place")]
    pub test_reporter_destination: Vec<String>,
    /// how many test files run at once
    #[argh(option, arg_name = "count")]
    pub test_concurrency: Option<u32>,
    /// a process for each test file (the default), or none
    #[argh(option, arg_name = "mode")]
    pub test_isolation: Option<String>,
    /// run only this share of the test files, such as 1/4
    #[argh(option, arg_name = "part")]
    pub test_shard: Option<String>,
    /// fail a test that takes longer
    #[argh(option, arg_name = "ms")]
    pub test_timeout: Option<u32>,
    /// exit when the tests are done, whatever else is open
    #[argh(switch)]
    pub test_force_exit: bool,
    /// write the snapshots that tests compare with
    #[argh(switch)]
    pub test_update_snapshots: bool,
    /// run only the tests whose tags match
    #[argh(option, arg_name = "expression")]
    pub experimental_test_tag_filter: Vec<String>,
    /// fail a test that is marked "only"
    #[argh(switch)]
    pub test_forbid_only: bool,
    /// run the tests in random order
    #[argh(switch)]
    pub test_randomize: bool,
    /// the same, in the order that this seed gives
    #[argh(option, arg_name = "seed")]
    pub test_random_seed: Option<u32>,
    /// preload a CommonJS module
    #[argh(option, short = 'r', arg_name = "module")]
    pub require: Vec<String>,
    /// preload an ES module
    #[argh(option, arg_name = "module")]
    pub import: Vec<String>,
    /// register a module's hooks, as module.register() does
    #[argh(option, arg_name = "module")]
    pub loader: Vec<String>,
    /// refuse to require() an ES module
    #[argh(switch)]
    pub no_require_module: bool,
    /// refuse to load native addons
    #[argh(switch)]
    pub no_addons: bool,
    /// define vm.SourceTextModule and vm.SyntheticModule
    #[argh(switch)]
    pub experimental_vm_modules: bool,
    /// let import.meta.resolve take a parent URL
    #[argh(switch)]
    pub experimental_import_meta_resolve: bool,
    /// do not define WebSocket and CloseEvent
    #[argh(switch)]
    pub no_experimental_websocket: bool,
    /// do not define navigator and Navigator
    #[argh(switch)]
    pub no_experimental_global_navigator: bool,
    /// run -e, standard input and vm scripts in strict mode
    #[argh(switch)]
    pub use_strict: bool,
    /// how to read -e and standard input: commonjs or module
    #[argh(option, arg_name = "type")]
    pub input_type: Option<String>,
    /// add a condition for "exports" and "imports"
    #[argh(option, short = 'C', arg_name = "name")]
    pub conditions: Vec<String>,
    /// do not follow symbolic links to modules
    #[argh(switch)]
    pub preserve_symlinks: bool,
    /// do not follow a symbolic link to the script
    #[argh(switch)]
    pub preserve_symlinks_main: bool,
    /// set variables from a file
    #[argh(option, arg_name = "file")]
    pub env_file: Vec<String>,
    /// the same, if the file exists
    #[argh(option, arg_name = "file")]
    pub env_file_if_exists: Vec<String>,
    /// show original positions in stack traces
    #[argh(switch)]
    pub enable_source_maps: bool,
    /// remove Object.prototype.__proto__: delete or throw
    #[argh(option, arg_name = "mode")]
    pub disable_proto: Option<String>,
    /// abort on an uncaught exception
    #[argh(switch)]
    pub abort_on_uncaught_exception: bool,
    /// throw (the default), strict, warn, warn-with-error-code or none
    #[argh(option, arg_name = "mode")]
    pub unhandled_rejections: Option<String>,
    /// define gc()
    #[argh(switch)]
    pub expose_gc: bool,
    /// stack size, where the default is 984
    #[argh(option, arg_name = "KiB")]
    pub stack_size: Option<usize>,
    /// the number of frames in a stack trace
    #[argh(option, arg_name = "frames")]
    pub stack_trace_limit: Option<u32>,
    /// heap limit
    #[argh(option, arg_name = "MiB")]
    pub max_old_space_size: Option<usize>,
    /// heap limit, as a share of the machine's or the container's memory
    #[argh(option, arg_name = "percent")]
    pub max_old_space_size_percentage: Option<String>,
    /// limit on the size of HTTP headers (default 16384)
    #[argh(option, arg_name = "bytes")]
    pub max_http_header_size: Option<u32>,
    /// accept HTTP messages that break the rules
    #[argh(switch)]
    pub insecure_http_parser: bool,
    /// order of looked-up addresses: verbatim, ipv4first or ipv6first
    #[argh(option, arg_name = "order")]
    pub dns_result_order: Option<String>,
    /// connect only to a host's first address
    #[argh(switch)]
    pub no_network_family_autoselection: bool,
    /// time for each of a host's addresses to answer (default 500)
    #[argh(option, arg_name = "ms")]
    pub network_family_autoselection_attempt_timeout: Option<u32>,
    /// trust the system's root certificates too
    #[argh(switch)]
    pub use_system_ca: bool,
    /// trust the system's root certificates instead of the bundled ones
    #[argh(switch)]
    pub use_openssl_ca: bool,
    /// set tls.DEFAULT_CIPHERS
    #[argh(option, arg_name = "list")]
    pub tls_cipher_list: Option<String>,
    /// append TLS secrets to a file, for debugging
    #[argh(option, arg_name = "file")]
    pub tls_keylog: Option<String>,
    /// the oldest TLS to speak; --tls-min-v1.3 is short for it
    #[argh(option, arg_name = "version")]
    pub tls_min_version: Option<String>,
    /// the newest TLS to speak; --tls-max-v1.2 is short for it
    #[argh(option, arg_name = "version")]
    pub tls_max_version: Option<String>,
    /// set process.title
    #[argh(option, arg_name = "title")]
    pub title: Option<String>,
    /// print no warnings
    #[argh(switch)]
    pub no_warnings: bool,
    /// print no warnings with this code or type
    #[argh(option, arg_name = "code")]
    pub disable_warning: Vec<String>,
    /// write warnings to a file
    #[argh(option, arg_name = "file")]
    pub redirect_warnings: Option<String>,
    /// show where warnings come from
    #[argh(switch)]
    pub trace_warnings: bool,
    /// print no deprecation warnings
    #[argh(switch)]
    pub no_deprecation: bool,
    /// also warn of pending deprecations
    #[argh(switch)]
    pub pending_deprecation: bool,
    /// throw deprecation warnings
    #[argh(switch)]
    pub throw_deprecation: bool,
    /// show where deprecation warnings come from
    #[argh(switch)]
    pub trace_deprecation: bool,
}

/// V8's tuning flags, and switches for what is always on here. A trailing `-` stands for a family.
const WITHOUT_EFFECT: &[&str] = &[
    "--async-context-frame",
    "--concurrent-",
    "--disable-sigusr1",
    "--disable-wasm-trap-handler",
    "--experimental-abortcontroller",
    "--experimental-detect-module",
    "--experimental-fetch",
    "--experimental-global-",
    "--experimental-json-modules",
    "--experimental-modules",
    "--experimental-repl-await",
    "--experimental-report",
    "--experimental-top-level-await",
    "--experimental-webstorage",
    "--experimental-worker",
    "--force-async-hooks-checks",
    "--gc-",
    "--harmony",
    "--harmony-",
    "--huge-max-old-generation-size",
    "--initial-",
    "--interpreted-frames-native-stack",
    "--jitless",
    "--lazy",
    "--lite-mode",
    "--maglev",
    "--max-lazy",
    "--max-semi-space-size",
    "--min-semi-space-size",
    "--napi-modules",
    "--no-strip-types",
    "--node-snapshot",
    "--openssl-legacy-provider",
    "--opt",
    "--optimize-for-size",
    "--perf-",
    "--perf-basic-prof",
    "--perf-basic-prof-only-functions",
    "--perf-prof",
    "--perf-prof-unwinding-info",
    "--predictable",
    "--single-threaded",
    "--single-threaded-gc",
    "--sparkplug",
    "--trace-uncaught",
    "--turbo-",
    "--turbofan",
    "--use-bundled-ca",
    "--webstorage",
    "--zero-fill-buffers",
];

/// The same, for those that take a value.
const WITHOUT_EFFECT_OF_VALUE: &[&str] = &[
    "--es-module-specifier-resolution",
    "--experimental-specifier-resolution",
    "--http-parser",
    "--use-largepages",
    "--v8-pool-size",
];

/// Prefixes of Node's options for features that mote lacks. Their `--no-` forms ask for nothing, and are accepted.
const UNSUPPORTED: &[&str] = &[
    "--allow-",
    "--cpu-prof",
    "--experimental-",
    "--frozen-intrinsics",
    "--heap-prof",
    "--heapsnapshot-",
    "--inspect",
    "--localstorage-file",
    "--permission",
    "--process-timeout",
    "--report-",
    "--run",
    "--test-coverage-",
    "--trace-event",
    "--watch",
];

/// Whether `name` asks for a feature of Node's that mote lacks.
pub fn is_unsupported(name: &str) -> bool {
    without_effect(name).is_none() && UNSUPPORTED.iter().any(|prefix| name.starts_with(prefix))
}

/// Node's other spellings, and the option that each stands for, with its value if the spelling holds one.
const ALIASES: [(&str, &str, Option<&str>); 11] = [
    ("--enable-network-family-autoselection", "--network-family-autoselection", None),
    ("--experimental-loader", "--loader", None),
    ("--experimental-require-module", "--require-module", None),
    ("--experimental-test-isolation", "--test-isolation", None),
    ("--no-experimental-require-module", "--no-require-module", None),
    ("--tls-max-v1.2", "--tls-max-version", Some("TLSv1.2")),
    ("--tls-max-v1.3", "--tls-max-version", Some("TLSv1.3")),
    ("--tls-min-v1.0", "--tls-min-version", Some("TLSv1")),
    ("--tls-min-v1.1", "--tls-min-version", Some("TLSv1.1")),
    ("--tls-min-v1.2", "--tls-min-version", Some("TLSv1.2")),
    ("--tls-min-v1.3", "--tls-min-version", Some("TLSv1.3")),
];

/// The option and the value that `name` stands for, if it is an alias.
pub fn unalias(name: &str) -> Option<(&'static str, Option<&'static str>)> {
    ALIASES.iter().find(|alias| alias.0 == name).map(|alias| (alias.1, alias.2))
}

/// The names that are accepted besides those of [`Options`], without the families.
pub fn other_names() -> impl Iterator<Item = &'static str> {
    let idle = WITHOUT_EFFECT.iter().chain(WITHOUT_EFFECT_OF_VALUE).copied().filter(|name| !name.ends_with('-'));
    ALIASES.iter().map(|alias| alias.0).chain(idle)
}

/// If `name` is accepted only so that existing command lines keep working, whether it takes a value.
pub fn without_effect(name: &str) -> Option<bool> {
    let positive = name.replacen("--no-", "--", 1);
    let is_it =
        |known: &&str| name == *known || positive == *known || known.ends_with('-') && positive.starts_with(known);
    let takes_value = WITHOUT_EFFECT_OF_VALUE.contains(&name);
    (takes_value || WITHOUT_EFFECT.iter().any(is_it)).then_some(takes_value)
}

impl Options {
    pub fn limits(&self) -> Limits {
        let heap_bytes = self.max_old_space_size.filter(|&size| size > 0).map(|size| size.saturating_mul(1 << 20));
        let memory = || memory::constrained().unwrap_or(u64::MAX).min(memory::total());
        let share = self.heap_percentage().map(|percent| (memory() as f64 * percent / 100.0) as usize);
        Limits { heap_bytes: share.or(heap_bytes), stack_kilobytes: self.stack_size }
    }

    fn heap_percentage(&self) -> Option<f64> {
        // As an integer, since the standard library's parser of floats is large.
        let text = self.max_old_space_size_percentage.as_deref()?;
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let digits: u64 = [whole, fraction].concat().parse().ok()?;
        let percent = digits as f64 / 10f64.powi(fraction.len() as i32);
        (percent > 0.0 && percent <= 100.0).then_some(percent)
    }

    /// Refuses what argh cannot express.
    pub(super) fn validate(&self) -> Result<(), String> {
        let choices: [(_, _, &[&str]); 5] = [
            ("--disable-proto", &self.disable_proto, &["delete", "throw"]),
            ("--dns-result-order", &self.dns_result_order, &["verbatim", "ipv4first", "ipv6first"]),
            ("--input-type", &self.input_type, &["commonjs", "module"]),
            ("--test-isolation", &self.test_isolation, &["process", "none"]),
            (
                "--unhandled-rejections",
                &self.unhandled_rejections,
                &["throw", "strict", "warn", "warn-with-error-code", "none"],
            ),
        ];
        for (name, value, allowed) in choices {
            if value.as_deref().is_some_and(|value| !allowed.contains(&value)) {
                return Err(format!("invalid value for {name}: use one of {}", allowed.join(", ")));
            }
        }
        if let Some(text) = self.max_old_space_size_percentage.as_ref().filter(|_| self.heap_percentage().is_none()) {
            return Err(format!("--max-old-space-size-percentage must be greater than 0 and up to 100. Got: {text}"));
        }
        if self.build.is_some() != self.output.is_some() {
            return Err("--build and --output go together: mote --build app.js --output app".into());
        }
        if self.build.is_none() && (self.runtime.is_some() || !self.include.is_empty() || !self.asset.is_empty()) {
            return Err("--runtime, --include and --asset need --build".into());
        }
        if self.tls_min_version.as_deref() == Some("TLSv1.3") && self.tls_max_version.as_deref() == Some("TLSv1.2") {
            return Err("either --tls-min-v1.3 or --tls-max-v1.2 can be used, not both".into());
        }
        if self.check && self.eval.is_some() {
            return Err("either --check or --eval can be used, not both".into());
        }
        Ok(())
    }
}
