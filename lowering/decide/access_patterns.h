// What the accesses of independent threads look like, in the sample launch.
#pragma once

#include "lowering/decide/tile_cost.h"

// The dense access that runs most, a store if there is a choice; or null.
const Access *leading_access(const Workload *work);

// A store that the data turns on and off, with no other to fill the gaps, is rarely wide. As a
// scalar in a wide tile it would touch many more sectors than it did.
bool has_patchy_store(const Workload *work);

// Gathered addresses tend to lie close for neighbouring threads, as in an interpolation. A wide
// tile would spread each of a warp's gathers over several times the cache lines.
bool mostly_gathers(const Workload *work);

// The neighbours along x that fill a wide access of the widest dense elements.
int natural_width(const Workload *work);

// The most bytes from one thread's dense load to its neighbour's.
int64_t longest_record(const Workload *work);

// Whether threads store several elements side by side, which do not divide a wide access.
bool stores_records(const Workload *work);
bool stores_part_of_records(const Workload *work); // which no warp can store together
bool has_staggered_stores(const Workload *work);   // which no one shift aligns

// Whether an access runs along y, as in a transposition.
bool is_crosswise(const Workload *work);

bool is_flat(Variant *v);
bool has_threads_for(Variant *v, int copies); // enough tiles of that size to keep a device busy

// Several such walks in one thread would only crowd the cache.
bool walks_own_row(const Workload *work);

// What one logical thread brings from memory that its neighbours do not.
int64_t fresh_bytes(const Workload *work);

// Masks on wide loads are free if reading a whole aligned piece stays inside its array.
bool rows_end_evenly(const Workload *work);
