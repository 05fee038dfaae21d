//! A PostgreSQL URL, read as libpq reads one.
//!
//! Any part of a mistyped URL may be a piece of its password. So no error quotes it, and a URL that could be
//! split in two ways is refused.

use std::collections::BTreeMap;
use std::fmt;

use percent_encoding::percent_decode_str;

use crate::{Error, Result};

/// Each parameter, with the environment variable that stands in for it.
const PARAMETERS: [(&str, Option<&str>); 18] = [
    ("host", Some("PGHOST")),
    ("port", Some("PGPORT")),
    ("dbname", Some("PGDATABASE")),
    ("user", Some("PGUSER")),
    ("password", Some("PGPASSWORD")),
    ("sslmode", Some("PGSSLMODE")),
    ("sslrootcert", Some("PGSSLROOTCERT")),
    ("sslcrl", Some("PGSSLCRL")),
    ("sslcrldir", Some("PGSSLCRLDIR")),
    ("channel_binding", Some("PGCHANNELBINDING")),
    ("connect_timeout", Some("PGCONNECT_TIMEOUT")),
    ("options", Some("PGOPTIONS")),
    ("application_name", Some("PGAPPNAME")),
    ("target_session_attrs", Some("PGTARGETSESSIONATTRS")),
    ("hostaddr", Some("PGHOSTADDR")),
    ("keepalives", None),
    ("keepalives_idle", None),
    ("keepalives_interval", None),
];

const FORM: &str = "Write it as postgres://user:password@host:5432/database?sslmode=require. In a password, write \
                    @ as %40, / as %2F, ? as %3F, & as %26 and % as %25, or leave it out and set PGPASSWORD.";

/// Parameters by name. None is empty.
pub(super) type Parameters = BTreeMap<&'static str, String>;

/// A database URL's parameters. It has no `Debug`, which would show the password.
#[derive(Clone)]
pub(in crate::store) struct Url(Parameters);

impl Url {
    pub fn parse(text: &str) -> Result<Self> {
        let rest = text.split_once("://").map_or(text, |(_, rest)| rest);
        let (authority, rest) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
        if rest.contains('@') {
            return Err(malformed("has an @ after a / or a ?"));
        }
        let (account, servers) = authority.rsplit_once('@').unwrap_or(("", authority));
        let (user, password) = account.split_once(':').unwrap_or((account, ""));
        let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
        let mut url = Self(Parameters::new());
        url.set("user", user)?;
        url.set("password", password)?;
        url.set("dbname", path.strip_prefix('/').unwrap_or(path))?;
        let (hosts, ports): (Vec<_>, Vec<_>) = servers.split(',').map(host_and_port).unzip();
        url.set("host", &hosts.join(","))?;
        url.set("port", &ports.join(","))?;
        for (index, pair) in query.split('&').filter(|pair| !pair.is_empty()).enumerate() {
            let known = pair.split_once('=').and_then(|(key, value)| {
                PARAMETERS
                    .iter()
                    .find(|(name, _)| name.eq_ignore_ascii_case(key))
                    .map(|&(name, _)| (name, value))
            });
            let (name, value) = known.ok_or_else(|| {
                let names = PARAMETERS.map(|(name, _)| name).join(", ");
                Error::input(format!("parameter {} of the database's URL is not known", index + 1))
                    .fix(format!("Write NAME=VALUE, with one of {names}. In a password, write & as %26."))
            })?;
            url.set(name, value)?;
        }
        Ok(url)
    }

    fn set(&mut self, name: &'static str, encoded: &str) -> Result<()> {
        let value = percent_decode_str(encoded).decode_utf8().ok().filter(|value| !value.contains('\0'));
        let value = value.ok_or_else(|| malformed("has a % that encodes no text"))?;
        let is_port = |port: &str| port.is_empty() || port.parse::<u16>().is_ok_and(|port| port > 0);
        if name == "port" && !value.split(',').all(is_port) {
            return Err(malformed("has a port that is not a number from 1 to 65535"));
        }
        let holds_password = value.to_ascii_lowercase().contains("password=")
            || (matches!(name, "user" | "dbname") && value.contains(':'));
        if name != "password" && holds_password {
            return Err(malformed(&format!("seems to have a password in its `{name}`")));
        }
        if !value.is_empty() {
            self.0.insert(name, value.into_owned());
        }
        Ok(())
    }

