//! The heightmap of a Gazebo world or model, in SDF: its image, its size, and the poses that place it.

use std::path::{Path, PathBuf};

use super::levels::Levels;
use super::{Coding, Raster, Samples, Source};
use crate::import::TerrainOptions;
use crate::io::xml::{Element, elements};
use crate::terrain::{Block, Crs, Placement};
use crate::{Error, Result};

/// How deep models may include one another.
const MOST_NESTED: usize = 8;
/// The folders of models, as the kinds of Gazebo name them.
const SEARCH_PATHS: [&str; 3] = ["GZ_SIM_RESOURCE_PATH", "IGN_GAZEBO_RESOURCE_PATH", "GAZEBO_MODEL_PATH"];

/// An element, with all that is in it.
#[derive(Default)]
struct Tag {
    name: String,
    text: String,
    line: usize,
    /// Of a pose: whether it is given from another frame than its parent's, and whether in degrees.
    is_relative: bool,
    is_in_degrees: bool,
    children: Vec<Self>,
}

/// A place and a turn about the upright.
#[derive(Clone, Copy, Default)]
struct Pose {
    at: [f64; 3],
    yaw: f64,
}

struct Heightmap {
    image: PathBuf,
    size_m: [f64; 3],
    /// Of its middle, at the height of black.
    pose: Pose,
    /// Whether robots collide with it, as opposed to its being only drawn.
    is_solid: bool,
}

#[derive(Default)]
struct World {
    heightmaps: Vec<Heightmap>,
    /// The shapes that are left out, and the included models that are not at hand.
    other_solids: usize,
    missing: Vec<String>,
    files: Vec<PathBuf>,
    gravity_mps2: Option<f64>,
}

pub(super) fn open(source: Source, _: &TerrainOptions) -> Result<Raster> {
    let (mut world, path) = (World::default(), source.path.clone());
    world.add(&parse(&source.into_text()?)?, &mut Vec::new(), &[(&path, None)])?;
    let has_solid = world.heightmaps.iter().any(|heightmap| heightmap.is_solid);
    world.heightmaps.retain(|heightmap| heightmap.is_solid == has_solid);
    let Heightmap { image, size_m, pose, .. } =
        match <[_; 1]>::try_from(std::mem::take(&mut world.heightmaps)) {
            Ok([only]) => only,
            Err(all) if all.is_empty() => return Err(world.has_none()),
            Err(all) => {
                return Err(Error::input(format!("the world has {} heightmaps", all.len()))
                    .fix("Keep one, or open its own model."));
            }
        };
    let picture = Source::open(&image)?;
    if picture.is_tiff() {
        return Err(Error::input(
            "its heightmap is an elevation model, which the kinds of Gazebo place differently",
        )
        .fix(format!("Open {} itself.", image.display())));
    }
    let pixels = picture.into_pixels()?;
    let (cols, rows, levels) =
        (pixels.cols, pixels.rows, Levels::new(pixels).map_err(|error| error.in_file(&image))?);
    // Gazebo gives the whole height to the brightest pixel, not to white.
    let mut brightest = 1.0_f64;
    levels.read(&Block::whole(cols, rows), &mut |_, run| {
        brightest = run.iter().copied().fold(brightest, f64::max)
    })?;
    // The outer pixels lie on the edges.
    let [east_m, north_m] =
        [(0, cols), (1, rows)].map(|(axis, count)| size_m[axis] / f64::from(count.max(2) - 1));
    let (sine, cosine) = pose.yaw.sin_cos();
    let placement = Placement {
        anchor_at: [cols, rows].map(|count| f64::from(count) / 2.0),
        anchor_xy: [pose.at[0], pose.at[1]],
        across: [east_m * cosine, east_m * sine],
        down: [north_m * sine, -north_m * cosine],
    };
    let (scale, offset) = (Some(size_m[2] / brightest), Some(pose.at[2]));
    world.files.push(image);
    Ok(Raster {
        placement: Some(placement),
        crs: Some(Crs::local(1.0)),
        coding: Coding { scale, offset, grey_level: Some(levels.step().into()), ..Coding::default() },
        warnings: Vec::from_iter(world.left_out()),
        gravity_mps2: world.gravity_mps2,
        sidecars: world.files,
        ..Raster::bare(cols, rows, levels)
    })
}

