//! The rules of a `net.BlockList`, which its clones share across threads.

use crate::bindings::prelude::*;
use crate::engine::shared_memory::{Attachment, SharedMemory};
use platform::{address, lock};
use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};

pub fn init(exports: &Exports) {
    exports.function("createRules", || Native::new(SharedRules::default()));
    exports.function("updateRule", update_rule);
    exports.function("clearRules", |rules: Handle| *lock(&rules) = Rules::default());
    exports.function("countRules", |rules: Handle| lock(&rules).rule_count);
    exports.function("listRules", list_rules);
    exports.function("matchRules", match_rules);
    exports.function("exportRules", export_rules);
    exports.function("importRules", import_rules);
}

type SharedRules = Arc<Mutex<Rules>>;
type Handle = Native<SharedRules>;

// The kinds of rule, as in `builtins/node/net/block_list.js`.
const ADDRESS: u8 = 0;
const SUBNET: u8 = 1;
const RANGE: u8 = 2;

struct Rule {
    kind: u8,
    start: IpAddr,
    /// Equals `start` unless the rule is a range.
    end: IpAddr,
    prefix: u8,
    sequence_number: u32,
}

/// Each rule is stored under the smallest CIDR block that contains it. All rules of a block overlap, so a lookup costs
/// one hash probe for each block size in use, whatever the number of disjoint rules.
#[derive(Default)]
struct Rules {
    blocks: HashMap<(u128, u8), Vec<Rule>>,
    host_bit_counts: Vec<u8>,
    rule_count: u32,
    sequence_number: u32,
}

/// IPv4 is mapped into IPv6.
fn to_bits(ip: IpAddr) -> u128 {
    match ip {
        IpAddr::V4(ip) => ip.to_ipv6_mapped().to_bits(),
        IpAddr::V6(ip) => ip.to_bits(),
    }
}

fn get_host_mask(host_bit_count: u8) -> u128 {
    u128::MAX.unbounded_shr(128 - u32::from(host_bit_count))
}

impl Rule {
    fn get_block(&self) -> (u128, u8) {
        let host_bit_count = match self.kind {
            SUBNET => (if self.start.is_ipv4() { 32_u8 } else { 128 }).saturating_sub(self.prefix),
            _ => 128 - (to_bits(self.start) ^ to_bits(self.end)).leading_zeros() as u8,
        };
        (to_bits(self.start) & !get_host_mask(host_bit_count), host_bit_count)
    }

    /// `ip` is in the rule's block.
    fn matches(&self, ip: IpAddr) -> bool {
        let is_ipv4_range = || self.start.to_canonical().is_ipv4() && self.end.to_canonical().is_ipv4();
        self.kind != RANGE
            || (to_bits(self.start)..=to_bits(self.end)).contains(&to_bits(ip)) && (ip.is_ipv6() || is_ipv4_range())
    }

    fn is_duplicate(&self, other: &Self) -> bool {
        self.kind == other.kind && (self.kind == ADDRESS || (self.start, self.end) == (other.start, other.end))
    }
}

fn parse_ip(text: &str) -> Result<IpAddr> {
    Ok(address::parse_ip(text).ok_or_else(|| Error::coded("ERR_INVALID_ADDRESS", "Invalid socket address"))?.0)
}

/// Adds or removes one rule. Returns false, and changes nothing, if `start` is greater than `end`.
fn update_rule(rules: Handle, is_added: bool, kind: u8, start: Text, end: Text, prefix: u8) -> Result<bool> {
    let rules = &mut *lock(&rules);
    let rule =
        Rule { kind, start: parse_ip(&start)?, end: parse_ip(&end)?, prefix, sequence_number: rules.sequence_number };
    if to_bits(rule.start) > to_bits(rule.end) {
        return Ok(false);
    }
    let block = rule.get_block();
    let mut entries = rules.blocks.remove(&block).unwrap_or_default();
    // An address replaces its duplicate; subnets and ranges may repeat.
    if (!is_added || kind == ADDRESS)
        && let Some(index) = entries.iter().rposition(|entry| entry.is_duplicate(&rule))
    {
        entries.remove(index);
        rules.rule_count -= 1;
    }
    if is_added {
        // Most blocks hold one rule.
        entries.reserve_exact(usize::from(entries.is_empty()));
        entries.push(rule);
        rules.rule_count += 1;
        rules.sequence_number = rules.sequence_number.wrapping_add(1);
        if !rules.host_bit_counts.contains(&block.1) {
            rules.host_bit_counts.push(block.1);
        }
    }
    if !entries.is_empty() {
        rules.blocks.insert(block, entries);
    }
    Ok(true)
}

fn match_rules(rules: Handle, text: Text, version: u8) -> bool {
    let Some((ip, _)) = address::parse_ip(&text).filter(|(ip, _)| version == if ip.is_ipv4() { 4 } else { 6 }) else {
        return false;
    };
    let rules = lock(&rules);
    rules.host_bit_counts.iter().any(|&host_bit_count| {
        let entries = rules.blocks.get(&(to_bits(ip) & !get_host_mask(host_bit_count), host_bit_count));
        entries.is_some_and(|entries| entries.iter().any(|rule| rule.matches(ip)))
    })
}

/// The text of each rule, with a sort key: by kind, and then newest first.
fn list_rules(rules: Handle) -> Vec<List<(String, f64)>> {
    let describe = |&Rule { kind, start, end, prefix, sequence_number }: &Rule| {
        let version = if start.is_ipv4() { 4 } else { 6 };
        let text = match kind {
            ADDRESS => format!("Address: IPv{version} {start}"),
            SUBNET => format!("Subnet: IPv{version} {start}/{prefix}"),
            _ => format!("Range: IPv{version} {start}-{end}"),
        };
        List((text, f64::from(kind) * 1e10 - f64::from(sequence_number)))
    };
    lock(&rules).blocks.values().flatten().map(describe).collect()
}

/// Attaches `rules` to `carrier`, a new `SharedArrayBuffer` that a message takes to any thread.
fn export_rules(rules: Handle, carrier: Value) -> Result<()> {
    let attachment: Attachment = SharedRules::clone(&rules);
    SharedMemory::of(carrier)?.get_attachment().get_or_init(|| attachment);
    Ok(())
}

fn import_rules(carrier: Value) -> Result<Option<Handle>> {
    let attachment = SharedMemory::of(carrier)?.get_attachment().get().cloned();
    Ok(attachment.and_then(|attachment| attachment.downcast::<Mutex<Rules>>().ok()).map(Native::new))
}
