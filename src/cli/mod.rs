//! The command line. Node's conventions differ from argh's, so the words are put into argh's form first.

mod options;

pub use options::{Options, other_names};

use crate::platform::{self, env, env_file};
use argh::{ArgsInfo, FlagInfo, FlagInfoKind, FromArgs, Optionality};
use std::{ffi::OsString, path::Path};

/// The release of Node.js whose behaviour mote follows.
pub const NODE_VERSION: &str = "26.15.1";

/// These choose what to run, so they would spread to every child process.
const NOT_IN_NODE_OPTIONS: [&str; 15] = [
    "--build",
    "--output",
    "--runtime",
    "--include",
    "--asset",
    "--version",
    "--help",
    "--eval",
    "--print",
    "--check",
    "--interactive",
    "--test",
    "--env-file",
    "--env-file-if-exists",
    "--use-strict",
];

/// Variables that set an option if their value is 1.
const SWITCH_VARIABLES: [(&str, &str); 2] =
    [("NODE_PRESERVE_SYMLINKS", "--preserve-symlinks"), ("NODE_PRESERVE_SYMLINKS_MAIN", "--preserve-symlinks-main")];

/// What the command line asks for.
#[derive(Default, Clone)]
pub struct Invocation {
    pub argv0: String,
    pub options: Options,
    /// The options as they were typed.
    pub exec_argv: Vec<String>,
    /// The script and its arguments.
    pub arguments: Vec<String>,
}

/// The command line was answered, or refused, with no program run.
pub struct EarlyExit {
    text: String,
    code: i32,
}

impl EarlyExit {
    pub fn exit(self) -> ! {
        platform::write_all(if self.code == 0 { 1 } else { 2 }, format!("{}\n", self.text.trim_end()).as_bytes()).ok();
        platform::exit(self.code)
    }
}

/// Parses the process's arguments and `NODE_OPTIONS`, and applies `--env-file`.
pub fn parse(words: Vec<OsString>) -> Result<Invocation, EarlyExit> {
    let mut words = words.iter().map(|word| word.to_string_lossy().into_owned());
    let argv0 = words.next().unwrap_or_default();
    let refuse = |reason: String| EarlyExit { text: format!("{argv0}: {reason}"), code: 9 };
    // Options end at the script, so a built app gets every argument.
    let app = platform::packed::open().map_err(|error| refuse(format!("cannot start: {error}")))?;
    let words: Vec<String> = app.map(|script| script.to_string_lossy().into_owned()).into_iter().chain(words).collect();

    let (flags, count) = read_flags(&words).map_err(refuse)?;
    let mut options = interpret(&flags).map_err(|early| match early.status {
        Ok(()) => EarlyExit { text: early.output, code: 0 },
        Err(()) => refuse(early.output),
    })?;
    if options.version {
        let is_node = Path::new(&argv0).file_name().is_some_and(|name| name == "node" || name == "nodejs");
        let mote = concat!("mote ", env!("CARGO_PKG_VERSION"));
        let text = if is_node { format!("v{NODE_VERSION}") } else { format!("{mote} (Node.js v{NODE_VERSION})") };
        return Err(EarlyExit { text, code: 0 });
    }
    load_env_files(&options).map_err(refuse)?;
    let get_variable = |name: &str| env::secure_getenv(name).map(|value| value.to_string_lossy().into_owned());
    let environment_flags = read_environment_flags(&get_variable).map_err(refuse)?;
    if !environment_flags.is_empty() {
        options = interpret(&[environment_flags, flags].concat()).map_err(|early| refuse(early.output))?;
    }
    options.validate().map_err(refuse)?;

    let (exec_argv, rest) = words.split_at(count);
    let arguments = rest.iter().skip(usize::from(rest.first().is_some_and(|word| word == "--"))).cloned().collect();
    Ok(Invocation { argv0, options, exec_argv: exec_argv.to_vec(), arguments })
}

/// One option, under its long name.
#[derive(Clone)]
struct Flag {
    info: &'static FlagInfo<'static>,
    setting: Setting,
}

#[derive(Clone)]
enum Setting {
    On,
    Off,
    Value(String),
}

/// Every option that mote knows.
pub fn known_flags() -> &'static [FlagInfo<'static>] {
    Options::get_args_info().flags
}

/// Whether `NODE_OPTIONS` may hold the option.
pub fn is_allowed_in_environment(long: &str) -> bool {
    !NOT_IN_NODE_OPTIONS.contains(&long)
}

fn find(name: &str) -> Option<&'static FlagInfo<'static>> {
    let name = if name == "-h" { "--help" } else { name };
    known_flags().iter().find(|info| info.long == name || info.short.is_some_and(|short| name == format!("-{short}")))
}

