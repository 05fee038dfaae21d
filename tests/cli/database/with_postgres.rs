//! A real server: the cluster that `.ci/postgres` starts.

use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use hillwise::store::Store;
use postgres::{Client, NoTls};

use super::SMALL;
use super::accidents::{self, Held};
use crate::folder::Folder;

/// The cluster, for one test at a time, as some restart it. It has a new, empty database.
struct Cluster {
    path: String,
    password: String,
    port: String,
    _turn: MutexGuard<'static, ()>,
}

impl Cluster {
    fn new() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let path = std::env::var("HILLWISE_CLUSTER").expect("run this through .ci/postgres");
        let [password, port] =
            ["password", "port"].map(|name| std::fs::read_to_string(format!("{path}/{name}")).unwrap());
        let cluster = Self { path, password, port, _turn: turn };
        cluster.restart_with("server");
        let mut client = Client::connect(&cluster.url().replace("/studies", "/postgres"), NoTls).unwrap();
        client.batch_execute("DROP DATABASE IF EXISTS studies").unwrap();
        client.batch_execute("CREATE DATABASE studies").unwrap();
        cluster
    }

    fn url(&self) -> String {
        format!("postgres://hillwise:{}@localhost:{}/studies", self.password, self.port)
    }

    fn client(&self) -> Client {
        Client::connect(&self.url(), NoTls).unwrap()
    }

    fn control(&self, arguments: &[&str]) {
        assert!(Command::new(format!("{}/pg_ctl", self.path)).args(arguments).status().unwrap().success());
    }

    /// Restarts it with the certificate of this name; with no name, without TLS.
    fn restart_with(&self, name: &str) {
        let path = &self.path;
        let options = format!(
            "-c ssl={} -c ssl_cert_file={path}/{name}.crt -c ssl_key_file={path}/{name}.key",
            !name.is_empty()
        );
        self.control(&["restart", "--options", &options]);
    }
}

#[test]
#[ignore = "needs the cluster of .ci/postgres"]
fn kill_9_loses_no_committed_trial() {
    let cluster = Cluster::new();
    accidents::survives_kill(&Folder::new(), &cluster.url());
}

#[test]
#[ignore = "needs the cluster of .ci/postgres"]
fn shards_at_once_add_up_even_if_they_overlap() {
    let cluster = Cluster::new();
    accidents::shards_add_up(&Folder::new(), &cluster.url());
}

#[test]
#[ignore = "needs the cluster of .ci/postgres"]
fn a_run_outlasts_a_crash_of_the_server() {
    let (cluster, folder) = (Cluster::new(), Folder::new());
    let report = format!("report {}", cluster.url());
    let mut held = Held::start(&folder, &cluster.url());
    let committed = accidents::timed_rows(&folder, &report);
    cluster.control(&["stop", "--mode", "immediate"]);
    held.release();
    held.wait_for("Trying again");
    cluster.control(&["start"]);
    assert_eq!(held.status(), Some(0));
    // The last commit, too, must be on disk by now.
    cluster.control(&["restart", "--mode", "immediate"]);
    assert!(accidents::timed_rows(&folder, &report).starts_with(&committed));
    accidents::assert_whole(&folder, &cluster.url());
}

#[test]
#[ignore = "needs the cluster of .ci/postgres"]
fn a_server_that_stays_away_is_given_up_on() {
    let (cluster, folder) = (Cluster::new(), Folder::new());
    folder.exits(0, &format!("{SMALL} --db {}", cluster.url()));
    let mut store =
        Store::open(&cluster.url().parse().unwrap()).unwrap().patience(Duration::from_millis(200));
    cluster.control(&["stop"]);
    let error = store.runs().unwrap_err();
    folder.refuses(&format!("report {}", cluster.url()), &["hillwise@localhost", "server is running"]);
    cluster.control(&["start"]);
    assert!(!format!("{error} {error:?} {store:?}").contains(&cluster.password));
    assert_eq!(store.runs().unwrap().len(), 1);
}

#[test]
#[ignore = "needs the cluster of .ci/postgres"]
fn the_password_is_checked_and_neither_printed_nor_stored() {
    let (cluster, folder) = (Cluster::new(), Folder::new());
    let (right, bare) = (&*cluster.password, cluster.url().replace(&format!(":{}", cluster.password), ""));
    for (url, variable, status, words) in [
        (cluster.url(), "WRONG", 0, "Storing"),
        (format!("{bare}?password={right}"), "", 0, "Resuming"),
        (bare.clone(), right, 0, "Resuming"),
        (bare.clone(), "", 2, "PGPASSWORD"),
        (bare.clone(), "WRONG", 2, "password authentication failed"),
        (cluster.url().replace(right, "WRONG"), right, 2, "password authentication failed"),
        (cluster.url() + "_2", "", 2, "createdb"),
        (cluster.url() + "?connect_timeout=soon", "", 2, "connect_timeout"),
    ] {
        let mut command = folder.command(&format!("{SMALL} --db {url} --out a.html --out a.json"));
        let output = command.env("PGPASSWORD", variable).output().unwrap();
        let all = [output.stderr, output.stdout, folder.read("a.html"), folder.read("a.json")].concat();
        let all = String::from_utf8(all).unwrap();
        assert!(output.status.code() == Some(status) && all.contains(words), "{url}: {all:.400}");
        assert!(!all.contains(right) && !all.contains("WRONG"), "{url}");
    }
    let everything = "SELECT schema_to_xml('public', false, false, '')::text";
    let stored: String = cluster.client().query_one(everything, &[]).unwrap().get(0);
    assert!(stored.contains("rover") && !stored.contains(right));
}

