// The one test that tells an interior tile from one on an edge. It gathers the tests in a body that
// come out the same way for nearly every tile of the sample launch.
#pragma once

#include "lowering/optimize/tile_ids.h"

typedef struct TileTest {
  Indices *in;
  unsigned axes;     // tests along others stay in the body
  bool is_for_block; // the same for all of its threads, so that barriers may depend on it
  int64_t block[3];
  Point corners[8];  // of the middle three quarters of the launch
  LIST(Form) bounds; // an interior tile has each of these at 0 or above
} TileTest;

// The usual case is that of the first `most_tiles` along each axis of the sample.
TileTest start_tile_test(Indices *in, const Coarsening *co, int64_t most_tiles);
int assume_interior(void *context, Form difference, bool is_equality); // an `Assumption`
bool is_always_interior(TileTest *test);                               // it may add guards
Value build_tile_test(TileTest *test, Builder *b);
