//! Whom the client trusts: the system's roots, or the one certificate that it has pinned.

use std::fmt;
use std::io::{self, Read, Write};
use std::str::FromStr;
use std::sync::Arc;

use ring::digest::{SHA256, digest};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{
    CertificateError, ClientConfig, ClientConnection, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
    StreamOwned,
};

/// The algorithms of TLS at both ends.
#[expect(deprecated, reason = "ring has no post-quantum key exchange, but it is what seals the datagrams too")]
pub fn crypto_provider() -> Arc<CryptoProvider> {
    rustls::crypto::ring::default_provider().into()
}

/// The SHA-256 of a certificate, as the server prints it and browsers show it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fingerprint([u8; 32]);

impl Fingerprint {
    /// The SHA-256 hash of a certificate in DER form.
    pub fn of(certificate_der: &[u8]) -> Self {
        Self(digest(&SHA256, certificate_der).as_ref().try_into().expect("SHA-256 has 32 bytes"))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&hex::encode(self.0))
    }
}

impl FromStr for Fingerprint {
    type Err = &'static str;

    /// Also takes the pairs, with colons or spaces between them, that OpenSSL and browsers show.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let digits = text.trim().replace([':', ' '], "");
        hex::FromHex::from_hex(digits).map(Self).map_err(|_| "a fingerprint has 64 hexadecimal digits")
    }
}

#[derive(Debug, Clone)]
pub(super) struct Tls {
    config: Arc<ClientConfig>,
    name: ServerName<'static>,
}

impl Tls {
    /// None if no certificate could name this host.
    pub fn new(host: &str, pinned: Option<Fingerprint>) -> Option<Self> {
        let name = ServerName::try_from(host.trim_matches(['[', ']'])).ok()?.to_owned();
        let provider = crypto_provider();
        let algorithms = provider.signature_verification_algorithms;
        let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
        let builder = builder.expect("ring supports the default versions");
        let builder = match pinned {
            Some(fingerprint) => {
                builder.dangerous().with_custom_certificate_verifier(Arc::new(Pin { fingerprint, algorithms }))
            }
            None => {
                let mut roots = RootCertStore::empty();
                roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
                builder.with_root_certificates(roots)
            }
        };
        Some(Self { config: builder.with_no_client_auth().into(), name })
    }

    /// Waits for the handshake.
    pub fn open<S: Read + Write>(&self, mut socket: S) -> io::Result<StreamOwned<ClientConnection, S>> {
        let mut connection = ClientConnection::new(self.config.clone(), self.name.clone()).map_err(io::Error::other)?;
        connection.complete_io(&mut socket).map_err(explained)?;
        Ok(StreamOwned::new(connection, socket))
    }
}

fn explained(error: io::Error) -> io::Error {
    io::Error::other(match error.get_ref().and_then(|cause| cause.downcast_ref()) {
        Some(Error::InvalidCertificate(CertificateError::ApplicationVerificationFailure)) => {
            "its certificate does not have the pinned fingerprint"
        }
        Some(Error::InvalidCertificate(CertificateError::UnknownIssuer)) => {
            "no authority that this system trusts has signed its certificate; \
             if it is self-signed, pin the fingerprint that the server printed"
        }
        Some(Error::InvalidMessage(_)) => "it does not speak TLS; try http://",
        _ => return error,
    })
}

/// Names and dates do not matter, but the server must still prove that it holds the certificate's key.
#[derive(Debug)]
struct Pin {
    fingerprint: Fingerprint,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Pin {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        _intermediates: &[CertificateDer],
        _name: &ServerName,
        _ocsp: &[u8],
        _now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let is_pinned = Fingerprint::of(certificate) == self.fingerprint;
        is_pinned.then(ServerCertVerified::assertion).ok_or(CertificateError::ApplicationVerificationFailure.into())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fingerprint_is_taken_as_tools_show_it() {
        let fingerprint = Fingerprint([0xab; 32]);
        for text in [fingerprint.to_string(), ["AB"; 32].join(":"), ["ab"; 32].join(" ") + "\n"] {
            assert_eq!(text.parse(), Ok(fingerprint));
        }
        assert!(["", "abab", &"xy".repeat(32)].iter().all(|text| text.parse::<Fingerprint>().is_err()));
    }
}
