//! Turns the pointer's path into edits.

use super::hose::{Hose, flies};
use super::sandbox::Job;
use grainfall::limits::MAX_BLAST_RADIUS;
use grainfall::{CellPos, Edit, Kind, MaterialId, Materials, Mirror, Rect, Shape, Velocity};

pub const MAX_RADIUS: u32 = 128;
/// The share of the brush that is refilled each frame while it pours. A solid column looks wrong.
const POUR: f64 = 0.3;
/// The kelvins that the heat brush adds in a frame, and that the cold one takes.
const WARMING: f64 = 25.0;

/// What the left button does. The right one always carves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Paint,
    Line,
    Box,
    /// Leaves a source that pours for good.
    Tap,
    Hose,
    Blast,
    Heat,
    Cool,
    /// Drags bodies, which is the sandbox's work.
    Grab,
}

struct Stroke {
    material: MaterialId,
    at: CellPos,
    /// Whether it has painted since the last tick.
    fresh: bool,
}

/// What goes on for as long as a button is held.
enum Held {
    Stroke(Stroke),
    Hose(Hose),
    /// A line or a box, which is painted when the button is let go.
    Span([CellPos; 2]),
    /// The heat or the cold brush, with where it was in the last frame and where it is.
    Warming([CellPos; 2]),
}

pub struct Brush {
    pub tool: Tool,
    pub material: MaterialId,
    pub radius: u32,
    /// Otherwise it fills only air.
    pub overwrite: bool,
    held: Option<Held>,
}

impl Default for Brush {
    fn default() -> Self {
        Self {
            tool: Tool::Paint,
            material: MaterialId::SAND,
            radius: 6,
            overwrite: false,
            held: None,
        }
    }
}

impl Brush {
    pub fn resize(&mut self, direction: i8) {
        let change = i32::from(direction) * (1 + self.radius as i32 / 4);
        self.radius = self.radius.saturating_add_signed(change).min(MAX_RADIUS);
    }

    /// The radius of what the tool does now. One size has to suit a stroke, a jet and a crater.
    pub fn reach(&self) -> u32 {
        match (&self.held, self.tool) {
            (Some(Held::Stroke(_) | Held::Warming(_)), _)
            | (None, Tool::Paint | Tool::Heat | Tool::Cool)
            | (_, Tool::Line) => self.radius,
            (Some(Held::Hose(_)), _) | (None, Tool::Hose | Tool::Tap) => self.radius / 2,
            (Some(Held::Span(_)), _) | (None, Tool::Grab | Tool::Box) => 0,
            (None, Tool::Blast) => (3 * self.radius + 2).min(MAX_BLAST_RADIUS),
        }
    }

    pub fn is_down(&self) -> bool {
        self.held.is_some()
    }

    pub fn hose(&self) -> Option<Hose> {
        match self.held {
            Some(Held::Hose(hose)) => Some(hose),
            _ => None,
        }
    }

    /// The ends of the line, or the corners of the box, that is being drawn.
    pub fn span(&self) -> Option<[CellPos; 2]> {
        match self.held {
            Some(Held::Span(ends)) => Some(ends),
            _ => None,
        }
    }

    pub fn press(&mut self, at: CellPos, carve: bool, materials: &Materials) -> Option<Job> {
        self.lift();
        let material = if carve { MaterialId::AIR } else { self.material };
        match if carve { Tool::Paint } else { self.tool } {
            Tool::Paint => {
                self.held = Some(Held::Stroke(Stroke { material, at, fresh: true }));
                Some(Job::Edit(self.edit(Shape::circle(at, self.radius), material)))
            }
            Tool::Line | Tool::Box => {
                self.held = Some(Held::Span([at; 2]));
                None
            }
            // One of air is a drain, which must leave the ground that it is set in.
            Tool::Tap if material == MaterialId::AIR => {
                let drain = Edit::paint(Shape::circle(at, self.reach()), material);
                Some(Job::Tap(drain.replacing(!materials.statics())))
            }
            Tool::Tap => {
                let source = Edit::paint(Shape::circle(at, self.reach()), material);
                Some(Job::Tap(source.only_air().fill(POUR / 3.0, u32::MAX)))
            }
            Tool::Hose => {
                self.held = Some(Held::Hose(Hose { nozzle: at, aim: at, material }));
                None
            }
            Tool::Blast => Some(Job::Edit(Edit::blast(at, self.reach(), u8::MAX))),
            Tool::Heat | Tool::Cool => {
                self.held = Some(Held::Warming([at; 2]));
                None
            }
            Tool::Grab => None,
        }
    }

    /// Aims the hose, or paints a line from the last position, so that no speed leaves a gap.
    /// Sand and liquid leave with the `fling`.
    pub fn drag(
        &mut self,
        to: CellPos,
        fling: Option<Velocity>,
        materials: &Materials,
    ) -> Option<Edit> {
        let stroke = match self.held.as_mut()? {
            Held::Stroke(stroke) => Some(stroke).filter(|stroke| stroke.at != to)?,
            Held::Hose(hose) => {
                hose.aim = to;
                return None;
            }
            Held::Span([_, end]) | Held::Warming([_, end]) => {
                *end = to;
                return None;
            }
        };
        let (from, material) = (std::mem::replace(&mut stroke.at, to), stroke.material);
        stroke.fresh = true;
        let edit = self.edit(Shape::line(from, to, self.radius), material);
        // A paint with a velocity cannot overwrite.
        let throws = !self.overwrite && flies(materials.get(material)?.kind);
        Some(match fling {
            Some(velocity) if throws => edit.with_velocity(velocity),
            _ => edit,
        })
    }

    /// What a brush that is held still does before a frame's ticks.
    pub fn hold(&mut self, materials: &Materials) -> Option<Edit> {
        if let Some(Held::Warming([from, to])) = &mut self.held {
            let path = Shape::line(std::mem::replace(from, *to), *to, self.radius);
            return Some(Edit::heat(
                path,
                if self.tool == Tool::Cool { -WARMING } else { WARMING },
            ));
        }
        let Some(Held::Stroke(stroke)) = &mut self.held else { return None };
        if std::mem::take(&mut stroke.fresh) {
            return None;
        }
        let (at, material) = (stroke.at, stroke.material);
        let edit = self.edit(Shape::circle(at, self.radius), material);
        let stays = matches!(materials.get(material)?.kind, Kind::Air | Kind::Static);
        Some(if stays { edit } else { edit.fill(POUR, u32::MAX) })
    }

    /// What a hose that is held does before every tick.
    pub fn spray(&self, world: Mirror) -> Option<Edit> {
        self.hose()?.spray(self.reach(), world)
    }

    /// Lifts it, and paints the line or the box if there is one.
    pub fn release(&mut self) -> Option<Edit> {
        let Held::Span([from, to]) = self.held.take()? else { return None };
        let [width, height] = [from.x.abs_diff(to.x) + 1, from.y.abs_diff(to.y) + 1];
        let shape = match self.tool {
            Tool::Box => Rect::new(from.x.min(to.x), from.y.min(to.y), width, height).into(),
            _ => Shape::line(from, to, self.radius),
        };
        Some(self.edit(shape, self.material))
    }

    pub fn lift(&mut self) {
        self.held = None;
    }

    fn edit(&self, shape: Shape, material: MaterialId) -> Edit {
        let edit = Edit::paint(shape, material);
        if self.overwrite || material == MaterialId::AIR { edit } else { edit.only_air() }
    }
}
