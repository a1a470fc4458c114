#include "lowering/analysis/forms.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_TERMS = 48 };

static const Sum too_complex = {};

Algebra algebra_in(Arena *arena) { return (Algebra){arena, .interned = {.arena = arena}}; }

typedef struct Interned {
  const struct Interned *next; // with the same hash
  const uint64_t *words;
  size_t count;
  void *object;
} Interned;

// The record for a key of whole words. Its `object` is null if the key is new.
static Interned *intern(Algebra *algebra, const void *key, size_t bytes) {
  uint64_t hash = 1, word;
  for (size_t at = 0; at < bytes; at += sizeof word) {
    memcpy(&word, (const char *)key + at, sizeof word);
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    hash ^= hash >> 29;
  }
  const void *slot = (const void *)(uintptr_t)(hash | 1); // NOLINT(performance-no-int-to-ptr)
  const Interned *first = map_get(&algebra->interned, slot);
  for (const Interned *known = first; known; known = known->next)
    if (known->count == bytes / sizeof word && memcmp(known->words, key, bytes) == 0)
      return (Interned *)known;
  Interned *added = NEW(algebra->arena, Interned, 1);
  *added = (Interned){first, memcpy(arena_alloc(algebra->arena, bytes), key, bytes),
                      bytes / sizeof word};
  map_set(&algebra->interned, slot, added);
  return added;
}

Atom *intern_atom(Algebra *algebra, Atom key, bool *is_new) {
  size_t length = key.formula ? strlen(key.formula) : 0;
  uint64_t fields[] = {key.kind,
                       (uint64_t)key.axis,
                       (uintptr_t)key.left.sum,
                       (uint64_t)key.left.constant,
                       (uintptr_t)key.right.sum,
                       (uint64_t)key.right.constant,
                       key.formula ? 0 : (uintptr_t)key.value.ptr};
  size_t bytes = sizeof fields + (length + 7) / 8 * 8;
  char *text = memcpy(arena_alloc(algebra->arena, bytes), fields, sizeof fields);
  if (key.formula)
    memcpy(text + sizeof fields, key.formula, length);
  Interned *record = intern(algebra, text, bytes);
  *is_new = !record->object;
  if (*is_new) {
    key.number = ++algebra->atom_count;
    record->object = memcpy(NEW(algebra->arena, Atom, 1), &key, sizeof key);
  }
  return record->object;
}

static int compare_terms(const void *first, const void *second) {
  const Term *a = first, *b = second;
  for (int i = 0; i < MAX_DEGREE; i++)
    if (a->factors[i] != b->factors[i])
      return (a->factors[i] ? a->factors[i]->number : 0) -
             (b->factors[i] ? b->factors[i]->number : 0);
  return 0;
}

static int64_t wrapping_add(int64_t a, int64_t b) { return (int64_t)((uint64_t)a + (uint64_t)b); }
static int64_t wrapping_multiply(int64_t a, int64_t b) {
  return (int64_t)((uint64_t)a * (uint64_t)b);
}

// Sorts and merges `terms`, among which one with no factor is a constant.
static Form make_form(Algebra *algebra, Term *terms, int count) {
  qsort(terms, (size_t)count, sizeof *terms, compare_terms);
  Form form = {};
  int kept = 0;
  for (int i = 0; i < count;) {
    Term merged = terms[i++];
    while (i < count && compare_terms(&merged, &terms[i]) == 0)
      merged.coefficient = wrapping_add(merged.coefficient, terms[i++].coefficient);
    if (!merged.factors[0])
      form.constant = merged.coefficient;
    else if (merged.coefficient)
      terms[kept++] = merged;
  }
  if (kept == 0 || kept > MAX_TERMS)
    return kept ? (Form){&too_complex} : form;
  Interned *record = intern(algebra, terms, (size_t)kept * sizeof *terms);
  if (!record->object) {
    Sum *sum = record->object = NEW(algebra->arena, Sum, 1);
    *sum = (Sum){(const Term *)record->words, kept};
  }
  form.sum = record->object;
  return form;
}

Sum terms_of(Form form) { return form.sum ? *form.sum : (Sum){}; }

// Copies the terms, the constant too, and returns how many there are.
static int all_terms(Form form, Term *terms) {
  int count = 0;
  EACH (term, terms_of(form))
    terms[count++] = *term;
  if (form.constant)
    terms[count++] = (Term){form.constant};
  return count;
}

