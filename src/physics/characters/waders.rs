//! Gives a character a wader while it moves through liquid or digs, so that it splashes and makes waves.

use super::Character;
use super::movement::CELL;
use crate::base::ids::BodyId;
use crate::sim::bodies::pose::Pose;
use crate::{Edit, Result, World};
use std::collections::BTreeSet;

impl Character {
    /// It must move faster to gain a wader than to keep one. A swimmer who only bobs has none, so the lake can sleep.
    fn wants_wader(&self) -> bool {
        let speed = self.velocity[0].abs().max(self.velocity[1].abs());
        let splashes = self.contacts.submerged > 0.1
            && speed > CELL / if self.wader.is_some() { 5 } else { 3 };
        !self.contacts.waiting && (splashes || self.digging && speed > 0)
    }
}

/// Also removes the waders that no character claims, such as those that came with a save.
pub fn follow(world: &mut World, characters: &mut [&mut Character]) -> Result<()> {
    let all = world.body_table().iter().map(|slot| slot.id);
    let mut unclaimed = BTreeSet::from_iter(all.filter(|&id| id >= BodyId::FIRST_TRANSIENT));
    let (mut poses, mut lacking) = (Vec::new(), Vec::new());
    for character in characters {
        let (wanted, pose) = (character.wants_wader(), Pose { at: character.corner, turn: 0 });
        let fits = |id: &BodyId| {
            world.body_table().get(*id).is_some_and(|slot| slot.size() == character.options.size)
        };
        character.wader = character.wader.filter(|id| wanted && fits(id) && unclaimed.remove(id));
        match character.wader {
            Some(id) => poses.push((id, pose)),
            None if wanted => lacking.push((character, pose)),
            None => {}
        }
    }
    unclaimed.into_iter().try_for_each(|id| world.edit(Edit::remove_body(id)).map(drop))?;
    if !poses.is_empty() {
        world.edit(Edit::move_bodies(poses))?;
    }
    let mut id = BodyId::FIRST_TRANSIENT;
    for (character, pose) in lacking {
        while world.body_pose(id).is_some() {
            id.0 += 1;
        }
        // In a world with no room for another body, it swims without a splash.
        let size @ [width, height] = character.options.size;
        if world.body_table().check_room(id, size).is_ok() {
            world.edit(Edit::add_wader(id, width, height, pose))?;
            character.wader = Some(id);
        }
    }
    Ok(())
}
