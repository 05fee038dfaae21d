//! A flood for a whole range of starting stamina at once. Its plain twin is [`Spread`](super::spread::Spread).
//!
//! With regeneration, the best route to a pose depends on the stamina at its start: a low battery cannot
//! cross the ridge, and a full one wastes the descent. So a pose keeps every [`ParetoLeg`] that no other beats
//! in all of its three numbers. With no regeneration that is just one.

use super::Budget;
use super::flood::{Pose, Queue, StaminaFlood};
use crate::Cause;
use crate::base::units::SLACK_WH;
use crate::model::EnergyProfile;

/// What a route with no stop does to any stamina in the range.
#[derive(Clone, Copy, Debug, Default)]
#[expect(clippy::struct_field_names, reason = "a number carries its unit")]
pub(crate) struct ParetoLeg {
    /// The least stamina with which it can be driven.
    pub least_wh: f64,
    pub energy_wh: f64,
    /// The most that can be left at its end.
    pub most_wh: f64,
}

impl ParetoLeg {
    /// The stamina at its end, if it can be driven.
    #[inline]
    pub fn after(&self, stamina_wh: f64) -> Option<f64> {
        (stamina_wh >= self.least_wh - SLACK_WH).then(|| (stamina_wh - self.energy_wh).min(self.most_wh))
    }

    /// This route, as the opposite [`StaminaFlood`] sees it.
    pub fn reversed(self) -> Self {
        Self { least_wh: -self.most_wh, most_wh: -self.least_wh, ..self }
    }

    #[inline]
    fn then(self, flow: &StaminaFlood, profile: EnergyProfile) -> Option<Self> {
        let most_wh = flow.after(self.most_wh, profile)?;
        let least_wh = self.least_wh.max(flow.battery.reserve_wh + self.energy_wh + profile.head_wh);
        // If even the least stamina ends at the most, a lower energy is no advantage.
        Some(Self {
            least_wh,
            energy_wh: (self.energy_wh + profile.energy_wh).max(least_wh - most_wh),
            most_wh,
        })
    }

    /// No move with at least this energy makes a better leg of it.
    #[inline]
    fn at_best(self, flow: &StaminaFlood, move_wh: f64) -> Self {
        let energy_wh = self.energy_wh + move_wh;
        let least_wh = self.least_wh.max(flow.battery.reserve_wh + energy_wh);
        Self { least_wh, energy_wh, most_wh: self.most_wh - move_wh }
    }

    #[inline]
    fn is_as_good_as(&self, other: &Self, flow: &StaminaFlood) -> bool {
        let rounding_wh = flow.rounding_wh(self.most_wh.abs().max(self.least_wh.abs()));
        self.most_wh + rounding_wh >= other.most_wh
            && self.energy_wh - rounding_wh <= other.energy_wh
            && self.least_wh - rounding_wh <= other.least_wh
    }
}

#[derive(Clone, Copy, Default)]
struct ParetoLabel {
    leg: ParetoLeg,
    /// The pose's next label, or 0.
    next: u32,
    /// Whether it has yet to be expanded.
    open: bool,
}

/// The best legs from one pose to every other.
pub(crate) struct ParetoFlood {
    /// A plane: each pose's first label, or 0.
    firsts: Vec<u32>,
    labels: Vec<ParetoLabel>,
    poses: Vec<Pose>,
}

impl ParetoFlood {
    /// Floods from `source`, for any stamina from `least_wh` to `most_wh`. A leg goes on only while it is
    /// `useful`, given its end and the most stamina there. `held` bytes of the budget are already in use.
    pub fn flood(
        flow: &StaminaFlood,
        source: Pose,
        [least_wh, most_wh]: [f64; 2],
        useful: impl Fn(Pose, f64) -> bool,
        held: usize,
        budget: &mut Budget,
    ) -> Result<Self, Cause> {
        budget.hold(held + flow.plane_len() * size_of::<u32>())?;
        let firsts = vec![0; flow.plane_len()];
        let mut pareto_fronts = Self { firsts, labels: vec![ParetoLabel::default()], poses: Vec::new() };
        let mut queue = Queue::default();
        let first = pareto_fronts.insert(flow, source, ParetoLeg { least_wh, energy_wh: 0.0, most_wh });
        queue.push(flow.bucket(source, most_wh), (source, first));
        while let Some(bucket) = queue.pop() {
            for (pose, index) in bucket {
                let label = &mut pareto_fronts.labels[index as usize];
                if !std::mem::take(&mut label.open) {
                    continue;
                }
                let leg = label.leg;
                budget.spend(1)?;
                budget.hold(held + pareto_fronts.bytes())?;
                if pareto_fronts.labels.len() > i32::MAX as usize {
                    return Err(Cause::MemoryLimit);
                }
                flow.each_hop(pose, |hop, next, least_wh| {
                    let wanted =
                        |leg: &ParetoLeg| !pareto_fronts.covers(flow, next, leg) && useful(next, leg.most_wh);
                    if wanted(&leg.at_best(flow, least_wh))
                        && let Some(leg) = leg.then(flow, flow.energy_profile(hop)).filter(wanted)
                    {
                        queue.push(
                            flow.bucket(next, leg.most_wh),
                            (next, pareto_fronts.insert(flow, next, leg)),
                        );
                    }
                });
            }
        }
        Ok(pareto_fronts)
    }

    /// Stores the labels in the order of their poses, which makes a pass over the map several times faster.
    pub fn sorted(mut self) -> Self {
        self.poses.sort_unstable();
        let mut labels = Vec::with_capacity(self.labels.len());
        labels.push(ParetoLabel::default());
        for &pose in &self.poses {
            self.firsts[pose] = self.at(pose).fold(0, |next, &leg| {
                labels.push(ParetoLabel { leg, next, open: false });
                labels.len() as u32 - 1
            });
        }
        Self { labels, ..self }
    }

    /// The best legs to a pose.
    #[inline]
    pub fn at(&self, pose: Pose) -> impl Iterator<Item = &ParetoLeg> {
        let label = |index: u32| (index != 0).then(|| &self.labels[index as usize]);
        std::iter::successors(label(self.firsts[pose]), move |at| label(at.next)).map(|at| &at.leg)
    }

    /// Every pose that has a leg.
    pub fn poses(&self) -> &[Pose] {
        &self.poses
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.firsts) + size_of_val(&*self.labels) + size_of_val(&*self.poses)
    }

    /// Whether a pose has a leg as good as this one.
    #[inline]
    fn covers(&self, flow: &StaminaFlood, pose: Pose, leg: &ParetoLeg) -> bool {
        self.at(pose).any(|known| known.is_as_good_as(leg, flow))
    }

    /// Keeps a leg, in place of those that it beats.
    #[inline]
    fn insert(&mut self, flow: &StaminaFlood, pose: Pose, leg: ParetoLeg) -> u32 {
        let (mut index, mut kept, mut free) = (self.firsts[pose], 0, None);
        if index == 0 {
            self.poses.push(pose);
        }
        while index != 0 {
            let label = &mut self.labels[index as usize];
            let next = label.next;
            if leg.is_as_good_as(&label.leg, flow) {
                (label.open, free) = (false, Some(index));
            } else {
                (label.next, kept) = (kept, index);
            }
            index = next;
        }
        let index = free.unwrap_or_else(|| {
            self.labels.push(ParetoLabel::default());
            self.labels.len() as u32 - 1
        });
        self.labels[index as usize] = ParetoLabel { leg, next: kept, open: true };
        self.firsts[pose] = index;
        index
    }
}
