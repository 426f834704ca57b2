//! Makes rustls's configuration for one connection from `TlsSettings` (see `builtins/types/tls.d.ts`).

use super::chain::{Possession, now};
use super::errors::to_error;
use super::resumption::{Session, Tickets};
use crate::bindings::prelude::*;
use rustls::client::{ResolvesClientCert, Resumption};
use rustls::crypto::{CryptoProvider, ring as provider};
use rustls::pki_types::{PrivatePkcs8KeyDer, UnixTime};
use rustls::server::{ClientHello, NoServerSessionStorage, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use rustls::{ClientConfig, ServerConfig, SignatureScheme, SupportedProtocolVersion};
use std::sync::{Arc, LazyLock, Mutex};

pub fn init(exports: &Exports) {
    exports.function("identities", identities);
}

/// Certificate chains with their keys. The first that the peer can use is presented.
#[derive(Debug, Default)]
struct Identities(Vec<Arc<CertifiedKey>>);

impl Identities {
    fn choose(&self, schemes: &[SignatureScheme]) -> Option<Arc<CertifiedKey>> {
        self.0.iter().find(|identity| identity.key.choose_scheme(schemes).is_some()).cloned()
    }
}

impl ResolvesClientCert for Identities {
    fn resolve(&self, _issuers: &[&[u8]], schemes: &[SignatureScheme]) -> Option<Arc<CertifiedKey>> {
        self.choose(schemes)
    }

    fn has_certs(&self) -> bool {
        !self.0.is_empty()
    }
}

impl ResolvesServerCert for Identities {
    fn resolve(&self, hello: ClientHello) -> Option<Arc<CertifiedKey>> {
        // A TLS 1.2 suite names the kind of key too.
        let is_offered = |suite: &&rustls::SupportedCipherSuite| hello.cipher_suites().contains(&suite.suite());
        let fits_a_suite = |identity: &&Arc<CertifiedKey>| {
            let mut offered = provider::ALL_CIPHER_SUITES.iter().filter(is_offered);
            offered.any(|suite| suite.usable_for_signature_algorithm(identity.key.algorithm()))
        };
        Self(self.0.iter().filter(fits_a_suite).cloned().collect()).choose(hello.signature_schemes())
    }
}

/// Each entry is a PKCS #8 key followed by its chain.
fn identities(entries: Vec<Vec<Buffer>>) -> Result<Native<Arc<Identities>>> {
    let mut all = Vec::new();
    for entry in entries {
        let mut parts = entry.into_iter().map(|part| part.0);
        let key = PrivatePkcs8KeyDer::from(parts.next().unwrap_or_default()).into();
        let key = provider::sign::any_supported_type(&key).map_err(|_| {
            Error::coded("ERR_NOT_SUPPORTED", "A TLS key must be RSA of 2048 to 4096 bits, P-256, P-384 or Ed25519")
        })?;
        all.push(Arc::new(CertifiedKey::new(parts.map(Into::into).collect(), key)));
    }
    Ok(Native::new(Arc::new(Identities(all))))
}

/// The secrets for the `keylog` event: label, client random and secret.
#[derive(Debug, Default)]
pub struct KeyLog(pub Mutex<Vec<Vec<u8>>>);

impl rustls::KeyLog for KeyLog {
    fn log(&self, label: &str, client_random: &[u8], secret: &[u8]) {
        // Early data is never sent or accepted.
        if label.contains("EARLY") {
            return;
        }
        let [random, secret] = [client_random, secret].map(base16ct::lower::encode_string);
        platform::lock(&self.0).push(format!("{label} {random} {secret}\n").into_bytes());
    }
}

#[derive(Debug)]
struct Clock;

impl rustls::time_provider::TimeProvider for Clock {
    fn current_time(&self) -> Option<UnixTime> {
        Some(now())
    }
}

#[expect(deprecated, reason = "it lacks post-quantum key exchange, but aws-lc is too large and needs cmake")]
pub fn ring_provider() -> CryptoProvider {
    provider::default_provider()
}

/// The provider, with the suites and groups that the settings list by their IANA numbers, in that order.
fn algorithms(settings: &Object) -> Result<Arc<CryptoProvider>> {
    let (suites, groups): (Vec<u16>, Vec<u16>) = (settings.get("suites")?, settings.get("groups")?);
    let suite = |id: &u16| provider::ALL_CIPHER_SUITES.iter().find(|suite| u16::from(suite.suite()) == *id).copied();
    let group = |id: &u16| provider::ALL_KX_GROUPS.iter().find(|group| u16::from(group.name()) == *id).copied();
    Ok(Arc::new(CryptoProvider {
        cipher_suites: suites.iter().filter_map(suite).collect(),
        kx_groups: groups.iter().filter_map(group).collect(),
        ..ring_provider()
    }))
}

/// A version is on if any of its suites is.
fn versions(algorithms: &CryptoProvider) -> Vec<&'static SupportedProtocolVersion> {
    let has_suite =
        |version: &&SupportedProtocolVersion| algorithms.cipher_suites.iter().any(|suite| suite.version() == *version);
    rustls::ALL_VERSIONS.iter().copied().filter(has_suite).collect()
}

