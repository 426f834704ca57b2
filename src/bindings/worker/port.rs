//! Message ports: queues of serialised values, each with an owner that may change threads.

use crate::bindings::prelude::*;
use crate::engine::shared_memory::SharedMemory;
use crate::platform::accounting::{self, Charge};
use crate::platform::{counting_allocator::get_uncounted_size, lock};
use std::os::fd::{BorrowedFd, IntoRawFd, OwnedFd};
use std::sync::{Arc, Mutex, Weak};
use std::task::{Poll, Waker};
use std::{cell::Cell, cell::RefCell, collections::VecDeque};

/// How many messages one port delivers before the loop's other phases get a turn.
const MESSAGES_PER_TURN: usize = 1000;
/// An empty queue keeps capacity for this many messages.
const MAX_IDLE_CAPACITY: usize = 64;

pub fn init(exports: &Exports) {
    exports.function("newChannel", || Vec::from(Endpoint::pair().map(Port::new)));
    exports.function("joinBroadcast", |name: OwnedText| Port::new(Endpoint::broadcast(name.0)));
    exports.function("nameThread", name_thread);
    exports.function("routeToThread", route_to_thread);
    exports.function("post", post);
    exports.function("receive", receive);
    exports.function("watchPort", watch);
    exports.function("wakePort", |port: Native<Port>| port.with_inbox(Inbox::ring));
    exports.function("isDrained", |port: Native<Port>| {
        port.with_inbox(|inbox| inbox.is_closed && inbox.messages.is_empty())
    });
    exports.function("refPort", |port: Native<Port>, referenced: bool| port.keep_alive.set(referenced));
    exports.function("closePort", close);
    exports.function("storeDescriptor", store_descriptor);
    exports.function("takeDescriptor", |port: Native<Port>| {
        port.with_inbox(|inbox| inbox.descriptor.take()).flatten().map(OwnedFd::into_raw_fd)
    });
}

/// Until it is read, a message counts against its sender's limit.
struct Message {
    bytes: Vec<u8>,
    shared: Vec<SharedMemory>,
    ports: Vec<Endpoint>,
    _charge: Charge,
}

impl Message {
    fn new(bytes: Vec<u8>, shared: Vec<SharedMemory>, ports: Vec<Endpoint>) -> Self {
        // The message's own size is charged as well, so that the queue has room to double.
        let _charge = Charge::new(get_uncounted_size(bytes.capacity()) + size_of::<Self>());
        Self { bytes, shared, ports, _charge }
    }
}

#[derive(Default)]
struct Inbox {
    messages: VecDeque<Message>,
    is_closed: bool,
    /// The owner's port was garbage, so nothing will be read or sent.
    is_abandoned: bool,
    has_news: bool,
    owner: Option<Waker>,
    /// A socket in transit, which closes with the inbox if no thread takes it.
    descriptor: Option<OwnedFd>,
}

impl Inbox {
    fn take_message(&mut self) -> Option<Message> {
        if self.messages.len() == 1 {
            self.messages.shrink_to(MAX_IDLE_CAPACITY);
        }
        self.messages.pop_front()
    }

    fn ring(&mut self) {
        self.has_news = true;
        self.owner.take().into_iter().for_each(Waker::wake);
    }
}

type SharedInbox = Arc<Mutex<Inbox>>;

static BROADCAST_MEMBERS: Mutex<Vec<(String, SharedInbox)>> = Mutex::new(Vec::new());

/// The inbox on which each thread can be reached, by the thread's id.
static THREADS: Mutex<Vec<(f64, Weak<Mutex<Inbox>>)>> = Mutex::new(Vec::new());

enum Audience {
    Peer(SharedInbox),
    /// Another channel's inbox, which stays open when this endpoint goes.
    Thread(SharedInbox),
    Broadcast(String),
}

/// The part of a port that can go to another thread. Dropping it closes the channel.
pub struct Endpoint {
    inbox: SharedInbox,
    audience: Audience,
}

impl Endpoint {
    pub fn pair() -> [Self; 2] {
        let [one, other] = <[SharedInbox; 2]>::default();
        [
            Self { inbox: one.clone(), audience: Audience::Peer(other.clone()) },
            Self { inbox: other, audience: Audience::Peer(one) },
        ]
    }

