//! A certificate that is made once and never expires, so that its fingerprint stays good.

use std::io;
use std::path::Path;

use anyhow::Context;
use pulsegate_base::secret;
use rcgen::{CertificateParams, DnType, ExtendedKeyUsagePurpose, KeyPair};

use super::pair::Pair;

/// The certificate and its key share one file, so that a crash cannot leave one without the other.
pub fn read_or_make(file: &Path, hosts: Vec<String>) -> anyhow::Result<Pair> {
    secret::create_unless_there(file, || make(hosts).map_err(io::Error::other))?;
    let pem = secret::read_private(file)?;
    Pair::from_pem(&pem, &pem).context("delete it, and the next start makes a new one with a new fingerprint")
}

fn make(hosts: Vec<String>) -> Result<String, rcgen::Error> {
    let (mut params, key) = (CertificateParams::new(hosts)?, KeyPair::generate()?);
    params.distinguished_name.push(DnType::CommonName, "Pulsegate (self-signed)");
    params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    Ok(params.self_signed(&key)?.pem() + &key.serialize_pem())
}