fn parse(text: &str) -> Result<Tag> {
    const MOST_DEEP: usize = 100;
    let damaged = |why: &dyn std::fmt::Display, line| {
        Error::input(format!("this is not a world in SDF: {why}"))
            .fix("Mend it; `gz sdf --check` finds such faults.")
            .at_line(line)
    };
    // By depth, the elements whose parent has not ended yet.
    let mut open: Vec<Vec<Tag>> = Vec::new();
    elements(text, damaged, |path: &[Element], text| {
        let (depth, element) = (path.len(), &path[path.len() - 1]);
        if depth > MOST_DEEP {
            return Err(damaged(&"it is nested too deeply", element.line));
        }
        open.resize_with(depth + 1, Vec::new);
        let is_relative = ["relative_to", "frame"]
            .iter()
            .any(|key| element.attribute(key).is_some_and(|it| !it.is_empty()));
        let tag = Tag {
            name: element.name().to_ascii_lowercase(),
            text: text.to_owned(),
            line: element.line,
            is_relative,
            is_in_degrees: element.attribute("degrees").is_some_and(|it| it == "true" || it == "1"),
            children: open.pop().unwrap_or_default(),
        };
        open[depth - 1].push(tag);
        Ok(())
    })?;
    Ok(Tag { children: open.into_iter().next().unwrap_or_default(), ..Tag::default() })
}

/// The files that lead to an element, each with the pose that its `<include>` gives in place of the model's own.
type Chain<'a> = [(&'a Path, Option<&'a Tag>)];

impl World {
    /// `poses` are those of the elements that hold `tag`. They are read only if a heightmap is among their contents.
    fn add(&mut self, tag: &Tag, poses: &mut Vec<Result<Pose>>, chain: &Chain) -> Result<()> {
        let (file, given) = chain[chain.len() - 1];
        match tag.name.as_str() {
            // A saved state and a plugin repeat the names of elements, with other meanings.
            "state" | "plugin" | "gui" => return Ok(()),
            "include" => return self.include(tag, poses, chain),
            // A link has a flag of that name.
            "gravity" if poses.is_empty() && tag.text.contains(char::is_whitespace) => {
                let [x, y, z] = tag.numbers()?;
                self.gravity_mps2 = Some(x.hypot(y).hypot(z)).filter(|&it| it > 0.0);
            }
            "collision" | "visual" => {
                if let Some(shape) = tag.child("geometry").and_then(|geometry| geometry.child("heightmap")) {
                    let own = tag.child("pose").map(Tag::pose).transpose();
                    let outer = poses.iter().cloned().chain(own.transpose());
                    let heightmap = heightmap(shape, outer, file, tag.name == "collision");
                    self.heightmaps.push(heightmap.map_err(|error| error.in_file(file))?);
                } else {
                    self.other_solids += usize::from(tag.name == "collision");
                }
                return Ok(());
            }
            _ => {}
        }
        let (outer, is_model) = (poses.len(), tag.name == "model");
        let pose =
            given.filter(|_| is_model).or(tag.child("pose")).filter(|_| is_model || tag.name == "link");
        poses.extend(pose.map(|pose| pose.pose().map_err(|error| error.in_file(file))));
        let inner = [&chain[..chain.len() - 1], &[(file, given.filter(|_| !is_model))]].concat();
        tag.children.iter().try_for_each(|child| self.add(child, poses, &inner))?;
        poses.truncate(outer);
        Ok(())
    }

    fn include(&mut self, tag: &Tag, poses: &mut Vec<Result<Pose>>, chain: &Chain) -> Result<()> {
        let (from, uri) = (chain[chain.len() - 1].0, tag.child("uri").map_or("", |uri| &uri.text));
        let found = find(uri, from).map(|path| if path.is_dir() { path.join("model.sdf") } else { path });
        let Some(path) = found.filter(|path| path.is_file() && !uri.is_empty()) else {
            self.missing.push(uri.to_owned());
            return Ok(());
        };
        if chain.len() > MOST_NESTED || chain.iter().any(|(outer, _)| *outer == path) {
            let error = Error::input(format!(
                "`{uri}` includes itself, or models are nested over {MOST_NESTED} deep"
            ));
            return Err(error.fix("Take out the include.").at_line(tag.line).in_file(from));
        }
        let root = crate::io::text::read(&path)
            .and_then(|text| parse(&text))
            .map_err(|error| error.in_file(&path))?;
        let before = self.heightmaps.len();
        self.add(&root, poses, &[chain, &[(&path, tag.child("pose"))]].concat())?;
        self.files.extend((self.heightmaps.len() > before).then_some(path));
        Ok(())
    }

    fn has_none(&self) -> Error {
        let fix = match &self.missing[..] {
            [] => "If its ground is a mesh, open that as OBJ, STL or PLY.".to_owned(),
            missing => format!(
                "It includes {:.200}, which cannot be found. Put the model beside the world, or its folder in {}.",
                missing.join(", "),
                SEARCH_PATHS[0]
            ),
        };
        Error::input("the world has no <heightmap>").fix(fix)
    }

