// Requires: accesses are widened.
// Ensures:  a weighted sum of bytes from wide loads takes them four at a time, as they lie in their
//           words, and so does their conversion to f32. Taking each out would cost more than the
//           load. Integer sums may be regrouped, so the result is the same.
// Before:   v[0] + 2 * v[1] + v[2], where v is a vector<16xi8>
// After:    nvvm.dot.accumulate.4way of v's first word and <1, 2, 1, 0>
#include "dialects/effects.h"
#include "lowering/analysis/accesses.h"
#include "lowering/convert/device_builder.h"

enum { WORD_BYTES = 4, SMALL_BITS = 22, SHORTEST_SHARED_ROW = 3 };

// An integer below 2^22 in size that is added to this float's bits is added to its value.
static const int64_t FLOAT_BIAS_BITS = 0x4B400000;
static const double FLOAT_BIAS = 0x1.8p23;

typedef struct Byte {
  Value vector; // null if the value is not a byte of one
  int lane;
  bool is_signed;
} Byte;

typedef struct Summing {
  Indices in;
  Map words; // by vector: the same as 32-bit words
  Map rows;  // by sum
} Summing;

// The terms of a sum that come from one row of an image. A tile's other rows may need them too.
typedef struct Row {
  int uses;
  Value value;
} Row;

static Byte byte_of(Value value) {
  bool is_signed = !is_op(defining_op(value), "arith.extui");
  Op op = defining_op(is_signed ? value : operand(defining_op(value), 0));
  int64_t lane;
  if (!is_op(op, "llvm.extractelement") || integer_bits(type_of(result(op, 0))) != 8 ||
      !constant_int(operand(op, 1), &lane))
    return (Byte){};
  int64_t lanes = bit_width(type_of(operand(op, 0))) / 8;
  return lanes % WORD_BYTES || lane < 0 || lane >= lanes
             ? (Byte){}
             : (Byte){operand(op, 0), (int)lane, is_signed};
}

static Byte byte_in(const Term *term) {
  bool fits = term->coefficient >= INT8_MIN && term->coefficient <= UINT8_MAX;
  return fits ? byte_of(term->factors[0]->value) : (Byte){};
}

// The terms that are bytes, or 0 unless all are multiples of plain integers.
static int count_bytes(Form form) {
  int count = 0;
  EACH (term, terms_of(form)) {
    if (term->factors[1] || term->factors[0]->kind != UNKNOWN)
      return 0;
    count += !IS_NULL(byte_in(term).vector);
  }
  return count;
}

// ---- Building

static Value word_of(Summing *s, Builder *b, Byte byte) {
  Type i32 = int_type(b, 32);
  Value words = {map_get(&s->words, byte.vector.ptr)};
  if (IS_NULL(words)) {
    Builder after = builder_after_value(b->arena, byte.vector);
    words = convert(&after, "llvm.bitcast", byte.vector,
                    vector_type(i32, bit_width(type_of(byte.vector)) / 32));
    map_set(&s->words, byte.vector.ptr, words.ptr);
  }
  return build_value(b,
                     (OpSpec){"llvm.extractelement",
                              VALUES(words, i32_constant(b, byte.lane / WORD_BYTES)), TYPES(i32)});
}

static Attr signedness(Builder *b, bool is_signed) {
  return parse_attr(b, is_signed ? "#nvvm.dot_accumulate_type<signed>"
                                 : "#nvvm.dot_accumulate_type<unsigned>");
}

static Value add_dot(Builder *b, Value total, Value word, bool is_signed, uint32_t weights,
                     bool are_signed) {
  Type bytes = vector_type(int_type(b, 8), WORD_BYTES);
  Values operands =
      VALUES(convert(b, "llvm.bitcast", word, bytes),
             convert(b, "llvm.bitcast", i32_constant(b, (int32_t)weights), bytes), total);
  return build_value(b, (OpSpec){"nvvm.dot.accumulate.4way", operands, TYPES(type_of(total)),
                                 ATTRS({"a_type", signedness(b, is_signed)},
                                       {"b_type", signedness(b, are_signed)})});
}

