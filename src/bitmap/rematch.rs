//! Moves a world to another registry, matching materials by name.

use crate::base::cell::Tally;
use crate::edit::Action;
use crate::layout::TIMER;
use crate::layout::parts::Column;
use crate::rules::Rules;
use crate::sim::bodies::constants::WADER;
use crate::sim::bodies::edit::BodyEdit;
use crate::storage::rows;
use crate::{Bitmap, Cell, Edit, Error, MaterialId, MaterialSet, Materials, Result, Snapshot};

impl Snapshot {
    /// The same world under another registry, such as that of a newer build of a game, whose ids
    /// may differ. Cells and edits are matched by material name, and the new registry's definitions
    /// and reactions apply from then on. A cell loses any sidecar that its material no longer has.
    ///
    /// # Errors
    /// [`Error::Material`] if a cell holds, or an edit writes, a material that `materials` lacks, or if
    /// one in a body is no longer static.
    pub fn with_materials(mut self, materials: &Materials) -> Result<Self> {
        let old = self.bitmap.materials();
        if old == materials {
            return Ok(self);
        }
        // An edit may name a material that a change still to come adds, and new ones take the next ids.
        let [mut before, mut after] = [old.clone(), materials.clone()];
        let mut changes =
            Vec::from_iter(self.edits.iter().filter(|one| one.edit.new_materials().is_some()));
        changes.sort_by_key(|change| change.ticks.start);
        for new in changes.iter().filter_map(|change| change.edit.new_materials()) {
            (before, after) = (before.changed_to(new)?, after.changed_to(new)?);
        }
        let (names, later) = (Names::new(old, materials), Names::new(&before, &after));
        for scheduled in &mut self.edits {
            later.edit(&mut scheduled.edit)?;
        }
        self.bitmap = names.bitmap(&self.bitmap)?;
        Ok(self)
    }
}

impl Bitmap {
    /// Does what [`Edit::change_materials`] says, or else nothing.
    pub(crate) fn change_materials(&mut self, new: &Materials) -> Result<()> {
        let materials = self.storage.materials.changed_to(new)?;
        let rules = Rules::new(&materials);
        if rules.can_follow(&self.storage.rules) {
            self.storage.set_materials(materials, rules.into());
            self.storage.repaint_all();
        } else {
            *self = Names::new(&self.storage.materials, &materials).bitmap(self)?;
        }
        Ok(())
    }
}

pub fn unmatched(name: &str) -> Error {
    let problem = "the world uses it, but the registry has no material of that name".into();
    Error::Material { name: name.into(), key: "name", problem }
}

/// A cell as the material `id` of a registry, which has these `sidecars`.
pub fn fitted(was: Cell, id: MaterialId, materials: &Materials, sidecars: &[Column]) -> Cell {
    let mut cell = Cell::fresh(id);
    for column in sidecars {
        let Some(values) = column.values(id) else { continue };
        (column.part.set)(&mut cell, (column.part.get)(&was).min(*values.end()));
    }
    let life = materials.get(id).and_then(|m| m.life().or(m.settle_after_ticks));
    let timer = cell.timer.min(life.map_or(0, |ticks| ticks - 1) as u16);
    Cell { timer, color: was.color, heat: was.heat, ..cell }
}

struct Names<'a> {
    old: &'a Materials,
    new: &'a Materials,
    /// The new id for each old one.
    ids: Vec<Option<MaterialId>>,
}

impl<'a> Names<'a> {
    fn new(old: &'a Materials, new: &'a Materials) -> Self {
        Self { old, new, ids: old.iter().map(|(_, material)| new.id(&material.name)).collect() }
    }

    fn id(&self, old: MaterialId) -> Result<MaterialId> {
        let name = &self.old.get(old).ok_or(Error::UnregisteredId(old))?.name;
        self.ids[usize::from(old.0)].ok_or_else(|| unmatched(name))
    }

    /// A set made with `!` holds the unregistered ids, and so also takes in what is new.
    fn set(&self, old: MaterialSet) -> MaterialSet {
        let open = old.contains(MaterialId(u8::MAX)) && self.ids.len() < 256;
        let mut matched = [open || old == MaterialSet::ALL; 256];
        for ((id, _), new) in self.old.iter().zip(&self.ids) {
            if let Some(new) = new {
                matched[usize::from(new.0)] = old.contains(id);
            }
        }
        MaterialSet::ALL.iter().filter(|id| matched[usize::from(id.0)]).collect()
    }