    fn left_out(&self) -> Option<String> {
        let count = self.other_solids + self.missing.len();
        (count > 0).then(|| format!("Only the world's heightmap is read, so {count} other solids or included models are no obstacles."))
    }
}

fn heightmap(
    shape: &Tag,
    outer: impl Iterator<Item = Result<Pose>>,
    file: &Path,
    is_solid: bool,
) -> Result<Heightmap> {
    let needed = |name: &str| {
        shape.child(name).ok_or_else(|| {
            Error::input(format!("the heightmap has no <{name}>")).fix("Add it.").at_line(shape.line)
        })
    };
    let (uri, size) = (needed("uri")?, needed("size")?);
    let image = find(&uri.text, file).ok_or_else(|| {
        Error::new(crate::ErrorKind::Io, format!("the heightmap's image, {}, cannot be found", uri.text))
            .fix(format!("Give its path from this file, or put its folder in {}.", SEARCH_PATHS[0]))
            .at_line(uri.line)
    })?;
    let size_m: [f64; 3] = size.numbers()?;
    if !(size_m[0] > 0.0 && size_m[1] > 0.0) {
        return Err(Error::input(format!("the heightmap's size is {}", size.text))
            .fix("Give positive metres.")
            .at_line(size.line));
    }
    let own = Pose { at: shape.child("pos").map(Tag::numbers).transpose()?.unwrap_or_default(), yaw: 0.0 };
    let pose = outer
        .chain([Ok(own)])
        .try_fold(Pose::default(), |outer, inner| inner.map(|inner| outer.then(inner)))?;
    Ok(Heightmap { image, size_m: size_m.map(f64::abs), pose, is_solid })
}

/// The file or folder that a URI names on this machine. Nothing is fetched.
fn find(uri: &str, from: &Path) -> Option<PathBuf> {
    let name = ["file://", "model://", "package://"]
        .iter()
        .find_map(|scheme| uri.strip_prefix(scheme))
        .unwrap_or(uri);
    let near = std::path::absolute(from).ok()?;
    let near = near.ancestors().skip(1).take(3).flat_map(|folder| [folder.to_owned(), folder.join("models")]);
    let listed = SEARCH_PATHS
        .iter()
        .filter_map(std::env::var_os)
        .flat_map(|list| std::env::split_paths(&list).collect::<Vec<_>>());
    let beside = from.parent().map(Path::to_owned);
    beside.into_iter().chain(listed).chain(near).map(|folder| folder.join(name)).find(|path| path.exists())
}

impl Tag {
    fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    fn numbers<const N: usize>(&self) -> Result<[f64; N]> {
        let numbers =
            self.text.split_whitespace().map(|word| word.parse().ok().filter(|it: &f64| it.is_finite()));
        numbers.collect::<Option<Vec<_>>>().and_then(|all| all.try_into().ok()).ok_or_else(|| {
            Error::input(format!("<{}> is `{:.80}`", self.name, self.text))
                .fix(format!("Give {N} numbers, with spaces between them."))
                .at_line(self.line)
        })
    }

    fn pose(&self) -> Result<Pose> {
        let [x, y, z, roll, pitch, yaw] = match self.text.split_whitespace().count() {
            0 => [0.0; 6],
            7 => {
                let [x, y, z, qx, qy, qz, qw] = self.numbers()?;
                [x, y, z, qx, qy, 2.0 * qz.atan2(qw)]
            }
            _ => self.numbers()?,
        };
        let (why, fix) = match self.is_relative {
            true => ("is given from another frame", "Give it from its parent's."),
            _ if roll.abs().max(pitch.abs()) > 1e-9 => {
                ("tilts the heightmap", "Take out its roll and its pitch.")
            }
            _ => {
                return Ok(Pose {
                    at: [x, y, z],
                    yaw: if self.is_in_degrees { yaw.to_radians() } else { yaw },
                });
            }
        };
        Err(Error::input(format!("this pose {why}")).fix(fix).at_line(self.line))
    }
}

impl Pose {
    /// A pose that is given from this one.
    fn then(self, Self { at: [x, y, z], yaw }: Self) -> Self {
        let ((sine, cosine), [east, north, up]) = (self.yaw.sin_cos(), self.at);
        Self {
            at: [east + x * cosine - y * sine, north + x * sine + y * cosine, up + z],
            yaw: self.yaw + yaw,
        }
    }
}