// Adds the terms of `form` to `total`, modulo 2^32.
static Value add_terms(Summing *s, Builder *b, Value total, Form form) {
  Sum terms = terms_of(form);
  bool *is_added = NEW(b->arena, bool, terms.count);
  for (int i = 0; i < terms.count; i++) {
    Byte first = byte_in(&terms.items[i]);
    if (IS_NULL(first.vector))
      total = addi(b, total,
                   muli(b, resize(b, terms.items[i].factors[0]->value, type_of(total)),
                        i32_constant(b, (int32_t)terms.items[i].coefficient)));
    if (IS_NULL(first.vector) || is_added[i])
      continue;
    uint32_t weights = 0;
    bool are_signed = terms.items[i].coefficient <= INT8_MAX;
    for (int j = i; j < terms.count; j++) {
      Byte byte = byte_in(&terms.items[j]);
      int64_t weight = terms.items[j].coefficient;
      int shift = byte.lane % WORD_BYTES * 8;
      if (is_added[j] || !SAME(byte.vector, first.vector) || byte.is_signed != first.is_signed ||
          byte.lane / WORD_BYTES != first.lane / WORD_BYTES || (weights >> shift & UINT8_MAX) ||
          (are_signed ? weight > INT8_MAX : weight < 0))
        continue;
      weights |= (uint32_t)(uint8_t)weight << shift;
      is_added[j] = true;
    }
    total = add_dot(b, total, word_of(s, b, first), first.is_signed, weights, are_signed);
  }
  return total;
}

// ---- Rows

typedef struct Part {
  const void *row; // the sum of its addresses
  Form form;
  int64_t factor; // by which the part is a multiple of `form`
} Part;
typedef LIST(Part) Parts;

static const void *row_of(Summing *s, Value value) {
  Op op = defining_op(value);
  while (IS_ONE_OF(op, "arith.extui", "llvm.extractelement", "scf.if"))
    op = defining_op(operand(is_op(op, "scf.if") ? last_op(region_block(op, 0)) : op, 0));
  return is_op(op, "llvm.load") ? form_of(&s->in, operand(op, 0)).sum : nullptr;
}

static Parts parts_of(Summing *s, Form form) {
  Algebra *algebra = &s->in.algebra;
  Parts parts = {};
  EACH (term, terms_of(form)) {
    const void *row = row_of(s, term->factors[0]->value);
    int at = 0;
    while (at < parts.count && parts.items[at].row != row)
      at++;
    if (at == parts.count)
      PUSH(algebra->arena, parts, {row, .factor = term->coefficient});
    parts.items[at].form = add_forms(algebra, parts.items[at].form, term_form(algebra, term));
    if (llabs(term->coefficient) < llabs(parts.items[at].factor))
      parts.items[at].factor = term->coefficient;
  }
  EACH (part, parts) {
    Form rest, reduced = divide_form(algebra, part->form, CONSTANT_FORM(part->factor), &rest);
    *part = rest.sum ? (Part){part->row, part->form, 1} : (Part){part->row, reduced, part->factor};
  }
  return parts;
}

static Row *row_for(Summing *s, const Part *part) {
  if (!map_get(&s->rows, part->form.sum))
    map_set(&s->rows, part->form.sum, NEW(s->in.v->arena, Row, 1));
  return map_get(&s->rows, part->form.sum);
}

static Value build_sum(Summing *s, Builder *b, Form form) {
  Value total = i32_constant(b, (int32_t)form.constant);
  EACH (part, parts_of(s, form)) {
    Row *row = row_for(s, part);
    if (row->uses < 2 || terms_of(part->form).count < SHORTEST_SHARED_ROW) {
      total = add_terms(s, b, total, scale_form(&s->in.algebra, part->form, part->factor));
      continue;
    }
    if (IS_NULL(row->value) || !encloses(mlirOperationGetBlock(defining_op(row->value)), b->block))
      row->value = add_terms(s, b, i32_constant(b, 0), part->form);
    total = addi(b, total, muli(b, row->value, i32_constant(b, (int32_t)part->factor)));
  }
  return total;
}

// ---- Which values