#[test]
#[ignore = "needs the cluster of .ci/postgres"]
fn each_sslmode_encrypts_and_checks_what_it_promises() {
    let (cluster, folder) = (Cluster::new(), Folder::new());
    folder.exits(0, &format!("{SMALL} --db {}", cluster.url()));
    // The list of runs now shows, as a run's name, whether the reader's own connection is encrypted.
    let spy = "ALTER TABLE runs RENAME TO plain_runs;
        CREATE VIEW runs AS SELECT run, fingerprint, 'encrypted=' || ssl AS name, r.version, started_utc, trials,
            seed, objective, drives, needs FROM plain_runs r, pg_stat_ssl WHERE pid = pg_backend_pid()";
    cluster.client().batch_execute(spy).unwrap();
    let (encrypted, plain) = ("encrypted=true", "encrypted=false");
    let mut serving = "server";
    for (certificate, parameters, words) in [
        ("server", "", encrypted),
        ("server", "sslmode=disable", plain),
        ("server", "sslmode=require&channel_binding=require", encrypted),
        ("server", "sslmode=require&sslrootcert=DIR/stranger.crt", "UnknownIssuer"),
        ("server", "sslmode=verify-ca&sslrootcert=DIR/root.crt&host=127.0.0.1", encrypted),
        ("server", "sslmode=verify-ca&sslrootcert=DIR/stranger.crt", "UnknownIssuer"),
        ("server", "sslmode=verify-full&sslrootcert=DIR/root.crt", encrypted),
        ("server", "sslmode=verify-full&sslrootcert=DIR/root.crt&host=127.0.0.1", "not valid for name"),
        ("server", "sslmode=verify-full&sslrootcert=DIR/port", "no certificate"),
        ("server", "sslmode=verify-full", "needs a root certificate"),
        ("server", "sslmode=verify_full", "sslmode is not known"),
        ("server", "sslrootcert=system", encrypted),
        ("server", "sslrootcert=system&host=127.0.0.1", "not valid for name"),
        ("server", "sslrootcert=system&sslmode=require", "verify-full"),
        ("server", "sslmode=require&host=DIR", plain),
        ("server", "sslmode=require&host=DIR&hostaddr=127.0.0.1", encrypted),
        ("server", "sslmode=verify-full&sslrootcert=DIR/root.crt&host=DIR&hostaddr=127.0.0.1", "is a folder"),
        ("server", "sslmode=verify-full&sslrootcert=DIR/root.crt&sslcrl=DIR/empty.crl", encrypted),
        (
            "server",
            "sslmode=verify-ca&sslrootcert=DIR/root.crt&sslcrl=DIR/empty.crl&host=127.0.0.1",
            encrypted,
        ),
        ("server", "sslmode=verify-full&sslrootcert=DIR/root.crt&sslcrl=DIR/revoked.crl", "Revoked"),
        (
            "server",
            "sslmode=verify-ca&sslrootcert=DIR/root.crt&sslcrl=DIR/revoked.crl&host=127.0.0.1",
            "Revoked",
        ),
        ("server", "sslmode=verify-full&sslrootcert=DIR/root.crt&sslcrl=DIR/port", "no revocation list"),
        ("self-signed", "sslmode=verify-full&sslrootcert=DIR/self-signed.crt", encrypted),
        ("self-signed", "sslmode=verify-full&sslrootcert=DIR/root.crt", "invalid peer certificate"),
        ("nameless", "sslmode=require", encrypted),
        ("nameless", "sslmode=verify-full&sslrootcert=DIR/root.crt", "invalid peer certificate"),
        ("", "sslmode=prefer", plain),
        ("", "sslmode=require", "does not support TLS"),
    ] {
        if std::mem::replace(&mut serving, certificate) != certificate {
            cluster.restart_with(certificate);
        }
        let url = format!("{}?{}", cluster.url(), parameters.replace("DIR", &cluster.path));
        let mut command = folder.command(&format!("report --list {url}"));
        command.env("HOME", folder.path("")).env("SSL_CERT_FILE", format!("{}/root.crt", cluster.path));
        let output = command.output().unwrap();
        let all = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(all.contains(words), "{certificate} {parameters}: {all}");
    }
    cluster.restart_with("server");
    std::fs::create_dir(folder.path(".postgresql")).unwrap();
    for (from, to) in [("root.crt", ".postgresql/root.crt"), ("revoked.crl", ".postgresql/root.crl")] {
        std::fs::copy(format!("{}/{from}", cluster.path), folder.path(to)).unwrap();
    }
    let mut command = folder.command(&format!("report --list {}?sslmode=verify-full", cluster.url()));
    let output = command.env("HOME", folder.path("")).output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("Revoked"));
}

#[test]
#[ignore = "needs the cluster of .ci/postgres"]
fn a_shared_database_takes_runs_in_a_schema_of_their_own() {
    let (cluster, folder) = (Cluster::new(), Folder::new());
    folder.refuses(&format!("report {}", cluster.url()), &["is empty"]);
    cluster.client().batch_execute("CREATE TABLE samples (id int); CREATE SCHEMA robots").unwrap();
    folder.refuses(&format!("{SMALL} --db {}", cluster.url()), &["`samples`", "search_path"]);
    folder.exits(0, &format!("{SMALL} --db {}?options=-csearch_path=robots", cluster.url()));
    let count = "SELECT count(*) FROM robots.results WHERE swept = 'stamina.capacity_wh=2'";
    assert_eq!(cluster.client().query_one(count, &[]).unwrap().get::<_, i64>(0), 100);
}
