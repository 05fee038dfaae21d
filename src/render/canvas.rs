//! A page under construction: patches of pixels, with SVG shapes and text over them.

use std::fmt::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::{Options, Resolvers, Tree};

use super::colour::{Colour, PAPER};
use super::geometry::{Rect, Xy};
use super::text::{Anchor, EmbeddedFont, Style, Weight, clean};
use crate::{Error, ErrorKind, Result};

/// How a shape is filled and outlined.
#[derive(Clone, Copy, Debug)]
pub(super) struct Paint {
    fill: Option<Colour>,
    stroke: Option<(Colour, f64)>,
    dashes: Option<[f64; 2]>,
    opacity: f64,
}

impl Paint {
    pub const fn fill(colour: Colour) -> Self {
        Self { fill: Some(colour), stroke: None, dashes: None, opacity: 1.0 }
    }

    pub const fn stroke(colour: Colour, width: f64) -> Self {
        Self { fill: None, stroke: Some((colour, width)), dashes: None, opacity: 1.0 }
    }

    pub const fn outlined(self, colour: Colour, width: f64) -> Self {
        Self { stroke: Some((colour, width)), ..self }
    }

    pub const fn dashed(self, dash: f64, gap: f64) -> Self {
        Self { dashes: Some([dash, gap]), ..self }
    }

    pub const fn faded(self, opacity: f64) -> Self {
        Self { opacity, ..self }
    }
}

