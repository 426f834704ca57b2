//! Streams on a descriptor: TCP and Unix sockets, pipes and terminals. `builtins/types/socket.d.ts` has the contract.

mod block_list;
mod input;
mod options;
mod output;
mod pump;

use crate::bindings::prelude::*;
use event_loop::reactor::AsyncFd;
use platform::{address, to_negative_errno};
use rustix::io::Errno;
use rustix::net::{self, AddressFamily, SocketAddrAny, SocketFlags, SocketType, addr::SocketAddrArg, sockopt};
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::{net::IpAddr, rc::Rc, task::Waker};

pub fn init(exports: &Exports) {
    exports.function("unopened", || Native::new(Socket::new(None, Kind::Tcp)));
    exports.function("open", open);
    exports.function("create", |socket: Handle, family: u8| to_negative_errno(socket.create(family)));
    exports.function("attach", |socket: Handle, target: Value, on_event: Callback| {
        socket.audience.replace(Some(Rc::new(Audience { target, on_event })));
    });
    exports.function("kind", |socket: Handle| ["tcp", "unix", "udp", "pipe", "tty"][socket.kind.get() as usize]);
    exports.function("fd", fd);
    exports.function("bind", |socket: Handle, address: Text, port: u16, ipv6_only: bool, reuse_port: bool| {
        to_negative_errno(socket.bind(&address, port, ipv6_only, reuse_port))
    });
    exports.function("listen", |socket: Handle, backlog: i32| to_negative_errno(socket.0.listen(backlog)));
    exports.function("connect", |socket: Handle, address: Text, port: u16| {
        to_negative_errno(socket.0.connect(&address, port))
    });
    exports.function("shutdown", |socket: Handle, done: Callback| socket.0.shut_down(done));
    exports.function("close", |socket: Handle, done: Option<Callback>| {
        socket.close();
        done.into_iter().for_each(queue_close_callback);
    });
    exports.function("setReferenced", |socket: Handle, on: bool| {
        socket.is_referenced.set(on);
        socket.review_keep_alive();
    });
    exports.function("ipVersion", |text: Text| {
        address::parse_ip(&text).map_or(0, |(ip, _)| if ip.is_ipv4() { 4 } else { 6 })
    });
    exports.function("parseIp", parse_ip);
    block_list::init(exports);
    input::init(exports);
    output::init(exports);
    options::init(exports);
}

type Handle = Native<Socket>;
type Outcome<T = ()> = rustix::io::Result<T>;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Tcp,
    Unix,
    Udp,
    Pipe,
    Terminal,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Stream,
    Connecting,
    /// `connect` has failed, and the failure has yet to be reported.
    Refused(Errno),
    Listening,
}

/// What `on_event` is told, as in `builtins/node/net/handle.js`.
#[derive(Clone, Copy)]
enum Event {
    Drained,
    Connected,
    Accepted,
    Ended,
}

struct Audience {
    target: Value,
    on_event: Callback,
}

/// What few sockets have.
#[derive(Default)]
struct Extras {
    /// The socket file that `bind` made and `close` removes.
    file: OnceCell<String>,
    /// The standard descriptor of which this socket has a duplicate.
    standard_fd: OnceCell<RawFd>,
    received_fds: OnceCell<RefCell<VecDeque<OwnedFd>>>,
    on_shutdown: Cell<Option<Callback>>,
}

struct Socket {
    fd: RefCell<Option<Rc<OwnedFd>>>,
    /// Made on the first wait, so that a socket that never waits does not start the reactor.
    watcher: RefCell<Option<AsyncFd<Rc<OwnedFd>>>>,
    kind: Cell<Kind>,
    role: Cell<Role>,
    is_reading: Cell<bool>,
    is_referenced: Cell<bool>,
    /// Whether writes finish before they return.
    is_blocking: Cell<bool>,
    has_pump: Cell<bool>,
    pump_waker: Cell<Option<Waker>>,
    keep_alive: KeepAlive,
    audience: RefCell<Option<Rc<Audience>>>,
    output: RefCell<output::Queue>,
    extras: OnceCell<Box<Extras>>,
}

const NEW_SOCKET: SocketFlags = SocketFlags::NONBLOCK.union(SocketFlags::CLOEXEC);

