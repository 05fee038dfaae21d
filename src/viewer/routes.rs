//! The routes of the page and of the API.

use std::sync::Arc;

use axum::Router;
use axum::extract::{FromRequestParts, RawPathParams, Request, State};
use axum::http::{Method, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::routing::{self, MethodRouter};
use serde::de::DeserializeOwned;

use super::answer::{Answer, Refusal, Reply};
use super::app_state::AppState;
use super::guard::Hosts;
use super::work::{Lane, Workers};
use super::{Map, about, assets, courier, drive, export, fleet, guard, in_force, plan, reach, tiles, work};
use crate::{Cancel, Cell, Terrain};

type Route = MethodRouter<Arc<Workers>>;

pub(super) fn router(app: AppState, hosts: Hosts) -> Router {
    let search = |answer| post(Lane::Searches, answer);
    let api = Router::new()
        .route("/maps/{map}", get(|app, path| map(app, path).map(|map| about::map(map, &map.terrain))))
        .route("/maps/{map}/belief", get(|app, path| Ok(about::map(map(app, path)?, belief(app, path)?))))
        .route(
            "/maps/{map}/belief/tiles/{level}/{x}/{y}",
            get(|app, path| tiles::ground(belief(app, path)?, counts(path)?)),
        )
        .route(
            "/maps/{map}/cells/{col}/{row}",
            get(|app, path| {
                let [col, row] = counts(path)?;
                about::cell(&map(app, path)?.terrain, Cell::new(col, row))
            }),
        )
        .route(
            "/maps/{map}/tiles/{level}/{x}/{y}",
            get(|app, path| {
                let tile = counts(path)?;
                tiles::ground(&map(app, path)?.terrain, tile)
            }),
        )
        .route("/layers", post(Lane::Layers, |app, body, cancel| tiles::layers(app, &parse(body)?, cancel)))
        .route("/scene", post(Lane::Layers, |app, body, cancel| in_force::answer(app, &parse(body)?, cancel)))
        .route("/plan", search(|app, body, cancel| plan::answer(app, &parse(body)?, cancel)))
        .route("/reach", search(|app, body, cancel| reach::answer(app, &parse(body)?, cancel)))
        .route("/drive", search(|app, body, cancel| drive::answer(app, &parse(body)?, cancel)))
        .route("/fleet", search(|app, body, cancel| fleet::answer(app, &parse(body)?, cancel)))
        .route("/courier", search(|app, body, _| courier::answer(app, &parse(body)?)))
        .route("/export", search(|app, body, cancel| export::answer(app, &parse(body)?, cancel)));
    let mut router = Router::new().nest("/api/v1", api);
    for path in ["/api/v1", "/api/v1/"] {
        router = router.route(path, get(|app, _| Ok(about::index(app))));
    }
    for (path, media_type, text) in assets::all() {
        router = router.route(&path, only_get(routing::get(async move || Answer::new(media_type, text))));
    }
    let unknown = async |uri: Uri| {
        Refusal::not_found(format!("there is nothing at {:.200}. The API starts at /api/v1.", uri.path()))
    };
    let check_host = async |State(hosts): State<Arc<Hosts>>, request: Request, next: Next| {
        hosts.check(request.headers())?;
        Reply::Ok(next.run(request).await)
    };
    router
        .fallback(unknown)
        .layer(middleware::from_fn_with_state(Arc::new(hosts), check_host))
        .with_state(Arc::new(Workers::new(app)))
}

/// A route that is answered from the parameters in its path.
fn get(answer: fn(&AppState, &[String]) -> Reply) -> Route {
    only_get(routing::get(move |State(workers): State<Arc<Workers>>, request: Request| async move {
        let path = RawPathParams::from_request_parts(&mut request.into_parts().0, &())
            .await
            .map_err(Refusal::bad)?;
        let path: Vec<_> = path.iter().map(|(_, value)| value.to_owned()).collect();
        workers.run(Lane::Free, Box::new(move |app, _| answer(app, &path))).await
    }))
}

/// A route that is answered from a body of JSON.
fn post(lane: Lane, answer: fn(&AppState, &[u8], &Cancel) -> Reply) -> Route {
    let route = routing::post(move |State(workers): State<Arc<Workers>>, request: Request| async move {
        guard::check_json(request.headers())?;
        let body = work::read(request.into_body()).await?;
        workers.run(lane, Box::new(move |app, cancel| answer(app, &body, cancel))).await
    });
    route.fallback(async |method: Method| wrong_method(&method, "POST", "POST"))
}

fn only_get(route: Route) -> Route {
    route.fallback(async |method: Method| wrong_method(&method, "GET", "GET, HEAD"))
}

fn wrong_method(method: &Method, usual: &str, all: &'static str) -> Refusal {
    let message = format!("this route does not take {method}. Use {usual}.");
    Refusal::new(StatusCode::METHOD_NOT_ALLOWED, message).with_header(header::ALLOW, all)
}

/// The map that a path's first parameter names.
fn map<'a>(app: &'a AppState, path: &[String]) -> Reply<&'a Map> {
    app.map(Some(&path[0])).map_err(Refusal::not_found)
}

/// What a driving robot believes of that map.
fn belief<'a>(app: &'a AppState, path: &[String]) -> Reply<&'a Terrain> {
    let missing = || Refusal::not_found("this map has no belief. Start the viewer with --believe.");
    map(app, path)?.belief.as_ref().ok_or_else(missing)
}

/// The parameters after the map.
fn counts<const N: usize>(path: &[String]) -> Reply<[u32; N]> {
    let mut counts = [0; N];
    for (count, text) in counts.iter_mut().zip(&path[1..]) {
        *count = text
            .parse()
            .map_err(|_| Refusal::bad(format!("`{text:.40}` is not a count. Give a whole number from 0.")))?;
    }
    Ok(counts)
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
