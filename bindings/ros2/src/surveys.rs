//! The grid maps that come in: each is used once, and the newest waits until it can be.

use std::collections::BTreeMap;

use ros2_client::{Gid, MessageInfo};

use crate::locator::Locator;
use crate::map_updater::Task;
use crate::msg::GridMap;

const MOST_QUEUED: usize = 16;

#[derive(Default)]
pub struct Surveys {
    /// The number of each publisher's last message, as one may come by both subscriptions.
    heard: BTreeMap<Gid, i64>,
    held: Option<Box<GridMap>>,
    /// How many the map updater has yet to finish.
    pub queued: usize,
}

impl Surveys {
    /// Holds a message in place of any other, and says so, unless it has been heard before.
    pub fn hold(&mut self, message: GridMap, info: &MessageInfo) -> bool {
        let last = self.heard.entry(info.publisher_gid()).or_default();
        let is_new = info.sequence_number() > *last;
        if is_new {
            (*last, self.held) = (info.sequence_number(), Some(Box::new(message)));
        }
        is_new
    }

    /// Gives up the one that is held, as a task for the map updater, or says why it must wait.
    pub fn release(&mut self, locator: &Locator) -> Result<Option<Task>, String> {
        let Some(GridMap { header, .. }) = self.held.as_deref() else { return Ok(None) };
        if self.queued >= MOST_QUEUED {
            return Err("they come faster than they can be used. Send fewer or smaller ones.".into());
        }
        let frame = locator.tree.lookup(&locator.frame, &header.frame_id, header.stamp)?;
        self.queued += 1;
        Ok(self.held.take().map(|message| Task::Heights(message, frame)))
    }
}