Form term_form(Algebra *algebra, const Term *term) {
  return make_form(algebra, (Term[]){*term}, 1);
}

Form atom_form(Algebra *algebra, const Atom *atom) {
  return term_form(algebra, &(Term){1, {atom}});
}

const Atom *as_atom(Form form) {
  Sum sum = terms_of(form);
  bool is_atom =
      sum.count == 1 && !form.constant && sum.items->coefficient == 1 && !sum.items->factors[1];
  return is_atom ? sum.items->factors[0] : nullptr;
}

bool same_form(Form a, Form b) { return a.sum == b.sum && a.constant == b.constant; }

Form plus_constant(Form form, int64_t number) {
  return (Form){form.sum, wrapping_add(form.constant, number)};
}

bool is_too_complex(Form form) { return form.sum == &too_complex; }

Form add_forms(Algebra *algebra, Form a, Form b) {
  if (!a.sum || is_too_complex(b))
    return plus_constant(b, a.constant);
  if (!b.sum || is_too_complex(a))
    return plus_constant(a, b.constant);
  Term terms[2 * (MAX_TERMS + 1)];
  int count = all_terms(a, terms);
  return make_form(algebra, terms, count + all_terms(b, terms + count));
}

Form subtract_forms(Algebra *algebra, Form a, Form b) {
  return add_forms(algebra, a, scale_form(algebra, b, -1));
}

static bool multiply_terms(const Term *a, const Term *b, Term *product) {
  *product = (Term){wrapping_multiply(a->coefficient, b->coefficient)};
  const Atom *const *x = a->factors, *const *y = b->factors;
  for (int i = 0; i < MAX_DEGREE && (*x || *y); i++)
    product->factors[i] = *x && (!*y || (*x)->number < (*y)->number) ? *x++ : *y++;
  return !*x && !*y;
}

Form multiply_forms(Algebra *algebra, Form a, Form b) {
  Term left[MAX_TERMS + 1], right[MAX_TERMS + 1], products[2 * MAX_TERMS];
  int left_count = all_terms(a, left), right_count = all_terms(b, right), count = 0;
  if (is_too_complex(a) || is_too_complex(b) || left_count * right_count > COUNT(products))
    return (Form){&too_complex};
  for (int i = 0; i < left_count; i++)
    for (int j = 0; j < right_count; j++)
      if (!multiply_terms(&left[i], &right[j], &products[count++]))
        return (Form){&too_complex};
  return make_form(algebra, products, count);
}

Form scale_form(Algebra *algebra, Form form, int64_t factor) {
  return factor == 1 ? form : multiply_forms(algebra, form, CONSTANT_FORM(factor));
}

static bool divide_term(const Term *term, const Term *divisor, Term *quotient) {
  if (divisor->coefficient <= 0 || term->coefficient % divisor->coefficient)
    return false;
  *quotient = (Term){term->coefficient / divisor->coefficient};
  const Atom *const *wanted = divisor->factors;
  int count = 0;
  EACH_FACTOR (factor, term)
    if (factor == *wanted)
      wanted++;
    else
      quotient->factors[count++] = factor;
  return !*wanted;
}

Form divide_form(Algebra *algebra, Form form, Form divisor, Form *rest) {
  Term terms[MAX_TERMS + 1], by[MAX_TERMS + 1], quotients[MAX_TERMS + 1];
  *rest = form;
  if (is_too_complex(form) || all_terms(divisor, by) != 1)
    return CONSTANT_FORM(0);
  int count = all_terms(form, terms), divided = 0, left = 0;
  for (int i = 0; i < count; i++)
    if (divide_term(&terms[i], by, &quotients[divided]))
      divided++;
    else
      terms[left++] = terms[i];
  *rest = make_form(algebra, terms, left);
  return make_form(algebra, quotients, divided);
}

bool is_invariant(Form form) {
  EACH (term, terms_of(form))
    EACH_FACTOR (factor, term)
      if (factor->kind != INVARIANT)
        return false;
  return !is_too_complex(form);
}

bool mentions(Form form, AtomKind kind) {
  EACH (term, terms_of(form))
    EACH_FACTOR (factor, term)
      if (factor->kind == kind)
        return true;
  return false;
}

