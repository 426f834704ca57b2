//! Facts about the machine and the user. None needs /proc or /etc, except the list of processors and the account.

use crate::bindings::prelude::*;
use crate::platform::{cvt, memory};
use rustix::process::{Pid, getegid, geteuid, getpriority_process, setpriority_process};
use std::ffi::{CStr, c_char};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::{fs, io, iter, ptr, thread};

pub fn init(exports: &Exports) {
    exports.function("uname", uname);
    exports.function("totalMemory", || memory::total() as f64);
    exports.function("freeMemory", || memory::free() as f64);
    exports.function("uptime", uptime);
    exports.function("loadAverage", load_average);
    exports.function("availableParallelism", || thread::available_parallelism().map_or(1, usize::from));
    exports.function("cpus", cpus);
    exports.function("interfaces", interfaces);
    exports.function("account", account);
    exports.function("accountIds", account_ids);
    exports.function("getPriority", |pid: i32| getpriority_process(to_pid(pid)?).syscall("getpriority"));
    exports.function("setPriority", |pid: i32, priority: i32| {
        setpriority_process(to_pid(pid)?, priority).syscall("setpriority")
    });
}

fn to_pid(pid: i32) -> Result<Option<Pid>> {
    if pid < 0 { Err(rustix::io::Errno::SRCH).syscall("getpriority") } else { Ok(Pid::from_raw(pid)) }
}

fn uname() -> Vec<String> {
    let system = rustix::system::uname();
    let fields = [system.sysname(), system.nodename(), system.release(), system.version(), system.machine()];
    fields.map(|field| field.to_string_lossy().into_owned()).into()
}

fn hundredths(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

fn uptime() -> f64 {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::Boottime);
    hundredths(time.tv_sec as f64 + time.tv_nsec as f64 / 1e9)
}

fn load_average() -> Vec<f64> {
    rustix::system::sysinfo().loads.map(|load| hundredths(load as f64 / 65536.0)).into()
}

/// Each processor's model, speed in MHz, and times in milliseconds in the order of /proc/stat.
fn cpus() -> Vec<List<(String, u32, Vec<f64>)>> {
    let [counters, details] = ["/proc/stat", "/proc/cpuinfo"].map(|path| fs::read_to_string(path).unwrap_or_default());
    let values_of = |key: &str| -> Vec<&str> {
        let pairs = details.lines().filter_map(|line| line.split_once(':'));
        pairs.filter(|(name, _)| name.trim_end() == key).map(|(_, value)| value.trim()).collect()
    };
    // ARM and RISC-V kernels often name only the board or the core.
    let models =
        ["model name", "uarch", "Hardware", "Model"].into_iter().map(values_of).find(|found| !found.is_empty());
    let models = models.unwrap_or_default();
    let milliseconds_per_tick = 1000 / rustix::param::clock_ticks_per_second().max(1);
    let describe = |line: &str| {
        let (number, ticks) = line.strip_prefix("cpu")?.split_once(' ')?;
        let number: usize = number.parse().ok()?;
        let model = models.get(number).or(models.first()).unwrap_or(&"unknown");
        let kilohertz = fs::read_to_string(format!("/sys/devices/system/cpu/cpu{number}/cpufreq/scaling_cur_freq"));
        let speed = kilohertz.ok().and_then(|text| text.trim().parse::<u32>().ok()).unwrap_or(0) / 1000;
        let times = ticks.split(' ').map(|count| (count.parse::<u64>().unwrap_or(0) * milliseconds_per_tick) as f64);
        Some(List((model.to_string(), speed, times.collect())))
    };
    counters.lines().filter_map(describe).collect()
}

/// An IP address, and its scope if it is IPv6.
///
/// # Safety
/// `address` is null, or points to the structure that its family says.
unsafe fn read_ip(address: *const libc::sockaddr) -> Option<(IpAddr, Option<u32>)> {
    // SAFETY: as the caller promises.
    unsafe {
        match address.as_ref()?.sa_family.into() {
            libc::AF_INET => {
                let address = address.cast::<libc::sockaddr_in>().read_unaligned();
                Some((Ipv4Addr::from(address.sin_addr.s_addr.to_ne_bytes()).into(), None))
            }
            libc::AF_INET6 => {
                let address = address.cast::<libc::sockaddr_in6>().read_unaligned();
                Some((Ipv6Addr::from(address.sin6_addr.s6_addr).into(), Some(address.sin6_scope_id)))
            }
            _ => None,
        }
    }
}

