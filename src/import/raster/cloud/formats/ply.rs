//! PLY, as text or in either byte order: a mesh if it has faces, and else points.

use std::io::BufRead;

use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{ElementDef, Encoding, Property, PropertyAccess, PropertyAccessResult};

use super::{Scan, add_face, damaged, is_class};
use crate::import::raster::Source;
use crate::{Error, Result};

/// What is kept of a vertex or a face.
struct Element {
    point: [f64; 3],
    class: u8,
    corners: Vec<u32>,
}

impl PropertyAccess for Element {
    fn new() -> Self {
        Self { point: [f64::NAN; 3], class: 0, corners: Vec::new() }
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        fn indices<T: TryInto<u32>>(list: Vec<T>) -> Vec<u32> {
            list.into_iter().map(|index| index.try_into().unwrap_or(u32::MAX)).collect()
        }
        let is_face = matches!(name, "vertex_indices" | "vertex_index");
        let number: f64 = match property {
            Property::Char(own) => own.into(),
            Property::UChar(own) => own.into(),
            Property::Short(own) => own.into(),
            Property::UShort(own) => own.into(),
            Property::Int(own) => own.into(),
            Property::UInt(own) => own.into(),
            Property::Float(own) => own.into(),
            Property::Double(own) => own,
            Property::ListUChar(list) if is_face => return self.set_corners(indices(list)),
            Property::ListShort(list) if is_face => return self.set_corners(indices(list)),
            Property::ListUShort(list) if is_face => return self.set_corners(indices(list)),
            Property::ListInt(list) if is_face => return self.set_corners(indices(list)),
            Property::ListUInt(list) if is_face => return self.set_corners(list),
            _ if is_face => return PropertyAccessResult::UnsupportedType,
            _ => return PropertyAccessResult::Ignored,
        };
        match axis(name) {
            Some(axis) => self.point[axis] = number,
            None if is_class(name) => self.class = number as u8,
            None => return PropertyAccessResult::Ignored,
        }
        PropertyAccessResult::Set
    }
}

impl Element {
    fn set_corners(&mut self, corners: Vec<u32>) -> PropertyAccessResult {
        self.corners = corners;
        PropertyAccessResult::Set
    }
}

fn axis(name: &str) -> Option<usize> {
    ["x", "y", "z"].iter().position(|known| name.eq_ignore_ascii_case(known))
}

pub(crate) fn read(source: Source, scan: &mut Scan) -> Result<()> {
    let (parser, mut reader) = (Parser::<Element>::new(), Reader::new(source.stream));
    let header = parser.read_header(&mut reader).map_err(|error| damaged("PLY", error))?;
    let has_axes =
        |vertex: &ElementDef| (0..3).all(|own| vertex.properties.keys().any(|name| axis(name) == Some(own)));
    if !header.elements.get("vertex").is_some_and(has_axes) {
        return Err(Error::input("the file has no element `vertex` with x, y and z")
            .fix("Export its points or its mesh again."));
    }
    let is_mesh = header.elements.get("face").is_some_and(|faces| faces.count > 0);
    let (mut line, mut stream) = (reader.line(), reader.into_inner());
    let (mut vertices, mut text) = (Vec::new(), String::new());
    for kind in header.elements.values().filter(|kind| !kind.properties.is_empty()) {
        for number in 1..=kind.count {
            let wrong = |why: &dyn std::fmt::Display| {
                damaged("PLY", format!("{} {number} of {}: {why}", kind.name, kind.count))
            };
            let element = match header.encoding {
                Encoding::Ascii => {
                    text.clear();
                    while text.trim().is_empty() {
                        line += 1;
                        if stream.read_line(&mut text).map_err(|error| wrong(&error))? == 0 {
                            return Err(wrong(&"the file ends too soon"));
                        }
                    }
                    parser.read_ascii_element(text.trim(), kind).map_err(|error| wrong(&error).at_line(line))
                }
                Encoding::BinaryBigEndian => {
                    parser.read_big_endian_element(&mut stream, kind).map_err(|error| wrong(&error))
                }
                Encoding::BinaryLittleEndian => {
                    parser.read_little_endian_element(&mut stream, kind).map_err(|error| wrong(&error))
                }
            }?;
            match kind.name.as_str() {
                "vertex" if is_mesh => vertices.push(element.point),
                "vertex" => scan.add_point(element.point, element.class)?,
                "face" => add_face(scan, &vertices, &element.corners)?,
                _ => {}
            }
        }
    }
    Ok(())
}
