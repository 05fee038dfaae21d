//! `sslmode` and `sslrootcert`, with the meanings that libpq gives them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use postgres::config::SslMode;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use tokio_postgres_rustls::MakeRustlsConnect;
use x509_cert::der::Encode;

use super::files::{decode, usual_file};
use super::revocation::Revocations;
use super::url::Parameters;
use crate::io::text;
use crate::{Error, Result};

const MODES: [&str; 6] = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"];
const NAME_ROOTS: &str = "Set sslrootcert to the PEM file of the authority that signed the server's certificate, \
                          or to `system` for those that this computer trusts.";

/// Takes the parameters that are about TLS, and gives what carries them out.
pub(super) fn choose(parameters: &mut Parameters) -> Result<(SslMode, MakeRustlsConnect)> {
    let roots = parameters.remove("sslrootcert");
    let system = roots.as_deref() == Some("system");
    let mode = parameters.remove("sslmode");
    let mode = mode.as_deref().unwrap_or(if system { "verify-full" } else { "prefer" });
    if !MODES.contains(&mode) {
        return Err(Error::input("the sslmode is not known").fix(format!("Use one of {}.", MODES.join(", "))));
    }
    let is_socket = only_sockets(parameters, mode)?;
    let lists = ["sslcrl", "sslcrldir"].map(|name| parameters.remove(name).map(PathBuf::from));
    let ssl_mode = match mode {
        _ if is_socket => SslMode::Disable,
        "disable" => SslMode::Disable,
        "allow" | "prefer" => SslMode::Prefer,
        _ => SslMode::Require,
    };
    let roots = match roots.map(PathBuf::from).or_else(|| usual_file("root.crt")) {
        _ if ssl_mode == SslMode::Disable => None,
        // Anyone can get a public authority to sign a certificate for some name.
        _ if system && mode != "verify-full" => {
            return Err(Error::input("sslrootcert=system proves nothing unless the host's name is checked")
                .fix("Use sslmode=verify-full."));
        }
        _ if system => Some(rustls_native_certs::load_native_certs().certs),
        Some(path) => Some(read_roots(&path)?),
        None if mode.starts_with("verify") => {
            return Err(Error::input(format!("sslmode={mode} needs a root certificate")).fix(NAME_ROOTS));
        }
        None => None,
    };
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but is far lighter to build")]
    let provider = Arc::new(crypto::ring::default_provider());
    let algorithms = provider.signature_verification_algorithms;
    let revocations = match roots.as_ref().filter(|_| !system) {
        Some(roots) => Revocations::read(lists, roots, &provider)?,
        None => None,
    };
    let verifier = Verifier { roots, revocations, checks_name: mode == "verify-full", algorithms };
    let config = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .expect("ring has ciphers for the default versions")
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier))
        .with_no_client_auth();
    Ok((ssl_mode, MakeRustlsConnect::new(config)))
}

/// Whether every host is the folder of a socket. With a `hostaddr`, none is: that is reached over TCP.
fn only_sockets(parameters: &mut Parameters, mode: &str) -> Result<bool> {
    let hosts: Vec<&str> = parameters.get("host").map_or("", String::as_str).split(',').collect();
    let is_folder = |host: &&str| host.starts_with('/');
    let Some(addresses) = parameters.get("hostaddr") else { return Ok(hosts.iter().all(is_folder)) };
    if mode == "verify-full" && hosts.iter().any(is_folder) {
        return Err(Error::input(
            "hostaddr is reached over TCP, and the host is a folder, which no certificate names",
        )
        .fix("Give the server's name as the host, or leave out hostaddr to use the socket."));
    }
    // A handshake needs a name for the server.
    let addresses = addresses.split(',').chain(std::iter::repeat(""));
    let names: Vec<_> = hosts
        .iter()
        .zip(addresses)
        .map(|(host, address)| if is_folder(host) { address } else { host })
        .collect();
    parameters.insert("host", names.join(","));
    Ok(false)
}

fn read_roots(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let text = text::read(path)?;
    let roots = CertificateDer::pem_slice_iter(text.as_bytes()).collect::<Result<Vec<_>, _>>();
    let none = || Error::input("this file holds no certificate in PEM").fix(NAME_ROOTS).in_file(path);
    roots.ok().filter(|roots| !roots.is_empty()).ok_or_else(none)
}

/// What to do about a failed handshake.
pub(super) fn advice(error: &rustls::Error) -> &'static str {
    use CertificateError::{
        BadSignature, ExpiredRevocationList, ExpiredRevocationListContext, NotValidForName,
        NotValidForNameContext, Revoked, UnknownIssuer, UnknownRevocationStatus,
    };
    match error {
        rustls::Error::InvalidCertificate(UnknownIssuer | BadSignature) => NAME_ROOTS,
        rustls::Error::InvalidCertificate(NotValidForName | NotValidForNameContext { .. }) => {
            "Connect by a name in the certificate's subjectAltName, or use sslmode=verify-ca."
        }
        rustls::Error::InvalidCertificate(Revoked) => {
            "Its authority has revoked it, so the server needs a new one."
        }
        rustls::Error::InvalidCertificate(
            UnknownRevocationStatus | ExpiredRevocationList | ExpiredRevocationListContext { .. },
        ) => {
            "Put a current revocation list from each authority in root.crl, or in the file that sslcrl names."
        }
        rustls::Error::InvalidCertificate(_) => {
            "Check sslrootcert, and that the server's certificate is in date and of X.509 version 3."
        }
        _ => "Check that the server offers TLS 1.2 or later.",
    }
}

#[derive(Debug)]
struct Verifier {
    /// With none, the connection is encrypted, but the server may be anyone.
    roots: Option<Vec<CertificateDer<'static>>>,
    revocations: Option<Revocations>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let Some(roots) = &self.roots else { return Ok(ServerCertVerified::assertion()) };
        let parsed = ParsedCertificate::try_from(certificate)?;
        if roots.contains(certificate) {
            // A self-signed server is its own root, which rustls would refuse as the end of a chain.
            let validity = decode(certificate)?.tbs_certificate.validity;
            let [first, last] =
                [validity.not_before, validity.not_after].map(|time| time.to_unix_duration().as_secs());
            if !(first..=last).contains(&now.as_secs()) {
                return Err(CertificateError::Expired.into());
            }
        } else {
            let mut anchors = RootCertStore::empty();
            anchors.add_parsable_certificates(roots.iter().cloned());
            verify_server_cert_signed_by_trust_anchor(
                &parsed,
                &anchors,
                intermediates,
                now,
                self.algorithms.all,
            )?;
        }
        if let Some(revocations) = &self.revocations {
            revocations.check(certificate, roots.contains(certificate), intermediates, name, now)?;
        }
        if self.checks_name {
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    /// Goes by the key alone, as rustls cannot parse the version 1 certificates that `openssl x509 -req` makes.
    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let key = decode(certificate)?.tbs_certificate.subject_public_key_info.to_der();
        let key = key.map_err(|_| CertificateError::BadEncoding)?;
        crypto::verify_tls13_signature_with_raw_key(message, &key.into(), signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
