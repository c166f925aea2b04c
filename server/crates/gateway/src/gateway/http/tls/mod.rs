//! The server's certificate: the operator's, taken up again when it is renewed, or a self-signed one.

mod pair;
mod self_signed;

use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};
use std::time::Duration;

use anyhow::{Context, ensure};
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;
use pulsegate_net::{Fingerprint, crypto_provider};
use rustls::ServerConfig;
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use tokio_rustls::TlsAcceptor;

use self::pair::Pair;

const RENEWAL_CHECK_INTERVAL: Duration = Duration::from_secs(1);

/// Accepts TLS connections with the current certificate. Clones share it, renewals included.
#[derive(Clone)]
pub struct Tls {
    pub(super) acceptor: TlsAcceptor,
    in_use: Arc<InUse>,
}

#[derive(Debug)]
struct InUse {
    pair: RwLock<Pair>,
    expires_unix_s: Gauge,
    renewal_failing: Gauge,
}

impl Tls {
    /// Serves a PEM chain and key, and whatever good pair the files hold later.
    pub fn from_files(cert: &Path, key: &Path) -> anyhow::Result<Self> {
        let files = Files { cert: cert.into(), key: key.into() };
        let pair = files.read()?;
        if pair.has_expired() {
            tracing::warn!("the certificate {} has expired, so clients will refuse it", cert.display());
        }
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::mode(&key.metadata()?) & 0o007 != 0 {
            tracing::warn!("every user has access to the TLS key {}; `chmod 600` it", key.display());
        }
        let tls = Self::new(pair);
        let in_use = Arc::downgrade(&tls.in_use);
        std::thread::Builder::new().name("certificate".into()).spawn(move || {
            let mut complaint = None;
            while let Some(in_use) = in_use.upgrade() {
                in_use.renew(&files, &mut complaint);
                std::thread::sleep(RENEWAL_CHECK_INTERVAL);
            }
        })?;
        Ok(tls)
    }

    /// Serves the pair in this file, and makes one for `hosts` if the file is not there.
    pub fn self_signed(file: &Path, hosts: Vec<String>) -> anyhow::Result<Self> {
        let pair = self_signed::read_or_make(file, hosts);
        Ok(Self::new(pair.with_context(|| format!("the self-signed certificate {}", file.display()))?))
    }

    fn new(pair: Pair) -> Self {
        let in_use = InUse { expires_unix_s: Gauge::default(), renewal_failing: Gauge::default(), pair: pair.into() };
        in_use.expires_unix_s.set(in_use.pair().expires_unix_s);
        let in_use = Arc::new(in_use);
        let mut config = ServerConfig::builder_with_provider(crypto_provider())
            .with_safe_default_protocol_versions()
            .expect("ring supports the default versions")
            .with_no_client_auth()
            .with_cert_resolver(in_use.clone());
        config.alpn_protocols = vec![b"http/1.1".into()];
        Self { acceptor: Arc::new(config).into(), in_use }
    }

    /// Of the certificate in use now, so a renewal changes it.
    pub fn fingerprint(&self) -> Fingerprint {
        self.in_use.pair().fingerprint()
    }

    pub(super) fn register_metrics(&self, registry: &mut Registry) {
        let InUse { expires_unix_s, renewal_failing, .. } = &*self.in_use;
        let help = "When the certificate in use expires, in Unix time";
        registry.register("pulsegate_tls_expiry_timestamp_seconds", help, expires_unix_s.clone());
        let help = "1 while the certificate's files hold a pair that cannot be used";
        registry.register("pulsegate_tls_renewal_failing", help, renewal_failing.clone());
    }
}

impl InUse {
    fn pair(&self) -> Pair {
        self.pair.read().unwrap().clone()
    }

    /// `complaint` is what was last logged, so that a lasting fault is said once.
    fn renew(&self, files: &Files, complaint: &mut Option<String>) {
        let renewed = files.read().and_then(|pair| {
            if pair.key.cert != self.pair().key.cert {
                ensure!(!pair.has_expired(), "{} has expired", files.cert.display());
                tracing::info!("now serving the renewed certificate {}", pair.fingerprint());
                let expires_unix_s = pair.expires_unix_s;
                *self.pair.write().unwrap() = pair;
                self.expires_unix_s.set(expires_unix_s);
            }
            Ok(())
        });
        let fault = renewed.err().map(|error| format!("{error:#}"));
        if let Some(fault) = fault.as_ref().filter(|_| fault != *complaint) {
            tracing::warn!("the old certificate stays in use: {fault}");
        }
        self.renewal_failing.set(fault.is_some().into());
        *complaint = fault;
    }
}

impl ResolvesServerCert for InUse {
    fn resolve(&self, _: ClientHello) -> Option<Arc<CertifiedKey>> {
        Some(self.pair().key)
    }
}

struct Files {
    cert: PathBuf,
    key: PathBuf,
}

impl Files {
    fn read(&self) -> anyhow::Result<Pair> {
        let read = |path: &Path| std::fs::read(path).with_context(|| format!("cannot read {}", path.display()));
        let pair = Pair::from_pem(&read(&self.cert)?, &read(&self.key)?);
        pair.with_context(|| format!("cannot use {} with {}", self.cert.display(), self.key.display()))
    }
}
