//! How much memory the process has and may have.

use std::{fs, path::Path, path::PathBuf, sync::OnceLock};

/// Control groups of version 1 show "no limit" as the highest page count, which is 2³¹ − 1 on a 32-bit kernel.
const UNLIMITED_FROM: u64 = i32::MAX as u64 * 4096;

fn read_number(path: PathBuf) -> Option<u64> {
    fs::read_to_string(path).ok()?.trim().parse().ok()
}

/// The lowest values among this process's control group and its ancestors. `u64::MAX` is no limit.
struct GroupLimits {
    /// Past this the kernel kills a process.
    hard: u64,
    /// Past this the kernel throttles a process, or kills it.
    soft: u64,
    available: u64,
}

fn read_group_limits() -> GroupLimits {
    // Without /proc, a container's own group is still the root of its mount.
    let membership = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let versions = [
        ("", "/sys/fs/cgroup", "memory.max", Some("memory.high"), "memory.current"),
        ("memory", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", None, "memory.usage_in_bytes"),
    ];
    let mut limits = GroupLimits { hard: u64::MAX, soft: u64::MAX, available: u64::MAX };
    for (controller, mount, hard_file, soft_file, usage_file) in versions {
        let group = membership.lines().find_map(|line| {
            let (controllers, path) = line.split_once(':')?.1.split_once(":/")?;
            controllers.split(',').any(|name| name == controller).then_some(path)
        });
        for ancestor in Path::new(group.unwrap_or_default()).ancestors() {
            let directory = Path::new(mount).join(ancestor);
            let read_limit =
                |name| read_number(directory.join(name)).filter(|&limit| limit < UNLIMITED_FROM).unwrap_or(u64::MAX);
            let hard = read_limit(hard_file);
            let soft = soft_file.map_or(hard, read_limit).min(hard);
            if soft != u64::MAX {
                let usage = read_number(directory.join(usage_file)).unwrap_or(0);
                limits.available = limits.available.min(soft.saturating_sub(usage));
            }
            (limits.hard, limits.soft) = (limits.hard.min(hard), limits.soft.min(soft));
        }
    }
    limits
}

/// The control group's limit, if there is one. As in Node, `memory.high` counts.
pub fn constrained() -> Option<u64> {
    Some(read_group_limits().soft).filter(|&limit| limit != u64::MAX)
}

/// A figure of /proc/meminfo, or without /proc the nearest that `sysinfo` has.
fn machine(label: &str, field: fn(&rustix::system::Sysinfo) -> u64) -> u64 {
    let table = fs::read_to_string("/proc/meminfo").unwrap_or_default();
    let kilobytes = table.split_once(label).and_then(|(_, rest)| rest.split_whitespace().next()?.parse::<u64>().ok());
    kilobytes.map(|kilobytes| kilobytes * 1024).unwrap_or_else(|| {
        let info = rustix::system::sysinfo();
        field(&info) * u64::from(info.mem_unit)
    })
}

/// The machine's memory.
pub fn total() -> u64 {
    machine("MemTotal:", |info| info.totalram as _)
}

/// What the machine could still give to programs.
pub fn free() -> u64 {
    machine("MemAvailable:", |info| info.freeram as _)
}

/// Returns the hard and the soft limit of the process, as they were on the first call.
fn get_process_limits() -> [u64; 2] {
    static LIMITS: OnceLock<[u64; 2]> = OnceLock::new();
    *LIMITS.get_or_init(|| {
        let (group, machine_size) = (read_group_limits(), total() + machine("SwapTotal:", |info| info.totalswap as _));
        [group.hard.min(machine_size), group.soft.min(machine_size)]
    })
}

/// The most that the process can hope to use.
pub fn limit() -> u64 {
    get_process_limits()[0]
}

/// The part of the process's limits that a program's data may take.
pub struct DataLimits {
    pub hard: usize,
    /// Garbage is collected before this size, but live data may exceed it.
    pub soft: usize,
}

/// The remainder is for the binary, stacks and fragmentation.
pub fn get_data_limits() -> DataLimits {
    let get_share = |limit: u64| usize::try_from((limit / 4 * 3).saturating_sub(2 << 20)).unwrap_or(usize::MAX);
    let [hard, soft] = get_process_limits().map(get_share);
    DataLimits { hard, soft }
}

/// What the process could still use.
pub fn available() -> u64 {
    read_group_limits().available.min(free())
}

/// The process's resident size. Without /proc, its peak.
pub fn resident() -> u64 {
    let from_proc = || fs::read_to_string("/proc/self/statm").ok()?.split(' ').nth(1)?.parse::<u64>().ok();
    from_proc().map_or_else(
        || super::resources::usage(libc::RUSAGE_SELF).ru_maxrss as u64 * 1024,
        |pages| pages * rustix::param::page_size() as u64,
    )
}
