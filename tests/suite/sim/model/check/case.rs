//! A world to try, as plain data that can be made at random, simplified and printed.

use super::super::Model;
use super::super::grid::{Cell, Grid, Pos};
use crate::harness::Dice;
use crate::sim::random::{self, Options};
use grainfall::{
    Bitmap, Edit, Kind, MaterialId, Materials, Reaction, Rect, ScheduledEdit, Snapshot,
};

/// An edit, made just before a tick.
#[derive(Clone, Debug, PartialEq)]
pub struct Paint {
    pub tick: u32,
    pub rect: Rect,
    pub id: MaterialId,
}

#[derive(Clone, PartialEq)]
pub struct Case {
    pub materials: Materials,
    pub rows: Vec<Vec<MaterialId>>,
    pub edits: Vec<Paint>,
    pub seed: u64,
    pub ticks: u32,
}

impl Case {
    pub fn random(seed: u64) -> Self {
        let dice = &mut Dice(seed);
        let options =
            [Options::All, Options::Moving, Options::All, Options::Moving, Options::Plain];
        let materials = whole_cell_materials(dice, options[seed as usize % options.len()]);
        let mut case =
            Self { materials, rows: Vec::new(), edits: Vec::new(), seed: dice.next(), ticks: 80 };
        match seed % 3 {
            0 => case.build_shelves(dice),
            _ => case.build_heaps(dice),
        }
        case
    }

    /// Mixtures of everything, among ledges.
    fn build_heaps(&mut self, dice: &mut Dice) {
        let &(width, height) = dice.pick(&[(45, 70), (64, 48), (97, 35), (200, 14), (11, 170)]);
        self.rows = vec![vec![MaterialId::AIR; width]; height];
        for _ in 0..dice.within(2..14) {
            let mut mixture = vec![self.random_fluid(dice)];
            mixture.extend((0..dice.within(0..4)).map(|_| self.random_material(dice)));
            mixture.drain(..dice.within(0..mixture.len() as i32) as usize);
            self.fill(self.random_rect(dice, 70, 40), || *dice.pick(&mixture));
        }
        for _ in 0..dice.within(0..6) {
            self.fill(self.random_rect(dice, 200, 1), || MaterialId::STONE);
        }
        for _ in 0..dice.within(0..16) {
            let ids = [MaterialId::AIR, self.random_material(dice), self.random_fluid(dice)];
            self.add_edit(*dice.pick(&ids), dice, 8);
        }
    }

    /// A few drops on long floors, in which holes open and close. Tiles fall asleep here, and news
    /// of a drop has far to go.
    fn build_shelves(&mut self, dice: &mut Dice) {
        // The sooner a drop reaches a wall, the sooner it depends on the lookouts.
        let mut builder = self.materials.to_builder();
        for (_, fluid) in self.materials.iter().filter(|(_, m)| m.kind.is_fluid()) {
            builder = builder.change(&fluid.name, |fluid| fluid.flow_distance = Some(16));
        }
        self.materials = builder.build().unwrap();

        let width = *dice.pick(&[128, 177, 270]);
        let floor = |y| if y % 2 == 0 { MaterialId::STONE } else { MaterialId::AIR };
        self.rows = (0..13).map(|y| vec![floor(y); width]).collect();
        for _ in 0..dice.within(10..40) {
            let id = if dice.one_in(8) { MaterialId::AIR } else { self.random_fluid(dice) };
            self.fill(self.random_rect(dice, 2, 1), || id);
        }
        for _ in 0..dice.within(20..80) {
            let ids = [MaterialId::AIR, MaterialId::STONE, self.random_fluid(dice)];
            self.add_edit(*dice.pick(&ids), dice, 2);
        }
    }

    fn add_edit(&mut self, id: MaterialId, dice: &mut Dice, largest: i32) {
        let tick = dice.within(0..self.ticks as i32) as u32;
        self.edits.push(Paint { tick, rect: self.random_rect(dice, largest, largest), id });
    }

    fn random_material(&self, dice: &mut Dice) -> MaterialId {
        MaterialId::new(dice.within(0..self.materials.iter().len() as i32) as u8)
    }

    fn random_fluid(&self, dice: &mut Dice) -> MaterialId {
        *dice.pick(&self.materials.matching(|m| m.kind.is_fluid()).iter().collect::<Vec<_>>())
    }

