//! The one task of a socket, which waits for whatever the socket wants next.

use super::{Event, Role, Socket, to_negative_errno};
use crate::bindings::prelude::*;
use rustix::{io::Errno, net::sockopt};
use smol::future;
use std::task::{Context, Poll};
use std::{io, rc::Rc, time::Duration};

/// How long a server rests when it cannot accept, as when descriptors have run out. Clients wait in its backlog.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

struct Readiness {
    can_read: bool,
    can_write: bool,
}

/// Closes the socket when the loop is dropped with the task still in it, as when a worker thread ends.
struct Pump(Rc<Socket>);

impl Drop for Pump {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl Socket {
    fn wants_input(&self) -> bool {
        self.is_reading.get() || self.role.get() == Role::Listening
    }

    fn wants_room(&self) -> bool {
        self.role.get() == Role::Connecting || !self.output.borrow().is_empty()
    }

    pub(super) fn review_keep_alive(&self) {
        let is_active = self.fd.borrow().is_some() && (self.wants_input() || self.wants_room());
        // As in Node, `unref` does not cut a write or a connection attempt short.
        self.keep_alive.set(is_active && (self.is_referenced.get() || self.wants_room()));
    }

    pub(super) fn wake_pump(&self) {
        if let Some(waker) = self.pump_waker.take() {
            waker.wake();
        }
    }

    /// To be called when the socket has come to want something.
    pub(super) fn stir(self: &Rc<Self>) {
        self.review_keep_alive();
        if self.has_pump.replace(true) {
            return self.wake_pump();
        }
        let pump = Pump(self.clone());
        event_loop::spawn(async move { pump.run().await }).detach();
    }

    /// Is ready with `None` once the socket is closed.
    fn poll_readiness(&self, context: &mut Context) -> Poll<Option<io::Result<Readiness>>> {
        if self.audience.borrow().is_none() {
            return Poll::Ready(None);
        }
        let (wants_input, wants_room) = (self.wants_input(), self.wants_room());
        if let (true, Ok(fd)) = (wants_input || wants_room, self.fd()) {
            let mut slot = self.watcher.borrow_mut();
            let watcher = match &mut *slot {
                Some(watcher) => watcher,
                empty => empty.insert(event_loop::reactor::watch(fd)?),
            };
            let can_read = wants_input && watcher.poll_readable(context)?.is_ready();
            let can_write = wants_room && watcher.poll_writable(context)?.is_ready();
            if can_read || can_write {
                return Poll::Ready(Some(Ok(Readiness { can_read, can_write })));
            }
        }
        self.pump_waker.set(Some(context.waker().clone()));
        Poll::Pending
    }

    pub(super) fn finish_connecting(&self, outcome: super::Outcome) {
        self.role.set(Role::Stream);
        self.review_keep_alive();
        self.tell(Event::Connected, to_negative_errno(outcome));
        self.complete_shutdown();
    }

    /// The reactor would not watch the descriptor, so whatever waits for it fails.
    fn give_up(&self, errno: Errno) {
        if self.role.get() == Role::Connecting {
            return self.finish_connecting(Err(errno));
        }
        if self.wants_room() {
            self.finish_writing(Err(errno));
        }
        if self.wants_input() {
            self.end_input(Err(errno));
        }
    }
}

impl Pump {
    async fn run(&self) {
        let socket = &self.0;
        while let Some(readiness) = future::poll_fn(|context| socket.poll_readiness(context)).await {
            // The task is awake, and looks at the socket again before it sleeps.
            socket.pump_waker.take();
            match (readiness, socket.role.get()) {
                (Ok(_), Role::Listening) if socket.accept().is_ok() => {}
                (_, Role::Listening) => event_loop::reactor::pause(ACCEPT_PAUSE).await,
                (Err(error), _) => socket.give_up(platform::errno(error)),
                (Ok(_), Role::Connecting) => {
                    let outcome = socket.fd().and_then(sockopt::socket_error).flatten();
                    let was_reading = socket.is_reading.get();
                    socket.finish_connecting(outcome);
                    if was_reading {
                        event_loop::next_turn().await;
                    }
                }
                (Ok(Readiness { can_read, can_write }), Role::Stream | Role::Refused(_)) => {
                    if can_read {
                        socket.read();
                    }
                    if can_write {
                        socket.flush();
                    }
                }
            }
        }
    }
}
