//! Starts a program. The child shares our memory until it calls `execve`, so starting costs the same at any heap size
//! and needs no overcommit. std's `Command` would fork for a session, an id or a fourth descriptor.

use super::exits::{self, Registered};
use crate::bindings::prelude::*;
use crate::platform::{cvt, packed};
use rustix::io::retry_on_intr;
use rustix::net::{AddressFamily, SocketFlags, SocketType, socketpair};
use rustix::pipe::{PipeFlags, pipe_with};
use rustix::thread::{Gid, Uid, set_thread_gid, set_thread_groups, set_thread_uid};
use std::ffi::{CString, OsStr, c_char, c_int, c_void};
use std::os::fd::{AsRawFd, OwnedFd};
use std::{io, mem, os::unix::ffi::OsStrExt, ptr};

// What a child's descriptor is, other than one of ours.
const IGNORE: i32 = -1;
const PIPE: i32 = -2;

const USUAL_PATH: &[u8] = b"/usr/local/bin:/bin:/usr/bin";
const STACK_BYTES: usize = 64 * 1024;

/// One end of each of a child's pipes, by descriptor number.
pub type Pipes = Vec<Option<OwnedFd>>;

/// What the child is doing. It reports the number through a pipe.
pub mod step {
    pub const SET_UP: u8 = 0;
    pub const CHANGE_DIRECTORY: u8 = 1;
    pub const SET_GID: u8 = 2;
    pub const SET_UID: u8 = 3;
    pub const EXECUTE: u8 = 4;
}

/// Why a child exited with status 1 before it ran the program.
pub struct Failure {
    #[cfg_attr(not(feature = "hardware"), expect(dead_code))]
    pub step: u8,
    pub errno: i32,
}

pub struct Command {
    file: Vec<u8>,
    args: Vec<Buffer>,
    env: Vec<Buffer>,
    cwd: Option<Buffer>,
    stdio: Vec<i32>,
    detached: bool,
    /// Whether the standard input becomes the controlling terminal.
    has_terminal: bool,
    uid: Option<i32>,
    gid: Option<i32>,
}

impl FromJs<'static> for Command {
    fn from_js(ctx: &Ctx, value: Value) -> rquickjs::Result<Self> {
        let List((Buffer(file), args, env, cwd, stdio, detached, uid, gid)) = List::from_js(ctx, value)?;
        Ok(Self { file, args, env, cwd, stdio, detached, has_terminal: false, uid, gid })
    }
}

/// All that the child needs, made beforehand since it must not allocate.
struct Plan<'command> {
    command: &'command Command,
    /// The paths to try in turn.
    programs: Vec<CString>,
    /// The arguments come after one spare place, for running a script that has no `#!` line.
    args: Vec<*const c_char>,
    env: Vec<*const c_char>,
    cwd: Option<CString>,
    sources: Vec<c_int>,
    /// Takes the `Failure`. Shared memory would not do: under QEMU the child is a fork.
    report: c_int,
    step: u8,
}

fn c_strings(all: &[Buffer]) -> io::Result<Vec<CString>> {
    all.iter().map(|text| Ok(CString::new(&text.0[..])?)).collect()
}

impl Command {
    /// Returns our ends, then the child's. They are sockets, as in Node, so either side can read and write.
    pub fn make_pipes(&self) -> io::Result<(Pipes, Pipes)> {
        let make = |&source: &i32| match source {
            PIPE => {
                let (ours, theirs) = socketpair(AddressFamily::UNIX, SocketType::STREAM, SocketFlags::CLOEXEC, None)?;
                Ok((Some(ours), Some(theirs)))
            }
            _ => Ok((None, None)),
        };
        self.stdio.iter().map(make).collect()
    }

    /// The search uses the child's PATH.
    fn programs(&self) -> io::Result<Vec<CString>> {
        if let Some(path) = packed::find_replaced_executable(OsStr::from_bytes(&self.file)) {
            return Ok(vec![CString::new(path)?]);
        }
        if self.file.contains(&b'/') {
            return Ok(vec![CString::new(&self.file[..])?]);
        }
        let path = self.env.iter().find_map(|pair| pair.0.strip_prefix(b"PATH=")).unwrap_or(USUAL_PATH);
        let folders = path.split(|&byte| byte == b':').map(|folder| if folder.is_empty() { b"." } else { folder });
        folders.map(|folder| Ok(CString::new([folder, b"/", &self.file].concat())?)).collect()
    }

