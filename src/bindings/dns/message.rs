//! DNS messages, on simple-dns.

use crate::bindings::prelude::*;
use rustix::io::retry_on_intr;
use rustix::rand::{GetRandomFlags, getrandom};
use simple_dns::rdata::RData;
use simple_dns::{CLASS, Name, Packet, PacketFlag, QTYPE, Question, ResourceRecord, TYPE, header_buffer};
use std::net::{Ipv4Addr, Ipv6Addr};

const HEADER_SIZE: usize = 12;
const ANY: u16 = 255;
const MAX_ALIAS_COUNT: usize = 32;

/// Returns `None` for a name that DNS cannot carry.
pub fn encode_query(name: Text, record_type: u16) -> Result<Option<Buffer>> {
    // `Name::new` decodes the escapes that `format_name` writes, but it skips empty labels.
    let unescaped = name.replace(r"\\", "_").replace(r"\.", "_");
    let has_empty_label = unescaped.contains("..") || unescaped.len() > 1 && unescaped.starts_with('.');
    let is_valid = !has_empty_label && name.bytes().all(|byte| byte.is_ascii_graphic());
    let Some(name) = Name::new(&name).ok().filter(|_| is_valid) else { return Ok(None) };
    // An id that can be guessed lets a stranger forge the answer.
    let mut id = [0_u8; 2];
    retry_on_intr(|| getrandom(&mut id[..], GetRandomFlags::empty())).syscall("getrandom")?;

    let mut packet = Packet::new_query(u16::from_ne_bytes(id));
    packet.set_flags(PacketFlag::RECURSION_DESIRED);
    let asked = if record_type == ANY { QTYPE::ANY } else { QTYPE::TYPE(TYPE::from(record_type)) };
    packet.questions.push(Question::new(name, asked, CLASS::IN.into(), false));
    Ok(packet.build_bytes_vec().ok().map(Buffer))
}

/// Returns `None` for what is no response to `query`.
pub fn decode_response(response: Bytes, query: Bytes) -> Result<Option<Object>> {
    let (response, query) = (&response[..], &query[..]);
    if response.len() < HEADER_SIZE || query.len() < HEADER_SIZE || response[..2] != query[..2] {
        return Ok(None);
    }
    // A query holds nothing but its question. A server that refuses it may leave it out.
    let question = HEADER_SIZE..query.len();
    let echoes =
        response.get(question.clone()).zip(query.get(question)).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
    let code = header_buffer::rcode(response).map_or(0, u16::from);
    let has_flag = |flag| header_buffer::has_flags(response, flag) == Ok(true);
    if !has_flag(PacketFlag::RESPONSE) || !(echoes || code != 0 && header_buffer::questions(response) == Ok(0)) {
        return Ok(None);
    }
    let packet = Packet::parse(response).ok();
    let answers = packet.as_ref().map(select_answers);
    let records = match answers {
        Some(answers) if !answers.iter().any(|(record, _)| matches!(record.rdata, RData::Empty(_))) => {
            let records = answers.iter().filter_map(|&(record, ttl)| describe(record, ttl).transpose());
            Some(records.collect::<Result<Vec<_>>>()?)
        }
        _ => None,
    };
    object! { "code": code, "truncated": has_flag(PacketFlag::TRUNCATION), "records": records }.map(Some)
}

/// The answers of class IN for the question's name and its aliases, each with a TTL no longer than that of the aliases.
fn select_answers<'a>(packet: &'a Packet<'a>) -> Vec<(&'a ResourceRecord<'a>, u32)> {
    let Some(question) = packet.questions.first() else { return Vec::new() };
    let (mut owner, mut max_ttl, mut selected) = (&question.qname, u32::MAX, Vec::new());
    let mut visited = Vec::new();
    while visited.len() < MAX_ALIAS_COUNT && !visited.contains(&owner) {
        visited.push(owner);
        let mut alias = None;
        for record in packet.answers.iter().filter(|record| record.class == CLASS::IN && record.name == *owner) {
            selected.push((record, record.ttl.min(max_ttl)));
            if let RData::CNAME(target) = &record.rdata {
                alias.get_or_insert((&target.0, record.ttl.min(max_ttl)));
            }
        }
        let Some(alias) = alias.filter(|_| question.qtype != QTYPE::TYPE(TYPE::CNAME)) else { break };
        (owner, max_ttl) = alias;
    }
    selected
}

