//! The part of the window that shows the world: its camera, and what the pointer does there.

use super::brush::{Brush, Tool};
use super::pinch::{Gesture, Pinch};
use super::sandbox::{Job, Sandbox};
use super::swing::Swing;
use egui::{Event, MouseWheelUnit, PointerButton, Pos2, TouchPhase};
use grainfall::render::Camera;
use grainfall::{CellPos, Grid, Velocity};
use web_time::{Duration, Instant};

/// The zoom of one notch of the wheel, so that four notches double it.
const NOTCH: f32 = 1.189_207_1;
/// Points of a touchpad's scroll that count as a notch.
const POINTS_PER_NOTCH: f32 = 40.0;
const MOST_PIXELS_PER_CELL: f32 = 128.0;

pub struct Stage {
    pub camera: Camera,
    /// Whether the world is drawn by its temperatures.
    pub heat_view: bool,
    /// Whether nothing is drawn dark.
    pub full_light: bool,
    /// The top left corner in the window, in pixels.
    pub origin: [f32; 2],
    pixels_per_point: f32,
    grid: Grid,
    /// Whether the camera follows the window's size, as it does until the user moves it.
    fitted: bool,
    /// The screen point at which a pan last saw the pointer.
    grip: Option<[f32; 2]>,
    swing: Swing,
    pinch: Pinch,
    /// Whether a tool is held down, and so the last checkpoint is its own.
    pressed: bool,
    /// The pointer, while it is over the stage or painting.
    pub pointer: Option<Pos2>,
}

impl Stage {
    pub fn new(grid: Grid) -> Self {
        Self {
            heat_view: false,
            full_light: false,
            camera: Camera::fit(grid.bounds(), [1, 1]),
            origin: [0.0; 2],
            pixels_per_point: 1.0,
            grid,
            fitted: true,
            grip: None,
            swing: Swing::default(),
            pinch: Pinch::default(),
            pressed: false,
            pointer: None,
        }
    }

    /// Takes the area left by the panels, rounded to whole pixels.
    pub fn place(&mut self, area: egui::Rect, pixels_per_point: f32) {
        let [min, max] = [area.min, area.max].map(|corner| (corner * pixels_per_point).round());
        (self.origin, self.pixels_per_point) = (min.into(), pixels_per_point);
        self.camera.viewport = [max.x - min.x, max.y - min.y].map(|side| side.max(1.0) as u32);
        if self.fitted {
            self.fit();
        }
    }

    /// Turns to a world of another size.
    pub fn show(&mut self, grid: Grid) {
        self.grid = grid;
        self.fit();
    }

    pub fn fit(&mut self) {
        self.camera = Camera::fit(self.grid.bounds(), self.camera.viewport);
        self.fitted = true;
    }

    /// Zooms about the pointer, or else about the middle.
    pub fn zoom(&mut self, notches: f32) {
        self.zoom_about(self.pointer, notches);
    }

    fn zoom_about(&mut self, point: Option<Pos2>, notches: f32) {
        let whole = Camera::fit(self.grid.bounds(), self.camera.viewport).pixels_per_cell;
        let wanted = self.camera.pixels_per_cell * NOTCH.powf(notches);
        let least = (whole / 4.0).max(1.0 / 1024.0);
        let zoom = wanted.clamp(least, MOST_PIXELS_PER_CELL.max(whole));
        let middle = self.camera.viewport.map(|side| side as f32 / 2.0);
        self.camera.zoom_about(point.map_or(middle, |at| self.to_screen(at)), zoom);
        self.pan([0.0; 2]);
    }

    /// Moves the camera by pixels, never so far that the world is lost from sight.
    pub fn pan(&mut self, pixels: [f32; 2]) {
        let size = [self.grid.width(), self.grid.height()];
        let Camera { center, pixels_per_cell, .. } = self.camera;
        self.camera.center = [0, 1].map(|i| {
            (center[i] + f64::from(pixels[i] / pixels_per_cell)).clamp(0.0, size[i].into())
        });
        self.fitted = false;
    }

    /// Where a world point is in the window.
    pub fn locate(&self, world: [f64; 2]) -> Pos2 {
        (Pos2::from(self.camera.to_screen(world)) + self.origin.into()) / self.pixels_per_point
    }

    pub fn points_per_cell(&self) -> f32 {
        self.camera.pixels_per_cell / self.pixels_per_point
    }

