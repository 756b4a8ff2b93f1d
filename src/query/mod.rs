//! Questions about the cells of a bitmap.