impl fmt::Display for Paint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.fill {
            Some(colour) => write!(f, r#"fill="{colour}" fill-opacity="{}""#, self.opacity)?,
            None => f.write_str(r#"fill="none""#)?,
        }
        if let Some((colour, width)) = self.stroke {
            write!(f, r#" stroke="{colour}" stroke-width="{width}" stroke-opacity="{}""#, self.opacity)?;
        }
        self.dashes.map_or(Ok(()), |[dash, gap]| write!(f, r#" stroke-dasharray="{dash} {gap}""#))
    }
}

/// A finished page, row by row. It is opaque, as some publishers refuse an alpha channel.
#[derive(Clone)]
pub(super) struct Bitmap {
    pub size: [u32; 2],
    pub pixels: Vec<[u8; 3]>,
}

/// A page on white paper.
pub(super) struct Canvas {
    size: [u32; 2],
    patches: Vec<(Rect, Vec<[u8; 3]>)>,
    elements: String,
}

impl Canvas {
    pub fn new(width: f64) -> Self {
        Self { size: [width as u32, 1], patches: Vec::new(), elements: String::new() }
    }

    /// Ends the page here. Its height is known only once all else is laid out.
    pub fn cut_at(&mut self, bottom: f64) {
        self.size[1] = bottom.ceil() as u32;
    }

    /// Fills a rectangle of whole pixels, under all shapes, with the colour at each pixel's centre.
    pub fn pixels(&mut self, rect: Rect, colour: impl FnMut(Xy) -> Colour) {
        self.patch(rect, rect.pixels().map(colour));
    }

    /// Fills a rectangle of whole pixels, under all shapes, with colours given row by row.
    pub fn patch(&mut self, rect: Rect, colours: impl IntoIterator<Item = Colour>) {
        self.patches.push((rect, colours.into_iter().map(Colour::bytes).collect()));
    }

    pub fn rect(&mut self, rect: Rect, corner_radius: f64, paint: Paint) {
        let Rect { left, top, width, height } = rect;
        self.add(format_args!(
            r#"<rect x="{left:.2}" y="{top:.2}" width="{width:.2}" height="{height:.2}" rx="{corner_radius}" {paint}/>"#
        ));
    }

    pub fn circle(&mut self, centre: Xy, radius: f64, paint: Paint) {
        self.add(format_args!(r#"<circle cx="{:.2}" cy="{:.2}" r="{radius}" {paint}/>"#, centre.x, centre.y));
    }

    pub fn line(&mut self, points: &[Xy], paint: Paint) {
        self.add(format_args!(r#"<polyline points="{}" {paint}/>"#, Points(points)));
    }

    pub fn polygon(&mut self, points: &[Xy], paint: Paint) {
        self.add(format_args!(r#"<polygon points="{}" {paint}/>"#, Points(points)));
    }

    /// One line of text, whose capitals are centred on `at.y`.
    pub fn text(&mut self, at: Xy, text: &str, style: Style) {
        self.painted_text(at, text, style, Paint::fill(style.colour));
    }

    /// One line of text, with a pale edge that keeps it legible on any ground.
    pub fn haloed_text(&mut self, at: Xy, text: &str, style: Style) {
        self.painted_text(at, text, style, Paint::stroke(PAPER, 5.0).faded(0.85));
        self.text(at, text, style);
    }

    /// One line of text, turned to read from the bottom up.
    pub fn upward_text(&mut self, at: Xy, text: &str, style: Style) {
        self.add(format_args!(r#"<g transform="rotate(-90 {:.0} {:.0})">"#, at.x, at.y));
        self.text(at, text, style);
        self.add(format_args!("</g>"));
    }

    /// The shapes and the text, without the pixels under them.
    pub fn svg(&self) -> String {
        let [width, height] = self.size;
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="DejaVu Sans" stroke-linecap="round" stroke-linejoin="round">{}</svg>"#,
            self.elements
        )
    }

    /// The whole page as a file. Its shapes and text stay what they are, and each patch of pixels is an image in it.
    pub fn to_svg(&self) -> Result<String> {
        let [width, height] = self.size;
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="DejaVu Sans, Verdana, sans-serif" stroke-linecap="round" stroke-linejoin="round"><rect width="{width}" height="{height}" fill="{PAPER}"/>"#
        );
        for (Rect { left, top, width, height }, pixels) in &self.patches {
            let image =
                png_address(&Bitmap { size: [*width as u32, *height as u32], pixels: pixels.clone() })?;
            let _ = writeln!(
                svg,
                r#"<image x="{left}" y="{top}" width="{width}" height="{height}" xlink:href="{image}"/>"#
            );
        }
        Ok(svg + &self.elements + "</svg>\n")
    }

    pub fn to_png(&self) -> Result<Vec<u8>> {
        encode(&self.to_raster()?).map_err(|error| failed(&error))
    }

    pub fn to_raster(&self) -> Result<Bitmap> {
        let [width, height] = self.size;
        let mut pixmap = Pixmap::new(width, height).expect("a page has a width and a height");
        pixmap.fill(Color::WHITE);
        for (rect, colours) in &self.patches {
            for (row, colours) in (rect.top as usize..).zip(colours.chunks(rect.width as usize)) {
                let line = &mut pixmap.data_mut()[4 * (row * width as usize + rect.left as usize)..];
                for (pixel, colour) in line.chunks_mut(4).zip(colours) {
                    pixel[..3].copy_from_slice(colour);
                }
            }
        }
        self.render(&mut pixmap)?;
        let pixels = pixmap.pixels().iter().map(|p| [p.red(), p.green(), p.blue()]).collect();
        Ok(Bitmap { size: self.size, pixels })
    }

    /// Lays its shapes and text over a finished page. That is quick where they are few.
    pub fn draw_over(mut self, page: &mut Bitmap) -> Result<()> {
        const RUN: usize = 32;
        self.size = page.size;
        let mut pixmap = Pixmap::new(page.size[0], page.size[1]).expect("a page has a width and a height");
        self.render(&mut pixmap)?;
        let runs = pixmap.data().chunks(4 * RUN).zip(page.pixels.chunks_mut(RUN));
        for (above, below) in runs.filter(|(above, _)| **above != [0; 4 * RUN]) {
            for (above, below) in above.chunks(4).zip(below) {
                // The colours above are already multiplied by their opacity.
                let through = |level: u8| (u16::from(level) * u16::from(255 - above[3]) / 255) as u8;
                *below = [0, 1, 2].map(|channel| above[channel].saturating_add(through(below[channel])));
            }
        }
        Ok(())
    }

    fn render(&self, pixmap: &mut Pixmap) -> Result<()> {
        let resolvers = Resolvers { font: &EmbeddedFont, ..Resolvers::default() };
        let tree = Tree::from_str(&self.svg(), &Options::default(), &resolvers).map_err(|e| failed(&e))?;
        resvg::render(&tree, Transform::identity(), &mut pixmap.as_mut());
        Ok(())
    }

    fn painted_text(&mut self, at: Xy, text: &str, style: Style, paint: Paint) {
        let text = clean(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let anchor = match style.anchor {
            Anchor::Start => "start",
            Anchor::Middle => "middle",
            Anchor::End => "end",
        };
        let weight = if style.weight == Weight::Bold { "bold" } else { "normal" };
        // A whole baseline keeps the letters sharp.
        let (x, baseline, size) = (at.x, (at.y + 0.36 * style.size).round(), style.size);
        self.add(format_args!(
            r#"<text x="{x:.2}" y="{baseline}" font-size="{size}" font-weight="{weight}" text-anchor="{anchor}" {paint}>{text}</text>"#
        ));
    }

    fn add(&mut self, element: fmt::Arguments<'_>) {
        writeln!(self.elements, "{element}").expect("a string takes all that is written to it");
    }
}

/// The pixels as a `data:` address.
pub(super) fn png_address(bitmap: &Bitmap) -> Result<String> {
    Ok(format!("data:image/png;base64,{}", STANDARD.encode(encode(bitmap).map_err(|error| failed(&error))?)))
}

fn failed(error: &dyn fmt::Display) -> Error {
    Error::new(ErrorKind::Io, format!("the picture could not be drawn: {error}"))
}

fn encode(raster: &Bitmap) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, raster.size[0], raster.size[1]);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(raster.pixels.as_flattened())?;
    writer.finish()?;
    Ok(file)
}

struct Points<'a>(&'a [Xy]);

impl fmt::Display for Points<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|point| write!(f, "{:.2},{:.2} ", point.x, point.y))
    }
}
