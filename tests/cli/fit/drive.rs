//! Drives of a robot whose profile is known, worked out here from the manual's formulas.

use std::fmt::Write;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

const WEIGHT_N: f64 = 50.0 * 9.806_65;
/// Each surface's name, rolling resistance, speed and turn resistance.
const SURFACES: [(&str, f64, f64, f64); 2] = [("plain", 0.08, 1.2, 0.2), ("sand", 0.22, 0.72, 0.35)];

/// The values that the drives are made with.
pub const TRUTH: [(&str, f64); 10] = [
    ("/rolling_resistance", 0.08),
    ("/speed_mps", 1.2),
    ("/turn_resistance_m", 0.2),
    ("/turn_rate_dps", 40.0),
    ("/stamina/idle_w", 35.0),
    ("/stamina/drive_efficiency", 0.62),
    ("/stamina/regen_efficiency", 0.3),
    ("/surfaces/sand/rolling_resistance", 0.22),
    ("/surfaces/sand/speed_factor", 0.6),
    ("/surfaces/sand/turn_resistance_m", 0.35),
];

#[derive(Clone, Copy)]
pub struct Plan {
    pub legs: u32,
    pub steepest_deg: f64,
    pub max_drive_w: f64,
    pub force_loss_per_kn: f64,
    /// The noise in each position; a heading has ten times as many degrees.
    pub jitter_m: f64,
    /// The share of the rows whose power is a glitch.
    pub spikes: f64,
}

pub const HILLY: Plan = Plan {
    legs: 24,
    steepest_deg: 16.0,
    max_drive_w: f64::INFINITY,
    force_loss_per_kn: 0.0,
    jitter_m: 0.05,
    spikes: 0.0,
};

#[derive(Clone, Copy, Default)]
pub struct Row {
    pub time_s: f64,
    pub power_w: f64,
    pub xyz: [f64; 3],
    pub speed_mps: f64,
    pub heading_deg: f64,
    pub yaw_rate_dps: f64,
    pub pitch_deg: f64,
    pub surface: &'static str,
}

struct Dice(ChaCha8Rng);

impl Dice {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.0.next_u32()) / f64::from(u32::MAX)
    }

    fn noise(&mut self, deviation: f64) -> f64 {
        deviation * (0..3).map(|_| self.between(-1.0, 1.0)).sum::<f64>()
    }
}

/// Legs, turns on the spot and stops, read about six times a second at uneven times.
pub fn drive(seed: u64, plan: Plan) -> Vec<Row> {
    let (mut dice, mut rows, mut now) = (Dice(ChaCha8Rng::seed_from_u64(seed)), Vec::new(), Row::default());
    let mut next_s = 0.0;
    for _ in 0..plan.legs {
        let (surface, rolling, speed_mps, turning_m) = SURFACES[usize::from(dice.between(0.0, 1.0) < 0.4)];
        let pitch_deg = plan.steepest_deg * dice.between(-1.0, 1.0);
        let (sine, cosine) = pitch_deg.to_radians().sin_cos();
        let work_jpm = WEIGHT_N * (rolling * cosine + sine);
        let loss = plan.force_loss_per_kn * work_jpm / cosine / 1000.0;
        let drive_jpm = work_jpm * if work_jpm > 0.0 { 1.0 / 0.62 + loss } else { 0.3 };
        let speed_mps = speed_mps.min(plan.max_drive_w / drive_jpm.max(0.0));
        let turn_w = WEIGHT_N * turning_m * 40_f64.to_radians() / 0.62;
        for (time_s, speed_mps, yaw_rate_dps, power_w) in [
            (dice.between(10.0, 30.0), speed_mps, 0.0, drive_jpm * speed_mps),
            (dice.between(1.0, 4.0), 0.0, 40_f64.copysign(dice.noise(1.0)), turn_w),
            (dice.between(-20.0, 15.0).max(0.0), 0.0, 0.0, 0.0),
        ] {
            let after = |time_s: f64| {
                let (east, north) = now.heading_deg.to_radians().sin_cos();
                let way = [east * cosine, north * cosine, sine];
                Row {
                    time_s: now.time_s + time_s,
                    power_w: 35.0 + power_w,
                    xyz: std::array::from_fn(|axis| now.xyz[axis] + way[axis] * speed_mps * time_s),
                    heading_deg: now.heading_deg + yaw_rate_dps * time_s,
                    speed_mps,
                    yaw_rate_dps,
                    pitch_deg,
                    surface,
                }
            };
            while next_s < now.time_s + time_s {
                let true_row = after(next_s - now.time_s);
                let is_spike = dice.between(0.0, 1.0) < plan.spikes;
                rows.push(Row {
                    power_w: if is_spike {
                        2000.0
                    } else {
                        true_row.power_w * (1.0 + dice.noise(0.05)) + dice.noise(2.0)
                    },
                    xyz: true_row.xyz.map(|metres| metres + dice.noise(plan.jitter_m)),
                    heading_deg: (true_row.heading_deg + dice.noise(10.0 * plan.jitter_m)).rem_euclid(360.0),
                    speed_mps: speed_mps + dice.noise(0.02),
                    yaw_rate_dps: yaw_rate_dps + dice.noise(0.5),
                    pitch_deg: pitch_deg + dice.noise(0.3),
                    ..true_row
                });
                next_s += dice.between(0.08, 0.25);
            }
            now = after(time_s);
        }
    }
    rows
}

/// A CSV file with these of the usual columns.
pub fn table(rows: &[Row], header: &str) -> String {
    rows.iter().fold(format!("{header}\n"), |mut text, row| {
        let cells = header.split(',').map(|name| match name {
            "time_s" => format!("{:.4}", row.time_s),
            "power_w" => format!("{:.2}", row.power_w),
            "voltage_v" => "25.0".to_owned(),
            "current_a" => format!("{:.4}", row.power_w / 25.0),
            "x" | "y" | "z" => format!("{:.4}", row.xyz["xyz".find(name).unwrap()]),
            "lon" => format!("{:.9}", 8.0 + row.xyz[0] / 76_056.0),
            "lat" => format!("{:.9}", 47.0 + row.xyz[1] / 111_171.0),
            "speed_mps" => format!("{:.4}", row.speed_mps),
            "heading_deg" => format!("{:.2}", row.heading_deg),
            "yaw_rate_dps" => format!("{:.2}", row.yaw_rate_dps),
            "pitch_deg" => format!("{:.2}", row.pitch_deg),
            _ => row.surface.to_owned(),
        });
        writeln!(text, "{}", cells.collect::<Vec<_>>().join(",")).unwrap();
        text
    })
}