    fn random_rect(&self, dice: &mut Dice, widest: i32, tallest: i32) -> Rect {
        let (width, height) = (dice.within(0..widest) + 1, dice.within(0..tallest) + 1);
        let x = dice.within(0..self.bounds().width as i32) - width / 2;
        let y = dice.within(0..self.bounds().height as i32) - height / 2;
        Rect::new(x, y, width as u32, height as u32)
    }

    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.rows[0].len() as u32, self.rows.len() as u32)
    }

    pub fn fill(&mut self, rect: Rect, mut id: impl FnMut() -> MaterialId) {
        for at in rect.intersection(self.bounds()).cells() {
            self.rows[at.y as usize][at.x as usize] = id();
        }
    }

    /// Whether a material is in the world, in an edit, or could come of either.
    fn mentions(&self, id: MaterialId) -> bool {
        let name = &self.materials.get(id).unwrap().name;
        let products =
            self.materials.iter().flat_map(|(_, m)| [&m.burns_as, &m.becomes, &m.settles_to]);
        let reactions = self.materials.reactions().iter().filter(|r| r.chance > 0.0);
        self.rows.concat().contains(&id)
            || self.edits.iter().any(|paint| paint.id == id)
            || products.flatten().chain(reactions.flat_map(|r| &r.becomes)).any(|made| made == name)
    }

    pub fn for_engine(&self) -> Snapshot {
        let grid = grainfall::Grid::new(self.bounds().width, self.bounds().height).unwrap();
        let mut start =
            Snapshot::from(Bitmap::new(grid, self.materials.clone()).with_seed(self.seed));
        for at in self.bounds().cells() {
            start.bitmap.set(at, self.rows[at.y as usize][at.x as usize]).unwrap();
        }
        for &Paint { tick, rect, id } in &self.edits {
            let tick = u64::from(tick);
            start.edits.push(ScheduledEdit::new(Edit::paint(rect, id), tick..tick + 1));
        }
        start
    }

    pub fn for_model(&self) -> Model {
        let Rect { width, height, .. } = self.bounds();
        let mut grid = Grid::new(width as i32, height as i32, self.materials.clone());
        for at in grid.positions() {
            grid[at].id = self.rows[at.y as usize][at.x as usize];
        }
        Model::new(grid, self.seed)
    }

    /// Makes the edits that are due, and runs one tick.
    pub fn advance(&self, model: &mut Model) {
        for paint in self.edits.iter().filter(|paint| paint.tick == model.tick) {
            for at in paint.rect.intersection(self.bounds()).cells() {
                let cell = &mut model.grid[Pos { x: at.x, y: at.y }];
                if cell.id != paint.id {
                    *cell = Cell { id: paint.id, ..Cell::default() };
                }
            }
        }
        model.step();
    }
}

/// Random materials, none of them mass-tracked, and each with a symbol to print.
fn whole_cell_materials(dice: &mut Dice, options: Options) -> Materials {
    let materials = random::materials(dice, options);
    let mut builder = materials.to_builder();
    if options == Options::All && dice.one_in(2) {
        builder = builder.reaction(Reaction::new(["water", "air"], ["water", "air"]));
    }
    for ((_, material), letter) in materials.iter().zip('A'..) {
        builder = builder.change(&material.name, |material| {
            material.symbol = material.symbol.or(Some(letter));
            (material.mass_tracked, material.viscosity, material.hardness) = (false, None, 0);
            // Ranks that the shared generator seldom or never gives.
            if material.kind == Kind::Gas && dice.one_in(4) {
                material.rank = Some(1.0);
            } else if material.kind == Kind::Fire && dice.one_in(3) {
                (material.rank, material.decay_chance) = (Some(*dice.pick(&[0.5, 4.5])), Some(0.3));
            }
        });
    }
    builder.build().unwrap()
}

impl std::fmt::Display for Case {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for row in &self.rows {
            let symbols = row.iter().filter_map(|&id| self.materials.get(id)?.symbol);
            writeln!(f, "{}", symbols.collect::<String>())?;
        }
        writeln!(f, "world seed {}", self.seed)?;
        for (id, material) in self.materials.iter().filter(|&(id, _)| self.mentions(id)) {
            let fields = format!("{material:?}").replace(" }", "");
            let is_given = |field: &&str| !field.ends_with("None") && !field.ends_with("false");
            let given: Vec<&str> = fields.split(", ").filter(is_given).collect();
            writeln!(f, "{}: {} }}", id.index(), given.join(", "))?;
        }
        let mut reactions = self.materials.reactions().iter().filter(|r| r.chance > 0.0);
        reactions.try_for_each(|reaction| writeln!(f, "{reaction:?}"))?;
        self.edits.iter().try_for_each(|paint| writeln!(f, "{paint:?}"))
    }
}
