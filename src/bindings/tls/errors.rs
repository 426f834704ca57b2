//! Gives rustls's errors the reasons that OpenSSL has for them. Node's code is `ERR_SSL_` and the reason.

use crate::bindings::prelude::*;
use rustls::{CertificateError, InvalidMessage, PeerIncompatible};

fn alert_reason(alert: u8) -> &'static str {
    match alert {
        10 => "ssl/tls alert unexpected message",
        20 => "ssl/tls alert bad record mac",
        22 => "tlsv1 alert record overflow",
        40 => "ssl/tls alert handshake failure",
        42 => "ssl/tls alert bad certificate",
        43 => "ssl/tls alert unsupported certificate",
        44 => "ssl/tls alert certificate revoked",
        45 => "ssl/tls alert certificate expired",
        46 => "ssl/tls alert certificate unknown",
        47 => "ssl/tls alert illegal parameter",
        48 => "tlsv1 alert unknown ca",
        49 => "tlsv1 alert access denied",
        50 => "tlsv1 alert decode error",
        51 => "tlsv1 alert decrypt error",
        70 => "tlsv1 alert protocol version",
        71 => "tlsv1 alert insufficient security",
        80 => "tlsv1 alert internal error",
        112 => "tlsv1 unrecognized name",
        116 => "tlsv13 alert certificate required",
        120 => "tlsv1 alert no application protocol",
        _ => "unknown alert type",
    }
}

pub fn reason(error: &rustls::Error) -> &'static str {
    use PeerIncompatible as Peer;
    use rustls::Error as E;
    match error {
        E::AlertReceived(alert) => alert_reason((*alert).into()),
        E::InvalidMessage(InvalidMessage::InvalidContentType | InvalidMessage::UnknownProtocolVersion) => {
            "wrong version number"
        }
        E::InvalidMessage(InvalidMessage::MessageTooLarge) | E::PeerSentOversizedRecord => "packet length too long",
        E::InvalidMessage(_) => "bad packet",
        E::InappropriateMessage { .. } | E::InappropriateHandshakeMessage { .. } => "unexpected message",
        E::DecryptError => "decryption failed or bad record mac",
        E::NoCertificatesPresented => "peer did not return a certificate",
        E::NoApplicationProtocol => "no application protocol",
        E::InvalidCertificate(CertificateError::BadSignature) => "bad signature",
        E::InvalidCertificate(_) => "certificate verify failed",
        E::PeerIncompatible(Peer::NoCipherSuitesInCommon) => "no shared cipher",
        E::PeerIncompatible(Peer::NoKxGroupsInCommon) => "no suitable key share",
        E::PeerIncompatible(Peer::NoSignatureSchemesInCommon) => "no shared signature algorithms",
        E::PeerIncompatible(_) => "unsupported protocol",
        E::General(text) if text.contains("certificate") => "no suitable signature algorithm",
        E::General(text) if text.contains("cipher") => "no ciphers available",
        _ => "handshake failure",
    }
}

/// For a fault in the settings, which is thrown.
pub fn to_error(error: &rustls::Error) -> Error {
    Error::coded("ERR_SSL_NO_PROTOCOLS_AVAILABLE", format!("no protocols available: {error}"))
}
