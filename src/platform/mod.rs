//! The process and the kernel, with no JavaScript in sight.

pub mod accounting;
pub mod address;
#[cfg(target_env = "musl")]
mod allocator;
pub mod cache_directory;
mod clock;
#[cfg(target_env = "musl")]
mod compare;
pub mod counting_allocator;
mod descriptors;
pub mod env;
pub mod env_file;
mod errno;
mod mapped_blocks;
pub mod memory;
pub mod output;
pub mod packed;
mod process;
pub mod resources;
pub mod signals;
pub mod spare_blocks;
pub mod terminal;
mod threads;
pub mod time_zone;
pub mod title;

pub use clock::{monotonic_clock, uptime, wall_clock};
pub use descriptors::{borrow_fd, write_all};
pub use errno::{cvt, errno, to_negative_errno};
pub use process::{abort, executable, exit, replace_process};
pub use threads::{lock, spawn_thread, spawn_thread_with_stack};

/// Puts right what the parent process may have left wrong.
pub fn init() {
    uptime();
    counting_allocator::init();
    descriptors::init();
    env::init();
    terminal::save();
    signals::init();
    std::panic::set_hook(Box::new(|panic| {
        write_all(2, format!("mote has hit a bug: {panic}\n").as_bytes()).ok();
        abort();
    }));
}

/// Unpacks data that the build compressed.
#[cfg(any(feature = "brotli", feature = "crypto", feature = "intl"))]
pub fn inflate(deflated: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    std::io::Read::read_to_end(&mut flate2::bufread::DeflateDecoder::new(deflated), &mut bytes).ok();
    bytes
}
