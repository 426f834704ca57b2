//! Certificates: the built-in roots, path validation, and the proof that a peer holds its key.

use crate::bindings::prelude::*;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::WebPkiSupportedAlgorithms;
use rustls::pki_types::{CertificateDer, ServerName, SubjectPublicKeyInfoDer, UnixTime};
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::{CertificateError, DigitallySignedStruct, DistinguishedName, SignatureScheme};
use std::sync::LazyLock;

pub fn init(exports: &Exports) {
    exports.function("now", || now().as_secs() as f64 * 1000.0);
    exports.function("bundledRoots", bundled_roots);
    exports.function("verifyChain", verify_chain);
}

static ALGORITHMS: LazyLock<WebPkiSupportedAlgorithms> =
    LazyLock::new(|| super::config::ring_provider().signature_verification_algorithms);

pub fn now() -> UnixTime {
    UnixTime::since_unix_epoch(platform::wall_clock())
}

/// All of Mozilla's roots, or those whose subject has this DER content.
fn bundled_roots(subject: Option<Bytes>) -> Vec<Buffer> {
    let is_wanted = |root: &CertificateDer| match &subject {
        Some(subject) => webpki::anchor_from_trusted_cert(root).is_ok_and(|anchor| anchor.subject[..] == subject[..]),
        None => true,
    };
    // As `build/roots.rs` frames them.
    let all = platform::inflate(include_bytes!(concat!(env!("OUT_DIR"), "/roots")));
    let mut rest = &all[..];
    let roots = std::iter::from_fn(|| {
        let (length, after) = rest.split_first_chunk()?;
        let der;
        (der, rest) = after.split_at_checked(u16::from_le_bytes(*length).into())?;
        Some(CertificateDer::from(der))
    });
    roots.filter(is_wanted).map(|root| Buffer(root.to_vec())).collect()
}

fn certificates(list: &[Buffer]) -> Vec<CertificateDer<'_>> {
    list.iter().map(|der| CertificateDer::from(&der.0[..])).collect()
}

fn validate(
    leaf: &[u8],
    others: &[Buffer],
    roots: &[Buffer],
    crls: &[Buffer],
    usage: webpki::KeyUsage,
) -> std::result::Result<(), webpki::Error> {
    let (leaf, others, roots) = (CertificateDer::from(leaf), certificates(others), certificates(roots));
    let anchors: Vec<_> = roots.iter().filter_map(|root| webpki::anchor_from_trusted_cert(root).ok()).collect();
    let mut lists = Vec::<webpki::CertRevocationList>::new();
    for crl in crls {
        lists.push(webpki::BorrowedCertRevocationList::from_der(&crl.0)?.into());
    }
    let lists: Vec<_> = lists.iter().collect();
    let revocation = webpki::RevocationOptionsBuilder::new(&lists)
        .ok()
        .map(|builder| builder.with_expiration_policy(webpki::ExpirationPolicy::Enforce).build());
    let leaf = webpki::EndEntityCert::try_from(&leaf)?;
    leaf.verify_for_usage(ALGORITHMS.all, &anchors, &others, now(), usage, revocation, None).map(drop)
}

/// Looks for a valid path from `leaf` to one of `roots`. Gives the name of webpki's error if there is none.
fn verify_chain(
    leaf: Bytes,
    others: Vec<Buffer>,
    roots: Vec<Buffer>,
    crls: Vec<Buffer>,
    of_client: bool,
) -> Option<String> {
    let usage = if of_client { webpki::KeyUsage::client_auth() } else { webpki::KeyUsage::server_auth() };
    let described = format!("{:?}", validate(&leaf, &others, &roots, &crls, usage).err()?);
    Some(described.chars().take_while(char::is_ascii_alphanumeric).collect())
}

/// Checks the handshake's signature, and leaves the chain for later.
#[derive(Debug)]
pub struct Possession {
    /// The issuers that a server names when it asks for a certificate.
    pub issuers: Vec<DistinguishedName>,
    pub is_mandatory: bool,
}

type Checked = std::result::Result<HandshakeSignatureValid, rustls::Error>;

/// Read as an anchor's, since webpki parses version 1 certificates in no other role.
fn key_of(certificate: &CertificateDer) -> std::result::Result<SubjectPublicKeyInfoDer<'static>, CertificateError> {
    let anchor = webpki::anchor_from_trusted_cert(certificate).map_err(|_| CertificateError::BadEncoding)?;
    Ok(webpki::spki_for_anchor(&anchor))
}

fn check_tls12(message: &[u8], certificate: &CertificateDer, signed: &DigitallySignedStruct) -> Checked {
    let key = key_of(certificate)?;
    let key = webpki::RawPublicKeyEntity::try_from(&key).map_err(|_| CertificateError::BadEncoding)?;
    // In TLS 1.2 an ECDSA scheme does not fix the curve, so it stands for several algorithms.
    let mut algorithms =
        ALGORITHMS.mapping.iter().filter(|(scheme, _)| *scheme == signed.scheme).flat_map(|(_, all)| *all);
    match algorithms.any(|algorithm| key.verify_signature(*algorithm, message, signed.signature()).is_ok()) {
        true => Ok(HandshakeSignatureValid::assertion()),
        false => Err(CertificateError::BadSignature.into()),
    }
}

macro_rules! signature_checks {
    () => {
        fn verify_tls12_signature(
            &self,
            message: &[u8],
            leaf: &CertificateDer,
            signed: &DigitallySignedStruct,
        ) -> Checked {
            check_tls12(message, leaf, signed)
        }

        fn verify_tls13_signature(
            &self,
            message: &[u8],
            leaf: &CertificateDer,
            signed: &DigitallySignedStruct,
        ) -> Checked {
            rustls::crypto::verify_tls13_signature_with_raw_key(message, &key_of(leaf)?, signed, &ALGORITHMS)
        }

        fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
            ALGORITHMS.supported_schemes()
        }
    };
}

impl ServerCertVerifier for Possession {
    signature_checks!();

    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> std::result::Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }
}

impl ClientCertVerifier for Possession {
    signature_checks!();

    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &self.issuers
    }

    fn client_auth_mandatory(&self) -> bool {
        self.is_mandatory
    }

    fn verify_client_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: UnixTime,
    ) -> std::result::Result<ClientCertVerified, rustls::Error> {
        Ok(ClientCertVerified::assertion())
    }
}
