//! Taking and sending messages, with a warning where that fails.

use ros2_client::{Message, Publisher, ReadResult, WriteResult};

use crate::console::{self, Complaints};
use crate::environment::DISTRIBUTION;

/// The most messages taken at a time, so that a flood on one topic leaves time for the others.
const MOST_AT_A_TIME: usize = 256;

/// What has come in on a topic or a service.
pub fn drain<T>(
    complaints: &mut Complaints,
    name: &'static str,
    take: impl Fn() -> ReadResult<Option<T>>,
) -> Vec<T> {
    let unreadable = |error| {
        format!("a message cannot be read ({error}). Check its type, and that it is for {DISTRIBUTION}.")
    };
    let taken = std::iter::from_fn(|| take().transpose()).take(MOST_AT_A_TIME);
    taken
        .filter_map(|message| message.map_err(|error| complaints.warn(name, unreadable(error))).ok())
        .collect()
}

pub fn sent<T>(name: &str, result: &WriteResult<(), T>) {
    if result.is_err() {
        console::warn(format_args!("{name}: a message could not be sent. Check the network."));
    }
}

pub fn publish<M: Message>(publisher: &Publisher<M>, name: &str, message: M) {
    sent(name, &publisher.publish(message));
}
