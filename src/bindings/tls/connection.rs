//! One TLS connection.

use super::config::{self, KeyLog};
use super::errors::{reason, to_error};
use crate::bindings::prelude::*;
use rustls::pki_types::{DnsName, ServerName};
use rustls::server::{Accepted, AcceptedAlert, Acceptor};
use rustls::{ClientConnection, Connection, HandshakeKind};
use std::cell::RefCell;
use std::io::{BufRead, Write};
use std::net::Ipv4Addr;
use std::sync::Arc;

pub fn init(exports: &Exports) {
    exports.function("connect", connect);
    exports.function("listen", || wrap(Stage::Listening(Box::default()), Arc::default()));
    exports.function("hello", hello);
    exports.function("accept", accept);
    exports.function("receive", receive);
    exports.function("send", send);
    exports.function("output", |tls: Native<Tls>| tls.borrow_mut().take_output());
    exports.function("close", close);
    exports.function("status", status);
    exports.function("failure", failure);
    exports.function("agreed", agreed);
    exports.function("peerChain", peer_chain);
    exports.function("exportKey", export_key);
    exports.function("takeKeyLog", take_key_log);
}

// The bits of `status`.
const HAS_OUTPUT: u32 = 1;
const GREETED: u32 = 2;
const ESTABLISHED: u32 = 4;
const PEER_CLOSED: u32 = 8;
const FAILED: u32 = 16;

const MAX_EARLY_INPUT: usize = 64 * 1024;

enum Stage {
    /// A server that waits for the client's hello.
    Listening(Box<Acceptor>),
    /// A server that has the hello, and waits for the program to choose its settings.
    Greeted(Box<Accepted>),
    Running(Box<Connection>),
    Refused,
}

struct State {
    stage: Stage,
    /// What arrived after the hello, before `accept`.
    early_input: Vec<u8>,
    /// The alert for a hello that was refused.
    alert: Vec<u8>,
    peer_closed: bool,
    error: Option<rustls::Error>,
    key_log: Arc<KeyLog>,
}

type Tls = RefCell<State>;

impl State {
    fn connection(&mut self) -> Option<&mut Connection> {
        match &mut self.stage {
            Stage::Running(connection) => Some(connection),
            _ => None,
        }
    }

    fn refuse(&mut self, (error, mut alert): (rustls::Error, AcceptedAlert)) {
        // Writing to a vector cannot fail.
        let _ = alert.write_all(&mut self.alert);
        self.error = Some(error);
        self.stage = Stage::Refused;
    }

    fn feed(&mut self, mut input: &[u8], records: &mut Vec<Buffer>) {
        let too_long = || rustls::Error::InvalidMessage(rustls::InvalidMessage::MessageTooLarge);
        while !input.is_empty() && self.error.is_none() && !self.peer_closed {
            match &mut self.stage {
                Stage::Listening(acceptor) => match acceptor.read_tls(&mut input).map(|_| acceptor.accept()) {
                    Ok(Ok(Some(accepted))) => self.stage = Stage::Greeted(Box::new(accepted)),
                    Ok(Ok(None)) => {}
                    Ok(Err(refusal)) => self.refuse(refusal),
                    Err(_) => self.error = Some(too_long()),
                },
                Stage::Running(connection) => {
                    let read = connection.read_tls(&mut input).map_err(|_| too_long());
                    match read.and_then(|_| connection.process_new_packets()) {
                        Ok(state) => self.peer_closed = state.peer_has_closed(),
                        Err(error) => self.error = Some(error),
                    }
                    let mut reader = connection.reader();
                    while let Ok(chunk @ [_, ..]) = reader.fill_buf() {
                        records.push(Buffer(chunk.to_vec()));
                        let length = chunk.len();
                        reader.consume(length);
                    }
                }
                Stage::Greeted(_) if self.early_input.len() + input.len() > MAX_EARLY_INPUT => {
                    self.error = Some(too_long())
                }
                Stage::Greeted(_) => return self.early_input.extend_from_slice(input),
                Stage::Refused => return,
            }
        }
    }

    fn take_output(&mut self) -> Buffer {
        let mut output = std::mem::take(&mut self.alert);
        if let Some(connection) = self.connection() {
            drain(connection, &mut output);
        }
        Buffer(output)
    }
}

fn drain(connection: &mut Connection, output: &mut Vec<u8>) {
    while connection.wants_write() && connection.write_tls(output).is_ok() {}
}

fn wrap(stage: Stage, key_log: Arc<KeyLog>) -> Native<Tls> {
    let state = State { stage, early_input: Vec::new(), alert: Vec::new(), peer_closed: false, error: None, key_log };
    Native::new(RefCell::new(state))
}

fn running(mut connection: Connection) -> Stage {
    // The stream above holds writes back.
    connection.set_buffer_limit(None);
    Stage::Running(Box::new(connection))
}

