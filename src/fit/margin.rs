//! The relative margin that the errors on data left out call for.

/// The share of drives that must take no more than was allowed for, and the normal distribution's quantile for it.
const COVERED: f64 = 0.95;
const NORMAL_QUANTILE: f64 = 1.644_854;

/// The percentage that one more drive stays within, rounded up. Each of `ratios` is how many times its predicted draw a
/// drive took. It is the larger of Student's bound on their logarithms and, with 19 or more, the conformal one.
pub(super) fn percent(ratios: &[f64]) -> f64 {
    let mut logs: Vec<f64> = ratios.iter().map(|ratio| ratio.max(0.5).ln()).collect();
    logs.sort_by(f64::total_cmp);
    let (count, z) = (logs.len() as f64, NORMAL_QUANTILE);
    let (mean, freedom) = (logs.iter().sum::<f64>() / count, (count - 1.0).max(1.0));
    let spread = (logs.iter().map(|log| (log - mean).powi(2)).sum::<f64>() / freedom).sqrt();
    // The first terms of Student's quantile, in powers of one over the degrees of freedom.
    let student = z
        + (z.powi(3) + z) / (4.0 * freedom)
        + (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / (96.0 * freedom * freedom);
    let conformal = logs.get((COVERED * (count + 1.0) - 1e-9).ceil() as usize - 1).copied().unwrap_or(0.0);
    let bound = (mean + student * spread * (1.0 + 1.0 / count).sqrt()).max(conformal).max(0.0);
    (1000.0 * bound.exp_m1()).ceil().min(1e6) / 10.0
}

#[cfg(test)]
mod tests {
    use super::percent;
    use crate::worlds::for_each_seed;

    #[test]
    fn nineteen_in_twenty_further_drives_are_within_it() {
        for count in [5, 10, 40] {
            let within = std::cell::Cell::new(0);
            for_each_seed(2000, |dice| {
                let mut ratio = || (0..4).map(|_| dice.between(0.96, 1.05)).product::<f64>();
                let margin = percent(&(0..count).map(|_| ratio()).collect::<Vec<_>>());
                within.set(within.get() + u32::from(ratio() <= 1.0 + margin / 100.0));
            });
            assert!((1880..1970).contains(&within.get()), "{count}: {within:?}");
        }
    }
}
