//! A fleet's robots as they move, in even steps of time.

use std::io::{self, Write};

use super::Scene;
use crate::Result;
use crate::base::units::duration;
use crate::fleet::{Fleet, FleetReport, Journey};
use crate::render::canvas::{Bitmap, Canvas, Paint};
use crate::render::colour::{Colour, INK, RULE};
use crate::render::frame::Frame;
use crate::render::geometry::{Rect, Xy, share_of};
use crate::render::legend::Entry;
use crate::render::marks::Marks;
use crate::render::page::INNER_WIDTH;
use crate::render::text::{Anchor, Style};
use crate::render::{gif, relief};

/// The most frames after the first, and the most for each move of the longest route.
const MOST_STEPS: usize = 100;
const STEPS_PER_MOVE: usize = 4;
const STEP_CS: u16 = 10;
const NAME: Style = Style::new(17.0).bold().anchored(Anchor::Middle);

/// A page with no robots, and all that it takes to draw any moment on it.
pub(in crate::render) struct Film<'a> {
    scene: Scene<'a>,
    empty: Bitmap,
    frame: Frame,
    /// Where the clock starts.
    caption: Xy,
}

impl<'a> Film<'a> {
    pub fn new(fleet: &Fleet, report: &'a FleetReport, title: Option<&str>) -> Result<Self> {
        let scene = Scene::new(fleet, report)?;
        let mut page = scene.heading(title);
        let (caption, mut laid) = (page.room(44.0).shifted(0.0, 12.0), None);
        page.map(&fleet.terrain().grid, scene.window(), |canvas, frame| {
            laid = Some(frame.clone());
            let ground = relief::draw(canvas, &scene.mesh, frame, None);
            let mut marks = Marks::new(fleet.terrain(), frame);
            let mut own =
                if scene.is_few() { scene.draw_routes(canvas, frame, &mut marks, 1.8) } else { scene.key() };
            own.push(Entry::note("Each disc is a robot"));
            own.extend(scene.mark_ends(canvas, frame, &mut marks, false));
            [own, marks.draw(canvas).0, ground].concat()
        });
        let frame = laid.expect("the map has been laid out");
        Ok(Self { scene, empty: page.finish().to_raster()?, frame, caption })
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let report = self.scene.report;
        let moves = report.robots.iter().map(|journey| journey.path.len() - 1).max().unwrap_or(0);
        let steps = (STEPS_PER_MOVE * moves).min(MOST_STEPS);
        let moment = |share: f64| self.moment(share).map_err(io::Error::other);
        let ends = [moment(0.0)?, moment(1.0)?];
        let mut writer = gif::Writer::new(out, &ends)?;
        writer.add(&ends[0], 100)?;
        for step in 1..steps {
            writer.add(&moment(step as f64 / steps as f64)?, STEP_CS)?;
        }
        writer.add(&ends[1], 300)?;
        writer.finish()
    }

    /// The page at a share of the makespan.
    fn moment(&self, share: f64) -> Result<Bitmap> {
        let (report, radius) = (self.scene.report, self.scene.radius(&self.frame));
        let (mut page, time_s, mut arrived) = (self.empty.clone(), share * report.makespan_s, 0);
        let mut canvas = Canvas::new(page.size[0].into());
        for (index, journey) in self.scene.reached() {
            let at = place(&self.frame, journey, time_s);
            draw_disc(&mut page, at, radius, self.scene.colour(index));
            arrived += usize::from(journey.arrival_s() <= time_s);
            if self.scene.is_few() {
                canvas.haloed_text(at.shifted(0.0, -radius - 13.0), &NAME.fit(&journey.name, 140.0), NAME);
            }
        }
        let clock = format!("{} of {}", duration(time_s), duration(report.makespan_s));
        let (style, count) = (Style::new(19.0), format!("Arrived: {arrived} of {}", report.robots.len()));
        canvas.text(self.caption, &clock, style.bold());
        canvas.text(self.caption.shifted(INNER_WIDTH, 0.0), &count, style.anchored(Anchor::End));
        for (width, colour) in [(INNER_WIDTH, RULE), (INNER_WIDTH * share, INK)] {
            canvas.rect(
                Rect::new(self.caption.shifted(0.0, 18.0), width.max(1.0), 5.0),
                0.0,
                Paint::fill(colour),
            );
        }
        canvas.draw_over(&mut page)?;
        Ok(page)
    }
}

fn place(frame: &Frame, journey: &Journey, time_s: f64) -> Xy {
    let path = &journey.path;
    let last = path.partition_point(|visit| visit.time_s <= time_s).max(1) - 1;
    let (from, to) = (path[last], path[(last + 1).min(path.len() - 1)]);
    frame.place(from.cell).towards(frame.place(to.cell), share_of([from.time_s, to.time_s], time_s))
}

/// Straight onto the pixels, in two flat colours: thousands of shapes, or of blends, would make each frame slow.
fn draw_disc(page: &mut Bitmap, centre: Xy, radius: f64, colour: Colour) {
    let width = page.size[0] as usize;
    for (radius, colour) in [(radius, INK.bytes()), (radius - (0.16 * radius).max(1.0), colour.bytes())] {
        for row in (centre.y - radius) as usize..=(centre.y + radius) as usize {
            let half = (radius.powi(2) - (row as f64 + 0.5 - centre.y).powi(2)).max(0.0).sqrt();
            let [first, end] = [-half, half].map(|right| row * width + (centre.x + right + 0.5) as usize);
            page.pixels.get_mut(first..end).unwrap_or_default().fill(colour);
        }
    }
}
