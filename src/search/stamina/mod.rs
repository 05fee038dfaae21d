//! Exact planning under the stamina rule. `docs/searches.md` gives the method and what it proves.
//!
//! Each question is put first to the small network of [`sites`], which nearly always settles it with a
//! few floods, and only then to all the [`cells`]. Both are searched by the labels of [`pareto`].

mod candidate;
mod cells;
pub(crate) mod charger_cells;
mod cost_to_go;
mod earlier;
mod estimates;
pub(crate) mod flood;
mod flood_samples;
mod label;
pub(crate) mod least_costs;
mod leg_bounds;
pub(crate) mod mission;
mod pareto;
pub(crate) mod pareto_flood;
pub(crate) mod problem;
mod sites;
pub(crate) mod siting;

pub(crate) mod sorties;
pub(crate) mod spread;
mod survey;
mod unlimited;
pub(crate) mod unserved;

use crate::Cause;
use crate::base::Budget;
use crate::model::Effort;
use crate::robot::Battery;
use crate::search::Method;
use cells::Cells;
use pareto::{Wanted, guess, solve};
use sites::{Sites, View};

pub(crate) use candidate::Candidate;
pub(crate) use problem::{Plan, Problem};

pub(crate) use unlimited::Unlimited;

impl Problem<'_> {
    /// Leaves in `best` a route that is proved within `gap` of the best, or none if stamina runs out on
    /// every route. If a limit stops it, `best` and `least` hold what is known.
    pub fn solve(&mut self, gap: f64) -> Result<(), Cause> {
        if self.is_hopeless() || self.is_within(gap) {
            return Ok(());
        }
        let mut sites = Sites::new(self)?;
        if gap.is_finite() && sites.estimate(self) {
            // The rough estimates cost nothing, and prove most failures. The fine ones lead straight to the best route.
            let has_route = self.best.is_some()
                || solve(self, sites.seen_by(View::Bounds), Wanted::Any, &mut 0.0)?.is_some();
            if !has_route || (self.refine(&mut sites, gap)?.is_none() && self.best.is_none()) {
                return Ok(());
            }
        }
        if self.best.is_none() {
            self.find_any(&mut sites)?;
        }
        if self.best.is_none() || self.is_within(gap) {
            return Ok(());
        }
        self.improve(&mut sites, gap)
    }

    fn is_hopeless(&self) -> bool {
        self.best.is_none() && self.least_wh > self.battery.start_wh + self.refills_wh()
    }

    /// What [`Problem::try_battery`] learns, for this job's battery or any smaller one.
    pub fn sites(&mut self) -> Result<Sites, Cause> {
        let mut sites = Sites::new(self)?;
        if sites.estimate(self) {
            sites.estimate_finely(self)?;
        }
        Ok(sites)
    }

    /// Takes another battery, and leaves in `best` some route that it lasts for, if there is one.
    pub fn try_battery(&mut self, battery: Battery, sites: &mut Sites) -> Result<(), Cause> {
        (self.battery, self.best) = (battery, None);
        if self.is_hopeless() { Ok(()) } else { self.find_any(sites) }
    }

    /// Whether it finds a route on which stamina lasts. With few waypoints, it finds one if there is any.
    pub fn gets_there(&mut self) -> Result<bool, Cause> {
        if self.mission.has_too_many() && self.order(Method::astar(1.0))?.is_hopeless() {
            return Ok(false);
        }
        if self.best.is_none()
            && let Unlimited::Route(route) = self.unlimited(Method::astar(1.0))?
        {
            self.consider(route);
            self.solve(f64::INFINITY)?;
        }
        Ok(self.best.is_some())
    }

    /// Leaves in `best` some route that the battery lasts for, if there is one, whatever it costs.
    pub fn solve_anyhow(&mut self) -> Result<(), Cause> {
        // The solver's floods cannot take negative weights, so distance stands in for any weights.
        let (prices, least) = (self.prices, self.least);
        self.prices =
            if prices.cost > 0.0 { Effort { penalty: prices.penalty, ..Effort::LENGTH } } else { prices };
        let solved = self.solve(f64::INFINITY);
        (self.prices, self.least) = (prices, least);
        self.best.iter_mut().for_each(|best| best.cost = prices.dot(best.replay.route.effort()));
        solved
    }

    fn find_any(&mut self, sites: &mut Sites) -> Result<(), Cause> {
        let mut unused = 0.0;
        loop {
            let Some(hops) = solve(self, sites.seen_by(View::Bounds), Wanted::Any, &mut unused)? else {
                return Ok(());
            };
            if !sites.learn(self, &hops)? {
                break;
            }
            if let Some(hops) = solve(self, sites.seen_by(View::Routes), Wanted::Any, &mut unused)? {
                self.consider_draft(sites.draft(self, &hops));
            }
            if self.best.is_some() {
                return Ok(());
            }
        }
        let mut cells = Cells::new(self)?;
        let Some(hops) = solve(self, &mut cells, Wanted::Any, &mut unused)? else { return Ok(()) };
        self.consider_draft(Cells::draft(self, &hops));
        // Only a route within the last digit of the reserve's slack can pass the labels and fail the replay.
        self.best.as_ref().map(drop).ok_or(Cause::Stamina)
    }

    /// Learns the legs that better routes would take. Unless the bounds then show none, it returns the price of energy on
    /// the last.
    fn refine(&mut self, sites: &mut Sites, gap: f64) -> Result<Option<f64>, Cause> {
        sites.price(self)?;
        // Proofs may take too long with many pickups, so first get a good route.
        while self.has_pickups()
            && let Some(hops) = guess(self, sites.seen_by(View::Bounds), self.wanted(gap))?
        {
            if !self.follow(sites, &hops)? {
                break;
            }
        }
        while let Some(hops) = self.bound_by(sites.seen_by(View::Bounds), gap)? {
            if !self.follow(sites, &hops)? || self.is_within(gap) {
                return Ok(Some(sites.price_on(self, &hops)));
            }
        }
        Ok(None)
    }

    fn improve(&mut self, sites: &mut Sites, gap: f64) -> Result<(), Cause> {
        let price = self.refine(sites, gap)?.unwrap_or(0.0);
        if !self.is_within(gap) {
            let mut cells = Cells::priced(self, price)?;
            if let Some(hops) = self.bound_by(&mut cells, gap)? {
                self.consider_draft(Cells::draft(self, &hops));
            }
        }
        Ok(())
    }

    /// Searches a network that misses no route for one that would close the gap, and raises `least`.
    fn bound_by(
        &mut self,
        network: &mut impl pareto::LinkGraph,
        gap: f64,
    ) -> Result<Option<Vec<pareto::Hop>>, Cause> {
        let mut least = self.least;
        let found = solve(self, network, self.wanted(gap), &mut least);
        self.least = least;
        found
    }

    /// Learns the legs of a route through the sites' bounds, and then looks for a better real one.
    fn follow(&mut self, sites: &mut Sites, hops: &[pareto::Hop]) -> Result<bool, Cause> {
        let learnt = sites.learn(self, hops)?;
        if let Some(hops) =
            solve(self, sites.seen_by(View::Routes), self.wanted(0.0), &mut { f64::NEG_INFINITY })?
        {
            self.consider_draft(sites.draft(self, &hops));
        }
        Ok(learnt)
    }

    /// A route so much cheaper than the best so far that the gap would be more than `gap`.
    fn wanted(&self, gap: f64) -> Wanted {
        let below = |best: &Plan| {
            best.cost - (best.cost.abs() * gap / (1.0 + gap) * (1.0 - 1e-9)).max(0.99 * self.noise(best))
        };
        Wanted::Cheapest { below: self.best.as_ref().map_or(f64::INFINITY, below) }
    }
}
