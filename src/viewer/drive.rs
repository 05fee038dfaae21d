//! `POST /drive`: a robot that learns the ground as it goes, and each way that it meant to take.

use serde::Deserialize;
use serde_json::{Value, json};

use super::answer::{Answer, Reply};
use super::app_state::AppState;
use super::command::Line;
use super::files::{Axis, File};
use super::scene_keys::SceneKeys;
use super::trip::TripKeys;
use crate::{Cancel, Cell, Drive, Picture};

/// The bends of all intentions together. Past this, intentions are left out evenly.
const MOST_BENDS: usize = 100_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    #[serde(default)]
    scene: SceneKeys,
    trip: TripKeys,
    sense_m: Option<f64>,
    turn_back: Option<bool>,
    format: Option<String>,
    profile_axis: Option<Axis>,
}

pub(super) fn answer(app: &AppState, request: &Request, cancel: &Cancel) -> Reply {
    let scene = request.scene.check(app, cancel)?;
    let file = request.format.as_deref().map(|format| {
        File::new(scene.map, "drive", format, File::route_formats())?.of_route(request.profile_axis.as_ref())
    });
    let (file, turns_back) = (file.transpose()?, request.turn_back == Some(true));
    let drive = Drive::new(request.trip.unsmoothed(cancel)?.watched());
    let drive = request
        .sense_m
        .into_iter()
        .fold(scene.map.belief.iter().fold(drive, Drive::believing), Drive::sense_m);
    let drive = if turns_back { drive.turning_back() } else { drive };
    let (driven, mesh) = app.with_agent(&scene, |agent| Ok((agent.drive(&drive)?, agent.mesh().clone())))?;
    match file {
        Some(file) if file.is_picture() => {
            return file.picture(Picture::of_drive(&mesh, &driven).title(request.trip.title(&scene)?));
        }
        Some(file) if file.is("json") => return Ok(file.holding(driven.to_json())),
        Some(file) => return file.route(&mesh, driven.report),
        None => {}
    }
    let intentions: Vec<_> = driven.intentions.iter().map(|it| (it.index, &it.cells[..])).collect();
    let rest = json!({ "robot": scene.robot_keys(), "intentions": thinned(&intentions, MOST_BENDS) });
    let line = Line::drive(&scene, &request.trip, request.sense_m, turns_back)?;
    Ok(Answer::report("report", &driven.to_json(), &line.beside(rest)))
}

/// The first intention, and as many of the others as fit, evenly spaced.
fn thinned(intentions: &[(usize, &[Cell])], most_bends: usize) -> Value {
    let counts: Vec<usize> = intentions.iter().map(|(_, cells)| bends(cells).count()).collect();
    let fits = |&every: &usize| counts.iter().step_by(every).sum::<usize>() <= most_bends;
    let every = (1..counts.len()).find(fits).unwrap_or(counts.len().max(1));
    let keys = |(index, cells): &(usize, &[Cell])| json!({ "index": index, "cells": bends(cells).collect::<Vec<_>>() });
    intentions.iter().step_by(every).map(keys).collect()
}

/// The ends of a way, and each cell at which it turns.
fn bends(cells: &[Cell]) -> impl Iterator<Item = [u32; 2]> {
    let step = |from: Cell, to: Cell| [to.col.wrapping_sub(from.col), to.row.wrapping_sub(from.row)];
    let is_bend = move |&at: &usize| {
        at == 0 || at + 1 == cells.len() || step(cells[at - 1], cells[at]) != step(cells[at], cells[at + 1])
    };
    (0..cells.len()).filter(is_bend).map(|at| [cells[at].col, cells[at].row])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intentions_keep_their_bends_and_are_thinned_evenly() {
        let cells = [(4, 0), (3, 0), (2, 0), (1, 1), (0, 2)].map(|(col, row)| Cell::new(col, row)).to_vec();
        let all: Vec<_> = (0..6).map(|index| (index, &cells[..])).collect();
        let keys = |index| json!({ "index": index, "cells": [[4, 0], [2, 0], [0, 2]] });
        assert_eq!(thinned(&all, 18), (0..6).map(keys).collect::<Value>());
        assert_eq!(thinned(&all, 17), json!([keys(0), keys(2), keys(4)]));
        assert_eq!(thinned(&all, 1), json!([keys(0)]));
        assert_eq!(thinned(&[], 1), json!([]));
    }
}