    fn broadcast(name: String) -> Self {
        let inbox = SharedInbox::default();
        lock(&BROADCAST_MEMBERS).push((name.clone(), inbox.clone()));
        Self { inbox, audience: Audience::Broadcast(name) }
    }

    /// Returns how many inboxes get a copy of each message, beside the original.
    fn count_copies(&self) -> usize {
        let Audience::Broadcast(own_name) = &self.audience else { return 0 };
        lock(&BROADCAST_MEMBERS).iter().filter(|(name, _)| name == own_name).count() - 1
    }

    fn send(&self, message: Message) {
        let deliver = |inbox: &SharedInbox, message| {
            let mut inbox = lock(inbox);
            if inbox.is_closed {
                // Dropped by the caller, outside the lock, since it may hold ports.
                return Some(message);
            }
            inbox.messages.push_back(message);
            inbox.ring();
            None
        };
        match &self.audience {
            Audience::Peer(peer) | Audience::Thread(peer) => drop(deliver(peer, message)),
            Audience::Broadcast(own_name) => {
                for (name, inbox) in lock(&BROADCAST_MEMBERS).iter() {
                    if name == own_name && !Arc::ptr_eq(inbox, &self.inbox) {
                        deliver(inbox, Message::new(message.bytes.clone(), message.shared.clone(), Vec::new()));
                    }
                }
            }
        }
    }
}

impl Drop for Endpoint {
    fn drop(&mut self) {
        let close = |inbox: &SharedInbox| {
            let mut inbox = lock(inbox);
            inbox.is_closed = true;
            inbox.ring();
        };
        close(&self.inbox);
        match &self.audience {
            Audience::Peer(peer) => close(peer),
            Audience::Thread(_) => {}
            Audience::Broadcast(_) => lock(&BROADCAST_MEMBERS).retain(|(_, inbox)| !Arc::ptr_eq(inbox, &self.inbox)),
        }
        let mut unread = std::mem::take(&mut lock(&self.inbox).messages);
        // Ports in ports may nest deeper than the stack, so each is emptied before it drops.
        while let Some(message) = unread.pop_front() {
            message.ports.iter().for_each(|port| unread.append(&mut lock(&port.inbox).messages));
        }
    }
}

/// An endpoint in one engine.
pub struct Port {
    endpoint: RefCell<Option<Endpoint>>,
    watcher: Cell<Option<Task<()>>>,
    keep_alive: KeepAlive,
}

impl Port {
    pub fn new(endpoint: Endpoint) -> Native<Self> {
        Native::new(Self {
            endpoint: Some(endpoint).into(),
            watcher: Cell::new(None),
            keep_alive: KeepAlive::unreferenced(),
        })
    }

    fn with_inbox<R>(&self, body: impl FnOnce(&mut Inbox) -> R) -> Option<R> {
        self.endpoint.borrow().as_ref().map(|endpoint| body(&mut lock(&endpoint.inbox)))
    }

    fn detach(&self) -> Option<Endpoint> {
        self.keep_alive.set(false);
        self.watcher.take();
        self.endpoint.take()
    }
}

/// The endpoints of ports that were garbage. Their peers must not see a collection, so each stays open until its peer
/// is done too, or the engine ends.
#[derive(Default)]
struct Abandoned(RefCell<Vec<Endpoint>>);

impl Drop for Port {
    fn drop(&mut self) {
        let has_audience = |endpoint: &Endpoint| {
            let Audience::Peer(peer) = &endpoint.audience else { return false };
            let peer = lock(peer);
            !peer.is_closed && !peer.is_abandoned
        };
        let Some(endpoint) = self.endpoint.take().filter(has_audience) else { return };
        lock(&endpoint.inbox).is_abandoned = true;
        let abandoned = engine::local::<Abandoned>();
        let mut all = abandoned.0.borrow_mut();
        // Swept each time that it has doubled.
        if all.len() == all.capacity() {
            all.retain(has_audience);
            let count = all.len();
            all.reserve(count);
        }
        all.push(endpoint);
    }
}

