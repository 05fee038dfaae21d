//! Quantities as people read them.

/// Stamina this far below the reserve is still at it.
pub(crate) const SLACK_WH: f64 = 1e-9;

/// Three significant digits, or all the digits before the point.
pub(crate) fn round(value: f64) -> String {
    let magnitude = if value == 0.0 { 0 } else { value.abs().log10().floor() as i32 };
    let text = format!("{value:.*}", (2 - magnitude).clamp(0, 9) as usize);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
}

/// A sum of weights: up to nine significant digits, which hides the rounding of the sum.
pub(crate) fn figure(value: f64) -> String {
    format!("{value:.8e}").parse().map_or(value, |rounded: f64| rounded + 0.0).to_string()
}

/// A sum of weights in brief: to two decimals, or three significant digits if that shows more.
pub(crate) fn weighted(cost: f64) -> String {
    if cost.abs() < 1.0 { round(cost + 0.0) } else { ((cost * 100.0).round() / 100.0).to_string() }
}

pub(crate) fn distance(metres: f64) -> String {
    Unit::of_length(metres).show(metres)
}

pub(crate) fn area(area_m2: f64) -> String {
    if area_m2 < 1e5 { format!("{} m²", round(area_m2)) } else { format!("{} km²", round(area_m2 / 1e6)) }
}

pub(crate) fn energy(energy_wh: f64) -> String {
    Unit::of_energy(energy_wh).show(energy_wh)
}

pub(crate) fn duration(time_s: f64) -> String {
    let (seconds, minutes) = (time_s.round() as u64, (time_s / 60.0).round() as u64);
    match seconds {
        0..60 => format!("{} s", round(time_s)),
        60..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        _ => format!("{} h {} min", minutes / 60, minutes % 60),
    }
}

pub(crate) fn percent(share: f64) -> String {
    format!("{}%", round(100.0 * share))
}

/// A share of extra cost, to a tenth of a percent, so that an error of rounding is none.
pub(crate) fn excess(share: f64) -> String {
    format!("{:.1}%", (1000.0 * share).round() / 10.0 + 0.0)
}

/// The least of 1, 2 and 5 times a power of ten that is not below a positive value.
pub(crate) fn round_up(value: f64) -> f64 {
    let power = 10.0_f64.powf(value.log10().floor());
    power * [1.0, 2.0, 5.0].into_iter().find(|digit| digit * power >= value * (1.0 - 1e-9)).unwrap_or(10.0)
}

/// Two numbers with as many digits as it takes to tell them apart.
pub(crate) fn apart(a: f64, b: f64) -> (String, String) {
    let longer = (1..=9).map(|digits| (format!("{a:.digits$}"), format!("{b:.digits$}")));
    let mut choices = [(round(a), round(b))].into_iter().chain(longer);
    choices.find(|(a, b)| a != b).unwrap_or_else(|| (a.to_string(), b.to_string()))
}

/// A unit in which to show a quantity that is held in metres or watt-hours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unit {
    pub name: &'static str,
    pub size: f64,
}

impl Unit {
    pub const METRE: Self = Self { name: "m", size: 1.0 };

    /// The unit for lengths up to this one.
    pub fn of_length(most_m: f64) -> Self {
        if most_m < 999.5 { Self::METRE } else { Self { name: "km", size: 1e3 } }
    }

    /// The unit for times up to this one.
    pub fn of_time(most_s: f64) -> Self {
        match most_s {
            ..600.0 => Self { name: "s", size: 1.0 },
            ..36_000.0 => Self { name: "min", size: 60.0 },
            _ => Self { name: "h", size: 3600.0 },
        }
    }

    /// The unit for energies up to this one.
    pub fn of_energy(most_wh: f64) -> Self {
        if most_wh.abs() < 1e4 { Self { name: "Wh", size: 1.0 } } else { Self { name: "kWh", size: 1e3 } }
    }

    pub fn show(self, value: f64) -> String {
        let number = round(value / self.size);
        format!("{} {}", if number == "-0" { "0" } else { &number }, self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_keep_three_digits_and_get_a_fitting_unit() {
        assert_eq!([0.0, 1250.4, 31_449.0].map(distance), ["0 m", "1.25 km", "31.4 km"]);
        assert_eq!(
            [-0.012_34, 100.0, -1e-12, 12_345.0].map(energy),
            ["-0.0123 Wh", "100 Wh", "0 Wh", "12.3 kWh"]
        );
    }

    #[test]
    fn a_duration_rounds_up_into_the_next_unit() {
        let expected = ["7.25 s", "1 min 0 s", "59 min 59 s", "1 h 0 min", "2 h 0 min"];
        assert_eq!([7.25, 59.7, 3599.4, 3599.6, 7190.0].map(duration), expected);
    }
}
