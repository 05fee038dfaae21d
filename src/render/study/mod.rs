//! A study's report: one HTML page that needs no script, and nothing from outside itself.
//!
//! This module works out what the page says, and `report.html` lays it out. The template escapes all text.

mod curves;
mod ground;
mod map;
mod shape;
#[cfg(test)]
mod tests;

use askama::Template;

use self::map::Map;
use super::colour::{Colour, PAPER, STAMINA, Scale};
use super::sheet::{self, Figure};
use crate::Outcome;
use crate::batch::summary::tables::{FAILURES, Table};
use crate::batch::summary::words::{NONE, count, counted, interval, percent};
use crate::batch::{Manifest, Rate, Summary, Tally};
use curves::{Chart, label};

/// Maps past this many are folded away.
const MOST_MAPS_SHOWN: usize = 6;

#[derive(Template)]
#[template(path = "report.html", config = "src/render/study/askama.toml")]
struct Page<'a> {
    manifest: &'a Manifest,
    scope: String,
    shortfall: Option<String>,
    headlines: Vec<Headline>,
    /// The outcomes of valid trials that occur.
    outcomes: Vec<Outcome>,
    success: Table,
    /// By party.
    bars: Vec<Bar>,
    sweeps: Vec<Chart>,
    lengths: Vec<Chart>,
    /// Empty if there is only one.
    terrains: Vec<TerrainRow<'a>>,
    maps: Vec<Map>,
    more_maps: Vec<Map>,
    /// Each with the name of its anchor, and what links call it.
    tables: Vec<(&'static str, &'static str, Table)>,
}

struct Headline {
    label: &'static str,
    figure: String,
    detail: String,
}

/// A party's outcomes side by side, as percentages of its valid trials.
struct Bar {
    parts: Vec<(Outcome, f64)>,
    /// Where the interval of its success starts, and its width.
    whisker: Option<(f64, f64)>,
}

struct TerrainRow<'a> {
    name: &'a str,
    /// By party.
    cells: Vec<Shaded>,
}

struct Shaded {
    figure: String,
    interval: String,
    tint: Colour,
}

impl Summary {
    /// The report as one HTML page, which uses no network and no script.
    #[expect(clippy::missing_panics_doc, reason = "the page is written to memory")]
    pub fn to_html(&self) -> String {
        Page::of(self).render().expect("formatting a figure cannot fail")
    }
}

impl Summary {
    /// The report's charts and maps as one SVG file.
    pub fn to_svg(&self) -> String {
        let page = Page::of(self);
        let charts = page.sweeps.iter().chain(&page.lengths).map(Chart::figure);
        let figures: Vec<_> =
            charts.chain(page.maps.iter().chain(&page.more_maps).map(Map::figure)).collect();
        sheet::to_svg(&page.heading(), &figures)
    }
}

impl<'a> Page<'a> {
    fn heading(&self) -> String {
        format!("{}: {}. {}", self.manifest.name, self.scope, self.shortfall.as_deref().unwrap_or_default())
    }

    fn address(&self, figure: Figure) -> String {
        sheet::address(&self.heading(), figure)
    }

    fn of(summary: &'a Summary) -> Self {
        let (manifest, tallies) = (summary.manifest(), summary.tallies());
        let outcomes = [Outcome::Reached].into_iter().chain(FAILURES);
        let outcomes: Vec<_> = outcomes.filter(|&outcome| total(summary, outcome) > 0).collect();
        let has_ground = !manifest.has_edge_lists();
        let mut maps = if has_ground { map::all(summary) } else { Vec::new() };
        let more_maps = maps.split_off(maps.len().min(MOST_MAPS_SHOWN));
        let tables = [
            ("paired", "Planners under test", summary.paired_success_table()),
            ("paired-costs", "Their costs", summary.paired_cost_table()),
            ("published", "Published lengths", summary.published_table()),
            ("driving", "Driving", summary.drive_table()),
            ("costs", "Costs", summary.cost_table()),
            ("pairs", "Costs in pairs", summary.cost_pair_table()),
            ("battery", "Battery", summary.battery_table()),
            ("uncertainty", "Uncertainty", summary.survival_table()),
        ];
        Self {
            manifest,
            scope: summary.scope(),
            shortfall: summary.shortfall(),
            headlines: headlines(summary),
            success: summary.success_table(),
            bars: tallies.iter().map(|tally| Bar::of(tally, &outcomes)).collect(),
            outcomes,
            sweeps: curves::by_sweep(summary),
            lengths: if has_ground { curves::by_length(summary) } else { Vec::new() },
            terrains: if manifest.terrains.len() > 1 { terrain_rows(summary) } else { Vec::new() },
            maps,
            more_maps,
            tables: tables.into_iter().filter_map(|(id, link, table)| Some((id, link, table?))).collect(),
        }
    }
}

