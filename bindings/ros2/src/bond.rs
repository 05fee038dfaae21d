//! The heartbeat by which Nav2's lifecycle manager knows that the node is alive.
//!
//! The manager's own heartbeat is not read: Nav2's servers also carry on without it.

use std::time::{Duration, Instant};

use ros2_client::Publisher;
use ros2_client::action::GoalId;

use crate::msg::{BondStatus, Header, Time};
use crate::transport::publish;

/// On the wall's clock, as the manager's is.
pub const PERIOD: Duration = Duration::from_millis(100);
const TIMEOUT_S: f32 = 4.0;

pub struct Bond {
    publisher: Publisher<BondStatus>,
    /// The node's name with no namespace, as the manager lists it.
    id: String,
    /// While there is a bond.
    instance_id: Option<String>,
    next_beat: Instant,
}

impl Bond {
    pub fn new(publisher: Publisher<BondStatus>, id: &str) -> Self {
        Self { publisher, id: id.to_owned(), instance_id: None, next_beat: Instant::now() }
    }

    pub fn form(&mut self) {
        self.instance_id = Some(GoalId::new_random().uuid.to_string());
    }

    /// Sends a heartbeat if one is due.
    pub fn beat(&mut self) {
        if Instant::now() >= self.next_beat {
            self.next_beat = Instant::now() + PERIOD;
            self.send(true);
        }
    }

    pub fn end(&mut self) {
        self.send(false);
        self.instance_id = None;
    }

    fn send(&self, active: bool) {
        let Some(instance_id) = self.instance_id.clone() else { return };
        let status = BondStatus {
            header: Header::new(Time::now(), ""),
            id: self.id.clone(),
            instance_id,
            active,
            heartbeat_timeout: TIMEOUT_S,
            heartbeat_period: PERIOD.as_secs_f32(),
        };
        publish(&self.publisher, "bond", status);
    }
}
