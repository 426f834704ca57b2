//! Runs a child to its end, without the loop.

use super::launch::{Command, Pipes};
use super::{errno, exits};
use crate::bindings::prelude::*;
use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::net::{self, RecvFlags, SendFlags};
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
use std::time::{Duration, Instant};

const READ_BYTES: usize = 64 * 1024;
const LONGEST_PAUSE: Duration = Duration::from_millis(10);

/// The id, or 0; the exit status; the signal, or 0; an errno, or 0; and what each pipe gave.
type Outcome = List<(i32, i32, i32, i32, Vec<Option<Buffer>>)>;

/// A `timeout` of 0 is none. `max_output` counts all pipes together.
pub fn run(command: Command, input: Option<Buffer>, timeout: f64, max_output: f64, kill_signal: i32) -> Outcome {
    let started = command.make_pipes().and_then(|(ours, theirs)| Ok((command.start(&theirs)?, ours)));
    let (pid, pipes) = match started {
        Ok(started) => started,
        Err(error) => return List((0, 0, 0, errno(&error), Vec::new())),
    };
    let deadline = Instant::now().checked_add(Duration::from_millis(timeout as u64)).filter(|_| timeout > 0.0);
    let mut outputs: Vec<_> = pipes.iter().map(|pipe| pipe.as_ref().map(|_| Buffer::default())).collect();
    let mut exchange =
        Exchange { pipes, outputs: &mut outputs, input: input.as_ref().map_or(&[], |input| &input.0), failure: None };

    let ending =
        exchange.finish(deadline, max_output as usize).and_then(|()| wait(pid, deadline).ok_or(Errno::TIMEDOUT));
    let failure = ending.err().or(exchange.failure).map_or(0, Errno::raw_os_error);
    let (status, signal) = ending.unwrap_or_else(|_| {
        exits::kill(pid, kill_signal).or_else(|_| exits::kill(pid, libc::SIGKILL)).ok();
        exchange.pipes.clear();
        wait(pid, None).unwrap_or_default()
    });
    List((pid, status, signal, failure, outputs))
}

/// Returns the exit status and the signal, or `None` at the deadline.
pub fn wait(pid: i32, deadline: Option<Instant>) -> Option<(i32, i32)> {
    let mut pause = Duration::from_micros(50);
    loop {
        match deadline {
            // This leaves the status for `collect`, which takes it under the registry's lock.
            None => drop(waitid(WaitId::Pid(Pid::from_raw(pid)?), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT)),
            Some(deadline) => std::thread::sleep(pause.min(deadline.saturating_duration_since(Instant::now()))),
        }
        let ending = exits::collect(pid);
        if ending.is_some() || deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return ending;
        }
        pause = LONGEST_PAUSE.min(pause * 2);
    }
}

struct Exchange<'run> {
    /// Those that are still open. The first takes the input, and the rest give output.
    pipes: Pipes,
    outputs: &'run mut [Option<Buffer>],
    input: &'run [u8],
    /// Something that went wrong but is no reason to end the child.
    failure: Option<Errno>,
}

impl Exchange<'_> {
    /// Goes on until every pipe has closed.
    fn finish(&mut self, deadline: Option<Instant>, max_output: usize) -> rustix::io::Result<()> {
        loop {
            self.send();
            let interest = |index| if index == 0 { PollFlags::OUT } else { PollFlags::IN };
            let open = self
                .pipes
                .iter()
                .enumerate()
                .filter_map(|(index, pipe)| Some(PollFd::new(pipe.as_ref()?, interest(index))));
            let mut open: Vec<_> = open.collect();
            if open.is_empty() {
                return Ok(());
            }
            let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            if left == Some(Duration::ZERO) {
                return Err(Errno::TIMEDOUT);
            }
            poll(&mut open, left.and_then(|left| Timespec::try_from(left).ok()).as_ref()).ok();
            self.receive()?;
            if self.outputs.iter().flatten().map(|output| output.0.len()).sum::<usize>() > max_output {
                return Err(Errno::NOBUFS);
            }
        }
    }

    fn send(&mut self) {
        let Some(Some(pipe)) = self.pipes.first() else { return };
        while !self.input.is_empty() {
            match net::send(pipe, self.input, SendFlags::DONTWAIT | SendFlags::NOSIGNAL) {
                Ok(count) => self.input = &self.input[count..],
                Err(Errno::AGAIN | Errno::INTR) => return,
                Err(errno) => (self.failure, self.input) = (Some(errno), &[]),
            }
        }
        self.pipes[0] = None;
    }

    fn receive(&mut self) -> rustix::io::Result<()> {
        for (slot, output) in self.pipes.iter_mut().zip(self.outputs.iter_mut()).skip(1) {
            let (Some(pipe), Some(Buffer(output))) = (&*slot, output) else { continue };
            platform::accounting::reserve_amortized(output, READ_BYTES)?;
            match net::recv(pipe, spare_capacity(output), RecvFlags::DONTWAIT) {
                Ok((1.., _)) | Err(Errno::AGAIN | Errno::INTR) => {}
                _ => *slot = None,
            }
        }
        Ok(())
    }
}
