// An entry's loads and stores, with what is known of their addresses.
#pragma once

#include "lowering/analysis/indices.h"

#define COPY_NUMBER "kopt.copy" // the attribute behind `Access.copy`

typedef struct Access {
  Op op;
  Value pointer, mask; // the mask is null if it always happens
  Type type;
  int64_t bytes;
  bool is_store;
  AddressSpace space;
  Form address;
  Value base;       // the pointer that it counts from, with that one's hints
  bool is_readonly; // nothing writes it during the launch
  int loop_depth;
  int64_t copy; // of a tile, if it is that logical thread's alone; else -1
} Access;
typedef LIST(Access) Accesses;

// False unless `op` is a plain load or store, masked or not.
bool access_of(Indices *in, Op op, Access *access);
Access access_through(Indices *in, Op op, Value pointer, Type type, bool is_store); // for any op
Accesses accesses_in(Indices *in, Op root);

// Whether the two may touch the same byte, in one logical thread. It may add a guard.
bool may_alias(Indices *in, const Access *a, const Access *b);

// `residue_of` an address that counts from the access's base, which may be a workgroup buffer.
int64_t address_residue(Indices *in, const Access *access, Form address, int64_t modulus);

// Finds a form that, modulo the elements in `piece` bytes, is the place of `address` within an
// aligned piece. It may add a guard on the pointer.
bool place_in_piece(Indices *in, const Access *access, Form address, int64_t piece, Form *place);

// Whether threads along x take an address from data, or from a float.
bool is_gathered(Form address);

bool has_own_hint(Arena *arena, const Access *access); // other than `readonly`
void add_hint(Arena *arena, const Access *access, const char *hint);

// A thread near the middle of the variant's sample launch, whose ids are all multiples of 16 or 0.
Point middle_of_launch(Variant *v);

// How far the address moves, in the sample, when an id grows by one or a loop takes a turn.
int64_t stride_along(const Access *access, Point point, AtomKind kind, int axis);
