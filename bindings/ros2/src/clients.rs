//! Which clients of the node's services would hear a reply.
//!
//! A client is a writer of requests and a reader of replies, and DDS discovers each by itself. So a request can come
//! before the reader is known, and a reply that was sent then would go to nobody.
//!
//! Cyclone DDS also skips all that a writer has sent by the time of the first heartbeat that it hears from it. It asks
//! for one 10 ms after it has found the writer, so a new client's reply must wait for that. The library gives none until
//! it has written something, so each service starts with a reply to nobody.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use ros2_client::dds::rustdds::{
    DomainParticipant, DomainParticipantStatusEvent as Event, DomainParticipantStatusListener, GUID,
    StatusEvented,
};
use ros2_client::{RmwRequestId, ServiceMapping};

/// How much of its writer's GUID a request from Cyclone DDS is left with. It tells processes apart.
const PROCESS_BYTES: usize = 8;
/// A process has had its first heartbeat once it has listened for so long, or so long after it sent a request.
const LISTENED: Duration = Duration::from_secs(2);
const ASKED: Duration = Duration::from_millis(150);

pub struct Clients {
    participant: DomainParticipant,
    events: DomainParticipantStatusListener,
    mapping: ServiceMapping,
    /// Others' readers and writers that are matched with the node's, each with since when, and its topic once that has
    /// been looked up.
    matched: HashMap<GUID, (Instant, Option<String>)>,
}

impl Clients {
    pub fn new(
        participant: DomainParticipant,
        events: DomainParticipantStatusListener,
        mapping: ServiceMapping,
    ) -> Self {
        Self { participant, events, mapping, matched: HashMap::new() }
    }

    pub fn update(&mut self) {
        while let Some(event) = self.events.try_recv_status() {
            match event {
                Event::RemoteReaderMatched { remote_reader: guid, .. }
                | Event::RemoteWriterMatched { remote_writer: guid, .. } => {
                    self.matched.entry(guid).or_insert((Instant::now(), None));
                }
                Event::ReaderLost { guid, .. } | Event::WriterLost { guid, .. } => {
                    self.matched.remove(&guid);
                }
                Event::ParticipantLost { id, .. } => self.matched.retain(|guid, _| guid.prefix != id),
                _ => {}
            }
        }
    }

    /// Whether the sender of a request that `came` then would hear a reply. `service` is a full name.
    pub fn hears(&mut self, service: &str, request: &RmwRequestId, came: Instant) -> bool {
        self.update();
        let sender = GUID::from(request.writer_gid);
        // Fast DDS names the reader in the request.
        if matches!(self.mapping, ServiceMapping::Enhanced) && sender.entity_id.entity_kind.is_reader() {
            return self.matched.contains_key(&sender);
        }
        // Otherwise every client of this service in the sender's process must be whole.
        self.look_up_topics();
        let matched = |topic: String| -> Vec<Instant> {
            let is_senders =
                |guid: &GUID| guid.to_bytes()[..PROCESS_BYTES] == sender.to_bytes()[..PROCESS_BYTES];
            let own = self
                .matched
                .iter()
                .filter(|(guid, (_, own))| is_senders(guid) && own.as_ref() == Some(&topic));
            own.map(|(_, (since, _))| *since).collect()
        };
        let readers = matched(reply_topic(service));
        readers.len() >= matched(format!("rq{service}Request")).len().max(1)
            && (came.elapsed() >= ASKED || readers.iter().any(|since| since.elapsed() >= LISTENED))
    }

    /// Takes every reader of a service's replies for matched. The library drops its events if too many come at once.
    pub fn assume_matched(&mut self, service: &str) {
        let topic = reply_topic(service);
        let readers = self.readers().filter(|(_, own)| *own == topic);
        self.matched.extend(readers.map(|(guid, own)| (guid, (Instant::now(), Some(own)))));
    }

    fn readers(&self) -> impl Iterator<Item = (GUID, String)> + use<> {
        let readers = self.participant.discovered_readers().into_iter();
        readers.map(|it| (it.reader_proxy.remote_reader_guid, it.subscription_topic_data.topic_name))
    }

    fn look_up_topics(&mut self) {
        if self.matched.values().all(|(_, topic)| topic.is_some()) {
            return;
        }
        let writers = self.participant.discovered_writers().into_iter();
        let writers =
            writers.map(|it| (it.writer_proxy.remote_writer_guid, it.publication_topic_data.topic_name));
        let mut topics: HashMap<_, _> = self.readers().chain(writers).collect();
        for (guid, (_, topic)) in &mut self.matched {
            topic.get_or_insert_with(|| topics.remove(guid).unwrap_or_default());
        }
    }
}

fn reply_topic(service: &str) -> String {
    format!("rr{service}Reply")
}
