//! Signals as events on the loop.

use super::reactor::{self, AsyncFd};
use crate::platform::signals::Subscription;
use smol::future;
use std::cell::{Cell, RefCell};
use std::io;
use std::task::{Poll, Waker};

/// Hears each delivery of one signal. When the last listener of a signal stops or drops, its usual effect returns.
#[derive(Default)]
pub struct Listener {
    subscription: RefCell<Option<AsyncFd<Subscription>>>,
    /// The task in `next`, which must poll each new subscription.
    waker: Cell<Option<Waker>>,
}

impl Listener {
    pub fn new(signal: i32) -> io::Result<Self> {
        let listener = Self::default();
        listener.start(signal).map(|()| listener)
    }

    pub fn start(&self, signal: i32) -> io::Result<()> {
        self.subscription.replace(Some(reactor::watch(Subscription::new(signal)?)?));
        self.waker.take().into_iter().for_each(Waker::wake);
        Ok(())
    }

    /// Releases the subscription at once.
    pub fn stop(&self) {
        self.subscription.take();
    }

    /// Waits for the next delivery.
    pub async fn next(&self) {
        future::poll_fn(|context| {
            self.waker.set(Some(context.waker().clone()));
            let Some(subscription) = &*self.subscription.borrow() else { return Poll::Pending };
            while !subscription.get_ref().take() {
                std::task::ready!(subscription.poll_readable(context)).ok();
            }
            Poll::Ready(())
        })
        .await
    }
}
