//! Which route a path names, and who answers it.

use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;

use super::answer::{Answer, Refusal, Reply};
use super::app_state::AppState;
use super::{about, assets, courier, drive, export, fleet, plan, reach, tiles};
use crate::{Cancel, Cell};

type Handler = fn(&AppState, &[u8], &Cancel) -> Reply;

/// A map goes by its id.
pub(super) enum Route {
    /// Its media type and its text.
    Asset(&'static str, &'static str),
    Index,
    Map(String),
    Cell(String, Cell),
    Tile(String, [u32; 3]),
    Post(Lane, Handler),
}

/// The requests with which one waits for its turn.
#[derive(Clone, Copy)]
pub(super) enum Lane {
    Free,
    Layers,
    Searches,
}

impl Route {
    pub fn find(path: &str) -> Reply<Self> {
        let unknown =
            || Refusal::not_found(format!("there is nothing at {path:.200}. The API starts at /api/v1."));
        let Some(rest) = path.strip_prefix("/api/v1").filter(|rest| rest.is_empty() || rest.starts_with('/'))
        else {
            let name = path.strip_prefix('/').map(|name| if name.is_empty() { "index.html" } else { name });
            let (media_type, text) = name.and_then(assets::find).ok_or_else(unknown)?;
            return Ok(Self::Asset(media_type, text));
        };
        let id = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let number = |text: &str| {
            text.parse().map_err(|_| {
                Refusal::bad(format!("`{text:.40}` is not a count. Give a whole number from 0."))
            })
        };
        let search = |handler| Self::Post(Lane::Searches, handler);
        Ok(match rest.split('/').skip(1).collect::<Vec<_>>()[..] {
            [] | [""] => Self::Index,
            ["maps", map] => Self::Map(id(map)),
            ["maps", map, "cells", col, row] => Self::Cell(id(map), Cell::new(number(col)?, number(row)?)),
            ["maps", map, "tiles", level, x, y] => {
                Self::Tile(id(map), [number(level)?, number(x)?, number(y)?])
            }
            ["layers"] => {
                Self::Post(Lane::Layers, |shop, body, cancel| tiles::layers(shop, &parse(body)?, cancel))
            }
            ["plan"] => search(|shop, body, cancel| plan::answer(shop, &parse(body)?, cancel)),
            ["reach"] => search(|shop, body, cancel| reach::answer(shop, &parse(body)?, cancel)),
            ["drive"] => search(|shop, body, cancel| drive::answer(shop, &parse(body)?, cancel)),
            ["fleet"] => search(|shop, body, cancel| fleet::answer(shop, &parse(body)?, cancel)),
            ["courier"] => search(|shop, body, _| courier::answer(shop, &parse(body)?)),
            ["export"] => search(|shop, body, cancel| export::answer(shop, &parse(body)?, cancel)),
            _ => return Err(unknown()),
        })
    }

    pub fn takes_body(&self) -> bool {
        matches!(self, Self::Post(..))
    }

    pub fn lane(&self) -> Lane {
        if let Self::Post(lane, _) = self { *lane } else { Lane::Free }
    }

    /// It may take long.
    pub fn answer(self, shop: &AppState, body: &[u8], cancel: &Cancel) -> Reply {
        let map = |id: &str| shop.map(Some(id)).map_err(Refusal::not_found);
        match self {
            Self::Asset(media_type, text) => Ok(Answer::new(media_type, text)),
            Self::Index => Ok(about::index(shop)),
            Self::Map(id) => Ok(about::map(map(&id)?)),
            Self::Cell(id, cell) => about::cell(&map(&id)?.terrain, cell),
            Self::Tile(id, tile) => tiles::ground(&map(&id)?.terrain, tile),
            Self::Post(_, handler) => handler(shop, body, cancel),
        }
    }
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Reply<T> {
    let wrong = |cause: &str| {
        Refusal::bad(format!(
            "the body cannot be read: {cause:.400}. Send a JSON object with the keys of docs/api.md."
        ))
    };
    if !body.trim_ascii_start().starts_with(b"{") {
        return Err(wrong("it is not an object"));
    }
    serde_json::from_slice(body).map_err(|error| wrong(&error.to_string()))
}
