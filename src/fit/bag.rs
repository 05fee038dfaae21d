//! Logs in ROS 2 bags of MCAP files. The messages are read as far as their last field of use.

use std::collections::{BTreeMap, HashMap};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use byteorder::{BigEndian, LittleEndian};
use mcap::records::Record;
use mcap::sans_io::{LinearReadEvent, LinearReader, LinearReaderOptions};
use serde::de::DeserializeOwned;

use super::columns::{LogOptions, Quantity, Source};
use super::log::{Log, check_reading};
use super::series::Series;
use crate::io::file;
use crate::{Error, Result};

/// A longer record is taken for damage.
const MOST_RECORD_BYTES: usize = 256 << 20;

/// The types that are read. Where two give a quantity, the earlier is used.
const TYPES: [(&str, Decoder); 4] = [
    ("sensor_msgs/msg/BatteryState", battery),
    ("sensor_msgs/msg/Imu", imu),
    ("nav_msgs/msg/Odometry", odometry),
    ("sensor_msgs/msg/NavSatFix", fix),
];

type Decoder = fn(&[u8]) -> Option<Vec<(Quantity, f64)>>;
type Header = (i32, u32, String);
/// A reading's time, in nanoseconds on the recorder's clock, and its value.
type Readings = BTreeMap<Quantity, Vec<(u64, f64)>>;

/// The readings of each topic, by its index into [`TYPES`] and its name.
#[derive(Default)]
struct Bag(BTreeMap<(usize, String), Readings>);

/// Reads the files of one bag.
pub(super) fn read(files: &[PathBuf], name: &str, options: &LogOptions) -> Result<Log> {
    let mut bag = Bag::default();
    for path in files {
        bag.add(path).map_err(|error| error.in_file(path))?;
    }
    bag.choose(&options.topics)?;
    let given = options.given()?;
    if let Some((_, heading)) = given.iter().find(|(_, heading)| !heading.is_empty()) {
        return Err(Error::input(format!("this is a ROS 2 bag, so it has no column `{heading}`"))
            .fix("Choose its topics with ‹topics›."));
    }
    if !bag.0.keys().any(|&(kind, _)| kind == 0) {
        return Err(Error::input(format!("the bag has no message of the type {}", TYPES[0].0))
            .fix("Record the battery's voltage and current as that, or export a CSV file."));
    }
    let first_ns = bag.0.values().flat_map(BTreeMap::values).flatten().map(|&(ns, _)| ns).min().unwrap_or(0);
    let mut readings = BTreeMap::new();
    for (quantity, mut points) in bag.0.into_values().flatten() {
        points.sort_by_key(|&(ns, _)| ns);
        let series =
            Series(points.into_iter().map(|(ns, value)| ((ns - first_ns) as f64 * 1e-9, [value])).collect());
        // A field that a driver does not fill in is always zero. A robot may well keep to x = 0, though.
        let is_filled =
            matches!(quantity, Quantity::X | Quantity::Y) || series.values().any(|value| value != 0.0);
        let is_wanted = given.iter().all(|(source, _)| source.quantity != quantity);
        if is_filled && is_wanted && readings.get(&quantity).is_none_or(Series::is_constant) {
            readings.insert(quantity, series);
        }
    }
    // A gyro sees the true turn, where wheels that skid overstate it.
    if readings.contains_key(&Quantity::YawRate) {
        readings.remove(&Quantity::Heading);
    }
    // The message counts a draw as negative, but many drivers do not.
    if let Some(current) =
        readings.get_mut(&Quantity::Current).filter(|it| it.integral().at(f64::MAX)[0] < 0.0)
    {
        current.0.iter_mut().for_each(|(_, [amperes])| *amperes = -*amperes);
    }
    Log::new(name, readings, Vec::new())
}

impl Bag {
    fn add(&mut self, path: &Path) -> Result<()> {
        let damaged = |error: mcap::McapError| {
            Error::input(format!("this is not a whole MCAP file: {error}"))
                .fix("If the recording was cut short, mend it with `mcap recover`.")
        };
        let options = LinearReaderOptions::default().with_record_length_limit(MOST_RECORD_BYTES);
        let mut reader = LinearReader::new_with_options(options.with_validate_chunk_crcs(true));
        let (mut bytes, mut kinds, mut topics) =
            (BufReader::new(file::open(path)?), HashMap::new(), HashMap::new());
        while let Some(event) = reader.next_event() {
            match event.map_err(damaged)? {
                LinearReadEvent::ReadRequest(wanted) => {
                    let count = bytes.read(reader.insert(wanted.min(1 << 20)));
                    reader.notify_read(count.map_err(|error| file::read_error(path, &error))?);
                }
                LinearReadEvent::Record { opcode, data } => match mcap::parse_record(opcode, data)
                    .map_err(damaged)?
                {
                    Record::Schema { header, .. } => {
                        kinds.extend(
                            TYPES.iter().position(|(name, _)| *name == header.name).map(|it| (header.id, it)),
                        );
                    }
                    Record::Channel(channel) => {
                        topics.extend(
                            kinds.get(&channel.schema_id).map(|&kind| (channel.id, (kind, channel.topic))),
                        );
                    }
                    Record::Message { header, data } if topics.contains_key(&header.channel_id) => {
                        self.note(&topics[&header.channel_id], header.log_time, &data)?;
                    }
                    _ => {}
                },
            }
        }
        Ok(())
    }

