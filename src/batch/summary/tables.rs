//! A summary as tables of text, a row to a party. The terminal and the report lay out the same ones.

use std::collections::BTreeSet;

use super::battery::{PERCENTS, Sizing};
use super::costs::MEASURES;
use super::distribution::Distribution;
use super::words::{NONE, count, counted, interval, percent};
use super::{Rate, Summary, words};
use crate::base::units::{Unit, excess};
use crate::{Objective, Outcome};

/// The outcomes of a valid trial that is not reached.
pub(crate) const FAILURES: [Outcome; 5] =
    [Outcome::Exhausted, Outcome::Blocked, Outcome::Trapped, Outcome::Rejected, Outcome::Undecided];

pub(crate) struct Table {
    pub title: String,
    /// The columns that name the party.
    pub keys: Vec<Column>,
    pub groups: Vec<Group>,
    pub notes: Vec<String>,
}

/// Columns that stay side by side, under a heading that may be empty.
pub(crate) struct Group {
    pub heading: String,
    pub columns: Vec<Column>,
}

#[derive(Clone)]
pub(crate) struct Column {
    pub heading: String,
    /// By party, for those that the table has.
    pub cells: Vec<String>,
}

impl Group {
    pub(super) fn new(heading: impl Into<String>, columns: impl IntoIterator<Item = Column>) -> Self {
        Self { heading: heading.into(), columns: columns.into_iter().collect() }
    }
}

impl Summary {
    pub(crate) fn success_table(&self) -> Table {
        let tallies = &self.tallies;
        let counts = |outcome: Outcome| self.column(outcome, |at| Some(count(tallies[at].count(outcome))));
        let occurs = |outcome: &Outcome| tallies.iter().any(|tally| tally.count(*outcome) > 0);
        let valid = self.column("trips", |party| Some(count(tallies[party].valid())));
        let success = self.rate_columns("success", |party| tallies[party].success());
        let others = FAILURES.into_iter().chain([Outcome::Invalid]).filter(occurs).map(counts);
        let undecided = if self.pairs.is_empty() {
            "Undecided trials hit a limit before an answer, and count as not reached."
        } else {
            "Undecided trials hit a limit, or got no route from their planner, and count as not reached."
        };
        let notes = [
            (Outcome::Undecided, undecided),
            (Outcome::Invalid, "Invalid trips could not be asked, and are not among the trips counted."),
        ];
        self.table(
            "Success",
            [
                Group::new("", [valid, counts(Outcome::Reached)].into_iter().chain(success)),
                Group::new("", others),
            ],
            notes.iter().filter(|(outcome, _)| occurs(outcome)).map(|&(_, note)| note.to_owned()).chain(
                self.first_invalid.iter().map(|reason| format!("The first: {}", words::printable(reason))),
            ),
        )
    }

    /// `None` if the trips have no published lengths.
    pub(crate) fn published_table(&self) -> Option<Table> {
        let (parties, lengths) = (&self.manifest.parties, &self.lengths);
        let applies = |party: usize| parties[party].exemption.is_none();
        let columns = [
            self.column("checked", |party| applies(party).then(|| count(lengths[party].checked))),
            self.column("match", |party| applies(party).then(|| count(lengths[party].matching))),
            self.column("worst difference", |party| lengths[party].worst_difference.map(words::difference)),
        ];
        let exemptions: BTreeSet<_> = parties.iter().filter_map(|party| party.exemption.as_deref()).collect();
        let mut notes: Vec<_> =
            exemptions.into_iter().map(|why| format!("Not checked, as {}.", words::printable(why))).collect();
        notes.extend(lengths.iter().filter_map(|it| it.first_contradiction).min().map(|trip| {
            let trials = counted(self.contradictions(), "trial contradicts", "trials contradict");
            format!("{trials} the published length, first on trip {trip}.")
        }));
        let is_short = |party: usize| applies(party) && lengths[party].checked < self.tallies[party].trials();
        notes.extend(chosen(&[
            (
                lengths.iter().any(|it| it.matching + it.contradictions < it.checked),
                "A search that is not exact may miss the published length.",
            ),
            ((0..parties.len()).any(is_short), "Exhausted and undecided trials are not checked."),
        ]));
        let groups = (0..parties.len()).any(applies).then(|| Group::new("", columns));
        self.manifest.has_scenarios().then(|| self.table("Published lengths", groups, notes))
    }

