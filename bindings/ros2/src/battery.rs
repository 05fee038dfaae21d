//! The share of the battery that a `BatteryState` reports.

/// From 0 to 1. `charge` and `capacity` are in one unit; what was not measured is NaN.
pub fn share(percentage: f32, charge: f32, capacity: f32) -> Result<f64, String> {
    /// A battery may take a little more than it did when it was last full.
    const OVERFULL: f32 = 1.05;
    if (0.0..=1.0).contains(&percentage) {
        Ok(percentage.into())
    } else if !percentage.is_nan() {
        Err(format!("The battery's percentage is {percentage}, but ROS's runs from 0 to 1. Mend its driver."))
    } else if capacity.is_finite() && capacity > 0.0 && (0.0..=capacity * OVERFULL).contains(&charge) {
        Ok((f64::from(charge) / f64::from(capacity)).min(1.0))
    } else {
        Err(format!(
            "The battery reports no percentage, and a charge of {charge} Ah in {capacity} Ah gives none. \
             Publish one, or remap battery_state to an unused name to plan with the profile's charge."
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAN: f32 = f32::NAN;

    #[test]
    fn the_percentage_comes_before_the_charge() {
        assert_eq!(share(0.25, 9.0, 10.0), Ok(0.25));
        assert_eq!(share(0.0, NAN, NAN), Ok(0.0));
        assert_eq!(share(NAN, 5.0, 20.0), Ok(0.25));
        assert_eq!(share(NAN, 20.5, 20.0), Ok(1.0));
    }

    #[test]
    fn no_scale_is_guessed() {
        for percentage in [80.0, 1.5, -0.1, f32::INFINITY] {
            assert!(share(percentage, 5.0, 20.0).unwrap_err().contains("from 0 to 1"));
        }
        for (charge, capacity) in [(NAN, NAN), (5.0, NAN), (0.0, 0.0), (5000.0, 20.0), (-1.0, 20.0)] {
            assert!(share(NAN, charge, capacity).unwrap_err().contains("no percentage"));
        }
    }
}
