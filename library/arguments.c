// Shows signatures to the caller, and writes the caller's arguments down as slots.
#include "library/handles.h"
#include "runtime/launcher.h"

#include <stdlib.h>
#include <string.h>

static_assert(KOPT_DYNAMIC == ANY_EXTENT);

const kopt_parameter *show_parameters(Arena *arena, const Signature *signature) {
  static const kopt_kind kinds[] = {[ARGUMENT_ARRAY] = KOPT_ARRAY,
                                    [ARGUMENT_SCALAR] = KOPT_SCALAR,
                                    [ARGUMENT_BYTES] = KOPT_BYTES};
  LIST(kopt_parameter) shown = {};
  EACH (argument, signature->arguments)
    PUSH(arena, shown,
         {argument->name, argument->position, kinds[argument->kind], argument->type,
          argument->element, (size_t)argument->bytes, (size_t)argument->alignment, argument->rank,
          argument->sizes, argument->strides, argument->is_row_major, argument->is_read,
          argument->is_written});
  return shown.items;
}

static int spare_bits_of(const char *type) {
  type += starts_with(type, "si") || starts_with(type, "ui");
  long width = *type == 'i' ? strtol(type + 1, nullptr, 10) : 0;
  return width > 0 && width < 64 ? 64 - (int)width : 0;
}

Interface interface_for(Arena *arena, const Signature *signature) {
  int count = signature->arguments.count;
  Interface interface = {
      signature,
      {signature->name, (size_t)count, .parameters = show_parameters(arena, signature)},
      NEW(arena, int, count)};
  for (int i = 0; i < count; i++)
    interface.spare_bits[i] = spare_bits_of(signature->arguments.items[i].type);
  return interface;
}

static int64_t scalar_slot(const void *value, int64_t bytes, int spare_bits) {
  uint64_t bits = 0;
  if (bytes == 8) { // a copy of a known size is one instruction, and not a call
    memcpy(&bits, value, 8);
  } else if (bytes == 4) {
    uint32_t word;
    memcpy(&word, value, 4);
    bits = word;
  } else {
    for (int64_t i = MIN(bytes, 8); i-- > 0;)
      bits = bits << 8 | ((const uint8_t *)value)[i];
  }
  return (int64_t)(bits << spare_bits) >> spare_bits;
}

static bool is_empty(const kopt_array *array) {
  for (int axis = 0; axis < array->rank; axis++)
    if (array->sizes[axis] == 0)
      return true;
  return false;
}

static Status fill_array(const Argument *argument, const kopt_array *array, int64_t *slots,
                         Error *error) {
  int rank = argument->rank;
  if (array->rank != rank)
    return refuse_argument(error, argument, "has rank %d, but its type %s has rank %d", array->rank,
                           argument->type, rank);
  if (rank > 0 && !array->sizes)
    return refuse_argument(error, argument, "has no sizes");
  slots[ARRAY_POINTER] = (intptr_t)array->data;
  slots[ARRAY_OFFSET] = slots[ARRAY_LOW] = slots[ARRAY_HIGH] = slots[ARRAY_REACH] = 0;
  uint64_t packed = 1; // if this wraps, the launcher refuses the strides
  const int64_t *sizes = array->sizes, *strides = array->strides;
#pragma clang loop unroll(disable) vectorize(disable) // it is short
  for (ptrdiff_t axis = rank - 1; axis >= 0; axis--) {
    int64_t size = slots[ARRAY_SIZES + axis] = sizes[axis];
    slots[ARRAY_SIZES + rank + axis] = strides ? strides[axis] : (int64_t)packed;
    packed *= (uint64_t)size;
  }
  return array->data || is_empty(array) ? OK : refuse_argument(error, argument, "has null data");
}

Status fill_slots(const Interface *interface, const void *const *arguments, size_t count,
                  int64_t *slots, Error *error) {
  size_t wanted = interface->shown.parameter_count;
  if (count != wanted || (count > 0 && !arguments))
    return set_error(error, "it takes %zu argument%s, but got %zu", wanted, wanted == 1 ? "" : "s",
                     arguments ? count : 0);
  const Argument *argument = interface->signature->arguments.items;
  for (size_t i = 0; i < count; i++, argument++) {
    int64_t *slot = slots + argument->first_slot;
    if (!arguments[i] && argument->bytes > 0)
      return refuse_argument(error, argument, "needs the address of its value, but has null");
    if (argument->kind == ARGUMENT_ARRAY)
      TRY(fill_array(argument, arguments[i] ? arguments[i] : &(kopt_array){}, slot, error));
    else if (argument->kind == ARGUMENT_SCALAR)
      *slot = scalar_slot(arguments[i], argument->bytes, interface->spare_bits[i]);
    else
      *slot = (intptr_t)arguments[i];
  }
  return OK;
}
