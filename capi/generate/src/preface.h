// grainfall: falling-sand worlds, for C and C++. MIT OR Apache-2.0.
// This file is generated from capi/src/api by `capi/test --generate`.
//
// Units. Lengths are in cells, with x to the right and y downward. Time is in ticks. Angles are in radians,
// clockwise on screen.
//
// Errors. A function that can fail returns a gfStatus, and its results come last. If it fails, they are zeroed.
//
// Handles. Pass them by value. A zeroed handle is null. One that is null, or whose object is gone, gives
// gfStatus_BadHandle.
//
// Definitions. Start from a function such as gfDefaultWorldDef, and then change what you need.
//
// Memory. A text that you give is UTF-8 and ends in a zero. A list that you give is as long as its count, and may be
// null if that is 0. Neither is kept after the call. A list or a text that you get belongs to the library, and lasts
// until the same thread calls the same function again, or ends.
//
// Threads. Any thread may call any function. Calls on one world, level or loader take turns.

#ifndef GRAINFALL_H
#define GRAINFALL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
