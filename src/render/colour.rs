//! The palette. The ground is pale and dull, so that routes and marks stand out from it.

use std::fmt;

use super::geometry::{Xy, share_of};
use crate::terrain::PLAIN;

/// Red, green and blue, each from 0 to 255.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Colour(pub [f32; 3]);

const fn hex(value: u32) -> Colour {
    let [_, red, green, blue] = value.to_be_bytes();
    Colour([red as f32, green as f32, blue as f32])
}

pub(super) const PAPER: Colour = hex(0xff_ffff);
pub(super) const INK: Colour = hex(0x1c_2128);
pub(super) const MUTED: Colour = hex(0x59_636e);
pub(super) const RULE: Colour = hex(0xdd_e1e6);
pub(super) const SHADOW: Colour = hex(0x2b_3445);
pub(super) const NO_GROUND: Colour = hex(0x4a_505a);
/// The colour of steep ground. Its blue lets those who confuse red and green tell it from the height tint.
pub(super) const STEEP: Colour = hex(0xc4_5a8c);
pub(super) const EARTH: Colour = hex(0x7a_6a4f);
pub(super) const SUCCESS: Colour = hex(0x0b_7a5a);
pub(super) const FAILURE: Colour = hex(0xb3_1b1b);
pub(super) const UNCERTAIN: Colour = hex(0x9a_6700);
pub(super) const CAUTION: Colour = hex(0xff_c72c);
pub(super) const CHARGER: Colour = hex(0x00_72b2);
pub(super) const CHARGER_SHADE: Colour = hex(0x6c_b8ec);
pub(super) const PICKUP: Colour = hex(0xc7_7700);
pub(super) const OPEN: Colour = hex(0xf6_f4ee);
pub(super) const ROUTE: Colour = hex(0xe0_4a12);
pub(super) const INFORMED: Colour = hex(0x1f_5fe0);
pub(super) const UNSEEN: Colour = hex(0x7f_8896);

/// For the symbols of a typed map. They are warm, and what a search explores is cool.
pub(super) const SYMBOLS: &[Colour] =
    &[hex(0xee_cf8f), hex(0xc4_9a6c), hex(0xee_a9a0), hex(0xa8_a35c), hex(0xb0_7f86), hex(0xf3_ec7a)];
pub(super) const EXPLORED: &[Colour] =
    &[hex(0xa8_f0d0), hex(0x5c_cfd0), hex(0x3a_9fdc), hex(0x54_68d4), hex(0x7a_3fb0)];

/// For a few robots: Okabe and Ito's colours, which stay apart with colour blindness, less their pale yellow.
pub(super) const ROBOTS: &[Colour] = &[
    hex(0x00_72b2),
    hex(0xd5_5e00),
    hex(0x00_9e73),
    hex(0xcc_79a7),
    hex(0x00_0000),
    hex(0xe6_9f00),
    hex(0x56_b4e9),
];

/// Samples of viridis (CC0), whose lightness rises evenly: it reads in grey and with colour blindness.
pub(super) const VIRIDIS: &[Colour] = &[
    hex(0x48_2878),
    hex(0x3e_4989),
    hex(0x31_688e),
    hex(0x26_828e),
    hex(0x1f_9e89),
    hex(0x35_b779),
    hex(0x6e_ce58),
    hex(0xb5_de2b),
    hex(0xfd_e725),
];
/// A paler viridis, for ground: shading and dark lines must show on it.
pub(super) const STAMINA: &[Colour] = &[
    hex(0x79_629c),
    hex(0x72_7aa9),
    hex(0x69_91ad),
    hex(0x61_a4ad),
    hex(0x5b_b8a9),
    hex(0x6c_ca9d),
    hex(0x95_db85),
    hex(0xc9_e764),
    hex(0xfe_ed60),
];
/// For a layer, from cheap ground to dear, and from slow ground to fast.
pub(super) const DEARNESS: &[Colour] =
    &[hex(0xf8_f5ec), hex(0xf0_dca4), hex(0xdd_a968), hex(0xb2_7446), hex(0x7c_4a34)];
pub(super) const SPEEDS: &[Colour] = &[DEARNESS[4], DEARNESS[3], DEARNESS[2], DEARNESS[1], DEARNESS[0]];
pub(super) const HEIGHTS: &[Colour] = &[hex(0xb4_c7ae), hex(0xd3_d9bc), hex(0xe9_e2c9), hex(0xf8_f5ee)];

