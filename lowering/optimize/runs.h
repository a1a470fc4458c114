// Accesses of one thread that lie side by side, which its warp may move through shared memory.
#pragma once

#include "lowering/analysis/accesses.h"

enum { RUN_BYTES = 128, MOST_STAGED_BYTES = 40 * 1024 }; // of a run; and of a block's buffer

typedef struct Run {
  Accesses pieces; // of one type
  Op place;        // where all may happen: the first load, or the last store
  Form stride;     // in bytes, from one lane's run to the next
} Run;
typedef LIST(Run) Runs;

// Adds the runs of stores and read-only loads in `block` that `suits` accepts.
void find_runs(Indices *in, Block block, bool (*suits)(const Run *), Runs *runs);
int64_t bytes_in(const Run *run);
const Access *piece_at_place(const Run *run);

// Where a thread hands pieces to its warp.
typedef struct Stand {
  Value lane, buffer; // the warp's part of shared memory
} Stand;

Stand add_stands(Variant *v, int64_t warp_bytes); // one for each warp; gives this thread's
void synchronize_warp(Builder *b);
