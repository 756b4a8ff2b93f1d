//! Static pieces that have lost their anchor.