    /// Gives the child a new session, with `slave` as its controlling terminal and its standard descriptors.
    #[cfg(feature = "hardware")]
    pub fn set_terminal(&mut self, slave: c_int) {
        (self.stdio, self.detached, self.has_terminal) = (vec![slave; 3], true, true);
    }

    /// Returns the child's id once it runs the program.
    pub fn start(&self, pipes: &Pipes) -> io::Result<i32> {
        let (pid, failure) = self.launch(pipes)?;
        let Some(Failure { errno, .. }) = failure else { return Ok(pid) };
        super::run::wait(pid, None);
        Err(io::Error::from_raw_os_error(errno))
    }

    /// Returns the child's id once it has run the program or failed to. The caller collects it in both cases.
    pub fn launch(&self, pipes: &Pipes) -> io::Result<(i32, Option<Failure>)> {
        // Queued output comes before that of a child that inherits the descriptor.
        self.stdio.iter().copied().for_each(platform::output::flush);
        let (args, env) = (c_strings(&self.args)?, c_strings(&self.env)?);
        let pointers = |all: &[CString]| all.iter().map(|text| text.as_ptr()).chain([ptr::null()]).collect::<Vec<_>>();
        let (failures, report) = pipe_with(PipeFlags::CLOEXEC)?;
        let mut plan = Plan {
            command: self,
            programs: self.programs()?,
            args: [vec![ptr::null()], pointers(&args), vec![ptr::null()]].concat(),
            env: pointers(&env),
            cwd: self.cwd.as_ref().map(|cwd| CString::new(&cwd.0[..])).transpose()?,
            sources: pipes
                .iter()
                .zip(&self.stdio)
                .map(|(pipe, &fd)| pipe.as_ref().map_or(fd, AsRawFd::as_raw_fd))
                .collect(),
            report: report.as_raw_fd(),
            step: step::SET_UP,
        };
        let pid = {
            let mut children = exits::registry();
            let pid = plan.clone_process()?;
            children.push(Registered { pid, status: None });
            pid
        };
        drop(report);
        let mut message = [0; 5];
        let has_failed = retry_on_intr(|| rustix::io::read(&failures, &mut message)) == Ok(message.len());
        let [step, errno @ ..] = message;
        Ok((pid, has_failed.then_some(Failure { step, errno: i32::from_ne_bytes(errno) })))
    }
}