impl Colour {
    pub fn mix(self, other: Self, share: f64) -> Self {
        Self(std::array::from_fn(|i| self.0[i] + (other.0[i] - self.0[i]) * share as f32))
    }

    pub fn bytes(self) -> [u8; 3] {
        self.0.map(|channel| (channel + 0.5) as u8)
    }

    /// The customary colour of a surface, if it has one.
    pub fn of_surface(name: &str) -> Option<Self> {
        Some(match name {
            "road" => hex(0xa5_a5ad),
            "gravel" => hex(0xd0_cabf),
            "soil" => hex(0xcd_b592),
            "grass" => hex(0xc4_dda2),
            "scrub" => hex(0xb9_bd84),
            "forest" => hex(0x86_b58c),
            "sand" => hex(0xf3_df9f),
            "mud" => hex(0xa3_8b70),
            "rock" => hex(0xbb_b3bd),
            "snow" => hex(0xfb_fcff),
            "ice" => hex(0xd2_eef2),
            "water" => hex(0x92_c0e6),
            "building" => hex(0xa7_92b8),
            _ => return None,
        })
    }

    /// The pale colour least like any of some others.
    fn unlike(others: &[Self]) -> Self {
        let level = |step: u8| 140.0 + 16.0 * f32::from(step % 6);
        let distance = |a: &Self, b: &Self| (0..3).map(|i| (a.0[i] - b.0[i]).powi(2)).sum::<f32>() as u32;
        (0..216)
            .map(|index| Self([index / 36, index / 6, index].map(level)))
            // Red and pink are kept for steep ground.
            .filter(|Self([red, green, _])| red <= green)
            .max_by_key(|colour| others.iter().map(|other| distance(colour, other)).min())
            .expect("some colours are not red")
    }
}

/// A tint for each surface. Plain ground has none: it is tinted by height.
pub(super) fn surface_tints(names: &[&str]) -> Vec<Option<Colour>> {
    let mut used: Vec<Colour> = names.iter().filter_map(|name| Colour::of_surface(name)).collect();
    used.extend(HEIGHTS);
    let mut invent = || {
        let colour = Colour::unlike(&used);
        used.push(colour);
        colour
    };
    names
        .iter()
        .map(|&name| (name != PLAIN).then(|| Colour::of_surface(name).unwrap_or_else(&mut invent)))
        .collect()
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.bytes();
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// Colours for a range of values.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scale {
    pub ramp: &'static [Colour],
    pub range: [f64; 2],
}

impl Scale {
    /// A value outside the range has the colour of the nearer end.
    pub fn colour(&self, value: f64) -> Colour {
        let place = share_of(self.range, value).clamp(0.0, 1.0) * (self.ramp.len() - 1) as f64;
        let below = (place as usize).min(self.ramp.len() - 2);
        self.ramp[below].mix(self.ramp[below + 1], place - below as f64)
    }
}

/// What is laid over the ground's own colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tint {
    None,
    Steep,
    Impassable,
    /// The robot gets there, but not home again.
    OneWay,
    /// A driving robot has not seen it.
    UnseenMask,
}

impl Tint {
    pub fn over(self, ground: Colour, at: Xy) -> Colour {
        match self {
            Self::None => ground,
            Self::Steep => ground.mix(STEEP, if (at.x - at.y).rem_euclid(12.0) < 3.5 { 0.9 } else { 0.1 }),
            Self::Impassable => ground.mix(INK, if (at.x + at.y) as u32 % 8 < 2 { 0.6 } else { 0.06 }),
            Self::UnseenMask => {
                ground.mix(UNSEEN, if at.x as u32 % 7 < 2 && at.y as u32 % 7 < 2 { 0.25 } else { 0.66 })
            }
            Self::OneWay => ground.mix(PAPER, if (at.x - at.y).rem_euclid(9.0) < 3.0 { 0.5 } else { 0.0 }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn surfaces_of_the_users_own_look_like_no_other() {
        let tints: Vec<Colour> = surface_tints(&["bog", "water", "plain", "lava", "forest", "scree"])
            .into_iter()
            .flatten()
            .collect();
        assert_eq!(tints.len(), 5);
        for (index, tint) in tints.iter().enumerate() {
            assert!(
                tints[..index].iter().all(|other| (0..3).any(|i| (tint.0[i] - other.0[i]).abs() > 25.0)),
                "{tint}"
            );
        }
    }
}