    /// `None` unless some trip that the reference finished is not common to all.
    pub(crate) fn cost_pair_table(&self) -> Option<Table> {
        let (reference, pairs) =
            self.cost_pairs.best().filter(|(at, pairs)| pairs[*at].trips > self.costs.trips)?;
        let groups = MEASURES.into_iter().filter_map(|measure| {
            let most =
                pairs.iter().filter_map(|pair| Some(pair.means(measure)?[0].abs())).reduce(f64::max)?;
            let unit = unit_of(measure, most);
            let mean =
                self.column("mean", |party| Some(words::figure(pairs[party].means(measure)?[0], unit)));
            let more = self.column("difference", |party| {
                let [own, other] = pairs[party].means(measure)?;
                let share = Some((own - other) / other.abs()).filter(|share| share.is_finite())?;
                Some(if party == reference {
                    "reference".to_owned()
                } else {
                    format!("{:+.1}%", 100.0 * share + 0.0)
                })
            });
            Some(Group::new(format!("{measure}, {}", unit.name).trim_end_matches(", "), [mean, more]))
        });
        let trips = Group::new("", [self.column("trips", |party| Some(count(pairs[party].trips)))]);
        let note = "Each row has the trips that both it and the reference finished, so compare differences, not means.";
        Some(self.table("Costs in pairs", [trips].into_iter().chain(groups), [note.to_owned()]))
    }

    /// `None` if no trip was finished, or if the common ones are too few to stand for the study.
    pub(crate) fn cost_table(&self) -> Option<Table> {
        if self.cost_pairs.best().is_some_and(|(at, pairs)| pairs[at].trips > 2 * self.costs.trips) {
            return None;
        }
        let parties = 0..self.tallies.len();
        let compared = parties.clone().filter(|&party| self.costs.is_compared(party)).count();
        let trips = counted(self.costs.trips, "trip", "trips");
        let title = match (compared, self.costs.trips) {
            (0, _) | (_, 0) => return None,
            (1, _) => format!("Costs over the {trips} finished"),

            (2, _) => format!("Costs over the {trips} that both compared parties finished"),
            _ => format!("Costs over the {trips} that all {compared} compared parties finished"),
        };
        let groups = MEASURES.into_iter().filter_map(|measure| {
            let at = |party, percent| self.cost(party, measure)?.percentile(percent);
            let most = parties.clone().filter_map(|party| at(party, 99)).map(f64::abs).reduce(f64::max)?;
            let unit = unit_of(measure, most);
            let columns = [("median", 50), ("p90", 90), ("p99", 99)].map(|(heading, percent)| {
                self.column(heading, |party| Some(words::figure(at(party, percent)?, unit)))
            });
            Some(Group::new(format!("{measure}, {}", unit.name).trim_end_matches(", "), columns))
        });
        let notes = [
            (compared < parties.len(), "A party that finished no trip is not compared."),
            (!self.costs.is_exact(), "Percentiles are within 0.2%."),
        ];
        Some(self.table(&title, groups, chosen(&notes)))
    }

    /// `None` if no party has both a battery and a valid trial.
    pub(crate) fn battery_table(&self) -> Option<Table> {
        let sizings = || self.batteries.iter().flat_map(|it| PERCENTS.map(|percent| it.sizing(percent)));
        sizings().flatten().next()?;
        let has = self.column("has", |party| self.manifest.parties[party].capacity_wh.map(words::capacity));
        let needs = PERCENTS.map(|percent| {
            self.column(format!("{percent}%"), |party| {
                Some(match self.batteries[party].sizing(percent)? {
                    Sizing::Least(capacity_wh) => words::capacity(capacity_wh),
                    Sizing::Enough(capacity_wh) => format!("≤ {}", words::capacity(capacity_wh)),
                    Sizing::Impossible => "none".to_owned(),
                    Sizing::Unknown => "unknown".to_owned(),
                })
            })
        });
        let blocked =
            self.column("proved blocked", |party| self.batteries[party].blocked_share().map(percent));
        let occurs = |test: fn(Sizing) -> bool| sizings().flatten().any(test);
        let unknown = occurs(|sizing| sizing == Sizing::Unknown);
        let notes = [
            (
                true,
                "Each capacity is for a robot that starts full, keeps its reserve and margin, and plans exactly.",
            ),
            (occurs(|sizing| matches!(sizing, Sizing::Enough(_))), "≤: enough, and less may do."),
            (
                occurs(|sizing| sizing == Sizing::Impossible),
                "none: too many trips are blocked for any battery.",
            ),
            (
                unknown && self.manifest.needs,
                "unknown: too many trips failed with no proof of what they need.",
            ),
            (
                unknown && !self.manifest.needs,
                "unknown: the experiment did not ask what exhausted trips need.",
            ),
        ];
        let groups =
            [Group::new("", [has]), Group::new("to finish, of all trips", needs), Group::new("", [blocked])];
        Some(self.table("Battery needed", groups, chosen(&notes)))
    }

