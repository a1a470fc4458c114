// Requires: an entry's ids refer to its geometry, and nothing else will analyse them.
// Ensures:  where a layer of blocks reads again what the last one read, and L2 cannot hold a whole
//           layer, blocks run through all of z in one band of y before the next. They may run in
//           any order, so the result is the same. Slow blocks on the far edge run first, not last.
// Before:   grid (X, Y, Z)
// After:    grid (X, Z * band, ceildiv(Y, band)); y = id.z * band + id.y % band, z = id.y / band
#include "lowering/analysis/accesses.h"
#include "lowering/optimize/edge_tiles.h"
#include "lowering/optimize/reindex.h"
#include "runtime/device.h"

#include <math.h>

enum { MOST_LAYER_BYTES = 32 << 20, BAND_BYTES = 8 << 20, WIDEST_BAND = 128 };

// What one thread takes from one array.
typedef struct Footprint {
  const Access *first;
  int64_t lowest, highest, bytes;
} Footprint;
typedef LIST(Footprint) Footprints;

static Footprints footprints_of(Indices *in, Point point) {
  Footprints all = {};
  EACH (access, accesses_in(in, in->v->entry)) {
    if (access->space != SPACE_GLOBAL || access->loop_depth || !is_predictable(access->address))
      continue;
    int64_t address = sample_form(access->address, &point);
    Footprint *own = nullptr;
    EACH (footprint, all)
      own = SAME(footprint->first->base, access->base) ? footprint : own;
    if (own)
      *own = (Footprint){own->first, MIN(own->lowest, address), MAX(own->highest, address),
                         own->bytes + access->bytes};
    else
      PUSH(in->v->arena, all, {access, address, address, access->bytes});
  }
  return all;
}

static double block_stride(Variant *v, const Access *access, Point point, int axis) {
  return fabs((double)stride_along(access, point, GLOBAL_ID, axis) *
                  (double)peek(v, "%s", v->block[axis]) +
              (double)stride_along(access, point, BLOCK_ID, axis));
}

// The bytes that pass through L2 for each block of a layer, as a power of two; 0 if the next layer
// needs none of them.
static int64_t bytes_per_block(Variant *v) {
  Variant probe = scratch_copy(v);
  Indices in = analyse_indices(&probe);
  Point point = middle_of_launch(v);
  double rows = (double)peek(v, "%s", v->grid[1]),
         blocks = rows * (double)peek(v, "%s", v->grid[0]);
  double total = 0;
  bool is_reused = false;
  EACH (footprint, footprints_of(&in, point)) {
    double row = block_stride(v, footprint->first, point, 1),
           layer = block_stride(v, footprint->first, point, 2),
           spread = (double)footprint->highest - (double)footprint->lowest;
    is_reused |= !footprint->first->is_store && row > 0 &&
                 (spread + row) * (double)peek(v, "%s", v->block[2]) >= layer;
    double overlap = MAX(0, spread - layer / (double)peek(v, "%s", v->block[2]));
    total += MIN((MAX(layer, row * rows) + overlap) / blocks,
                 (double)(footprint->bytes * block_threads(v)));
  }
  int64_t rounded = 1;
  while (1.4 * (double)rounded < total)
    rounded *= 2;
  return is_reused ? rounded : 0;
}

// The rows of blocks in a band, or 0.
static int choose_band(Variant *v) {
  int64_t bytes = bytes_per_block(v);
  const char *width = grouped(v->arena, v->grid[0]);
  if (!bytes || !prefer(v, "%s * %s > %ld", width, grouped(v->arena, v->grid[1]),
                        MAX(1, MOST_LAYER_BYTES / bytes)))
    return 0;
  int band = 1;
  while (band < WIDEST_BAND && 2 * band * peek(v, "%s", width) * bytes <= BAND_BYTES)
    band *= 2;
  prefer(v, "log2(%s) == %ld", v->grid[0], peek(v, "log2(%s)", v->grid[0]));
  return band;
}

// The ops that read a block's place along an axis.
typedef struct Reads {
  Ops blocks, threads, sizes;
} Reads;

static Reads reads_along(Variant *v, int axis) {
  return (Reads){reads_of(v, "gpu.block_id", axis), reads_of(v, "gpu.global_id", axis),
                 reads_of(v, "gpu.grid_dim", axis)};
}

static void renumber_along(Variant *v, Builder *b, Reads reads, int axis, Value id) {
  replace_reads(reads.blocks, id);
  replace_reads(reads.threads, addi(b, muli(b, id, gpu_id(b, "gpu.block_dim", axis)),
                                    gpu_id(b, "gpu.thread_id", axis)));
  replace_reads(reads.sizes, launch_value(v, b, v->grid[axis]));
}

static void renumber(Variant *v, int band) {
  Reads rows = reads_along(v, 1), layers = reads_along(v, 2);
  Builder b = builder_at_entry(v);
  Value place = gpu_id(&b, "gpu.block_id", 1), height = index_constant(&b, band);
  Value row = addi(&b, muli(&b, gpu_id(&b, "gpu.block_id", 2), height),
                   binary(&b, "arith.remui", place, height));
  renumber_along(v, &b, rows, 1, row);
  renumber_along(v, &b, layers, 2, binary(&b, "arith.divui", place, height));
  run_only_if(&b, cmpi(&b, SLT, row, launch_value(v, &b, v->grid[1])));
  const char *bands = format(v->arena, "ceildiv(%s, %d)", v->grid[1], band);
  v->grid[1] = format(v->arena, "%s * %d", grouped(v->arena, v->grid[2]), band);
  v->grid[2] = bands;
}

// Edge tiles that run one by one would otherwise keep a nearly idle device waiting at the end.
static void start_at_far_edge(Variant *v) {
  int axis = peek(v, "%s", v->grid[2]) > 1 ? 2 : 1;
  bool has_edges = false;
  EACH (loop, ops_in(v->arena, v->entry, "scf.for"))
    has_edges |= is_on_edge(*loop);
  if (!has_edges || peek(v, "%s", v->grid[axis]) < 2)
    return;
  Reads reads = reads_along(v, axis);
  Builder b = builder_at_entry(v);
  Value id = gpu_id(&b, "gpu.block_id", axis);
  id = choose(&b, cmpi(&b, EQ, id, index_constant(&b, 0)), launch_value(v, &b, v->grid[axis]), id);
  renumber_along(v, &b, reads, axis, subi(&b, id, index_constant(&b, 1)));
  explain(v->c, v->entry, "the last blocks along %c run first, since their edges are slow",
          axis_name(axis));
}

static int rows_in_band(Variant *v) {
  if (peek(v, "%s", v->grid[1]) < 2 || peek(v, "%s", v->grid[2]) < 2)
    return 0;
  int rows = v->c->options.tuning.band ? v->c->options.tuning.band : choose_band(v);
  return rows && prefer(v, "%s * %d <= %d", grouped(v->arena, v->grid[2]), rows, MAX_GRID_YZ) &&
                 prefer(v, "%s > %d", v->grid[1], rows)
             ? rows
             : 0;
}

static Status band(Variant *v) {
  if (constraint_of(v->arena, v->entry).freedom == FIXED)
    return OK;
  int rows = rows_in_band(v);
  start_at_far_edge(v);
  if (!rows)
    return OK;
  renumber(v, rows);
  v->c->chosen.band = rows;
  explain(v->c, v->entry,
          "blocks run along z in bands of %d rows, so that L2 keeps what they share", rows);
  return OK;
}

Status band_blocks(Compilation *c, Op entry) { return run_on_tuned(c, entry, band); }
