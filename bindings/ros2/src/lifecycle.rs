//! The states and services of a managed node. The terrain is loaded before they are offered, so no transition fails.

use crate::clients::Clients;
use crate::console;
use crate::msg::{Labelled, States, Success, Time, TransitionDescription, TransitionEvent, Transitions};
use crate::ports::LifecyclePorts;
use crate::transport::publish;

/// With the ids of `lifecycle_msgs/State`.
#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Unconfigured = 1,
    Inactive = 2,
    Active = 3,
    Finalized = 4,
    Configuring = 10,
    CleaningUp = 11,
    ShuttingDown = 12,
    Activating = 13,
    Deactivating = 14,
}

use State::{
    Activating, Active, CleaningUp, Configuring, Deactivating, Finalized, Inactive, ShuttingDown,
    Unconfigured,
};

const STATES: [State; 9] = [
    Unconfigured,
    Inactive,
    Active,
    Finalized,
    Configuring,
    CleaningUp,
    ShuttingDown,
    Activating,
    Deactivating,
];

/// With the id and the label of `lifecycle_msgs/Transition`.
struct Transition {
    id: u8,
    label: &'static str,
    from: State,
    to: State,
}

const SUCCESS: &str = "transition_success";

/// Each that can be asked for leads to a passing state, which the node leaves by a success.
const TRANSITIONS: [Transition; 12] = [
    Transition { id: 1, label: "configure", from: Unconfigured, to: Configuring },
    Transition { id: 2, label: "cleanup", from: Inactive, to: CleaningUp },
    Transition { id: 3, label: "activate", from: Inactive, to: Activating },
    Transition { id: 4, label: "deactivate", from: Active, to: Deactivating },
    Transition { id: 5, label: "shutdown", from: Unconfigured, to: ShuttingDown },
    Transition { id: 6, label: "shutdown", from: Inactive, to: ShuttingDown },
    Transition { id: 7, label: "shutdown", from: Active, to: ShuttingDown },
    Transition { id: 10, label: SUCCESS, from: Configuring, to: Inactive },
    Transition { id: 20, label: SUCCESS, from: CleaningUp, to: Unconfigured },
    Transition { id: 30, label: SUCCESS, from: Activating, to: Active },
    Transition { id: 40, label: SUCCESS, from: Deactivating, to: Inactive },
    Transition { id: 50, label: SUCCESS, from: ShuttingDown, to: Finalized },
];

impl State {
    fn message(self) -> Labelled {
        Labelled { id: self as u8, label: format!("{self:?}").to_lowercase() }
    }

    fn exits(self) -> impl Iterator<Item = &'static Transition> {
        TRANSITIONS.iter().filter(move |it| it.from == self)
    }

    /// The transition that is asked for, and its success. A label goes before an id, as in `rclcpp`.
    fn way(self, asked: &Labelled) -> Option<[&'static Transition; 2]> {
        let is_meant = |it: &&Transition| {
            if asked.label.is_empty() { it.id == asked.id } else { it.label == asked.label }
        };
        let first = self.exits().find(is_meant)?;
        Some([first, first.to.exits().next()?])
    }
}

impl Transition {
    fn message(&self) -> TransitionDescription {
        TransitionDescription {
            transition: Labelled { id: self.id, label: self.label.to_owned() },
            start_state: self.from.message(),
            goal_state: self.to.message(),
        }
    }
}

pub struct Lifecycle {
    ports: LifecyclePorts,
    state: State,
}

impl Lifecycle {
    /// A node that nobody manages starts active.
    pub fn new(ports: LifecyclePorts, is_managed: bool) -> Self {
        Self { ports, state: if is_managed { Unconfigured } else { Active } }
    }

    pub fn is_active(&self) -> bool {
        self.state == Active
    }

    /// Replies to what has come in. For each time that the node became or ceased to be active, says which.
    pub fn serve(&mut self, clients: &mut Clients, now: Time) -> Vec<bool> {
        let (Self { ports, state }, mut changes) = (self, Vec::new());
        ports.change_state.serve(clients, |asked| {
            let Some(way) = state.way(&asked) else {
                console::warn(format_args!(
                    "the node is {}, and cannot make the transition {} `{}`. \
                     For a lifecycle manager, start it with --managed.",
                    state.message().label,
                    asked.id,
                    asked.label
                ));
                return Success { success: false };
            };
            for transition in way {
                let timestamp_ns = now.to_nanos().try_into().unwrap_or(0);
                let event = TransitionEvent { timestamp_ns, description: transition.message() };
                publish(&ports.events, "transition_event", event);
            }
            let before = std::mem::replace(state, way[1].to);
            changes.extend([before, *state].contains(&Active).then_some(*state == Active));
            console::say(format_args!("The node is {}.", state.message().label));
            Success { success: true }
        });
        ports.get_state.serve(clients, |_| state.message());
        ports.states.serve(clients, |_| States { states: STATES.map(State::message).into() });
        ports.transitions.serve(clients, |_| Transitions {
            transitions: state.exits().map(Transition::message).collect(),
        });
        ports.graph.serve(clients, |_| Transitions {
            transitions: TRANSITIONS.iter().map(Transition::message).collect(),
        });
        changes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_transition_is_found_by_its_label_or_else_its_id_and_only_from_its_own_state() {
        let end = |from: State, id, label: &str| {
            from.way(&Labelled { id, label: label.to_owned() }).map(|way| way[1].to)
        };
        assert_eq!(end(Unconfigured, 1, ""), Some(Inactive));
        assert_eq!(end(Inactive, 2, "activate"), Some(Active));
        assert_eq!(
            [Unconfigured, Inactive, Active].map(|from| end(from, 0, "shutdown")),
            [Some(Finalized); 3]
        );
        assert_eq!(
            [end(Active, 1, ""), end(Active, 5, ""), end(Inactive, 30, ""), end(Finalized, 1, "")],
            [None; 4]
        );
    }
}