    /// `None` if the experiment has no uncertainty.
    pub(crate) fn survival_table(&self) -> Option<Table> {
        let (drives, survivals) = (u64::from(self.manifest.drives), &self.survivals);
        let causes: BTreeSet<_> = survivals.iter().flat_map(|it| it.stopped_by.keys().copied()).collect();
        let stopped = causes.into_iter().map(|cause| {
            self.column(cause, |party| {
                let (survival, count) = (&survivals[party], survivals[party].stopped_by.get(&cause));
                (survival.drives() > 0)
                    .then(|| percent(*count.unwrap_or(&0) as f64 / survival.drives() as f64))
            })
        });
        let plans = self.column("plans", |party| Some(count(survivals[party].plans)));
        let groups = [
            Group::new("", [plans]),
            Group::new("of their drives", self.rate_columns("survive", |party| self.survival(party))),
            Group::new("of all trips", self.rate_columns("arrive", |party| self.arrival(party))),
            Group::new("drives stopped by", stopped),
        ];
        let note = if self.trips() == 1 {
            "The intervals are over the drives of this one trip, and say nothing of other trips."
        } else {
            "The intervals count each trip once, since the drives of one plan are not independent."
        };
        let title = format!("Under uncertainty, with {} of each plan", counted(drives, "drive", "drives"));
        (drives > 0).then(|| self.table(&title, groups, [note.to_owned()]))
    }

    /// `None` if the robots know the ground.
    pub(crate) fn drive_table(&self) -> Option<Table> {
        let (all, ranks) = (&self.replannings, [("median", 50), ("p90", 90)]);
        let informed = self.column("informed reach", |party| Some(count(all[party].informed_reached)));
        let turned_back = self.column("turned back", |party| Some(count(all[party].turned_back)));
        let replans = ranks.map(|(heading, percent)| {
            self.column(heading, |party| Some(count(all[party].replans.percentile(percent)?.round() as u64)))
        });
        let excesses = ranks.map(|(heading, percent)| {
            self.column(heading, |party| all[party].excess.percentile(percent).map(excess))
        });
        let groups = [
            Group::new("trips", [informed, turned_back]),
            Group::new("replans", replans),
            Group::new(format!("excess {}", self.manifest.objective), excesses),
        ];
        let notes = [
            (
                true,
                "An informed robot knows everything. The excess is over its cost, on the trips that both finish.",
            ),
            (all.iter().any(|it| !it.replans.is_exact()), "Percentiles are within 0.2%."),
        ];
        self.manifest
            .is_driven()
            .then(|| self.table("Learning the ground on the way", groups, chosen(&notes)))
    }

    /// A party's costs over the common trips. A robot with no limits has no energy.
    pub(super) fn cost(&self, party: usize, measure: Objective) -> Option<&Distribution> {
        let has_it = measure != Objective::Energy || self.manifest.parties[party].capacity_wh.is_some();
        self.costs.of(party, measure).filter(|_| has_it)
    }

    pub(super) fn table(
        &self,
        title: &str,
        groups: impl IntoIterator<Item = Group>,
        notes: impl IntoIterator<Item = String>,
    ) -> Table {
        let (manifest, parties) = (&self.manifest, &self.manifest.parties);
        let mut keys = vec![self.column("robot", |party| Some(words::printable(&parties[party].robot)))];
        if words::has_many_algorithms(manifest) {
            keys.push(self.column("algorithm", |party| Some(words::printable(parties[party].method()))));
        }
        keys.extend((0..manifest.sweeps.len()).map(|sweep| {
            self.column(words::sweep_name(manifest, sweep), |at| {
                parties[at].swept.get(sweep).map(f64::to_string)
            })
        }));
        let groups = groups.into_iter().filter(|group| !group.columns.is_empty()).collect();
        Table { title: title.to_owned(), keys, groups, notes: notes.into_iter().collect() }
    }

    fn column(&self, heading: impl std::fmt::Display, cell: impl Fn(usize) -> Option<String>) -> Column {
        let cells = (0..self.tallies.len()).map(|party| cell(party).unwrap_or_else(|| NONE.to_owned()));
        Column { heading: heading.to_string(), cells: cells.collect() }
    }

    fn rate_columns(&self, heading: &str, rate: impl Fn(usize) -> Option<Rate>) -> [Column; 2] {
        [
            self.column(heading, |party| Some(percent(rate(party)?.share))),
            self.column("95% interval", |party| rate(party).map(interval)),
        ]
    }
}

fn chosen<'a>(notes: &'a [(bool, &str)]) -> impl Iterator<Item = String> + 'a {
    notes.iter().filter(|(applies, _)| *applies).map(|&(_, note)| note.to_owned())
}

fn unit_of(measure: Objective, most: f64) -> Unit {
    match measure {
        Objective::Energy => Unit::of_energy(most),
        Objective::Time => Unit::of_time(most),
        Objective::Distance => Unit::of_length(most),
        Objective::Cost => Unit { name: "", size: 1.0 },
    }
}
