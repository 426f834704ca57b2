//! Session resumption: what a client keeps, and the tickets that a server gives out.

use super::chain::now;
use crate::bindings::prelude::*;
use ring::aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use rustls::NamedGroup;
use rustls::client::{ClientSessionStore, Tls12ClientSessionValue, Tls13ClientSessionValue};
use rustls::pki_types::ServerName;
use rustls::server::ProducesTickets;
use std::sync::{Arc, Mutex, MutexGuard};

pub fn init(exports: &Exports) {
    exports.function("sessionNew", || Native::new(Arc::new(Session::default())));
    exports.function("sessionCount", |session: Native<Arc<Session>>| i64::from(session.kept().received));
}

const MAX_TICKETS: usize = 4;

#[derive(Debug, Default)]
struct Kept {
    tls12: Option<Tls12ClientSessionValue>,
    tls13: Vec<Tls13ClientSessionValue>,
    group: Option<NamedGroup>,
    received: u32,
}

/// What one connection, and those that resume it, have from their server. The program says which connection
/// resumes which, so the server's name plays no part.
#[derive(Debug, Default)]
pub struct Session(Mutex<Kept>);

impl Session {
    fn kept(&self) -> MutexGuard<'_, Kept> {
        platform::lock(&self.0)
    }
}

impl ClientSessionStore for Session {
    fn set_kx_hint(&self, _: ServerName<'static>, group: NamedGroup) {
        self.kept().group = Some(group);
    }

    fn kx_hint(&self, _: &ServerName) -> Option<NamedGroup> {
        self.kept().group
    }

    fn set_tls12_session(&self, _: ServerName<'static>, value: Tls12ClientSessionValue) {
        let mut kept = self.kept();
        kept.tls12 = Some(value);
        kept.received = kept.received.wrapping_add(1);
    }

    fn tls12_session(&self, _: &ServerName) -> Option<Tls12ClientSessionValue> {
        self.kept().tls12.clone()
    }

    fn remove_tls12_session(&self, _: &ServerName<'static>) {
        self.kept().tls12 = None;
    }

    fn insert_tls13_ticket(&self, _: ServerName<'static>, value: Tls13ClientSessionValue) {
        let mut kept = self.kept();
        if kept.tls13.len() == MAX_TICKETS {
            kept.tls13.remove(0);
        }
        kept.tls13.push(value);
        kept.received = kept.received.wrapping_add(1);
    }

    fn take_tls13_ticket(&self, _: &ServerName<'static>) -> Option<Tls13ClientSessionValue> {
        self.kept().tls13.pop()
    }
}

/// Seals sessions under Node's 48 bytes of `ticketKeys`: a name of 16, then the key. A ticket is the name, the time
/// of issue, a nonce and the sealed session.
#[derive(Debug)]
pub struct Tickets {
    name: [u8; 16],
    key: LessSafeKey,
    lifetime: u32,
}

impl Tickets {
    pub fn new(keys: &[u8], lifetime: u32) -> Result<Self> {
        let parsed =
            keys.split_first_chunk().and_then(|(name, key)| Some((*name, UnboundKey::new(&AES_256_GCM, key).ok()?)));
        let (name, key) = parsed.ok_or_else(|| Error::type_error("Ticket keys must be 48 bytes"))?;
        Ok(Self { name, key: LessSafeKey::new(key), lifetime })
    }
}

impl ProducesTickets for Tickets {
    fn enabled(&self) -> bool {
        true
    }

    fn lifetime(&self) -> u32 {
        self.lifetime
    }

    fn encrypt(&self, session: &[u8]) -> Option<Vec<u8>> {
        let mut nonce = [0; NONCE_LEN];
        getrandom::fill(&mut nonce).ok()?;
        let issued = now().as_secs().to_be_bytes();
        let mut sealed = session.to_vec();
        self.key.seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::from(issued), &mut sealed).ok()?;
        Some([&self.name[..], &issued, &nonce, &sealed].concat())
    }

    fn decrypt(&self, ticket: &[u8]) -> Option<Vec<u8>> {
        let (issued, rest) = ticket.strip_prefix(&self.name)?.split_first_chunk()?;
        let (nonce, sealed) = rest.split_first_chunk()?;
        if now().as_secs().abs_diff(u64::from_be_bytes(*issued)) > self.lifetime.into() {
            return None;
        }
        let mut sealed = sealed.to_vec();
        Some(
            self.key
                .open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::from(*issued), &mut sealed)
                .ok()?
                .to_vec(),
        )
    }
}
