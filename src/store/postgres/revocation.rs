//! Certificate revocation lists. As in libpq, once there is one, every authority in the chain must have a current one.

use std::path::PathBuf;
use std::sync::Arc;

use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::ServerCertVerifier;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, CertificateRevocationListDer, ServerName, UnixTime};
use rustls::{CertificateError, RootCertStore};
use x509_cert::crl::CertificateList;
use x509_cert::der::Decode;

use super::files::{decode, usual_file};
use crate::io::{file, text};
use crate::{Error, Result};

#[derive(Debug)]
pub(super) struct Revocations {
    lists: Vec<CertificateRevocationListDer<'static>>,
    verifier: Arc<WebPkiServerVerifier>,
}

impl Revocations {
    /// Reads the file of `sslcrl` and the folder of `sslcrldir`, or else `root.crl`; `None` if there is no list.
    pub fn read(
        [named, folder]: [Option<PathBuf>; 2],
        roots: &[CertificateDer<'static>],
        provider: &Arc<CryptoProvider>,
    ) -> Result<Option<Self>> {
        let mut paths = Vec::from_iter(named.or_else(|| usual_file("root.crl").filter(|_| folder.is_none())));
        if let Some(folder) = &folder {
            let entries = folder.read_dir().map_err(|error| file::read_error(folder, &error))?;
            // `openssl rehash` names lists as in 1a2b3c4d.r0.
            let is_list =
                |path: &PathBuf| path.extension().is_some_and(|own| own.as_encoded_bytes().starts_with(b"r"));
            paths.extend(entries.filter_map(|entry| Some(entry.ok()?.path())).filter(is_list));
        }
        let Some(first) = paths.first().or(folder.as_ref()) else { return Ok(None) };
        let unreadable = |path: &PathBuf| {
            Error::input("this holds no revocation list of X.509 version 2 in PEM")
                .fix("Get the authority's current list. With `openssl ca -gencrl`, set crlnumber for version 2.")
                .in_file(path)
        };
        let mut lists = Vec::new();
        for path in &paths {
            let text = text::read(path)?;
            for list in CertificateRevocationListDer::pem_slice_iter(text.as_bytes()) {
                lists.push(list.map_err(|_| unreadable(path))?);
            }
        }
        let mut anchors = RootCertStore::empty();
        anchors.add_parsable_certificates(roots.iter().cloned());
        let builder = WebPkiServerVerifier::builder_with_provider(Arc::new(anchors), Arc::clone(provider));
        let verifier = builder.with_crls(lists.clone()).enforce_revocation_expiration().build().ok();
        let verifier = verifier.filter(|_| !lists.is_empty()).ok_or_else(|| unreadable(first))?;
        Ok(Some(Self { lists, verifier }))
    }

    /// Refuses a certificate that is revoked, or whose chain is. Its name is not checked here.
    pub fn check(
        &self,
        certificate: &CertificateDer<'_>,
        is_root: bool,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        now: UnixTime,
    ) -> Result<(), rustls::Error> {
        use CertificateError::{NotValidForName, NotValidForNameContext};
        if is_root {
            // rustls takes no self-signed certificate as the end of a chain.
            let own = decode(certificate)?.tbs_certificate;
            let lists = self
                .lists
                .iter()
                .filter_map(|list| Some(CertificateList::from_der(list).ok()?.tbs_cert_list));
            let mut revoked = lists
                .filter(|list| list.issuer == own.issuer)
                .filter_map(|list| list.revoked_certificates)
                .flatten();
            let is_revoked = revoked.any(|entry| entry.serial_number == own.serial_number);
            return if is_revoked { Err(CertificateError::Revoked.into()) } else { Ok(()) };
        }
        match self.verifier.verify_server_cert(certificate, intermediates, name, &[], now) {
            Ok(_)
            | Err(rustls::Error::InvalidCertificate(NotValidForName | NotValidForNameContext { .. })) => {
                Ok(())
            }
            Err(error) => Err(error),
        }
    }
}
