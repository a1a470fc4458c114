// Ways to number an entry's threads anew, which keep the set of threads that run.
#pragma once

#include "lowering/analysis/freedom.h"
#include "lowering/analysis/indices.h"

Builder builder_at_entry(Variant *v);

// The ops that read an id now. Take them before building ids for the new numbering.
Ops reads_of(Variant *v, const char *id, int axis);
void replace_reads(Ops reads, Value value);

// The value of a formula as an `index`: a constant, or a parameter.
Value launch_value(Variant *v, Builder *b, const char *formula);

// Makes what follows `b`'s place in the entry block run only if `condition` holds.
void run_only_if(Builder *b, Value condition);

// Moves what follows `b`'s place in the entry block to the end of `block`, ahead of any terminator.
// `b` then stands before the kernel's return.
void move_body(Builder *b, Block block);

// For an entry whose blocks have one thread: exchanges two axes of the grid.
void swap_axes(Variant *v, int first, int second);

int spare_axis(Variant *v, AtomKind kind); // one that is 1 long and that nothing reads, or -1
bool has_coordinates(Variant *v, Freedom freedom); // as `find-coordinates` leaves them

Value rank_in_block(Variant *v, Builder *b); // of a fixed size
Value ballot(Builder *b, Value condition);   // a bit for each lane of a whole warp

Value add_workgroup_memref(Variant *v, Type type);
// Returns a pointer to a new one.
Value add_workgroup_buffer(Variant *v, const Builder *b, Type element, int64_t length);
