//! GPIO lines, through version 2 of the character device's interface.

use crate::bindings::prelude::*;
use event_loop::reactor::AsyncFd;
use gpiocdev_uapi::v2::{self, LineConfig, LineEdgeEvent, LineEdgeEventKind, LineFlags, LineRequest, LineValues};
use rustix::io::Errno;
use smol::future;
use std::task::{Context, Poll, ready};
use std::{cell::Cell, cell::RefCell, fs::File, io, rc::Rc};

/// The most edges that the kernel will hold for a program that is busy.
const EDGE_QUEUE: u32 = 1024;
const EDGE_WORDS: usize = size_of::<LineEdgeEvent>() / size_of::<u64>();
const EDGES_PER_TURN: usize = 32;
/// A request's only line.
const ONLY: u64 = 1;

pub fn init(exports: &Exports) {
    exports.function("describeChip", describe_chip);
    exports.function("requestLine", request);
    exports.function("configureLine", |line: Native<Line>, flags: u32, value: bool, debounce: u32| {
        line.control(|file| v2::set_line_config(file, config(flags, value, debounce)))
    });
    exports.function("readLine", |line: Native<Line>| {
        let mut values = LineValues { bits: 0, mask: ONLY };
        line.control(|file| v2::get_line_values(file, &mut values)).map(|()| (values.bits & ONLY) as i32)
    });
    exports.function("writeLine", |line: Native<Line>, value: bool| {
        line.control(|file| v2::set_line_values(file, &LineValues { bits: value.into(), mask: ONLY }))
    });
    exports.function("watchLine", watch);
    exports.function("refLine", |line: Native<Line>, on: bool| line.keep_alive.set(on));
    exports.function("releaseLine", |line: Native<Line>| line.release());
}

struct Line {
    /// The task does not own the descriptor, so that a line is free as soon as it is released.
    file: RefCell<Option<Rc<File>>>,
    watcher: RefCell<Option<AsyncFd<Rc<File>>>>,
    task: Cell<Option<Task<()>>>,
    keep_alive: KeepAlive,
}

fn errno(error: v2::Error) -> Errno {
    match error {
        v2::Error::Os(errno) => Errno::from_raw_os_error(errno.0),
        v2::Error::UnderRead(_) => Errno::IO,
    }
}

impl Line {
    fn control(&self, request: impl FnOnce(&File) -> v2::Result<()>) -> Result<()> {
        let file = self.file.borrow();
        file.as_deref().ok_or(Errno::BADF).and_then(|file| request(file).map_err(errno)).syscall("ioctl")
    }

    fn release(&self) {
        self.keep_alive.set(false);
        self.task.take();
        self.watcher.take();
        self.file.take();
    }

    /// Is ready with the number of words read.
    fn poll_edges(&self, context: &mut Context, words: &mut [u64]) -> Poll<io::Result<usize>> {
        let Some(watcher) = &*self.watcher.borrow() else { return Poll::Pending };
        loop {
            ready!(watcher.poll_readable(context))?;
            match v2::read_event(watcher.get_ref(), words).map_err(errno) {
                Err(Errno::AGAIN | Errno::INTR) => {}
                outcome => return Poll::Ready(Ok(outcome?)),
            }
        }
    }
}

/// The chip's label, and each line's name, consumer and flags.
fn describe_chip(path: OsPath) -> Result<List<(String, Array)>> {
    let chip = File::open(&*path).syscall("open")?;
    let about = v2::get_chip_info(&chip).map_err(errno).syscall("ioctl")?;
    let lines = Array::new(ctx())?;
    for offset in 0..about.num_lines {
        let line = v2::get_line_info(&chip, offset).map_err(errno).syscall("ioctl")?;
        let (name, consumer) = (String::from(&line.name), String::from(&line.consumer));
        lines
            .set(offset as usize, object! { "name": name, "consumer": consumer, "flags": line.flags.bits() as i32 }?)?;
    }
    Ok(List(((&about.label).into(), lines)))
}

fn config(flags: u32, value: bool, debounce: u32) -> LineConfig {
    let mut config = LineConfig { flags: LineFlags::from_bits_truncate(flags.into()), ..Default::default() };
    if config.flags.contains(LineFlags::OUTPUT) {
        config.add_values(&LineValues { bits: value.into(), mask: ONLY });
    } else if debounce > 0 {
        config.add_debounce(debounce, ONLY);
    }
    config
}

fn request(path: OsPath, offset: u32, consumer: Text, flags: u32, value: bool, debounce: u32) -> Result<Native<Line>> {
    let chip = File::open(&*path).syscall("open")?;
    let mut request = LineRequest {
        consumer: (&*consumer).into(),
        config: config(flags, value, debounce),
        num_lines: 1,
        event_buffer_size: EDGE_QUEUE,
        ..Default::default()
    };
    request.offsets.set(0, offset);
    let file = v2::get_line(&chip, request).map_err(errno).syscall("ioctl")?;
    Ok(Native::new(Line {
        file: RefCell::new(Some(Rc::new(file))),
        watcher: RefCell::default(),
        task: Cell::default(),
        keep_alive: KeepAlive::unreferenced(),
    }))
}

/// Calls `on_edge` with whether an edge rose, its time in seconds and nanoseconds, and its number.
fn watch(line: Native<Line>, on_edge: Callback, on_error: Callback) -> Result<()> {
    let file = line.file.borrow().clone().ok_or(Errno::BADF).syscall("watch")?;
    rustix::io::ioctl_fionbio(&file, true).syscall("watch")?;
    line.watcher.replace(Some(event_loop::reactor::watch(file).syscall("watch")?));
    let source = line.clone();
    line.task.set(Some(event_loop::spawn(async move {
        let mut words = [0; EDGE_WORDS * EDGES_PER_TURN];
        loop {
            let length = match future::poll_fn(|context| source.poll_edges(context, &mut words)).await {
                Ok(length) => length,
                Err(error) => break on_error.queue((Error::system(error, "read", None),)),
            };
            for edge in
                words[..length].as_chunks::<EDGE_WORDS>().0.iter().flat_map(|words| LineEdgeEvent::from_slice(words))
            {
                let (seconds, nanoseconds) = (edge.timestamp_ns / 1_000_000_000, edge.timestamp_ns % 1_000_000_000);
                let is_rising = edge.kind == LineEdgeEventKind::RisingEdge as u32;
                on_edge.call((is_rising, seconds as f64, nanoseconds as f64, f64::from(edge.line_seqno)));
            }
        }
    })));
    Ok(())
}