    /// The cell under the pointer, which may be outside the world.
    pub fn pointed_cell(&self) -> Option<CellPos> {
        self.cell_at(self.pointer?)
    }

    /// Acts on one event of the pointer. `is_free` says whether a point is on the stage
    /// with nothing over it. `tick` is how long one lasts, and without it nothing is thrown.
    pub fn follow(
        &mut self,
        event: &Event,
        is_free: impl Fn(Pos2) -> bool,
        tick: Option<Duration>,
        brush: &mut Brush,
        sandbox: &mut Sandbox,
    ) {
        match *event {
            Event::Touch { id, phase, pos, .. } => {
                let gesture = self.pinch.follow(id, phase, pos, is_free(pos));
                let pressed = self.pressed;
                // No release follows a cancelled touch.
                if phase == TouchPhase::Cancel || gesture.is_some() {
                    brush.lift();
                    (self.pointer, self.pressed, sandbox.hand) = (None, false, None);
                }
                match gesture {
                    Some(Gesture::Began { stray: true }) if pressed => sandbox.push(Job::Undo),
                    Some(Gesture::Moved { from, to, growth }) => {
                        self.pan(((from - to) * self.pixels_per_point).into());
                        self.zoom_about(Some(to), growth.log(NOTCH));
                    }
                    _ => {}
                }
            }
            // The first finger is also the pointer.
            _ if self.pinch.is_on => {}
            Event::PointerButton { pos, button, pressed: true, modifiers } if is_free(pos) => {
                let paints = matches!(button, PointerButton::Primary | PointerButton::Secondary);
                if !paints || modifiers.shift {
                    self.grip = Some(self.to_screen(pos));
                } else if let Some(cell) = self.cell_at(pos) {
                    sandbox.push(Job::Checkpoint);
                    self.pressed = true;
                    if brush.tool == Tool::Grab && button == PointerButton::Primary {
                        sandbox.grab(cell);
                    }
                    self.swing.start(Instant::now(), pos);
                    if let Some(job) =
                        brush.press(cell, button != PointerButton::Primary, sandbox.materials())
                    {
                        sandbox.push(job);
                    }
                }
            }
            Event::PointerButton { pressed: false, .. } | Event::WindowFocused(false) => {
                brush.release().into_iter().for_each(|edit| sandbox.push(Job::Edit(edit)));
                (self.grip, self.pressed, sandbox.hand) = (None, false, None);
            }
            Event::PointerMoved(pos) => {
                self.pointer = (is_free(pos) || brush.is_down()).then_some(pos);
                if let Some([x, y]) = self.grip {
                    let now = self.to_screen(pos);
                    self.pan([x - now[0], y - now[1]]);
                    self.grip = Some(now);
                }
                if let Some((hand, cell)) = sandbox.hand.as_mut().zip(self.cell_at(pos)) {
                    hand.aim = cell;
                }
                let (fling, materials) = (self.fling(pos, tick), sandbox.world.materials());
                if let Some(edit) =
                    self.cell_at(pos).and_then(|to| brush.drag(to, fling, materials))
                {
                    sandbox.push(Job::Edit(edit));
                }
            }
            Event::PointerGone => self.pointer = None,
            Event::MouseWheel { unit, delta, .. } if self.pointer.is_some() => {
                let notch = if unit == MouseWheelUnit::Point { POINTS_PER_NOTCH } else { 1.0 };
                self.zoom(delta.y / notch);
            }
            Event::Zoom(factor) if self.pointer.is_some() && factor > 0.0 => {
                self.zoom(factor.log(NOTCH));
            }
            _ => {}
        }
    }

    /// The pointer's velocity in the world, if it is fast enough to throw.
    fn fling(&mut self, to: Pos2, tick: Option<Duration>) -> Option<Velocity> {
        let points = self.swing.follow(Instant::now(), to)? * tick?.as_secs_f32();
        let cells = points / self.points_per_cell();
        cells.is_finite().then(|| Velocity::new(cells.x, cells.y))
    }

    fn to_screen(&self, point: Pos2) -> [f32; 2] {
        (point * self.pixels_per_point - egui::Vec2::from(self.origin)).into()
    }

    fn cell_at(&self, point: Pos2) -> Option<CellPos> {
        // The middle of the pixel, which is what the eye takes the pointer to be on.
        let screen = self.to_screen(point).map(|pixel| pixel + 0.5);
        CellPos::containing(self.camera.to_world(screen)).ok()
    }
}