/// Lets any thread send to the other end of `port`.
fn name_thread(port: Native<Port>, id: f64) {
    if let Some(Endpoint { audience: Audience::Peer(peer), .. }) = &*port.endpoint.borrow() {
        let mut threads = lock(&THREADS);
        threads.retain(|(_, inbox)| inbox.strong_count() > 0);
        threads.push((id, Arc::downgrade(peer)));
    }
}

fn route_to_thread(id: f64) -> Option<Native<Port>> {
    let inbox = lock(&THREADS).iter().find(|thread| thread.0 == id)?.1.upgrade()?;
    Some(Port::new(Endpoint { inbox: SharedInbox::default(), audience: Audience::Thread(inbox) }))
}

/// Stores a duplicate of `fd` in `port`, for the thread that receives the port.
fn store_descriptor(port: Native<Port>, fd: u32) -> Result<()> {
    // SAFETY: the caller's socket keeps `fd` open during this call, and the cast of a valid descriptor is not -1.
    let duplicate = unsafe { BorrowedFd::borrow_raw(fd.cast_signed()) }.try_clone_to_owned().syscall("dup")?;
    port.with_inbox(|inbox| inbox.descriptor = Some(duplicate));
    Ok(())
}

/// Sends a message. The `ports` leave this engine. Returns false if one of them is the message's own target.
fn post(port: Native<Port>, bytes: Buffer, shared: Vec<Value>, ports: Vec<Native<Port>>) -> Result<bool> {
    let shared = shared.into_iter().map(SharedMemory::of).collect::<Result<_>>()?;
    let copy_count = port.endpoint.borrow().as_ref().map_or(0, Endpoint::count_copies);
    accounting::allocate_within_limit(bytes.0.len().saturating_mul(copy_count), &mut || true).map_err(|_| {
        Error::range_error("Unread messages have reached the memory limit").with_code("ERR_MEMORY_ALLOCATION_FAILED")
    })?;
    let message = Message::new(bytes.0, shared, ports.iter().filter_map(|port| port.detach()).collect());
    let Some(endpoint) = &*port.endpoint.borrow() else { return Ok(true) };
    // A port that is sent to itself could never be read or freed.
    let is_target =
        |sent: &Endpoint| matches!(&endpoint.audience, Audience::Peer(peer) if Arc::ptr_eq(peer, &sent.inbox));
    Ok((!message.ports.iter().any(is_target)).then(|| endpoint.send(message)).is_some())
}

/// The next message as `[bytes, shared buffers, ports]`.
fn receive(port: Native<Port>) -> Result<Option<impl IntoJs<'static>>> {
    let Some(message) = port.with_inbox(Inbox::take_message).flatten() else { return Ok(None) };
    let shared = message.shared.iter().map(SharedMemory::to_buffer).collect::<Result<Vec<_>>>()?;
    Ok(Some(List((Buffer(message.bytes), shared, message.ports.into_iter().map(Port::new).collect::<Vec<_>>()))))
}

/// Calls `on_news` when a message or the end arrives, and again for as long as it returns true.
fn watch(port: Native<Port>, on_news: Callback) {
    let Some(inbox) = port.endpoint.borrow().as_ref().map(|endpoint| endpoint.inbox.clone()) else { return };
    lock(&inbox).has_news = true;
    let task = event_loop::spawn(async move {
        loop {
            smol::future::poll_fn(|context| {
                let mut inbox = lock(&inbox);
                inbox.owner = Some(context.waker().clone());
                if std::mem::take(&mut inbox.has_news) { Poll::Ready(()) } else { Poll::Pending }
            })
            .await;
            // A listener that throws has still taken its message.
            let wants_more =
                |_| !event_loop::is_stopped() && on_news.call(()).is_none_or(|more| more.as_bool() == Some(true));
            if (0..MESSAGES_PER_TURN).all(wants_more) {
                lock(&inbox).has_news = true;
            }
            event_loop::next_turn().await;
        }
    });
    port.watcher.set(Some(task));
}

fn close(port: Native<Port>, on_closed: Option<Callback>) {
    port.detach();
    on_closed.into_iter().for_each(|callback| callback.queue_close(()));
}