/// A name, an address, a mask, the mask's length, a MAC address, whether it is loopback, and an IPv6 scope.
type Interface = List<(String, String, String, u32, String, bool, Option<u32>)>;

fn interfaces() -> Result<Vec<Interface>> {
    const ACTIVE: u32 = (libc::IFF_UP | libc::IFF_RUNNING) as u32;
    let mut first = ptr::null_mut();
    // SAFETY: the list's names and addresses are valid or null, and none is used after the list is freed.
    unsafe {
        cvt(libc::getifaddrs(&mut first)).syscall("getifaddrs")?;
        let entries = || iter::successors(first.as_ref(), |entry| entry.ifa_next.as_ref());
        let mac_of = |name: &str| {
            let is_link = |entry: &&libc::ifaddrs| {
                entry.ifa_addr.as_ref().is_some_and(|address| i32::from(address.sa_family) == libc::AF_PACKET)
                    && name.split(':').next() == CStr::from_ptr(entry.ifa_name).to_str().ok()
            };
            let link = entries().find(is_link).map(|entry| entry.ifa_addr.cast::<libc::sockaddr_ll>().read_unaligned());
            let bytes = link.map_or([0; 8], |link| link.sll_addr);
            bytes[..6].iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(":")
        };
        let describe = |entry: &libc::ifaddrs| {
            let ((address, scope), (mask, _)) = (read_ip(entry.ifa_addr)?, read_ip(entry.ifa_netmask)?);
            let prefix = match mask {
                IpAddr::V4(mask) => mask.to_bits().count_ones(),
                IpAddr::V6(mask) => mask.to_bits().count_ones(),
            };
            let name = CStr::from_ptr(entry.ifa_name).to_string_lossy().into_owned();
            let (mac, is_loopback) = (mac_of(&name), entry.ifa_flags & libc::IFF_LOOPBACK as u32 != 0);
            Some(List((name, address.to_string(), mask.to_string(), prefix, mac, is_loopback, scope)))
        };
        let found = entries().filter(|entry| entry.ifa_flags & ACTIVE == ACTIVE).filter_map(describe).collect();
        libc::freeifaddrs(first);
        Ok(found)
    }
}

/// Looks the effective user up. The entry's strings last only as long as `read` runs.
fn with_account<T>(read: impl FnOnce(&libc::passwd) -> T) -> Result<T> {
    let mut text = vec![0 as c_char; 16 * 1024];
    let mut found = ptr::null_mut();
    // SAFETY: a zeroed entry is valid, and the call writes only to it and within `text`.
    let (entry, errno) = unsafe {
        let mut entry = std::mem::zeroed();
        let errno = libc::getpwuid_r(geteuid().as_raw(), &mut entry, text.as_mut_ptr(), text.len(), &mut found);
        (entry, errno)
    };
    if found.is_null() {
        return Err(io::Error::from_raw_os_error(if errno == 0 { libc::ENOENT } else { errno })).syscall("getpwuid_r");
    }
    Ok(read(&entry))
}

/// The user's name, home and shell.
fn account() -> Result<Vec<Buffer>> {
    let copy = |field: *mut c_char| {
        // SAFETY: each field of a found entry is null or a C string.
        let text = if field.is_null() { c"" } else { unsafe { CStr::from_ptr(field) } };
        Buffer(text.to_bytes().into())
    };
    with_account(|entry| [entry.pw_name, entry.pw_dir, entry.pw_shell].map(copy).into())
}

fn account_ids() -> Vec<i64> {
    vec![geteuid().as_raw().into(), with_account(|entry| entry.pw_gid).unwrap_or(getegid().as_raw()).into()]
}
