// The cost model: how many logical threads one physical thread runs, and in blocks of what shape.
#pragma once

#include "lowering/analysis/accesses.h"

typedef struct Tile {
  AtomKind kind; // the id that the tile spans: GLOBAL_ID, THREAD_ID, or BLOCK_ID to merge blocks
  int size[3];   // neighbours along each axis
  int repeats;   // of that along x, each a block's width after the last
} Tile;

typedef struct Plan {
  Tile tile;
  int block[3];         // for GLOBAL_ID: the physical threads of a block
  unsigned tested_axes; // tiles that are inside along these get a body with no edge tests
  bool stages_rows;     // warps that are inside as a whole will move their threads' rows together
  bool stages_records;  // a tile's stores are interleaved, so warps will store them together
  bool masks_edges;     // a warp with a tile that is not inside runs a second body, with masks
  bool loads_early;     // it gains by starting its loads early, as when it spans planes
  bool shares_edges;    // all lanes of a warp work on its tiles that are not inside
  // For GLOBAL_ID: tiles start where x plus this is a multiple of `skew_unit`, so that they are
  // aligned. It may differ from row to row.
  Form skew;
  int skew_unit; // 0 if one constant serves all rows
  // Its rows are shifted by constants against its first, so that they still share their loads.
  bool is_sheared;
  Op obstacle; // what kept the tile at one thread, and why
  const char *reason;
} Plan;

int copies_in(const Tile *tile);

// The axes in the order that they should have: first the one that is to run across a warp.
void order_axes(Indices *in, int order[3]);

Plan plan_free_threads(Indices *in);

// Threads that work together take two steps, either of which may have one copy.
typedef struct BoundPlan {
  Plan merge, within; // of blocks; and then of the threads in one
} BoundPlan;
BoundPlan plan_bound_threads(Indices *in, bool keeps_warps);
