//! Scenes, levels from pictures, and saves.
