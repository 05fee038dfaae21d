//! A service whose requests wait until their replies can be heard.

use std::time::{Duration, Instant};

use ros2_client::{Message, Name, ReadResult, RmwRequestId, Server};

use crate::clients::Clients;
use crate::console::Complaints;
use crate::transport::{drain, sent};

/// How long a request waits for the discovery of its client. It is then served all the same.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

pub struct Requests<Q> {
    /// What the log calls the service.
    label: &'static str,
    full_name: String,
    waiting: Vec<(Instant, RmwRequestId, Q)>,
    complaints: Complaints,
}

impl<Q> Requests<Q> {
    pub fn new(label: &'static str, full_name: String) -> Self {
        Self { label, full_name, waiting: Vec::new(), complaints: Complaints::default() }
    }

    /// Those that can be served now, in the order in which they came.
    pub fn take(
        &mut self,
        clients: &mut Clients,
        receive: impl Fn() -> ReadResult<Option<(RmwRequestId, Q)>>,
    ) -> Vec<(RmwRequestId, Q)> {
        let fresh = drain(&mut self.complaints, self.label, receive);
        self.waiting.extend(fresh.into_iter().map(|(id, request)| (Instant::now(), id, request)));
        let ready = self.waiting.extract_if(.., |(came, id, _)| {
            if clients.hears(&self.full_name, id, *came) {
                return true;
            }
            let is_overdue = came.elapsed() >= LONGEST_WAIT;
            if is_overdue {
                clients.assume_matched(&self.full_name);
                self.complaints.warn(
                    self.label,
                    "a client was not discovered, and may miss its reply. Check the network.",
                );
            }
            is_overdue
        });
        ready.map(|(_, id, request)| (id, request)).collect()
    }
}

pub struct Service<Q: Message, R: Message> {
    server: Server<Q, R>,
    requests: Requests<Q>,
}

impl<Q: Message + 'static, R: Message + 'static> Service<Q, R> {
    pub fn new(label: &'static str, full_name: &Name, server: Server<Q, R>) -> Self {
        Self { server, requests: Requests::new(label, full_name.to_string()) }
    }

    pub fn take(&mut self, clients: &mut Clients) -> Vec<(RmwRequestId, Q)> {
        self.requests.take(clients, || self.server.receive_request())
    }

    pub fn reply(&self, request: RmwRequestId, reply: R) {
        sent(self.requests.label, &self.server.send_response(request, reply));
    }

    /// Replies at once to each request.
    pub fn serve(&mut self, clients: &mut Clients, mut answer: impl FnMut(Q) -> R) {
        for (id, request) in self.take(clients) {
            self.reply(id, answer(request));
        }
    }
}
