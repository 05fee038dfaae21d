//! Which clients of the node's services would hear a reply.
//!
//! A client is a writer of requests and a reader of replies, and DDS discovers each by itself. So a request can come
//! before the reader is known, and a reply that was sent then would go to nobody.

use std::collections::HashMap;

use ros2_client::dds::rustdds::{
    DomainParticipant, DomainParticipantStatusEvent as Event, DomainParticipantStatusListener, GUID,
    StatusEvented,
};
use ros2_client::{RmwRequestId, ServiceMapping};

/// How much of its writer's GUID a request from Cyclone DDS is left with. It tells processes apart.
const PROCESS_BYTES: usize = 8;

pub struct Clients {
    participant: DomainParticipant,
    events: DomainParticipantStatusListener,
    mapping: ServiceMapping,
    /// Others' readers and writers that are matched with the node's, each with its topic once that has been looked up.
    matched: HashMap<GUID, Option<String>>,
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
                    self.matched.entry(guid).or_default();
                }
                Event::ReaderLost { guid, .. } | Event::WriterLost { guid, .. } => {
                    self.matched.remove(&guid);
                }
                Event::ParticipantLost { id, .. } => self.matched.retain(|guid, _| guid.prefix != id),
                _ => {}
            }
        }
    }

    /// Whether the sender of a request would hear a reply. `service` is a full name.
    pub fn hears(&mut self, service: &str, request: &RmwRequestId) -> bool {
        self.update();
        let sender = GUID::from(request.writer_gid);
        // Fast DDS names the reader in the request.
        if matches!(self.mapping, ServiceMapping::Enhanced) && sender.entity_id.entity_kind.is_reader() {
            return self.matched.contains_key(&sender);
        }
        // Otherwise every client of this service in the sender's process must be whole.
        self.look_up_topics();
        let count = |topic: String| {
            let is_senders =
                |guid: &GUID| guid.to_bytes()[..PROCESS_BYTES] == sender.to_bytes()[..PROCESS_BYTES];
            self.matched.iter().filter(|(guid, own)| is_senders(guid) && own.as_ref() == Some(&topic)).count()
        };
        count(reply_topic(service)) >= count(format!("rq{service}Request")).max(1)
    }

    /// Takes every reader of a service's replies for matched. The library drops its events if too many come at once.
    pub fn assume_matched(&mut self, service: &str) {
        let topic = reply_topic(service);
        let readers = self.readers().filter(|(_, own)| *own == topic);
        self.matched.extend(readers.map(|(guid, own)| (guid, Some(own))));
    }

    fn readers(&self) -> impl Iterator<Item = (GUID, String)> + use<> {
        let readers = self.participant.discovered_readers().into_iter();
        readers.map(|it| (it.reader_proxy.remote_reader_guid, it.subscription_topic_data.topic_name))
    }

    fn look_up_topics(&mut self) {
        if self.matched.values().all(Option::is_some) {
            return;
        }
        let writers = self.participant.discovered_writers().into_iter();
        let writers =
            writers.map(|it| (it.writer_proxy.remote_writer_guid, it.publication_topic_data.topic_name));
        let mut topics: HashMap<_, _> = self.readers().chain(writers).collect();
        for (guid, topic) in &mut self.matched {
            topic.get_or_insert_with(|| topics.remove(guid).unwrap_or_default());
        }
    }
}

fn reply_topic(service: &str) -> String {
    format!("rr{service}Reply")
}