impl Plan<'_> {
    fn clone_process(&mut self) -> io::Result<i32> {
        extern "C" fn child(plan: *mut c_void) -> c_int {
            // SAFETY: the parent's thread is suspended, so the plan is ours alone; `_exit` runs none of its clean-up.
            unsafe {
                let plan = &mut *plan.cast::<Plan>();
                let Err(error) = plan.become_program();
                let mut message = [plan.step; 5];
                message[1..].copy_from_slice(&super::errno(&error).to_ne_bytes());
                libc::write(plan.report, message.as_ptr().cast(), message.len());
                libc::_exit(1)
            }
        }
        let mut stack = Vec::<u128>::with_capacity(STACK_BYTES / size_of::<u128>());
        // SAFETY: the stack and the plan outlast the child's use of them, since CLONE_VFORK holds this thread until
        // then. Signals are blocked so that none of our handlers runs in the child.
        unsafe {
            let top = stack.spare_capacity_mut().as_mut_ptr_range().end.map_addr(|address| address & !15);
            let (mut all, mut before) = (mem::zeroed(), mem::zeroed());
            libc::sigfillset(&mut all);
            libc::pthread_sigmask(libc::SIG_SETMASK, &all, &mut before);
            let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
            let pid = cvt(libc::clone(child, top.cast(), flags, ptr::from_mut(self).cast()));
            libc::pthread_sigmask(libc::SIG_SETMASK, &before, ptr::null_mut());
            pid
        }
    }

    /// Runs in the child, and makes only system calls.
    fn become_program(&mut self) -> io::Result<!> {
        if self.command.detached {
            rustix::process::setsid()?;
        }
        self.place_descriptors()?;
        if self.command.has_terminal {
            rustix::process::ioctl_tiocsctty(platform::borrow_fd(0))?;
        }
        self.step = step::CHANGE_DIRECTORY;
        if let Some(cwd) = &self.cwd {
            rustix::process::chdir(cwd.as_c_str())?;
        }
        self.step = step::SET_GID;
        // libc's own calls would try to change the ids of the parent's threads too.
        let Command { uid, gid, .. } = *self.command;
        if uid.is_some() || gid.is_some() {
            set_thread_groups(&[]).ok();
        }
        if uid == Some(-1) || gid == Some(-1) {
            return Err(io::Error::from_raw_os_error(libc::EINVAL));
        }
        gid.map(|gid| set_thread_gid(Gid::from_raw(gid as u32))).transpose()?;
        self.step = step::SET_UID;
        uid.map(|uid| set_thread_uid(Uid::from_raw(uid as u32))).transpose()?;
        // SAFETY: the child has its own table of handlers and its own mask; a zeroed action is the default one, and a
        // zeroed set is empty.
        unsafe {
            for signal in 1..32 {
                libc::sigaction(signal, &mem::zeroed(), ptr::null_mut());
            }
            libc::pthread_sigmask(libc::SIG_SETMASK, &mem::zeroed(), ptr::null_mut());
        }
        self.step = step::EXECUTE;
        Err(self.execute())
    }

    fn place_descriptors(&mut self) -> io::Result<()> {
        let count = self.sources.len() as c_int;
        // SAFETY: the child has its own table of descriptors, and these calls change nothing else.
        unsafe {
            // Whatever is still needed moves above the numbers that are about to be replaced.
            let move_up = |fd: c_int| {
                if (0..count).contains(&fd) { cvt(libc::fcntl(fd, libc::F_DUPFD_CLOEXEC, count)) } else { Ok(fd) }
            };
            self.report = move_up(self.report)?;
            for source in &mut self.sources {
                *source = move_up(*source)?;
            }
            for (fd, &source) in (0..).zip(&self.sources) {
                let source = match source {
                    IGNORE if fd > 2 => continue,
                    IGNORE => move_up(Self::open_nothing()?)?,
                    _ => source,
                };
                cvt(libc::dup2(source, fd))?;
                // Programs expect their standard descriptors to block.
                if fd <= 2 {
                    rustix::io::ioctl_fionbio(crate::platform::borrow_fd(fd), false).ok();
                }
            }
        }
        Ok(())
    }

    /// Without /dev/null, a pipe that has no writer also reads as empty.
    fn open_nothing() -> io::Result<c_int> {
        use rustix::fs::{Mode, OFlags, open};
        let null = open(c"/dev/null", OFlags::RDWR | OFlags::CLOEXEC, Mode::empty());
        Ok(std::os::fd::IntoRawFd::into_raw_fd(
            null.or_else(|_| pipe_with(PipeFlags::CLOEXEC).map(|(reader, _)| reader))?,
        ))
    }

    /// Returns only if no program could be run.
    fn execute(&mut self) -> io::Error {
        let mut outcome = libc::ENOENT;
        for program in &self.programs {
            // SAFETY: both lists hold C strings that the parent keeps alive, and end with null.
            let run = |path: *const c_char, args: &[*const c_char]| unsafe {
                libc::execve(path, args.as_ptr(), self.env.as_ptr());
                io::Error::last_os_error()
            };
            match super::errno(&run(program.as_ptr(), &self.args[1..])) {
                libc::ENOEXEC => {
                    (self.args[0], self.args[1]) = (c"/bin/sh".as_ptr(), program.as_ptr());
                    return run(self.args[0], &self.args);
                }
                libc::EACCES => outcome = libc::EACCES,
                libc::ENOENT | libc::ENOTDIR if self.programs.len() > 1 => {}
                errno => return io::Error::from_raw_os_error(errno),
            }
        }
        io::Error::from_raw_os_error(outcome)
    }
}
