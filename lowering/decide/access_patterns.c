#include "lowering/decide/access_patterns.h"

#include <math.h>
#include <stdlib.h>

static int64_t lane_stride(const Workload *work, const Access *access) {
  return llabs(stride_along(access, work->middle, GLOBAL_ID, 0));
}

// An access whose neighbours along x lie close enough to share wide ones.
static bool is_dense(const Workload *work, const Access *access) {
  int64_t stride = lane_stride(work, access);
  return stride > 0 && stride <= 8 * access->bytes && is_predictable(access->address);
}

const Access *leading_access(const Workload *work) {
  const Access *best = nullptr;
  EACH (access, work->accesses)
    if (is_dense(work, access) && (!best || weight_of(access) * (1 + access->is_store) >
                                                weight_of(best) * (1 + best->is_store)))
      best = access;
  return best;
}

bool has_patchy_store(const Workload *work) {
  EACH (store, work->accesses) {
    int alike = 0;
    EACH (other, work->accesses)
      alike += other->is_store && same_form(other->address, store->address);
    for (Op outer = parent_op(store->op); store->is_store && alike == 1 && !is_function(outer);
         outer = parent_op(outer))
      if (is_op(outer, "scf.if") && value_varies(work->in, operand(outer, 0)) & 1 &&
          value_varies(work->in, operand(outer, 0)) & WITH_DATA && is_dense(work, store))
        return true;
  }
  return false;
}

bool mostly_gathers(const Workload *work) {
  double lead = 0;
  EACH (access, work->accesses)
    lead += is_gathered(access->address) ? weight_of(access)
            : is_dense(work, access)     ? -2 * weight_of(access)
                                         : 0;
  return lead >= 0.5;
}

int natural_width(const Workload *work) {
  int64_t widest = 1, strides = WIDEST_ACCESS;
  EACH (access, work->accesses)
    if (is_dense(work, access)) {
      widest = MAX(widest, access->bytes);
      strides |= lane_stride(work, access);
    }
  return (int)MAX(1, WIDEST_ACCESS / MAX(widest, strides & -strides));
}

int64_t longest_record(const Workload *work) {
  int64_t longest = 0;
  EACH (access, work->accesses)
    if (!access->is_store && is_dense(work, access))
      longest = MAX(longest, lane_stride(work, access));
  return longest;
}

static bool is_record_store(const Workload *work, const Access *access) {
  int64_t stride = lane_stride(work, access);
  return access->is_store && stride > access->bytes && stride <= LINE_BYTES &&
         WIDEST_ACCESS % stride;
}

bool stores_records(const Workload *work) {
  EACH (access, work->accesses)
    if (is_record_store(work, access))
      return true;
  return false;
}

bool stores_part_of_records(const Workload *work) {
  EACH (store, work->accesses) {
    int64_t stored = 0;
    EACH (other, work->accesses)
      stored += other->is_store && other->address.sum == store->address.sum ? other->bytes : 0;
    if (is_record_store(work, store) && stored < lane_stride(work, store) &&
        lane_stride(work, store) > WIDEST_ACCESS)
      return true;
  }
  return false;
}

bool has_staggered_stores(const Workload *work) {
  const Access *leader = leading_access(work);
  EACH (store, work->accesses)
    if (store->is_store && lane_stride(work, store) == store->bytes && leader &&
        (sample_form(store->address, &work->middle) ^ sample_form(leader->address, &work->middle)) %
            WIDEST_ACCESS)
      return true;
  return false;
}

bool is_crosswise(const Workload *work) {
  EACH (access, work->accesses)
    if (!is_dense(work, access) && lane_stride(work, access) > 0 &&
        llabs(stride_along(access, work->middle, GLOBAL_ID, 1)) == access->bytes)
      return true;
  return false;
}

bool is_flat(Variant *v) {
  return !prefer(v, "%s * %s > 1", grouped(v->arena, v->grid[1]), grouped(v->arena, v->grid[2]));
}

bool has_threads_for(Variant *v, int copies) {
  enum { FEWEST_THREADS = 3 << 14 };
  return prefer(v, "%s >= %d", thread_count(v), FEWEST_THREADS * copies);
}

bool walks_own_row(const Workload *work) {
  EACH (access, work->accesses)
    if (access->loop_depth && !is_dense(work, access) && lane_stride(work, access) > 0 &&
        stride_along(access, work->middle, PROGRESS, 0) == access->bytes &&
        (form_varies(access->address) & 2 || is_flat(work->in->v)))
      return true;
  return false;
}

// Whether a thread a few steps away makes with `a` the access that this one makes with `b`.
static bool are_neighbours(const Workload *work, const Access *a, const Access *b) {
  enum { FARTHEST = 8 };
  double gap = (double)sample_form(b->address, &work->middle) -
               (double)sample_form(a->address, &work->middle);
  for (int axis = 2; axis >= 0; axis--) {
    double stride = (double)stride_along(a, work->middle, GLOBAL_ID, axis);
    if (stride != 0 && fabs(gap) <= FARTHEST * fabs(stride))
      gap -= round(gap / stride) * stride;
  }
  return SAME(a->base, b->base) && a->is_store == b->is_store && fabs(gap) < SECTOR_BYTES;
}

int64_t fresh_bytes(const Workload *work) {
  int64_t loaded = 0, stored = 0;
  EACH (access, work->accesses) {
    bool is_first = true;
    for (const Access *earlier = work->accesses.items; earlier < access; earlier++)
      is_first = is_first && !are_neighbours(work, earlier, access);
    int64_t stride = lane_stride(work, access);
    if (is_first && stride)
      *(access->is_store ? &stored : &loaded) += is_dense(work, access) ? stride : access->bytes;
  }
  return loaded ? loaded : MAX(stored, 4);
}

bool rows_end_evenly(const Workload *work) {
  Variant *v = work->in->v;
  EACH (access, work->accesses) {
    const Argument *array = array_behind(v, access->base);
    if (is_dense(work, access) && !access->is_store &&
        !(array && guard_even_ends(v, array, WIDEST_ACCESS)))
      return false;
  }
  return true;
}
