//! Runs the scripts in `tests/js` and `tests/cases` with the binary.
//!
//! Words on the command line select the scripts whose paths hold one. `MOTE_BINARY` names another binary to test.
//! With `MOTE_TEST_STRICT`, a script that lacks a tool fails and is not skipped. `tools/memcheck` sets
//! `MOTE_UNDER_VALGRIND` to the folder for its logs, and valgrind then starts each script.

use std::io::Read;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::sync::{Mutex, mpsc};
use std::{env, fs, thread, time::Duration, time::Instant};

const TIME_LIMIT: Duration = Duration::from_secs(240);
const NPM_CASES: &str = "tests/cases/npm";

enum Outcome {
    Passed,
    Skipped(String),
    Failed(String),
}

fn find_scripts(folder: &Path, found: &mut Vec<PathBuf>) {
    for path in fs::read_dir(folder).expect("a test folder").map(|entry| entry.expect("an entry").path()) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if path.is_dir() && name != "node_modules" {
            find_scripts(&path, found);
        } else if name.ends_with("js") && (name.contains(".test.") || path.with_extension("out").exists()) {
            found.push(path);
        }
    }
}

fn is_static(binary: &Path) -> bool {
    let head = &fs::read(binary).expect("the binary")[..4096];
    !head.windows(4).any(|bytes| bytes == b"/ld-")
}

/// Why the script cannot run here, if it cannot.
fn unmet_requirement(script: &Path, binary: &Path) -> Option<Outcome> {
    let source = fs::read_to_string(script).expect("a script");
    let listed = source.lines().filter_map(|line| line.strip_prefix("// requires:")).flat_map(str::split_whitespace);
    let path = format!("{}:/usr/sbin:/sbin", env::var("PATH").unwrap_or_default());
    for need in listed.chain(script.starts_with(NPM_CASES).then_some("npm")) {
        // Whether it is met, and whether installing something would meet it.
        let (is_met, is_tool) = match need {
            "brotli" => (cfg!(feature = "brotli"), false),
            "crypto" => (cfg!(feature = "crypto"), false),
            "hardware" => (cfg!(feature = "hardware"), false),
            "intl" => (cfg!(feature = "intl"), false),
            "repl" => (cfg!(feature = "repl"), false),
            "tools" => (cfg!(feature = "tools"), false),
            "zip" => (cfg!(feature = "zip"), false),
            "zstd" => (cfg!(feature = "zstd"), false),
            "static" => (is_static(binary), false),
            "dynamic" => (!is_static(binary), false),
            "native" => (env::var_os("MOTE_UNDER_QEMU").is_none(), false),
            "unsanitized" => (!cfg!(feature = "sanitize"), false),
            "root" => (rustix::process::geteuid().is_root(), false),
            "npm" => (Path::new(NPM_CASES).join("node_modules").exists(), true),
            tool => (env::split_paths(&path).any(|folder| folder.join(tool).exists()), true),
        };
        if !is_met {
            let is_strict = is_tool && env::var_os("MOTE_TEST_STRICT").is_some();
            return Some(if is_strict { Outcome::Failed } else { Outcome::Skipped }(format!("needs {need}")));
        }
    }
    None
}

fn read_in_background(mut pipe: impl Read + Send + 'static) -> thread::JoinHandle<String> {
    thread::spawn(move || {
        let mut bytes = Vec::new();
        pipe.read_to_end(&mut bytes).ok();
        String::from_utf8_lossy_owned(bytes)
    })
}

fn run(script: &Path, binary: &Path) -> Outcome {
    if let Some(outcome) = unmet_requirement(script, binary) {
        return outcome;
    }
    let root = env::current_dir().expect("the working folder");
    let has_valgrind = env::var_os("MOTE_UNDER_VALGRIND").is_some();
    let mut child = Command::new(if has_valgrind { Path::new("valgrind") } else { binary })
        .args(has_valgrind.then_some(binary))
        .arg(root.join(script))
        .current_dir(if script.starts_with(NPM_CASES) { NPM_CASES } else { "." })
        .env("NODE_PATH", root.join(NPM_CASES).join("node_modules"))
        .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"))
        .envs(cfg!(feature = "sanitize").then_some(("MOTE_UNDER_SANITIZERS", "1")))
        .env_remove("NODE_OPTIONS")
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .process_group(0)
        .spawn()
        .expect("the binary starts");
    let group = rustix::process::Pid::from_child(&child);
    let stdout = read_in_background(child.stdout.take().expect("a pipe"));
    let stderr = read_in_background(child.stderr.take().expect("a pipe"));
    let (sender, ended) = mpsc::channel();
    thread::spawn(move || sender.send(child.wait().expect("a status")));
    let status = ended.recv_timeout(TIME_LIMIT);
    rustix::process::kill_process_group(group, rustix::process::Signal::KILL).ok();
    let (stdout, stderr) = (stdout.join().expect("output"), stderr.join().expect("output"));

    match (status, fs::read_to_string(script.with_extension("out"))) {
        (Err(_), _) => Outcome::Failed(format!("timed out\n{stdout}{stderr}")),
        (Ok(status), _) if !status.success() => Outcome::Failed(format!("{status}\n{stdout}{stderr}")),
        (_, Ok(expected)) if expected != stdout => {
            Outcome::Failed(format!("expected:\n{expected}\ngot:\n{stdout}{stderr}"))
        }
        _ => Outcome::Passed,
    }
}

fn main() -> ExitCode {
    let binary = env::var_os("MOTE_BINARY").unwrap_or(env!("CARGO_BIN_EXE_mote").into());
    let binary = fs::canonicalize(binary).expect("the binary exists");
    let words: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let mut scripts = Vec::new();
    find_scripts("tests/js".as_ref(), &mut scripts);
    find_scripts("tests/cases".as_ref(), &mut scripts);
    scripts.retain(|script| words.is_empty() || words.iter().any(|word| script.to_string_lossy().contains(word)));
    scripts.sort();

    let (queue, counts) = (Mutex::new(scripts.iter()), Mutex::new([0; 3]));
    let work = || {
        while let Some(script) = queue.lock().ok().and_then(|mut queue| queue.next()) {
            let started = Instant::now();
            let (column, verdict) = match run(script, &binary) {
                Outcome::Passed => (0, format!("ok ({:.1?})", started.elapsed())),
                Outcome::Failed(reason) => (1, format!("FAILED: {reason}")),
                Outcome::Skipped(reason) => (2, format!("skipped: {reason}")),
            };
            println!("{} {verdict}", script.display());
            counts.lock().expect("the counts")[column] += 1;
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });
    let [passed, failed, skipped] = counts.into_inner().expect("the counts");
    println!("{passed} passed, {failed} failed, {skipped} skipped");
    if failed == 0 && passed > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