/// Starts a client. `name` is only for SNI, and is not sent unless it is a DNS name.
fn connect(settings: Object, name: Text) -> Result<Native<Tls>> {
    let key_log = Arc::default();
    let config = config::client(&settings, &key_log)?;
    let name = DnsName::try_from(name.to_string()).map_or(ServerName::from(Ipv4Addr::UNSPECIFIED), ServerName::DnsName);
    let connection = ClientConnection::new(Arc::new(config), name).map_err(|error| to_error(&error))?;
    Ok(wrap(running(connection.into()), key_log))
}

/// The server name and the application protocols that the client asks for.
fn hello(tls: Native<Tls>) -> Option<List<(Option<String>, Vec<Buffer>)>> {
    let Stage::Greeted(accepted) = &tls.borrow().stage else { return None };
    let hello = accepted.client_hello();
    let protocols = hello.alpn().into_iter().flatten().map(|name| Buffer(name.to_vec())).collect();
    Some(List((hello.server_name().map(str::to_owned), protocols)))
}

/// Answers the hello.
fn accept(tls: Native<Tls>, settings: Object) -> Result<()> {
    let key_log = tls.borrow().key_log.clone();
    let config = Arc::new(config::server(&settings, &key_log)?);
    let mut state = tls.borrow_mut();
    if let Stage::Greeted(accepted) = std::mem::replace(&mut state.stage, Stage::Refused) {
        match accepted.into_connection(config) {
            Ok(connection) => state.stage = running(connection.into()),
            Err(refusal) => state.refuse(refusal),
        }
    }
    let early_input = std::mem::take(&mut state.early_input);
    // No application data can come before the server's answer.
    state.feed(&early_input, &mut Vec::new());
    Ok(())
}

/// Takes bytes from the peer, and gives the application data among them. Programs count on Node's keeping records apart.
fn receive(tls: Native<Tls>, input: Bytes, length: usize) -> Vec<Buffer> {
    let mut records = Vec::new();
    tls.borrow_mut().feed(input.get(..length).unwrap_or_default(), &mut records);
    records
}

/// Encrypts `data` in records of at most `record_size` bytes, and gives all that is to be sent.
fn send(tls: Native<Tls>, data: Bytes, record_size: usize) -> Result<Buffer> {
    const RECORD_OVERHEAD: usize = 32;
    let records = data.chunks(record_size.max(1));
    let mut output = Vec::new();
    let size = records.len().saturating_mul(RECORD_OVERHEAD).saturating_add(data.len());
    platform::accounting::reserve(&mut output, size).syscall("write")?;
    if let Some(connection) = tls.borrow_mut().connection() {
        for record in records {
            connection.writer().write_all(record).syscall("write")?;
            drain(connection, &mut output);
        }
    }
    Ok(Buffer(output))
}

/// Queues the alert that ends this side's data.
fn close(tls: Native<Tls>) {
    if let Some(connection) = tls.borrow_mut().connection() {
        connection.send_close_notify();
    }
}

fn status(tls: Native<Tls>) -> u32 {
    let state = tls.borrow();
    let bit = |is_set: bool, bit: u32| if is_set { bit } else { 0 };
    let of_stage = match &state.stage {
        Stage::Running(connection) => {
            bit(connection.wants_write(), HAS_OUTPUT) | bit(!connection.is_handshaking(), ESTABLISHED)
        }
        Stage::Greeted(_) => GREETED,
        _ => bit(!state.alert.is_empty(), HAS_OUTPUT),
    };
    of_stage | bit(state.peer_closed, PEER_CLOSED) | bit(state.error.is_some(), FAILED)
}

/// OpenSSL's reason for the failure, and rustls's own words.
fn failure(tls: Native<Tls>) -> Option<List<(&'static str, String)>> {
    tls.borrow().error.as_ref().map(|error| List((reason(error), error.to_string())))
}

/// What the handshake settled.
fn agreed(tls: Native<Tls>) -> Result<Object> {
    let mut state = tls.borrow_mut();
    let connection = state.connection().ok_or_else(|| Error::type_error("The handshake has not begun"))?;
    object! {
        "suite": connection.negotiated_cipher_suite().map(|suite| u16::from(suite.suite())),
        "group": connection.negotiated_key_exchange_group().map(|group| u16::from(group.name())),
        "protocol": connection.alpn_protocol().map(|name| Buffer(name.to_vec())),
        "isResumed": connection.handshake_kind() == Some(HandshakeKind::Resumed)
    }
}

fn peer_chain(tls: Native<Tls>) -> Vec<Buffer> {
    let mut state = tls.borrow_mut();
    let chain = state.connection().and_then(|connection| connection.peer_certificates());
    chain.unwrap_or_default().iter().map(|certificate| Buffer(certificate.to_vec())).collect()
}

/// RFC 5705's keying material.
fn export_key(tls: Native<Tls>, length: u16, label: Buffer, context: Option<Buffer>) -> Option<Buffer> {
    let context = context.as_ref().map(|context| &context.0[..]).filter(|context| context.len() <= u16::MAX.into());
    tls.borrow_mut().connection()?.export_keying_material(vec![0; length.into()], &label.0, context).ok().map(Buffer)
}

fn take_key_log(tls: Native<Tls>) -> Vec<Buffer> {
    platform::lock(&tls.borrow().key_log.0).drain(..).map(Buffer).collect()
}
