//! `POST /courier`: part of a day of deliveries.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::answer::{Answer, Refusal, Reply, cell_keys, check_count};
use super::app_state::{AppState, Day};
use super::command::Line;
use super::files::File;
use crate::Position;
use crate::courier::playback::{OrderTimes, Playback, Shift};

const HOUR_S: u64 = 3600;
const LONGEST_PART_S: u64 = 6 * HOUR_S;
const MOST_ORDERS: usize = 10_000;
const MOST_ADDED: usize = 1000;
/// What a day counts for in the cache, since its size is not known before it is dispatched.
const DAY_BYTES: usize = 64 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    map: Option<String>,
    robots: Option<u32>,
    from_s: Option<f64>,
    order: Option<usize>,
    orders: Option<Vec<Order>>,
    format: Option<String>,
}

/// One that is added to the city's own.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Order {
    minute: u32,
    from: Position,
    to: Position,
}

pub(super) fn answer(app: &AppState, request: &Request) -> Reply {
    let map = app.map(request.map.as_deref())?;
    let city = map.city.as_ref().ok_or_else(|| {
        Refusal::bad(format!(
            "the map `{}` is not the whole of a city with orders. Choose one that is.",
            map.id
        ))
    })?;
    let file = request
        .format
        .as_deref()
        .map(|format| File::new(map, "courier", format, ["json", "log"]))
        .transpose()?;
    let orders = request.orders.as_deref().unwrap_or_default();
    check_count("orders", orders.len(), MOST_ADDED)?;
    let placed = |Order { minute, from, to }: &Order| {
        Ok((*minute, [map.terrain.locate(from)?, map.terrain.locate(to)?]))
    };
    let added = orders.iter().map(placed).collect::<crate::Result<Vec<_>>>()?;
    let day = app.days.get_or_make((map.id.clone(), request.robots, added.clone()), DAY_BYTES, || {
        let (city, added) = city.with_orders(&added)?;
        let day = city.dispatch(request.robots)?;
        Ok(Arc::new(Day { json: day.to_json(), playback: city.play_back(&day.log)?, log: day.log, added }))
    })?;
    if let Some(file) = file {
        return Ok(file.holding(if file.is("log") { &day.log } else { &day.json }.as_str()));
    }
    let playback = &day.playback;
    let [from_s, to_s] = part(playback, request)?;
    let robot = |shift: &Shift| {
        let cell = shift.cell_at(from_s);
        json!({ "col": cell.col, "row": cell.row, "actions": shift.actions[from_s as usize..to_s as usize] })
    };
    let is_live =
        |times: &OrderTimes| times.appears_s < to_s && times.delivered_s.is_none_or(|time_s| time_s > from_s);
    let mut orders: Vec<_> = (1..).zip(&playback.orders).filter(|(_, times)| is_live(times)).collect();
    let left_out = orders.len().saturating_sub(MOST_ORDERS);
    if left_out > 0 {
        // The one that was asked for stays, then those that are carried in this time, then the newest.
        let is_carried = |times: &OrderTimes| times.taken_s.is_some_and(|time_s| time_s <= to_s);
        orders.sort_by_key(|&(number, times)| (Some(number) == request.order, is_carried(times), number));
        orders.drain(..left_out);
        orders.sort_by_key(|&(number, _)| number);
    }
    let rest = json!({
        "duration_s": playback.duration_s,
        "from_s": from_s,
        "to_s": to_s,
        "robots": playback.robots.iter().map(robot).collect::<Value>(),
        "orders": orders.into_iter().map(order_keys).collect::<Value>(),
        "orders_left_out": left_out,
        "added": day.added,
    });
    Ok(Answer::report("day", &day.json, &Line::courier(map, request.robots, &added).beside(rest)))
}

/// The start and the end of the part that is asked for.
fn part(Playback { duration_s, orders, .. }: &Playback, request: &Request) -> Reply<[u64; 2]> {
    let (from_s, end_s) = if let Some(number) = request.order {
        let times = number.checked_sub(1).and_then(|index| orders.get(index)).ok_or_else(|| {
            Refusal::bad(format!(
                "there is no order {number}. The city has {}, counted from 1.",
                orders.len()
            ))
        })?;
        // Of a very long life, the delivery is the part to see.
        let from_s = times.appears_s.max(times.delivered_s.unwrap_or(0).saturating_sub(LONGEST_PART_S));
        (from_s, times.delivered_s.unwrap_or(from_s + LONGEST_PART_S))
    } else {
        let from_s = request.from_s.unwrap_or(0.0);
        if !(0.0..=*duration_s as f64).contains(&from_s) {
            return Err(Refusal::bad(format!("from_s is {from_s:?}. Give seconds from 0 to {duration_s}.")));
        }
        (from_s as u64, 0)
    };
    Ok([from_s, end_s.max(from_s + HOUR_S)].map(|time_s| time_s.min(*duration_s)))
}

fn order_keys((number, times): (usize, &OrderTimes)) -> Value {
    json!({
        "order": number,
        "from": cell_keys(times.ends[0]),
        "to": cell_keys(times.ends[1]),
        "appears_s": times.appears_s,
        "taken_s": times.taken_s,
        "delivered_s": times.delivered_s,
        "robot": times.robot,
        "tip": times.tip,
    })
}
