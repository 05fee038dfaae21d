//! A running viewer, and plain HTTP requests to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::folder::Folder;

pub const JSON: &str = "Content-Type: application/json";

pub struct Viewer {
    pub child: Child,
    /// As `127.0.0.1:PORT`.
    pub address: String,
}

pub struct Response {
    pub status: u16,
    head: String,
    pub body: Vec<u8>,
}

impl Viewer {
    pub fn start(folder: &Folder, arguments: &str) -> Self {
        Self::of(&mut Self::command(folder, arguments))
    }

    pub fn command(folder: &Folder, arguments: &str) -> Command {
        folder.command(&format!("view --no-open --port 0 {arguments}"))
    }

    pub fn of(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let Some(address) = line.strip_prefix("http://").and_then(|rest| rest.strip_suffix("/\n")) else {
            panic!("{line}{}", String::from_utf8_lossy(&child.wait_with_output().unwrap().stderr));
        };
        assert!(address.starts_with("127.0.0.1:"), "{address}");
        Self { child, address: address.to_owned() }
    }

    /// Sends a request with just these headers, and leaves its answer unread. `line` is as `GET /`.
    pub fn open(&self, line: &str, headers: &[&str], body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let length = format!("Content-Length: {}", body.len());
        let headers = [headers, &["Connection: close", &length]].concat().join("\r\n");
        stream.write_all(format!("{line} HTTP/1.1\r\n{headers}\r\n\r\n{body}").as_bytes()).unwrap();
        stream
    }

    pub fn send(&self, line: &str, headers: &[&str], body: &str) -> Response {
        let mut bytes = Vec::new();
        self.open(line, headers, body).read_to_end(&mut bytes).unwrap();
        let end = bytes.windows(4).position(|four| four == b"\r\n\r\n").unwrap();
        let head = String::from_utf8(bytes[..end].to_vec()).unwrap();
        Response { status: head[9..12].parse().unwrap(), head, body: bytes[end + 4..].to_vec() }
    }

    pub fn host(&self) -> String {
        format!("Host: {}", self.address)
    }

    pub fn get(&self, route: &str) -> Response {
        self.send(&format!("GET /api/v1/{route}"), &[&self.host()], "")
    }

    pub fn post(&self, route: &str, body: &Value) -> Response {
        self.send(&format!("POST /api/v1/{route}"), &[&self.host(), JSON], &body.to_string())
    }

    /// Saves an export in the folder, under the name that it is given.
    #[track_caller]
    pub fn export(&self, folder: &Folder, body: &Value) -> String {
        let response = self.post("export", body);
        let name = response.header("content-disposition").split('"').nth(1).unwrap().to_owned();
        folder.write(&name, response.bytes());
        name
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Response {
    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        let value = self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
        value.unwrap_or_else(|| panic!("no {name} in {}\n{}", self.head, String::from_utf8_lossy(&self.body)))
    }

    #[track_caller]
    pub fn bytes(self) -> Vec<u8> {
        assert_eq!(self.status, 200, "{}", String::from_utf8_lossy(&self.body));
        self.body
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_slice(&self.bytes()).unwrap()
    }

    /// Asserts the status, and an error in JSON that holds `words`.
    #[track_caller]
    pub fn refuses(&self, status: u16, words: &str) {
        let text = String::from_utf8_lossy(&self.body);
        assert_eq!((self.status, self.header("content-type")), (status, "application/json"), "{text:.300}");
        let error = serde_json::from_str::<Value>(&text).unwrap()["error"].as_str().unwrap().to_owned();
        assert!(error.contains(words), "{error} lacks {words}");
    }
}

/// A cell of an answer, as a position.
pub fn position(cell: &Value) -> String {
    format!("{},{}", cell["col"], cell["row"])
}

/// Writes `hills.toml`: oblong, rough, with holes, a lake and sand.
pub fn write_hills(folder: &Folder, cols: u32, rows: u32) {
    let grid = |word: &dyn Fn(u32, u32) -> String| {
        let row = |row| (0..cols).map(|col| word(col, row)).collect::<Vec<_>>().join(" ");
        (0..rows).map(row).collect::<Vec<_>>().join("\n")
    };
    let heights = grid(&|col, row| match (col * 7 + row * 13) % 97 {
        5 => "#".to_owned(),
        _ => format!("{:.2}", 500.0 + 22.0 * (f64::from(col) / 5.0).sin() * (f64::from(row) / 4.0).cos()),
    });
    let surfaces = grid(&|col, row| match (col / 6 % 5, row / 6 % 4) {
        (2, 2) => "w".to_owned(),
        (1, _) => "s".to_owned(),
        _ => ".".to_owned(),
    });
    folder.write(
        "hills.toml",
        format!(
            "cell_size_m = [10, 12]\nheights = \"\"\"\n{heights}\n\"\"\"\n[surface_map]\ngrid = \"\"\"\n{surfaces}\n\"\"\"\n\
             classes = {{ w = \"water\", s = \"sand\" }}\n"
        ),
    );
}