    fn note(&mut self, key @ (kind, topic): &(usize, String), time_ns: u64, message: &[u8]) -> Result<()> {
        let (name, decode) = TYPES[*kind];
        let values = decode(message).ok_or_else(|| {
            Error::input(format!("a message on {topic} is not a {name} in CDR"))
                .fix("Export the bag as a CSV file.")
        })?;
        let readings = self.0.entry(key.clone()).or_default();
        for (quantity, value) in values.into_iter().filter(|(_, value)| !value.is_nan()) {
            let source = Source { index: 0, name: quantity.name(), quantity, factor: 1.0 };
            check_reading(source, value).map_err(|error| error.about(topic))?;
            readings.entry(quantity).or_default().push((time_ns, value));
        }
        Ok(())
    }

    /// Keeps one topic of each type.
    fn choose(&mut self, wanted: &[String]) -> Result<()> {
        for name in wanted {
            let is_it = |topic: &str| topic.trim_start_matches('/') == name.trim_start_matches('/');
            let Some(&(kind, _)) = self.0.keys().find(|(_, topic)| is_it(topic)) else {
                return Err(Error::input(format!("the bag has no topic `{name}` of a type that is read"))
                    .suggest(name, self.0.keys().map(|(_, topic)| topic.as_str())));
            };
            self.0.retain(|(own, topic), _| *own != kind || is_it(topic));
        }
        match self.0.keys().zip(self.0.keys().skip(1)).find(|(a, b)| a.0 == b.0) {
            None => Ok(()),
            Some(((kind, first), (_, second))) => {
                Err(Error::input(format!("both {first} and {second} are of the type {}", TYPES[*kind].0))
                    .fix(format!("Choose one, as in ‹topics = [\"{first}\"]›.")))
            }
        }
    }
}

fn decoded<T: DeserializeOwned>(message: &[u8]) -> Option<T> {
    let found = match message {
        [0, 0, _, _, body @ ..] => cdr_encoding::from_bytes::<T, BigEndian>(body),
        [0, 1, _, _, body @ ..] => cdr_encoding::from_bytes::<T, LittleEndian>(body),
        _ => return None,
    };
    found.ok().map(|(fields, _)| fields)
}

fn battery(message: &[u8]) -> Option<Vec<(Quantity, f64)>> {
    let (_, volts, _temperature, amperes): (Header, f32, f32, f32) = decoded(message)?;
    Some(vec![(Quantity::Voltage, volts.into()), (Quantity::Current, amperes.into())])
}

fn imu(message: &[u8]) -> Option<Vec<(Quantity, f64)>> {
    let (_, [x, y, z, w], attitude_covariance, [_, _, yaw_rate], rate_covariance): (
        Header,
        [f64; 4],
        [f64; 9],
        [f64; 3],
        f64,
    ) = decoded(message)?;
    // A covariance that starts with −1 marks a field that is not measured.
    let pitch = (attitude_covariance[0] >= 0.0)
        .then(|| (Quantity::Pitch, (2.0 * (x * z - w * y)).clamp(-1.0, 1.0).asin()));
    Some(pitch.into_iter().chain((rate_covariance >= 0.0).then_some((Quantity::YawRate, yaw_rate))).collect())
}

fn odometry(message: &[u8]) -> Option<Vec<(Quantity, f64)>> {
    type Pose = ([f64; 3], [f64; 4], [[f64; 6]; 6]);
    let (_, _, ([east, north, up], [x, y, z, w], _), [ahead, left]): (Header, String, Pose, [f64; 2]) =
        decoded(message)?;
    Some(vec![
        (Quantity::X, east),
        (Quantity::Y, north),
        (Quantity::Z, up),
        (Quantity::Heading, (2.0 * (w * z + x * y)).atan2(1.0 - 2.0 * (y * y + z * z))),
        (Quantity::Speed, ahead.hypot(left).copysign(ahead)),
    ])
}

fn fix(message: &[u8]) -> Option<Vec<(Quantity, f64)>> {
    let (_, status, _service, [lat, lon, altitude]): (Header, i8, u16, [f64; 3]) = decoded(message)?;
    Some(if status < 0 {
        Vec::new()
    } else {
        vec![(Quantity::Lon, lon), (Quantity::Lat, lat), (Quantity::Z, altitude)]
    })
}