bool is_geometric(Form form) {
  EACH (term, terms_of(form))
    EACH_FACTOR (factor, term)
      if (factor->kind == UNKNOWN || factor->kind == PROGRESS || !is_geometric(factor->left) ||
          !is_geometric(factor->right))
        return false;
  return !is_too_complex(form);
}

bool numbers_fit(Form form, int bits) {
  bool fit = range_fits((Range){form.constant, form.constant}, bits);
  EACH (term, terms_of(form))
    fit &= range_fits((Range){term->coefficient, term->coefficient}, bits);
  return fit;
}

bool is_predictable(Form form) {
  EACH (term, terms_of(form))
    EACH_FACTOR (factor, term)
      if (factor->kind == UNKNOWN && !factor->choice)
        return false;
  return true;
}

unsigned form_varies(Form form) {
  unsigned varies = is_too_complex(form) ? WITH_ANYTHING : 0;
  EACH (term, terms_of(form))
    EACH_FACTOR (factor, term)
      varies |= factor->varies;
  return varies;
}

static Range checked_range(__int128 low, __int128 high) {
  return low <= INT64_MIN || high > INT64_MAX ? ANY_RANGE : (Range){(int64_t)low, (int64_t)high};
}

Range add_ranges(Range a, Range b) {
  if (!range_fits(a, 64) || !range_fits(b, 64))
    return ANY_RANGE;
  return checked_range((__int128)a.low + b.low, (__int128)a.high + b.high);
}

Range multiply_ranges(Range a, Range b) {
  if (!range_fits(a, 64) || !range_fits(b, 64))
    return ANY_RANGE;
  __int128 p = (__int128)a.low * b.low, q = (__int128)a.low * b.high;
  __int128 r = (__int128)a.high * b.low, s = (__int128)a.high * b.high;
  return checked_range(MIN(MIN(p, q), MIN(r, s)), MAX(MAX(p, q), MAX(r, s)));
}

Range range_of_bits(int bits) {
  return bits >= 64 ? ANY_RANGE
                    : (Range){-((int64_t)1 << (bits - 1)), ((int64_t)1 << (bits - 1)) - 1};
}

bool range_fits(Range range, int bits) {
  Range limit = range_of_bits(bits);
  return range.low != INT64_MIN && range.low >= limit.low && range.high <= limit.high;
}

Range form_range(Form form) {
  Range total = is_too_complex(form) ? ANY_RANGE : (Range){form.constant, form.constant};
  EACH (term, terms_of(form)) {
    Range product = {term->coefficient, term->coefficient};
    EACH_FACTOR (factor, term)
      product = multiply_ranges(product, factor->range);
    total = add_ranges(total, product);
  }
  return total;
}

static const char *atom_text(Arena *arena, const Atom *atom) {
  static const char *const names[] = {
      [GLOBAL_ID] = "",  [THREAD_ID] = "thread.", [BLOCK_ID] = "block_id.", [QUOTIENT] = "quotient",
      [MINIMUM] = "min", [MAXIMUM] = "max",       [PROGRESS] = "loop",      [UNKNOWN] = "unknown"};
  if (atom->kind == INVARIANT)
    return atom->formula;
  if (atom->kind <= BLOCK_ID)
    return format(arena, "%s%c", names[atom->kind], 'x' + atom->axis);
  if (atom->kind == PROGRESS || atom->kind == UNKNOWN)
    return format(arena, "%s%d", names[atom->kind], atom->number);
  return format(arena, "%s(%s, %s)", names[atom->kind], form_text(arena, atom->left),
                form_text(arena, atom->right));
}

const char *form_text(Arena *arena, Form form) {
  Term terms[MAX_TERMS + 1];
  Text text = {.arena = arena};
  for (int i = 0, count = all_terms(form, terms); i < count; i++) {
    bool is_negative = terms[i].coefficient < 0;
    uint64_t size = is_negative ? -(uint64_t)terms[i].coefficient : (uint64_t)terms[i].coefficient;
    append(&text, "%s", i == 0 ? (is_negative ? "-" : "") : is_negative ? " - " : " + ");
    bool has_number = size != 1 || !terms[i].factors[0];
    if (has_number)
      append(&text, "%lu", size);
    EACH_FACTOR (factor, &terms[i])
      append(&text, "%s%s", has_number || factor_at > terms[i].factors ? " * " : "",
             atom_text(arena, factor));
  }
  return text.data ? text.data : is_too_complex(form) ? "?" : "0";
}