    fn edit(&self, edit: &mut Edit) -> Result<()> {
        edit.replaces = self.set(edit.replaces);
        match &mut edit.action {
            Action::Paint { material, .. }
            | Action::SetMass { if_air: material, .. }
            | Action::Give { material, .. } => {
                *material = self.id(*material)?;
            }
            Action::Stamp { stamp, .. }
            | Action::Body(
                BodyEdit::Add { cells: stamp, .. } | BodyEdit::Place { cells: stamp, .. },
            ) => {
                let cells = stamp.cells.iter().map(|&(id, mass)| Ok((self.id(id)?, mass)));
                stamp.cells = cells.collect::<Result<_>>()?;
            }
            Action::Window(change) => {
                let sidecars = Vec::from_iter(Column::sidecars(self.new));
                *change = change.map_cells(|cell| self.cell(cell, &sidecars))?.into();
            }
            Action::Wake { .. }
            | Action::Heat { .. }
            | Action::Push { .. }
            | Action::Blast { .. } => {}
            Action::Body(_) | Action::Take { .. } | Action::Materials(_) => {}
        }
        Ok(())
    }

    /// Converts a cell to the new materials, whose sidecar columns are `sidecars`.
    fn cell(&self, was: Cell, sidecars: &[Column]) -> Result<Cell> {
        let air = was.material == MaterialId::AIR;
        Ok(fitted(was, if air { was.material } else { self.id(was.material)? }, self.new, sidecars))
    }

    /// Converts the bodies to the new materials. The `new` bitmap must already have its cells.
    fn bodies(&self, old: &Bitmap, new: &mut Bitmap) -> Result<()> {
        new.bodies.table = old.bodies.table.clone();
        for (slot, cells) in old.bodies.iter() {
            let word = |&word: &u32| {
                if word == 0 || slot.placed.is(WADER) {
                    return Ok(word);
                }
                let id = self.id(MaterialId(word as u8))?;
                BodyEdit::check_material(id, self.new)?;
                let life = new.storage.rules.entry(id.0.into()).life;
                Ok(TIMER.with(id.0.into(), TIMER.of(word).min(life.saturating_sub(1))))
            };
            let words: Vec<u32> = cells.words().iter().map(word).collect::<Result<_>>()?;
            new.bodies.fill(slot.index, cells.with_words(words));
        }
        for (at, owner) in old.bodies.owners.iter() {
            new.bodies.own(&mut new.storage, owner.number() as u16, at);
        }
        Ok(())
    }

    fn bitmap(&self, old: &Bitmap) -> Result<Bitmap> {
        let mut new = Bitmap::new(old.grid(), self.new.clone()).with_seed(old.seed());
        (new.storage.tick, new.storage.collapse) = (old.tick(), old.collapses());
        new.storage.planes.provide(old.storage.planes.payloads.stored());
        let mut lost = Tally::new(self.new.count());
        for (sums, id) in old.storage.flags.events.lost().0.into_iter().zip(&self.ids) {
            id.iter().for_each(|id| lost.0[usize::from(id.0)] = sums);
        }
        new.storage.flags.events.set_lost(&lost);
        new.storage.set_open_edges(old.open_edges());
        let (sidecars, mut row) = (Vec::from_iter(Column::sidecars(self.new)), Vec::new());
        for y in 0..old.grid().height() {
            rows::read(&old.storage, y, &mut row);
            for cell in row.iter_mut().filter(|cell| cell.material != MaterialId::AIR) {
                *cell = self.cell(*cell, &sidecars)?;
            }
            rows::write(&mut new.storage, y, &row);
        }
        new.flight = old.flight.rematched(&mut new.storage, |cell| self.cell(cell, &sidecars))?;
        self.bodies(old, &mut new)?;
        // Otherwise the lookouts mean something else, and start out up to date.
        if new.storage.rules.channels == old.storage.rules.channels {
            rows::write_lags(&mut new.storage, &old.storage.lagging_lookouts());
        }
        Ok(new)
    }
}
