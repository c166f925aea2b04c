//! A certificate chain and the key that belongs to it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{anyhow, bail, ensure};
use pulsegate_net::{Fingerprint, crypto_provider};
use rustls::client::verify_server_cert_signed_by_trust_anchor;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::sign::CertifiedKey;
use rustls::{CertificateError, Error, RootCertStore};

#[derive(Debug, Clone)]
pub struct Pair {
    pub key: Arc<CertifiedKey>,
    pub expires_unix_s: i64,
}

impl Pair {
    /// The PEM parser's own errors quote the file, which may hold the key, so they are not passed on.
    pub fn from_pem(chain: &[u8], key: &[u8]) -> anyhow::Result<Self> {
        let chain: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(chain).collect();
        let chain = chain.map_err(|_| anyhow!("the certificate is damaged or cut short"))?;
        ensure!(!chain.is_empty(), "there is no certificate in PEM form");
        let key = PrivateKeyDer::from_pem_slice(key);
        let key = key.map_err(|_| anyhow!("there is no whole private key in PEM form, without a passphrase"))?;
        let key = match CertifiedKey::from_der(chain, key, &crypto_provider()) {
            Err(Error::InconsistentKeys(_)) => bail!("the key does not belong to the first certificate"),
            key => key?,
        };
        Ok(Self { expires_unix_s: expiry(&key.cert[0])?.as_secs() as i64, key: key.into() })
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(&self.key.cert[0])
    }

    pub fn has_expired(&self) -> bool {
        self.expires_unix_s < UnixTime::now().as_secs() as i64
    }
}

/// rustls gives the date only in its refusal of an expired certificate, so this asks at the end of time.
fn expiry(certificate: &CertificateDer) -> anyhow::Result<UnixTime> {
    let (parsed, never) = (ParsedCertificate::try_from(certificate)?, UnixTime::since_unix_epoch(Duration::MAX));
    match verify_server_cert_signed_by_trust_anchor(&parsed, &RootCertStore::empty(), &[], never, &[]) {
        Err(Error::InvalidCertificate(CertificateError::ExpiredContext { not_after, .. })) => Ok(not_after),
        _ => bail!("the certificate's dates cannot be read"),
    }
}
