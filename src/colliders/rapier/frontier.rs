//! Holds still the bodies at a window's rim, where there is no ground for them.

use rapier2d::prelude::{RigidBody, RigidBodyType, Vector};

/// What a rigid body was doing when it was fixed in place.
#[derive(Clone, Copy, Debug)]
pub struct Frozen {
    kind: RigidBodyType,
    pub velocity: Vector,
    pub spin: f32,
}

impl Frozen {
    /// It stays solid, so that what lies on it stays there.
    pub fn freeze(rigid: &mut RigidBody) -> Self {
        let frozen =
            Self { kind: rigid.body_type(), velocity: rigid.linvel(), spin: rigid.angvel() };
        rigid.set_body_type(RigidBodyType::Fixed, false);
        frozen
    }

    pub fn thaw(self, rigid: &mut RigidBody) {
        rigid.set_body_type(self.kind, true);
        rigid.set_linvel(self.velocity, true);
        rigid.set_angvel(self.spin, true);
    }
}