impl Socket {
    fn new(fd: Option<OwnedFd>, kind: Kind) -> Self {
        Self {
            fd: RefCell::new(fd.map(Rc::new)),
            watcher: RefCell::default(),
            kind: Cell::new(kind),
            role: Cell::new(Role::Stream),
            is_reading: Cell::new(false),
            is_referenced: Cell::new(true),
            is_blocking: Cell::new(false),
            has_pump: Cell::new(false),
            pump_waker: Cell::new(None),
            keep_alive: KeepAlive::unreferenced(),
            audience: RefCell::default(),
            output: RefCell::default(),
            extras: OnceCell::new(),
        }
    }

    /// Not to be held while JavaScript runs, as that would put off a `close`.
    fn fd(&self) -> Outcome<Rc<OwnedFd>> {
        self.fd.borrow().clone().ok_or(Errno::BADF)
    }

    fn is_socket(&self) -> bool {
        !matches!(self.kind.get(), Kind::Pipe | Kind::Terminal)
    }

    fn extras(&self) -> &Extras {
        self.extras.get_or_init(Box::default)
    }

    fn drop_descriptor(&self) {
        self.watcher.take();
        self.fd.take();
        self.role.set(Role::Stream);
        self.review_keep_alive();
    }

    fn create(&self, family: u8) -> Outcome {
        self.drop_descriptor();
        let (family, kind) = match family {
            4 => (AddressFamily::INET, Kind::Tcp),
            6 => (AddressFamily::INET6, Kind::Tcp),
            _ => (AddressFamily::UNIX, Kind::Unix),
        };
        self.fd.replace(Some(Rc::new(net::socket_with(family, SocketType::STREAM, NEW_SOCKET, None)?)));
        self.kind.set(kind);
        Ok(())
    }

    fn parse_address(&self, text: &str, port: u16) -> Outcome<SocketAddrAny> {
        if self.kind.get() != Kind::Unix {
            return Ok(address::parse(text, port)?.as_any());
        }
        address::parse_unix(text).map(|address| address.as_any()).map_err(|_| Errno::INVAL)
    }

    fn bind(&self, text: &str, port: u16, ipv6_only: bool, reuse_port: bool) -> Outcome {
        let (fd, address) = (self.fd()?, self.parse_address(text, port)?);
        if self.kind.get() == Kind::Tcp {
            sockopt::set_socket_reuseaddr(&fd, true)?;
            if reuse_port {
                sockopt::set_socket_reuseport(&fd, true)?;
            }
            if address.address_family() == AddressFamily::INET6 {
                sockopt::set_ipv6_v6only(&fd, ipv6_only)?;
            }
        }
        net::bind(&fd, &address)?;
        if self.kind.get() == Kind::Unix && !text.starts_with('\0') {
            self.extras().file.get_or_init(|| text.to_owned());
        }
        Ok(())
    }

    fn listen(self: &Rc<Self>, backlog: i32) -> Outcome {
        let fd = self.fd()?;
        event_loop::reactor::start().map_err(|_| Errno::MFILE)?;
        net::listen(&fd, backlog).map_err(|errno| if errno == Errno::NOTSOCK { Errno::INVAL } else { errno })?;
        rustix::io::ioctl_fionbio(&fd, true)?;
        self.role.set(Role::Listening);
        self.stir();
        Ok(())
    }

    /// As in libuv, a refusal and every failure of a Unix socket's system call are events; other errors are returned.
    fn connect(self: &Rc<Self>, text: &str, port: u16) -> Outcome {
        let is_tcp = self.kind.get() == Kind::Tcp;
        if is_tcp && self.role.get() != Role::Stream {
            return Err(Errno::ALREADY);
        }
        match net::connect(self.fd()?, &self.parse_address(text, port)?) {
            Ok(()) | Err(Errno::INPROGRESS) => {
                self.role.set(Role::Connecting);
                self.stir();
            }
            Err(errno) if is_tcp && errno != Errno::CONNREFUSED => return Err(errno),
            Err(errno) => {
                self.role.set(Role::Refused(errno));
                self.schedule_task(|socket| {
                    if let Role::Refused(errno) = socket.role.get() {
                        socket.finish_connecting(Err(errno));
                    }
                });
            }
        }
        Ok(())
    }