static bool is_conversion(Op op) {
  return IS_ONE_OF(op, "arith.sitofp", "arith.uitofp") && mlirTypeIsAF32(type_of(result(op, 0)));
}

// The form of the sum that `op` gives or converts; a constant if that is not worth rebuilding.
static Form sum_in(Summing *s, Op op) {
  bool converts = is_conversion(op);
  if (!converts && !IS_ONE_OF(op, "arith.addi", "arith.subi", "arith.trunci"))
    return (Form){};
  Value value = converts ? operand(op, 0) : result(op, 0);
  if (!is_analysed(type_of(value)) || integer_bits(type_of(value)) > 32 ||
      !(value_varies(&s->in, value) & WITH_DATA))
    return (Form){};
  Fact fact = fact_of(&s->in, value);
  bool is_small = fact.is_exact && range_fits(fact.range, SMALL_BITS) &&
                  (is_op(op, "arith.sitofp") || fact.range.low >= 0);
  return count_bytes(fact.form) >= (converts ? 1 : 2) && (!converts || is_small) ? fact.form
                                                                                 : (Form){};
}

// The sums that something other than a larger sum uses, last first.
static Ops outermost_sums(Summing *s, Ops ops) {
  Arena *arena = s->in.v->arena;
  Map spent = {.arena = arena};
  Ops sums = {};
  for (int i = ops.count - 1; i >= 0; i--) {
    Op op = ops.items[i];
    if (!in_dialect(op, "arith") || result_count(op) != 1)
      continue;
    bool is_needed = false;
    EACH (user, users_of(arena, result(op, 0)))
      is_needed |= !map_get(&spent, user->ptr);
    bool is_sum = is_needed && sum_in(s, op).sum;
    if (is_sum)
      PUSH(arena, sums, op);
    if (is_sum ||
        (!is_needed && IS_ONE_OF(op, "arith.addi", "arith.subi", "arith.muli", "arith.shli")))
      map_set(&spent, op.ptr, op.ptr);
  }
  return sums;
}

// `uitofp` of a byte is that of its extension, which the analysis understands.
static void extend_converted_bytes(Variant *v) {
  EACH (op, ops_in(v->arena, v->entry, "arith.uitofp"))
    if (is_conversion(*op) && integer_bits(type_of(operand(*op, 0))) == 8) {
      Builder b = builder_before(v->arena, *op);
      mlirOperationSetOperand(*op, 0,
                              convert(&b, "arith.extui", operand(*op, 0), int_type(&b, 32)));
    }
}

static Status sum(Variant *v) {
  bool has_bytes = false;
  EACH (op, ops_in(v->arena, v->entry, "llvm.extractelement"))
    has_bytes |= !IS_NULL(byte_of(result(*op, 0)).vector);
  if (!has_bytes)
    return OK;
  extend_converted_bytes(v);
  Summing s = {analyse_indices(v), {.arena = v->arena}, {.arena = v->arena}};
  Ops sums = outermost_sums(&s, ops_in(v->arena, v->entry, nullptr));
  EACH (op, sums)
    EACH (part, parts_of(&s, sum_in(&s, *op)))
      row_for(&s, part)->uses++;
  Values built = {};
  for (int i = sums.count - 1; i >= 0; i--) {
    Op op = sums.items[i];
    Builder b = builder_before(v->arena, op);
    Type type = type_of(result(op, 0));
    Value value =
        build_sum(&s, &b, plus_constant(sum_in(&s, op), is_conversion(op) ? FLOAT_BIAS_BITS : 0));
    PUSH(v->arena, built,
         is_conversion(op) ? binary(&b, "arith.subf", convert(&b, "arith.bitcast", value, type),
                                    float_constant(&b, type, FLOAT_BIAS))
                           : resize(&b, value, type));
  }
  for (int i = 0; i < built.count; i++)
    replace_uses(result(sums.items[sums.count - 1 - i], 0), built.items[i]);
  erase_dead_ops(v->arena, v->entry);
  if (sums.count)
    explain(v->c, v->entry, "%d sums and conversions take their bytes four at a time", sums.count);
  return OK;
}

Status sum_bytes(Compilation *c, Op entry) { return run_on_tuned(c, entry, sum); }
