#include "lowering/analysis/spans.h"

#include <stdlib.h>

enum { MOST_SPLITS = 4 }; // into cases, each of which doubles the work

typedef struct Search {
  Indices *in;
  int64_t most;
  Form known; // is not negative in the case at hand
  int splits;
} Search;

static const char *if_short(const Search *s, const char *formula) {
  int64_t length = peek(s->in->v, "%s", formula);
  return length != NO_VALUE && length <= s->most ? formula : nullptr;
}

// Products and sums of such forms cannot wrap.
static bool has_small_numbers(Form form) { return numbers_fit(form, 24); }

// `d * (a / d)` lies between `a - (d - 1)` and `a`, so the threads' ids may cancel in `d * span`.
static const char *bound_quotients(const Search *s, Form span) {
  Algebra *algebra = &s->in->algebra;
  Form divisor = CONSTANT_FORM(1);
  EACH (term, terms_of(span))
    if (term->factors[0]->kind == QUOTIENT)
      divisor = term->factors[0]->right;
  if (!is_invariant(divisor) || !has_small_numbers(divisor) || !has_small_numbers(span))
    return nullptr;
  Form scaled = scale_form(algebra, divisor, span.constant);
  EACH (term, terms_of(span)) {
    const Atom *atom = term->factors[0];
    Form part = multiply_forms(algebra, term_form(algebra, term), divisor);
    if (atom->kind == QUOTIENT && !term->factors[1] && same_form(atom->right, divisor) &&
        has_small_numbers(atom->left))
      part = scale_form(algebra,
                        term->coefficient > 0
                            ? atom->left
                            : subtract_forms(algebra, atom->left, plus_constant(divisor, -1)),
                        term->coefficient);
    scaled = add_forms(algebra, scaled, part);
  }
  if (!is_invariant(scaled) && has_small_numbers(s->known))
    scaled = add_forms(algebra, scaled, s->known);
  Arena *arena = algebra->arena;
  return is_invariant(scaled) ? if_short(s, format(arena, "(%s) / (%s)", form_text(arena, scaled),
                                                   form_text(arena, divisor)))
                              : nullptr;
}

static const char *bound_any(Search s, Form span);

static const char *bound_with(Search s, Form span, const Term *term, Form instead) {
  Algebra *algebra = &s.in->algebra;
  s.splits++;
  span = subtract_forms(algebra, span, term_form(algebra, term));
  return bound_any(s, add_forms(algebra, span, scale_form(algebra, instead, term->coefficient)));
}

static const char *bound_choice(Search s, Form span, const Term *term) {
  const Choice *choice = term->factors[0]->choice;
  const char *bounds[2];
  for (int holds = 0; holds < 2; holds++) {
    Form test = choice->difference;
    if (!choice->is_equality)
      s.known = holds ? test : plus_constant(scale_form(&s.in->algebra, test, -1), -1);
    bounds[holds] = bound_with(s, span, term, choice->sides[holds]);
    if (!bounds[holds])
      return nullptr;
  }
  return format(s.in->v->arena, "max(%s, %s)", bounds[0], bounds[1]);
}

static const char *bound_any(Search s, Form span) {
  if (is_invariant(span))
    return if_short(&s, form_text(s.in->v->arena, span));
  EACH (term, s.splits < MOST_SPLITS && has_small_numbers(span) ? terms_of(span) : (Sum){}) {
    const Atom *atom = term->factors[0];
    if (term->factors[1] || llabs(term->coefficient) != 1)
      continue;
    if (atom->choice)
      return bound_choice(s, span, term);
    if (atom->kind != (term->coefficient > 0 ? MINIMUM : MAXIMUM))
      continue;
    const char *bound = bound_with(s, span, term, atom->left);
    return bound ? bound : bound_with(s, span, term, atom->right);
  }
  return bound_quotients(&s, span);
}

bool bound_span(Indices *in, int64_t most, Form *span) {
  const char *bound = bound_any((Search){in, most}, *span);
  if (bound)
    *span = invariant_form(in, bound, ANY_RANGE);
  return bound;
}