/// A name in the text format of RFC 1035, section 5.1, which has only printable ASCII.
fn format_name(name: &Name) -> String {
    let mut text = String::new();
    for label in name.as_bytes() {
        for &byte in label {
            match byte {
                b'"' | b'$' | b'(' | b')' | b'.' | b';' | b'@' | b'\\' => text.extend(['\\', byte.into()]),
                b' '..=b'~' => text.push(byte.into()),
                _ => text += &format!("\\{byte:03}"),
            }
        }
        text.push('.');
    }
    text.pop();
    text
}

/// The crate's own view of a TXT record drops strings that start with `=`, as the end of a DKIM key may. So the record
/// is written out again, as strings that each follow their length.
fn text_entries(data: &RData) -> Result<Vec<JsString>> {
    /// The root's name, the type, the class, the time to live and the length.
    const BEFORE_DATA: usize = 11;
    let mut packet = Packet::new_reply(0);
    packet.answers.push(ResourceRecord::new(Name::new_unchecked(""), CLASS::IN, 0, data.clone()));
    let bytes = packet.build_bytes_vec().unwrap_or_default();
    let (mut rest, mut entries) = (bytes.get(HEADER_SIZE + BEFORE_DATA..).unwrap_or_default(), Vec::new());
    while let Some((entry, after)) = rest.split_first().and_then(|(&length, rest)| rest.split_at_checked(length.into()))
    {
        entries.push(JsString::latin1(entry)?);
        rest = after;
    }
    Ok(entries)
}

/// A record as `dns.resolveAny` gives it.
fn describe(record: &ResourceRecord, ttl: u32) -> Result<Option<Object>> {
    let ttl = i64::from(ttl);
    let described = match &record.rdata {
        RData::A(a) => object! { "address": Ipv4Addr::from(a.address).to_string(), "ttl": ttl, "type": "A" },
        RData::AAAA(a) => object! { "address": Ipv6Addr::from(a.address).to_string(), "ttl": ttl, "type": "AAAA" },
        RData::CNAME(name) => object! { "value": format_name(name), "type": "CNAME" },
        RData::NS(name) => object! { "value": format_name(name), "type": "NS" },
        RData::PTR(name) => object! { "value": format_name(name), "type": "PTR" },
        RData::MX(mx) => object! { "exchange": format_name(&mx.exchange), "priority": mx.preference, "type": "MX" },
        RData::TXT(_) => object! { "entries": text_entries(&record.rdata), "type": "TXT" },
        RData::SRV(srv) => object! {
            "name": format_name(&srv.target), "port": srv.port, "priority": srv.priority, "weight": srv.weight, "type": "SRV",
        },
        RData::NAPTR(naptr) => object! {
            "flags": naptr.flags.to_string(), "service": naptr.services.to_string(), "regexp": naptr.regexp.to_string(),
            "replacement": format_name(&naptr.replacement), "order": naptr.order, "preference": naptr.preference,
            "type": "NAPTR",
        },
        RData::SOA(soa) => object! {
            "nsname": format_name(&soa.mname), "hostmaster": format_name(&soa.rname), "serial": i64::from(soa.serial),
            "refresh": soa.refresh, "retry": soa.retry, "expire": soa.expire, "minttl": i64::from(soa.minimum), "type": "SOA",
        },
        RData::CAA(caa) => object! {
            "critical": caa.flag, "tag": caa.tag.to_string(), "value": JsString::latin1(&caa.value), "type": "CAA",
        },
        RData::TLSA(tlsa) => object! {
            "certUsage": tlsa.cert_usage, "selector": tlsa.selector, "match": tlsa.matching_type,
            "data": Buffer(tlsa.data.to_vec()).into_array_buffer(), "type": "TLSA",
        },
        _ => return Ok(None),
    };
    described.map(Some)
}