    /// The URL's parameters, and those that it leaves to the environment.
    pub(super) fn parameters(&self) -> Parameters {
        let from_environment = PARAMETERS.iter().filter_map(|&(name, variable)| {
            Some((name, std::env::var(variable?).ok().filter(|value| !value.is_empty())?))
        });
        from_environment.chain(self.0.clone()).collect()
    }
}

fn host_and_port(server: &str) -> (&str, &str) {
    match server.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((address, rest)) => (address, rest.strip_prefix(':').unwrap_or(rest)),
        None => server.split_once(':').unwrap_or((server, "")),
    }
}

fn malformed(fault: &str) -> Error {
    Error::input(format!("the database's URL {fault}")).fix(FORM)
}

/// The user, the server and the database, and nothing else.
impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = |before, name, after| {
            self.0.get(name).map(|value| format!("{before}{value}{after}")).unwrap_or_default()
        };
        let is_ipv6 = self.0.get("host").is_some_and(|host| host.contains(':'));
        let host = if is_ipv6 { part("[", "host", "]") } else { part("", "host", "") };
        write!(
            f,
            "postgres://{}{host}{}{}",
            part("", "user", "@"),
            part(":", "port", ""),
            part("/", "dbname", "")
        )
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::store::Database;

    #[test]
    fn each_part_is_found_and_decoded() {
        for (text, parts) in [
            ("postgres://", ""),
            (
                "postgresql://ann:p%2Fw@db.lab:6543/my%20runs",
                "dbname=my runs host=db.lab password=p/w port=6543 user=ann",
            ),
            ("postgres://ann:a@b:c#100%@[::1]:7", "host=::1 password=a@b:c#100% port=7 user=ann"),
            ("postgres://a:1,b/x?SSLMode=require&", "dbname=x host=a,b port=1, sslmode=require"),
            (
                "postgres://ann:old@/x?host=/run/pg&password=new",
                "dbname=x host=/run/pg password=new user=ann",
            ),
        ] {
            let found: Vec<_> =
                Url::parse(text).unwrap().0.iter().map(|(name, value)| format!("{name}={value}")).collect();
            assert_eq!(found.join(" "), parts);
        }
    }

    /// All that parsing can show.
    fn shown(text: &str) -> String {
        match text.parse::<Database>() {
            Ok(database) => format!("{database} {database:?}"),
            Err(error) => format!("{error} {error:?}"),
        }
    }

    #[test]
    fn a_mistyped_url_is_refused_without_its_password() {
        for text in [
            "postgres://ann:SECRET/db",
            "postgres://ann:12/SECRET@host/db",
            "postgres://ann%3ASECRET@host/db",
            "postgres://host/db&password=SECRET",
            "postgres://host/db?user=ann;password=SECRET",
            "postgres://host/db?password=a&SECRET",
            "postgres://ann:SECRET%ff@host",
            "postgres:/ann:SECRET@host/db",
            "postgress://ann:SECRET@host/db",
            "jdbc:postgresql://host/db?password=SECRET",
            "ann:SECRET@host/db",
            "host=db password=SECRET",
        ] {
            assert!(text.parse::<Database>().is_err() && !shown(text).contains("SECRET"), "{}", shown(text));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn no_piece_of_an_unescaped_password_shows(password in "(ZQ|ZQ|[@:/?#&=%, 1\\[\\]]){1,8}") {
            for text in [format!("postgres://ann:{password}@host/db"), format!("postgres://host:1/db?password={password}")] {
                prop_assert!(!shown(&text).contains("ZQ"), "{text}: {}", shown(&text));
            }
        }
    }
}