fn own_identities(settings: &Object) -> Result<Arc<Identities>> {
    // rustls resumes a session only under the very same resolver and verifier.
    static NONE: LazyLock<Arc<Identities>> = LazyLock::new(Arc::default);
    let given: Option<Native<Arc<Identities>>> = settings.get("identities")?;
    Ok(given.map_or_else(|| NONE.clone(), |identities| Arc::clone(&identities)))
}

fn byte_lists(settings: &Object, name: &str) -> Result<Vec<Vec<u8>>> {
    Ok(settings.get::<_, Vec<Buffer>>(name)?.into_iter().map(|bytes| bytes.0).collect())
}

pub fn client(settings: &Object, key_log: &Arc<KeyLog>) -> Result<ClientConfig> {
    static VERIFIER: LazyLock<Arc<Possession>> =
        LazyLock::new(|| Arc::new(Possession { issuers: Vec::new(), is_mandatory: true }));
    let algorithms = algorithms(settings)?;
    let mut config = ClientConfig::builder_with_details(algorithms.clone(), Arc::new(Clock))
        .with_protocol_versions(&versions(&algorithms))
        .map_err(|error| to_error(&error))?
        .dangerous()
        .with_custom_certificate_verifier(VERIFIER.clone())
        .with_client_cert_resolver(own_identities(settings)?);
    let session: Native<Arc<Session>> = settings.get("session")?;
    config.resumption = Resumption::store(Arc::<Session>::clone(&session));
    config.alpn_protocols = byte_lists(settings, "protocols")?;
    if settings.get("logsKeys")? {
        config.key_log = key_log.clone();
    }
    Ok(config)
}

pub fn server(settings: &Object, key_log: &Arc<KeyLog>) -> Result<ServerConfig> {
    let algorithms = algorithms(settings)?;
    let builder = ServerConfig::builder_with_details(algorithms.clone(), Arc::new(Clock))
        .with_protocol_versions(&versions(&algorithms))
        .map_err(|error| to_error(&error))?;
    let builder = if settings.get("requestsCertificate")? {
        let issuers = byte_lists(settings, "issuers")?.into_iter().map(Into::into).collect();
        builder.with_client_cert_verifier(Arc::new(Possession {
            issuers,
            is_mandatory: settings.get("needsCertificate")?,
        }))
    } else {
        builder.with_no_client_auth()
    };
    let mut config = builder.with_cert_resolver(own_identities(settings)?);
    config.session_storage = Arc::new(NoServerSessionStorage {});
    if let Some(keys) = settings.get::<_, Option<Buffer>>("ticketKeys")? {
        config.ticketer = Arc::new(Tickets::new(&keys.0, settings.get("ticketLifetime")?)?);
    }
    config.ignore_client_order = settings.get("prefersOwnOrder")?;
    config.alpn_protocols = byte_lists(settings, "protocols")?;
    if settings.get("logsKeys")? {
        config.key_log = key_log.clone();
    }
    Ok(config)
}
