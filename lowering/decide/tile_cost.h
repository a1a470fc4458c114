// What a tile would cost, by counting its accesses in the variant's sample launch.
#pragma once

#include "lowering/decide/plan_tile.h"

enum { WIDEST_ACCESS = 16, SECTOR_BYTES = 32, LINE_BYTES = 128 };

// What the cost model looks at.
typedef struct Workload {
  Indices *in;
  Accesses accesses; // to global and shared memory
  Point middle;
  int op_count;
  int carried_words; // of the loop that carries most
  int slow_words;    // of divisions and square roots
  bool has_loop;
  bool has_clamp; // or anything else that matters only at the edges, such as a bounds check
  bool wraps;     // an index is taken modulo a size
  bool has_atomics;
  bool adds_to_rows;     // that data picks, so that atomics coalesce but cannot be combined
  unsigned sum_axes;     // that an atomic's address follows, if it sums along x or y
  unsigned divided_axes; // z, if addresses take it apart, so that each copy along it needs its own
  unsigned unshared_loops; // the axes along which threads disagree about a loop's turns
  Op unshared_loop, allocation;
  Op cutoff; // a costly branch in a loop, on a comparison of floats
} Workload;

Workload workload_of(Indices *in, AtomKind kind);

double weight_of(const Access *access); // how often it runs, roughly

enum { FEW_WORDS = 28 }; // of loaded values, that leave a multiprocessor full of threads

typedef struct Cost {
  double accesses; // for one logical thread, weighted
  int live_words;  // that the tile loads in one stretch of code, or carries round a loop
} Cost;

// `is_aligned` says whether neighbours can become one wide access.
Cost cost_of(const Workload *work, const Tile *tile, bool is_aligned);

bool is_affordable(const Workload *work, const Tile *tile, Cost cost, int most_words);
