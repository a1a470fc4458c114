// The `kernel.*` attributes: where each may stand, and what it may hold.
#include "dialects/kernel.h"

typedef bool Check(Arena *arena, Attr value);

static bool is_unit(Arena *, Attr value) { return mlirAttributeIsAUnit(value); }
static bool is_string(Arena *, Attr value) { return mlirAttributeIsAString(value); }
static bool is_integer(Arena *, Attr value) { return mlirAttributeIsAInteger(value); }
static bool is_dictionary(Arena *, Attr value) { return mlirAttributeIsADictionary(value); }
static bool is_list(Arena *, Attr value) { return mlirAttributeIsAArray(value); }
static bool is_numbers(Arena *, Attr value) { return mlirAttributeIsADenseI32Array(value); }
static bool is_slots(Arena *, Attr value) { return mlirAttributeIsADenseI64Array(value); }

static bool is_strings(Arena *arena, Attr value) {
  EACH (element, elements_of(arena, value))
    if (!mlirAttributeIsAString(*element))
      return false;
  return mlirAttributeIsAArray(value);
}

static bool is_three_strings(Arena *arena, Attr value) {
  return is_strings(arena, value) && mlirArrayAttrGetNumElements(value) == 3;
}

static bool is_index_type(Arena *, Attr value) {
  int bits = mlirAttributeIsAType(value) ? integer_bits(mlirTypeAttrGetValue(value)) : 0;
  return bits == 32 || bits == 64;
}

static bool is_hint(Arena *arena, Attr value) {
  return is_cache_hint(keyword_or_string(arena, value));
}

static bool is_space(Arena *arena, Attr value) {
  return space_named(keyword_or_string(arena, value), &(AddressSpace){});
}

typedef enum Place { ON_MODULE, ON_FUNCTION, ON_PARAMETER, ON_ARRAY_PARAMETER, ELSEWHERE } Place;

static const struct {
  const char *name;
  Place place;
  Check *check;
  const char *expected;
} known[] = {
    // What users write
    {"kernel.index_type", ON_ARRAY_PARAMETER, is_index_type, "index, i32 or i64"},
    {"kernel.const", ON_ARRAY_PARAMETER, is_unit, "no value"},
    {"kernel.cache", ON_ARRAY_PARAMETER, is_hint, "a cache hint, such as \"readonly\""},
    {"kernel.address_space", ON_ARRAY_PARAMETER, is_space, "an address space, such as \"global\""},
    {"kernel.name", ON_PARAMETER, is_string, "a string"},
    // What the pipeline records
    {"kernel.stage", ON_MODULE, is_string, "a string"},
    {"kernel.arch", ON_MODULE, is_string, "a string"},
    {"kernel.tuning", ON_MODULE, is_numbers, "an array<i32>"},
    {"kernel.opt_level", ON_MODULE, is_integer, "an integer"},
    {"kernel.fp_contract", ON_MODULE, is_string, "a string"},
    {"kernel.signatures", ON_MODULE, is_dictionary, "a dictionary"},
    {"kernel.stages_rows", ON_FUNCTION, is_unit, "no value"},
    {"kernel.stages_records", ON_FUNCTION, is_unit, "no value"},
    {"kernel.loads_early", ON_FUNCTION, is_unit, "no value"},
    {"kernel.outlined", ON_FUNCTION, is_unit, "no value"},
    {"kernel.of", ON_FUNCTION, is_string, "a string"},
    {"kernel.shared_bytes", ON_FUNCTION, is_integer, "an integer"},
    {"kernel.path", ON_PARAMETER, is_list, "a list"},
    {"kernel.fields", ON_PARAMETER, is_list, "a list"},
    {"kernel.position", ON_PARAMETER, is_integer, "an integer"},
    {"kernel.variant", ON_FUNCTION, is_string, "a string"},
    {"kernel.sample", ON_FUNCTION, is_slots, "an array<i64>"},
    {"kernel.guards", ON_FUNCTION, is_strings, "a list of formulas"},
    {"kernel.prefers", ON_FUNCTION, is_strings, "a list of formulas"},
    {"kernel.misses", ON_FUNCTION, is_strings, "a list of formulas"},
    {"kernel.grid", ON_FUNCTION, is_three_strings, "three formulas"},
    {"kernel.block", ON_FUNCTION, is_three_strings, "three formulas"},
    {"kernel.value", ON_PARAMETER, is_string, "a formula"},
    {"kernel.passing", ON_PARAMETER, is_string, "a string"},
    {"kernel.restrict", ON_PARAMETER, is_unit, "no value"},
};

static Status verify_attribute(Arena *arena, Location location, MlirNamedAttribute attribute,
                               Place place) {
  const char *name = mlirIdentifierStr(attribute.name).data;
  if (!starts_with(name, "kernel."))
    return OK;
  for (int i = 0; i < COUNT(known); i++) {
    if (!equal(known[i].name, name))
      continue;
    if (known[i].place != place && !(known[i].place == ON_PARAMETER && place == ON_ARRAY_PARAMETER))
      return fail_at(location, "'%s' belongs on %s", name,
                     (const char *[]){"a module", "a function", "a parameter",
                                      "a memref or pointer parameter"}[known[i].place]);
    if (!known[i].check(arena, attribute.attribute))
      return fail_at(location, "'%s' takes %s, not %s", name, known[i].expected,
                     attr_text(arena, attribute.attribute));
    return OK;
  }
  return fail_at(location, "unknown attribute '%s'", name);
}

static Status verify_parameters(Arena *arena, Op function) {
  Attrs all = elements_of(arena, attr(function, "arg_attrs"));
  bool defined = !IS_NULL(region_block(function, 0));
  for (int i = 0; i < all.count; i++) {
    Type type = defined ? type_of(parameter(function, i)) : (Type){};
    bool is_array = !defined || mlirTypeIsAMemRef(type) || is_pointer(type);
    for (intptr_t j = 0; j < mlirDictionaryAttrGetNumElements(all.items[i]); j++)
      TRY(verify_attribute(arena, mlirOperationGetLocation(function),
                           mlirDictionaryAttrGetElement(all.items[i], j),
                           is_array ? ON_ARRAY_PARAMETER : ON_PARAMETER));
  }
  return OK;
}

Status verify_kernel_attributes(Arena *arena, Op op) {
  bool is_module = is_op(op, "builtin.module") || is_op(op, "gpu.module");
  Place place = is_function(op) ? ON_FUNCTION : is_module ? ON_MODULE : ELSEWHERE;
  for (intptr_t i = 0; i < mlirOperationGetNumDiscardableAttributes(op); i++)
    TRY(verify_attribute(arena, mlirOperationGetLocation(op),
                         mlirOperationGetDiscardableAttribute(op, i), place));
  return place == ON_FUNCTION ? verify_parameters(arena, op) : OK;
}
