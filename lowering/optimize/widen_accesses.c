// Requires: accesses are lowered.
// Ensures:  accesses of one thread to one aligned 16-byte piece are as few as its elements allow,
//           an element is loaded once, and no masked access is left. The same bytes are written.
// Before:   load p[4*t + i], i in 0..3, f32, p aligned to 16 bytes
// After:    one load of vector<4xf32> at p[4*t]
//
// A group's loads happen at the first one's place, and its stores at the last one's.
#include "dialects/effects.h"
#include "lowering/convert/region_edits.h"
#include "lowering/optimize/access_groups.h"
#include "lowering/optimize/loops.h"

// These bound the search for a group to join, so that long blocks take linear time.
enum { MOST_OPEN_GROUPS = 256, MOST_NOTED_STORES = 256 };

typedef struct Widening {
  Indices in;
  Map residues; // by sum
  LIST(AccessGroup *) groups;
} Widening;

typedef LIST(AccessGroup *) OpenGroups;

static bool can_be_wide(const Access *access) {
  bool is_number =
      mlirTypeIsAFloat(access->type) || (integer_bits(access->type) == 8 * access->bytes);
  return is_number && access->bytes < PIECE_BYTES &&
         (access->space == SPACE_GLOBAL || access->space == SPACE_SHARED);
}

typedef struct Alignment {
  int64_t bytes, residue;
} Alignment;

// The widest piece in which addresses with this sum have a known place.
static Alignment alignment_of(Widening *w, const Access *access) {
  const void *key = access->address.sum;
  if (!can_be_wide(access) || !key)
    return (Alignment){access->bytes};
  Alignment *known = map_get(&w->residues, key);
  if (!known) {
    known = NEW(w->in.v->arena, Alignment, 1);
    for (known->bytes = PIECE_BYTES; known->bytes > access->bytes; known->bytes /= 2) {
      known->residue = address_residue(&w->in, access, (Form){access->address.sum}, known->bytes);
      if (known->residue >= 0)
        break;
    }
    map_set(&w->residues, key, known);
  }
  bool is_usable = known->bytes > access->bytes && known->residue >= 0 &&
                   (known->residue + access->address.constant) % access->bytes == 0;
  return is_usable ? *known : (Alignment){access->bytes};
}

// Only a neighbour makes it worth asking about alignment.
static bool has_neighbour(const Map *constants, const Access *access) {
  const Range *range = map_get(constants, access->address.sum);
  return range && range->low != range->high;
}

// Whether `group` can no longer move past `access`. Loads stay open, and only take note of a store.
static bool conflicts(Widening *w, AccessGroup *group, const Access *access) {
  Access piece = group->members.items[0];
  piece.address.constant = group->start;
  piece.bytes = group->bytes;
  piece.copy = -1;
  if ((!piece.is_store && !access->is_store) || !may_alias(&w->in, &piece, access))
    return false;
  if (!piece.is_store) {
    PUSH(w->in.v->arena, group->overwritten, *access);
    return group->overwritten.count > MOST_NOTED_STORES;
  }
  bool is_alike = access->is_store && access->address.sum == piece.address.sum &&
                  SAME(access->type, piece.type) && SAME(access->base, piece.base);
  EACH (member, group->members)
    if (may_alias(&w->in, member, access) &&
        !(is_alike && same_form(member->address, access->address)))
      return true;
  return false;
}

static bool can_join(Widening *w, const AccessGroup *group, const Access *access, int64_t start,
                     int64_t bytes) {
  const Access *first = &group->members.items[0];
  if (first->address.sum != access->address.sum || group->start != start || group->bytes != bytes ||
      first->is_store != access->is_store || !SAME(first->type, access->type) ||
      !SAME(first->base, access->base))
    return false;
  EACH (store, group->overwritten)
    if (may_alias(&w->in, store, access))
      return false;
  EACH (member, group->members)
    if (IS_NULL(member->mask) && same_form(member->address, access->address))
      return true;
  return access->is_store || IS_NULL(access->mask) || hoist_before(access->mask, first->op);
}

