//! Colliders for the static cells.
