//! Cells, and how to get from one to the next.

use grainfall::{Material, MaterialId, Materials};
use std::ops::{Add, Index, IndexMut};

/// The cells across a block.
pub const BLOCK: i32 = 32;
/// How far blocks shift, so that the edges of one pass are the middles of another.
pub const HALF: i32 = BLOCK / 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Way {
    Up,
    Left,
    Right,
    Down,
}

pub const SIDES: [Way; 2] = [Way::Left, Way::Right];

impl Way {
    pub fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
            Self::Down => Self::Up,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pos {
    pub x: i32,
    pub y: i32,
}

impl Pos {
    /// This cell, and then those that lie one way from it, without end.
    pub fn onward(self, way: Way) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |&at| Some(at + way))
    }
}

impl Add<Way> for Pos {
    type Output = Self;

    fn add(self, way: Way) -> Self {
        match way {
            Way::Up => Self { y: self.y - 1, ..self },
            Way::Left => Self { x: self.x - 1, ..self },
            Way::Right => Self { x: self.x + 1, ..self },
            Way::Down => Self { y: self.y + 1, ..self },
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Cell {
    pub id: MaterialId,
    pub timer: u32,
    /// The way that a fluid last went sideways: the opposite of its flow source.
    pub heading: Option<Way>,
    /// It moved or was made in this tick, and so has had its turn.
    pub acted: bool,
    /// Another cell moved it against its own way in this tick.
    pub displaced: bool,
}

pub struct Grid {
    pub width: i32,
    pub height: i32,
    pub materials: Materials,
    cells: Vec<Cell>,
    wall: Material,
}

impl Grid {
    pub fn new(width: i32, height: i32, materials: Materials) -> Self {
        let cells = vec![Cell::default(); (width * height) as usize];
        Self { width, height, materials, cells, wall: Material::default() }
    }

    pub fn contains(&self, at: Pos) -> bool {
        (0..self.width).contains(&at.x) && (0..self.height).contains(&at.y)
    }

    pub fn positions(&self) -> impl Iterator<Item = Pos> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Pos { x, y }))
    }

    /// Outside the world it is static and inert, so no rule needs a case for the border.
    pub fn material(&self, at: Pos) -> &Material {
        if self.contains(at) { self.materials.get(self[at].id).unwrap() } else { &self.wall }
    }

    pub fn swap(&mut self, a: Pos, b: Pos) {
        (self[a], self[b]) = (Cell { acted: true, ..self[b] }, Cell { acted: true, ..self[a] });
    }

    /// A cell that keeps its material keeps its timer, its heading and its turn.
    pub fn turn_into(&mut self, at: Pos, name: &str) {
        let id = self.materials.id(name).unwrap();
        if self[at].id != id {
            self[at] = Cell { id, acted: true, ..Cell::default() };
        }
    }

    pub fn end_tick(&mut self) {
        for cell in &mut self.cells {
            (cell.acted, cell.displaced) = (false, false);
        }
    }
}

impl Index<Pos> for Grid {
    type Output = Cell;

    fn index(&self, at: Pos) -> &Cell {
        &self.cells[(at.y * self.width + at.x) as usize]
    }
}

impl IndexMut<Pos> for Grid {
    fn index_mut(&mut self, at: Pos) -> &mut Cell {
        &mut self.cells[(at.y * self.width + at.x) as usize]
    }
}