static void open_group(Widening *w, OpenGroups *open, const Access *access, AccessGroup piece) {
  Arena *arena = w->in.v->arena;
  AccessGroup *group = NEW(arena, AccessGroup, 1);
  *group = piece;
  PUSH(arena, group->members, *access);
  // The stores of an open group may yet move past this load, so they count as coming after it.
  bool is_open = true;
  EACH (other, access->is_store ? (OpenGroups){} : *open)
    EACH (store, (*other)->members.items[0].is_store ? (*other)->members : (Accesses){})
      is_open &= !conflicts(w, group, store);
  if (is_open)
    PUSH(arena, *open, group);
  PUSH(arena, w->groups, group);
}

static void add_access(Widening *w, OpenGroups *open, const Map *constants, const Access *access) {
  Arena *arena = w->in.v->arena;
  Alignment alignment =
      has_neighbour(constants, access) ? alignment_of(w, access) : (Alignment){access->bytes};
  int64_t start = access->address.constant;
  if (alignment.bytes > access->bytes)
    start -= (start + alignment.residue) & (alignment.bytes - 1);
  AccessGroup *joined = nullptr;
  int kept = 0, oldest = MAX(0, open->count - MOST_OPEN_GROUPS);
  for (int i = oldest; i < open->count; i++) {
    AccessGroup *group = open->items[i];
    if (conflicts(w, group, access))
      continue;
    open->items[kept++] = group;
    if (!joined && can_join(w, group, access, start, alignment.bytes))
      joined = group;
  }
  open->count = kept;
  if (joined)
    PUSH(arena, joined->members, *access);
  else
    open_group(w, open, access, (AccessGroup){.start = start, .bytes = alignment.bytes});
}

static void close_groups(OpenGroups *open, Effects effects) {
  int kept = 0;
  EACH (group, *open) {
    const Access *first = &(*group)->members.items[0];
    Effects harmless =
        MAY_TRAP | ALLOCATES | (first->is_store ? 0 : READS) | (first->is_readonly ? WRITES : 0);
    if (!(effects & ~harmless))
      open->items[kept++] = *group;
  }
  open->count = kept;
}

static void group_block(Widening *w, Block block) {
  Arena *arena = w->in.v->arena;
  Map constants = {.arena = arena}; // the range of those that each sum has here
  Access access;
  EACH_OP (op, block)
    if (access_of(&w->in, op, &access) && access.address.sum) {
      Range *range = map_get(&constants, access.address.sum);
      if (!range) {
        *(range = NEW(arena, Range, 1)) = (Range){INT64_MAX, INT64_MIN};
        map_set(&constants, access.address.sum, range);
      }
      *range = (Range){MIN(range->low, access.address.constant),
                       MAX(range->high, access.address.constant)};
    }
  OpenGroups open = {};
  EACH_OP (op, block) {
    if (access_of(&w->in, op, &access))
      add_access(w, &open, &constants, &access);
    else if (open.count)
      close_groups(&open, effects_within(op));
    for (int region = 0; region < region_count(op); region++)
      EACH_BLOCK (inner, mlirOperationGetRegion(op, region))
        group_block(w, inner);
  }
}

static Status widen(Variant *v) {
  Widening w = {analyse_indices(v), {.arena = v->arena}};
  EACH_BLOCK (block, mlirOperationGetRegion(v->entry, 0))
    group_block(&w, block);
  int before = 0, after = 0;
  Ops spent = {};
  EACH (group, w.groups) {
    before += (*group)->members.count;
    set_attr((*group)->members.items[0].op, COPY_NUMBER, (Attr){}); // later passes cross barriers
    after += rewrite_group(v, *group, &spent);
  }
  EACH (op, spent)
    erase_op(*op);
  erase_dead_ops(v->arena, v->entry);
  if (after < before)
    explain(v->c, v->entry, "%d loads and stores become %d, by merging neighbours and repeats",
            before, after);
  return OK;
}

Status widen_accesses(Compilation *c, Op entry) { return run_on_tuned(c, entry, widen); }
