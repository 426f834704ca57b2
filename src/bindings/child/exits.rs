//! Collects the exit statuses of children.

use crate::bindings::prelude::*;
use crate::event_loop::signals::Listener;
use crate::platform::cvt;
use smol::future;
use std::cell::{Cell, RefCell};
use std::io;
use std::sync::{Mutex, MutexGuard};

/// A child of any thread. It has a status only if the reaper of orphans came to it before its owner.
pub struct Registered {
    pub pid: i32,
    pub status: Option<i32>,
}

/// Held across every `clone`, `waitpid` and `kill`, so that no status is lost and no reused id is signalled.
pub fn registry() -> MutexGuard<'static, Vec<Registered>> {
    static CHILDREN: Mutex<Vec<Registered>> = Mutex::new(Vec::new());
    platform::lock(&CHILDREN)
}

/// The id and status of a child that has ended.
fn try_wait(pid: i32) -> io::Result<Option<(i32, i32)>> {
    let mut status = 0;
    // SAFETY: the call writes only the status.
    let ended = cvt(unsafe { libc::waitpid(pid, &mut status, libc::WNOHANG) })?;
    Ok((ended > 0).then_some((ended, status)))
}

/// If the child has ended, forgets it and returns its exit status and the signal that ended it, or 0.
pub fn collect(pid: i32) -> Option<(i32, i32)> {
    let mut children = registry();
    let at = children.iter().position(|child| child.pid == pid)?;
    // It fails only if foreign code took the status.
    let status =
        children[at].status.or_else(|| try_wait(pid).map_or(Some(0), |ended| ended.map(|(_, status)| status)))?;
    children.swap_remove(at);
    Some(if libc::WIFSIGNALED(status) { (0, libc::WTERMSIG(status)) } else { (libc::WEXITSTATUS(status), 0) })
}

pub fn kill(pid: i32, signal: i32) -> io::Result<()> {
    let children = registry();
    if !children.iter().any(|child| child.pid == pid && child.status.is_none()) {
        return Err(io::Error::from_raw_os_error(libc::ESRCH));
    }
    // SAFETY: the call takes plain numbers.
    cvt(unsafe { libc::kill(pid, signal) }).map(drop)
}

struct AsyncFd {
    pid: i32,
    on_exit: Callback,
    keep_alive: KeepAlive,
}

/// This engine's share of the children.
#[derive(Default)]
struct Watcher {
    children: RefCell<Vec<AsyncFd>>,
    task: RefCell<Option<Task<()>>>,
    reaps_orphans: Cell<bool>,
}

/// A worker has ended. Nothing is left to hear of its children, so a thread waits for each.
impl Drop for Watcher {
    fn drop(&mut self) {
        for AsyncFd { pid, .. } in self.children.take() {
            platform::spawn_thread(Box::new(move || _ = super::run::wait(pid, None))).ok();
        }
    }
}

/// Starts to hear of exits. It must come before the child starts, or the signal could be missed.
pub fn listen() -> io::Result<()> {
    let watcher = engine::local::<Watcher>();
    let mut task = watcher.task.borrow_mut();
    if task.is_none() {
        let listener = Listener::new(libc::SIGCHLD)?;
        *task = Some(event_loop::spawn(async move {
            loop {
                // As in libuv, the child's pipes come first. If the signal is here already, they have yet to be polled.
                if future::poll_once(listener.next()).await.is_some() {
                    event_loop::defer(report_exits);
                }
                listener.next().await;
                future::yield_now().await;
                report_exits();
            }
        }));
    }
    Ok(())
}

fn report_exits() {
    let watcher = engine::local::<Watcher>();
    if watcher.reaps_orphans.get() {
        reap_all();
    }
    let mut exits = Vec::new();
    let is_running =
        |child: &AsyncFd| collect(child.pid).map(|status| exits.push((child.on_exit.clone(), status))).is_none();
    watcher.children.borrow_mut().retain(is_running);
    for (on_exit, status) in exits {
        on_exit.call(status);
    }
}

fn reap_all() {
    let mut children = registry();
    while let Ok(Some((pid, status))) = try_wait(-1) {
        if let Some(own) = children.iter_mut().find(|child| child.pid == pid && child.status.is_none()) {
            own.status = Some(status);
        }
    }
}

pub fn watch(pid: i32, on_exit: Callback) {
    engine::local::<Watcher>().children.borrow_mut().push(AsyncFd { pid, on_exit, keep_alive: KeepAlive::new() });
}

pub fn set_referenced(pid: i32, referenced: bool) {
    if let Some(child) = engine::local::<Watcher>().children.borrow().iter().find(|child| child.pid == pid) {
        child.keep_alive.set(referenced);
    }
}

/// Does process 1's duty from now on: collects every child, ours or not. It does not keep the loop alive.
pub fn reap_orphans() -> Result<()> {
    engine::local::<Watcher>().reaps_orphans.set(true);
    listen().syscall("sigaction")?;
    reap_all();
    Ok(())
}