/// Reads options up to the script, and returns them with the number of words that they took.
fn read_flags(words: &[String]) -> Result<(Vec<Flag>, usize), String> {
    let is_option = |word: &&String| word.starts_with('-') && *word != "-" && *word != "--";
    let (mut flags, mut count) = (Vec::new(), 0);
    while let Some(word) = words.get(count).filter(is_option) {
        count += 1;
        let (typed, mut inline) = match word.split_once('=').filter(|_| word.starts_with("--")) {
            Some((name, value)) => (name, Some(value)),
            None => (word.as_str(), None),
        };
        let mut name = typed.replace('_', "-");
        if let Some((long, value)) = options::unalias(&name) {
            (name, inline) = (long.into(), value.or(inline));
        }
        let next = words.get(count).filter(|next| !next.starts_with('-'));

        if matches!(name.as_str(), "-p" | "--print" | "-pe") {
            flags.extend(find("--print").map(|info| Flag { info, setting: Setting::On }));
            if name != "-pe" && next.is_none() {
                continue;
            }
            name = "--eval".into();
        }
        let opposite =
            || find(&name.strip_prefix("--no-").map_or(name.replacen("--", "--no-", 1), |rest| format!("--{rest}")));
        let (info, setting) = match find(&name) {
            Some(info) if info.kind == FlagInfoKind::Switch => (info, Setting::On),
            Some(info) => {
                // A backslash lets a value start with a dash.
                let separate =
                    next.map(|next| next.strip_prefix('\\').filter(|rest| rest.starts_with('-')).unwrap_or(next));
                let value = inline.map_or(separate, |value| Some(value).filter(|value| !value.is_empty()));
                count += usize::from(inline.is_none());
                (info, Setting::Value(value.ok_or(format!("{word} requires an argument"))?.into()))
            }
            None => match opposite().filter(|info| info.kind == FlagInfoKind::Switch) {
                Some(info) => (info, Setting::Off),
                None if opposite().is_some() => {
                    return Err(format!("{typed} is an invalid negation because it is not a boolean option"));
                }
                None if options::is_unsupported(&name) => {
                    return Err(format!("{typed} is not supported in mote (ERR_NOT_SUPPORTED)"));
                }
                None if name.starts_with("--no-") && options::is_unsupported(&name.replacen("--no-", "--", 1)) => {
                    continue;
                }
                None => {
                    let takes_value = options::without_effect(&name).ok_or_else(|| format!("bad option: {word}"))?;
                    count += usize::from(takes_value && inline.is_none() && next.is_some());
                    continue;
                }
            },
        };
        flags.push(Flag { info, setting });
    }
    Ok((flags, count))
}

/// Hands the flags to argh, keeping only the last of each that cannot repeat.
fn interpret(flags: &[Flag]) -> Result<Options, argh::EarlyExit> {
    if flags.is_empty() {
        return Ok(Options::default());
    }
    let mut words = Vec::new();
    for (index, Flag { info, setting }) in flags.iter().enumerate() {
        let is_overridden = flags[index + 1..].iter().any(|later| later.info.long == info.long);
        match setting {
            _ if is_overridden && info.optionality != Optionality::Repeating => {}
            Setting::On => words.push(info.long),
            Setting::Off => {}
            Setting::Value(value) => words.extend([info.long, value]),
        }
    }
    Options::from_args(&["mote"], &words)
}

/// Gives the value of an environment variable.
type GetVariable<'a> = &'a dyn Fn(&str) -> Option<String>;

fn read_environment_flags(get_variable: GetVariable) -> Result<Vec<Flag>, String> {
    let mut flags = Vec::new();
    for (variable, option) in SWITCH_VARIABLES {
        if get_variable(variable).as_deref() == Some("1") {
            flags.extend(find(option).map(|info| Flag { info, setting: Setting::On }));
        }
    }
    match get_variable("NODE_OPTIONS") {
        Some(text) => Ok([flags, node_options(&text)?].concat()),
        None => Ok(flags),
    }
}

/// Parses a worker's options, after those of its environment.
pub fn parse_options(words: &[String], get_variable: GetVariable) -> Result<Options, String> {
    let flags = [read_environment_flags(get_variable)?, read_flags(words)?.0].concat();
    let options = interpret(&flags).map_err(|early| early.output)?;
    options.validate().map(|()| options)
}

/// Splits at spaces outside double quotes, within which a backslash escapes.
fn node_options(text: &str) -> Result<Vec<Flag>, String> {
    let (mut words, mut is_quoted) = (vec![String::new()], false);
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => is_quoted = !is_quoted,
            ' ' if !is_quoted => words.push(String::new()),
            _ => {
                let literal = if is_quoted && character == '\\' { characters.next() } else { Some(character) };
                words.last_mut().into_iter().for_each(|word| word.extend(literal));
            }
        }
    }
    if is_quoted {
        return Err("invalid value for NODE_OPTIONS (unterminated string)".into());
    }
    words.retain(|word| !word.is_empty());
    let refuse = |name: &str| format!("{name} is not allowed in NODE_OPTIONS");
    let (flags, count) =
        read_flags(&words).map_err(|reason| reason.strip_prefix("bad option: ").map_or(reason.clone(), refuse))?;
    let is_refused = |word: &&String| {
        let name = word.split('=').next().unwrap_or_default();
        matches!(name, "--" | "-pe") || find(name).is_some_and(|info| !is_allowed_in_environment(info.long))
    };
    words.iter().take(count + 1).find(is_refused).map_or(Ok(flags), |word| Err(refuse(word)))
}

/// A later file overrides an earlier one, and the real environment overrides both.
fn load_env_files(options: &Options) -> Result<(), String> {
    let mut variables = std::collections::BTreeMap::new();
    let optional = options.env_file_if_exists.iter().map(|path| (path, false));
    for (path, is_required) in options.env_file.iter().map(|path| (path, true)).chain(optional) {
        match env_file::read(path.as_ref()) {
            Ok(found) => variables.extend(found),
            Err(error) if error.kind() != std::io::ErrorKind::NotFound => return Err(format!("{path}: {error}")),
            Err(_) if is_required => return Err(format!("{path}: not found")),
            Err(_) => drop(platform::write_all(2, format!("{path} not found. Continuing without it.\n").as_bytes())),
        }
    }
    for (name, value) in variables.iter().filter(|(name, _)| std::env::var_os(name).is_none()) {
        env::set(name.as_ref(), Some(value.as_ref()));
    }
    Ok(())
}