fn total(summary: &Summary, outcome: Outcome) -> u64 {
    summary.tallies().iter().map(|tally| tally.count(outcome)).sum()
}

fn headlines(summary: &Summary) -> Vec<Headline> {
    let rates = summary.tallies().iter().enumerate().filter_map(|(at, tally)| Some((at, tally.success()?)));
    let mut rates: Vec<(usize, Rate)> = rates.collect();
    rates.sort_by(|a, b| b.1.share.total_cmp(&a.1.share));
    let of_rate = |title, (party, rate): (usize, Rate)| {
        let who = match rates.iter().filter(|(_, other)| *other == rate).count() {
            1 => label(summary.manifest(), party, None),
            tied => format!("{tied} parties"),
        };
        Headline {
            label: title,
            figure: percent(rate.share),
            detail: format!("{who}\n95% interval {}", interval(rate)),
        }
    };
    let [undecided, invalid] = [Outcome::Undecided, Outcome::Invalid].map(|it| count(total(summary, it)));
    let way =
        if summary.manifest().returns() { "Each trip returns to its start" } else { "Each trip is one way" };
    let detail = format!("{way}\n{undecided} undecided, {invalid} invalid");
    let mut headlines = vec![Headline { label: "Trials", figure: count(summary.trials()), detail }];
    match *rates.as_slice() {
        [] => {}
        [best, .., worst] if best.1 != worst.1 => {
            headlines.extend([of_rate("Highest success", best), of_rate("Lowest success", worst)])
        }
        [only, ..] => headlines.push(of_rate("Success", only)),
    }
    let failures = FAILURES.map(|outcome| (total(summary, outcome), outcome));
    let all: u64 = failures.iter().map(|&(count, _)| count).sum();
    let commonest = failures.into_iter().max_by_key(|&(count, _)| count).filter(|_| all > 0);
    headlines.extend(commonest.map(|(most, outcome)| Headline {
        label: "Commonest failure",
        figure: outcome.to_string(),
        detail: format!(
            "{} of all {}\n{} not reached in all",
            count(most),
            counted(summary.trials(), "trial", "trials"),
            count(all)
        ),
    }));
    headlines
}

impl Table {
    fn rows(&self) -> usize {
        self.keys[0].cells.len()
    }

    fn has_headings(&self) -> bool {
        self.groups.iter().any(|group| !group.heading.is_empty())
    }
}

impl Bar {
    fn of(tally: &Tally, outcomes: &[Outcome]) -> Self {
        let parts = outcomes.iter().filter(|&&outcome| tally.count(outcome) > 0);
        Self {
            parts: parts.map(|&it| (it, 100.0 * tally.count(it) as f64 / tally.valid() as f64)).collect(),
            whisker: tally.success().map(|rate| (100.0 * rate.low, 100.0 * (rate.high - rate.low))),
        }
    }
}

fn terrain_rows(summary: &Summary) -> Vec<TerrainRow<'_>> {
    const SHARES: Scale = Scale { ramp: STAMINA, range: [0.0, 1.0] };
    let shaded = |rate: Option<Rate>| Shaded {
        figure: rate.map_or_else(|| NONE.to_owned(), |rate| percent(rate.share)),
        interval: rate.map(interval).unwrap_or_default(),
        tint: rate.map_or(PAPER, |rate| SHARES.colour(rate.share).mix(PAPER, 0.35)),
    };
    let rows = summary.manifest().terrains.iter().enumerate().map(|(index, terrain)| TerrainRow {
        name: &terrain.name,
        cells: summary.by_terrain.iter().map(|scores| shaded(scores[index].rate())).collect(),
    });
    rows.collect()
}