    /// Ends the output after the current callback. If the socket closes first, `done` is not called.
    fn shut_down(self: &Rc<Self>, done: Callback) {
        self.extras().on_shutdown.set(Some(done));
        self.schedule_task(Self::complete_shutdown);
    }

    /// A connection attempt comes first.
    fn complete_shutdown(&self) {
        let extras = self.extras.get().filter(|_| self.role.get() == Role::Stream);
        if let Some(done) = extras.and_then(|extras| extras.on_shutdown.take()) {
            done.call((to_negative_errno(self.fd().and_then(|fd| net::shutdown(fd, net::Shutdown::Write))),));
        }
    }

    /// Runs `job` after the current callback and before the loop next polls, as libuv runs pending callbacks.
    fn schedule_task(self: &Rc<Self>, job: impl FnOnce(&Self) + 'static) {
        let (socket, keep_alive) = (self.clone(), KeepAlive::new());
        event_loop::spawn(async move {
            drop(keep_alive);
            job(&socket);
        })
        .detach();
    }

    fn close(&self) {
        if let Some(extras) = self.extras.get().filter(|_| self.fd.borrow().is_some()) {
            extras.file.get().map(rustix::fs::unlink);
            extras.received_fds.get().map(RefCell::take);
            extras.on_shutdown.take();
        }
        self.is_reading.set(false);
        self.output.borrow_mut().clear();
        self.drop_descriptor();
        self.audience.take();
        self.wake_pump();
    }

    fn tell(&self, event: Event, value: impl IntoJs<'static>) {
        let Some(audience) = self.audience.borrow().clone() else { return };
        audience.on_event.call((audience.target.clone(), event as i32, value));
    }
}

#[derive(Default)]
struct CloseCallbacks(RefCell<Vec<Callback>>);

/// As in libuv, the handles that close in one turn of the loop report it in reverse order.
fn queue_close_callback(done: Callback) {
    let queue = engine::local::<CloseCallbacks>();
    queue.0.borrow_mut().push(done);
    if queue.0.borrow().len() == 1 {
        event_loop::defer_close(move || queue.0.take().into_iter().rev().for_each(|done| drop(done.call(()))));
    }
}

fn open(number: RawFd, duplicate: bool) -> Result<Handle> {
    use rustix::fs::FileType;
    platform::output::flush(number);
    let borrowed = platform::borrow_fd(number);
    let kind = match FileType::from_raw_mode(rustix::fs::fstat(borrowed).syscall("open")?.st_mode) {
        FileType::Socket if sockopt::socket_domain(borrowed) == Ok(AddressFamily::UNIX) => Kind::Unix,
        FileType::Socket if sockopt::socket_type(borrowed) == Ok(SocketType::DGRAM) => Kind::Udp,
        FileType::Socket => Kind::Tcp,
        FileType::Fifo => Kind::Pipe,
        FileType::CharacterDevice if rustix::termios::isatty(borrowed) => Kind::Terminal,
        _ => return Err(Errno::INVAL).syscall("open"),
    };
    if number > 2 && !duplicate {
        // SAFETY: the descriptor is open, and the caller hands it over.
        return Ok(Native::new(Socket::new(Some(unsafe { OwnedFd::from_raw_fd(number) }), kind)));
    }
    let socket = Socket::new(Some(rustix::io::fcntl_dupfd_cloexec(borrowed, 3).syscall("open")?), kind);
    if !duplicate {
        socket.extras().standard_fd.get_or_init(|| number);
    }
    Ok(Native::new(socket))
}

fn fd(socket: Handle) -> RawFd {
    let standard = socket.extras.get().and_then(|extras| extras.standard_fd.get().copied());
    socket.fd().map_or(-1, |fd| standard.unwrap_or(fd.as_raw_fd()))
}

fn parse_ip(text: Text) -> Option<List<(String, String)>> {
    let (ip, _) = address::parse_ip(&text)?;
    let wide = match ip {
        IpAddr::V4(ip) => ip.to_ipv6_mapped(),
        IpAddr::V6(ip) => ip,
    };
    let (high, low) = ((wide.to_bits() >> 64) as u64, wide.to_bits() as u64);
    Some(List((ip.to_string(), format!("{high:016x}{low:016x}"))))
}
