// Requires: device code, in which textures are handles.
// Ensures:  each sample is a `tex` instruction, which takes the last axis first.
// Before:   %v = "kernel.texture_sample"(%t, %row, %column) : (i64, f32, f32) -> f32
// After:    %s = llvm.call_intrinsic "llvm.nvvm.tex.unified.2d.v4f32.f32"(%t, %column, %row)
//           %v = llvm.extractvalue %s[0]
#include "lowering/convert/device_builder.h"

static Status lower_sample(Compilation *, Builder *b, Op op) {
  Type type = type_of(result(op, 0)), channel = element_type(type);
  int rank = operand_count(op) - 1;
  Values operands = VALUES(operand(op, 0));
  for (int axis = rank; axis > 0; axis--)
    PUSH(b->arena, operands, operand(op, axis));
  const char *name = format(b->arena, "llvm.nvvm.tex.unified.%dd.v4%s32.f32", rank,
                            mlirTypeIsAF32(channel) ? "f" : "u");
  Type texel = llvm_struct_of(b, TYPES(channel, channel, channel, channel));
  Value channels = call_intrinsic(b, name, texel, operands);
  if (!mlirTypeIsAVector(type))
    return replace(op, extract_value(b, channels, channel, POSITION(0)));
  Value vector = zero_of(b, type);
  for (int64_t i = 0; i < mlirShapedTypeGetDimSize(type, 0); i++) {
    Value lane = extract_value(b, channels, channel, POSITION(i));
    vector = build_value(
        b, (OpSpec){"llvm.insertelement", VALUES(vector, lane, i32_constant(b, i)), TYPES(type)});
  }
  return replace(op, vector);
}

Status lower_samples(Compilation *c, Op root) {
  static const Pattern patterns[] = {{"kernel.texture_sample", lower_sample}};
  return apply_patterns(c, root, patterns, COUNT(patterns));
}
