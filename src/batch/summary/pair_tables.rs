//! The tables that hold each planner under test against Hillwise's own.

use std::collections::BTreeSet;

use super::Summary;
use super::pairs::Pairs;
use super::tables::{Column, Group, Table};
use super::words::{NONE, count, figure, percent};
use crate::base::units::{Unit, excess};

const PLAIN: Unit = Unit { name: "", size: 1.0 };

impl Summary {
    /// `None` with no planner under test.
    pub(crate) fn paired_success_table(&self) -> Option<Table> {
        let counts = [("both", [1, 1]), ("only Hillwise", [1, 0]), ("only it", [0, 1]), ("neither", [0, 0])]
            .map(|(heading, [ours, its])| {
                self.paired(heading, |pairs| Some(count(pairs.reached[ours][its])))
            });
        let p_value = self.paired("p", |pairs| {
            Some(if pairs.p_value() < 1e-3 {
                "< 0.001".to_owned()
            } else {
                format!("{:.3}", pairs.p_value())
            })
        });
        let causes: BTreeSet<_> = self.pairs.iter().flat_map(|pairs| pairs.losses[0].keys()).collect();
        let losses = causes.into_iter().map(|cause| {
            self.paired(cause.name(), |pairs| Some(count(pairs.losses[0].get(cause).copied().unwrap_or(0))))
        });
        let groups = [
            Group::new("trips reached by", counts),
            Group::new("", [p_value]),
            Group::new("why it lost where Hillwise reached", losses),
        ];
        let note = "p is the chance of such a difference between planners that succeed equally often (McNemar's exact test).";
        self.paired_table("Planners under test: success, trip by trip", groups, vec![note.to_owned()])
    }

    /// `None` unless such a planner and Hillwise both reached some trip.
    pub(crate) fn paired_cost_table(&self) -> Option<Table> {
        self.pairs.iter().find(|pairs| pairs.reached[1][1] > 0)?;
        let compared = [
            self.paired("trips", |pairs| Some(count(pairs.excess.count()))),
            self.paired("as good", |pairs| Some(count(pairs.as_good))),
        ];
        let excesses = [("median", 50), ("p90", 90), ("worst", 100)]
            .map(|(heading, rank)| self.paired(heading, |pairs| pairs.excess.percentile(rank).map(excess)));
        let times = [("its, ms", 1), ("Hillwise, ms", 0)].map(|(heading, whose)| {
            self.paired(heading, |pairs| Some(figure(pairs.times_ms[whose].percentile(50)?, PLAIN)))
        });
        let ratio = self.paired("ratio", |pairs| Some(figure(pairs.time_ratio.percentile(50)?, PLAIN) + "×"));
        let penalty = if self.manifest.has_penalty() { " plus penalty" } else { "" };
        let groups = [
            Group::new("", compared),
            Group::new(format!("excess {}{penalty}", self.manifest.objective), excesses),
            Group::new("median time to plan", times.into_iter().chain([ratio])),
        ];
        let mut notes =
            vec!["The excess is over the proved best, on the trips that both reached.".to_owned()];
        let is_below = |pairs: &Pairs| pairs.excess.percentile(0).is_some_and(|least| least < -1e-3);
        notes.extend(self.pairs.iter().any(is_below).then(|| {
            "It is negative where a route gains by leaving the grid's moves, or by keeping no margin."
                .to_owned()
        }));
        let widest = self.pairs.iter().map(|pairs| pairs.widest_gap).fold(0.0, f64::max);
        notes.extend(
            (widest > 0.0).then(|| {
                format!("Hillwise's routes are proved only within {} of the best.", percent(widest))
            }),
        );
        self.paired_table("Planners under test: cost and time, trip by trip", groups, notes)
    }

    fn paired(&self, heading: &str, cell: impl Fn(&Pairs) -> Option<String>) -> Column {
        let cells = self.pairs.iter().map(|pairs| cell(pairs).unwrap_or_else(|| NONE.to_owned()));
        Column { heading: heading.to_owned(), cells: cells.collect() }
    }

    fn paired_table(&self, title: &str, groups: [Group; 3], notes: Vec<String>) -> Option<Table> {
        let mut table = self.table(title, groups, notes);
        for key in &mut table.keys {
            key.cells = self.pairs.iter().map(|pairs| key.cells[pairs.party].clone()).collect();
        }
        (!self.pairs.is_empty()).then_some(table)
    }
}
