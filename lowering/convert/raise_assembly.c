// CUDA's headers write `__half` and `__nv_bfloat16` arithmetic as inline PTX on 16-bit integers,
// which would keep a kernel from being optimised, and off the CPU.
#include "lowering/convert/import_llvm.h"

#include <string.h>

// In `types`, the result's comes first: `h` is the small float, and `f` an f32.
// llvm ops are never fused.
static const struct {
  const char *before, *after, *types, *op;
} instructions[] = {
    {"cvt.f32.", "$0,$1", "fh", "arith.extf"},      {"cvt.rn.", ".f32$0,$1", "hf", "arith.truncf"},
    {"add.", "$0,$1,$2", "hhh", "llvm.fadd"},       {"add.rn.", "$0,$1,$2", "hhh", "llvm.fadd"},
    {"sub.", "$0,$1,$2", "hhh", "llvm.fsub"},       {"sub.rn.", "$0,$1,$2", "hhh", "llvm.fsub"},
    {"mul.", "$0,$1,$2", "hhh", "llvm.fmul"},       {"mul.rn.", "$0,$1,$2", "hhh", "llvm.fmul"},
    {"fma.rn.", "$0,$1,$2,$3", "hhhh", "math.fma"},
};

static const char *without_layout(Arena *arena, const char *text) {
  char *bare = NEW(arena, char, strlen(text) + 1), *end = bare;
  for (; *text; text++)
    if (!strchr("{} \t\n;", *text))
      *end++ = *text;
  return bare;
}

static bool has_types(const Builder *b, Op op, const char *types) {
  bool agrees = result_count(op) == 1 && operand_count(op) + 1 == (int)strlen(types);
  for (int i = 0; agrees && types[i]; i++)
    agrees = SAME(type_of(i ? operand(op, i - 1) : result(op, 0)),
                  types[i] == 'h' ? int_type(b, 16) : mlirF32TypeGet(b->context));
  return agrees;
}

static void replace_by_float_op(Builder *b, Op op, const char *name, Type small) {
  Values operands = operands_from(b->arena, op, 0);
  EACH (value, operands)
    if (integer_bits(type_of(*value)))
      *value = convert(b, "arith.bitcast", *value, small);
  Type type = type_of(result(op, 0));
  Value value = build_value(b, (OpSpec){name, operands, TYPES(integer_bits(type) ? small : type)});
  replace_op(op, VALUES(integer_bits(type) ? convert(b, "arith.bitcast", value, type) : value));
}

void raise_assembly(Builder *b, Op op, const char *) {
  const char *text = without_layout(b->arena, string_of(attr(op, "asm_string")));
  for (int is_brain = 0; is_brain <= 1 && !has_attr(op, "has_side_effects"); is_brain++)
    for (int i = 0; i < COUNT(instructions); i++)
      if (has_types(b, op, instructions[i].types) &&
          equal(text, format(b->arena, "%s%s%s", instructions[i].before, is_brain ? "bf16" : "f16",
                             instructions[i].after))) {
        replace_by_float_op(b, op, instructions[i].op,
                            (is_brain ? mlirBF16TypeGet : mlirF16TypeGet)(b->context));
        return;
      }
}
