#include "lowering/pass_pipeline.h"

#include "lowering/pipeline.h"

#include <mlir-c/RegisterEverything.h>
#include <string.h>
#include <threads.h>

static const char top_module[] = "builtin.module";
static const char spaces[] = " \t\r\n";

static const char *step_text(Arena *arena, const PassStep *pass) {
  return pass->options ? format(arena, "%s{%s}", pass->name, pass->options) : pass->name;
}

// ---- Upstream's passes

// What upstream says against running `pass` on the op `anchor`, or null. Its registry can be asked
// in no other way, and is filled only now because that takes longer than most compilations' passes.
static const char *upstream_objection(Arena *arena, const char *anchor, const char *pass) {
  static once_flag registered = ONCE_FLAG_INIT;
  call_once(&registered, mlirRegisterAllPasses);
  MlirContext context = mlirContextCreateWithThreading(false);
  MlirPassManager manager = mlirPassManagerCreateOnOperation(context, string_ref(anchor));
  Text objection = {.arena = arena};
  bool accepted = mlirLogicalResultIsSuccess(mlirOpPassManagerAddPipeline(
      mlirPassManagerGetAsOpPassManager(manager), string_ref(pass), append_to_text, &objection));
  mlirPassManagerDestroy(manager);
  mlirContextDestroy(context);
  if (accepted)
    return nullptr;
  return objection.data ? objection.data : "";
}

// The op that an objection says the pass is restricted to, or null.
static const char *required_anchor(Arena *arena, const char *objection) {
  static const char lead[] = "restricted to '";
  const char *at = objection ? strstr(objection, lead) : nullptr;
  if (!at)
    return nullptr;
  at += strlen(lead);
  return copy_string(arena, at, strcspn(at, "'"));
}

bool is_pass_name(Plugins plugins, const char *name) {
  if (find_pass_among(plugins, name))
    return true;
  if (!*name || strpbrk(name, "(){}, "))
    return false;
  Arena scratch = {};
  const char *objection = upstream_objection(&scratch, "any", name);
  bool known = !objection || !strstr(objection, "does not refer to a registered pass");
  arena_free(&scratch);
  return known;
}

static Status add_pass(Arena *arena, Plugins plugins, PassSteps *steps, const char *anchor,
                       PassStep pass, Error *error) {
  if (!is_pass_name(plugins, pass.name))
    return set_error(error, "unknown pass '%s'", pass.name);
  const Pass *own = find_pass_among(plugins, pass.name);
  if (own) {
    TRY(check_pass_options(own, pass.options, error));
  } else {
    // Asked without its options, which an objection would quote.
    const char *required = required_anchor(arena, upstream_objection(arena, anchor, pass.name));
    const char *text = step_text(arena, &pass);
    if (upstream_objection(arena, required ? required : anchor, text))
      return set_error(error, "wrong options in '%s'", text);
    if (required) {
      PassStep nest = {.name = required, .is_nest = true};
      PUSH(arena, nest.nested, pass);
      pass = nest;
    }
  }
  PUSH(arena, *steps, pass);
  return OK;
}

// The first brace that closes none of those before it, or else the end. Null if one is left open.
static const char *end_of_options(const char *at) {
  int depth = 0;
  for (; *at && (depth > 0 || *at != '}'); at++)
    depth += (*at == '{') - (*at == '}');
  return depth > 0 ? nullptr : at;
}

Status add_pass_step(Arena *arena, Plugins plugins, PassSteps *steps, const char *name,
                     const char *options, Error *error) {
  size_t length = options ? strlen(options) : 0;
  if (length >= 2 && options[0] == '{' && options[length - 1] == '}')
    options = copy_string(arena, options + 1, length - 2);
  const char *end = end_of_options(options ? options : "");
  if (!end || *end)
    return set_error(error, "the braces in the options of '%s' do not match", name);
  return add_pass(arena, plugins, steps, top_module, (PassStep){name, options}, error);
}

// ---- Parsing

typedef struct Parser {
  Arena *arena;
  Plugins plugins;
  const char *at;
  Error *error;
} Parser;

static bool accept(Parser *p, char token) {
  p->at += strspn(p->at, spaces);
  if (*p->at != token)
    return false;
  p->at++;
  return true;
}

static Status expected(const Parser *p, const char *what) {
  return *p->at ? set_error(p->error, "expected %s at '%s' in the pass pipeline", what, p->at)
                : set_error(p->error, "expected %s at the end of the pass pipeline", what);
}

// After the opening brace. Options may hold braces of their own.
static Status parse_options(Parser *p, const char **options) {
  const char *start = p->at, *end = end_of_options(start);
  p->at = end ? end : "";
  *options = copy_string(p->arena, start, end ? (size_t)(end - start) : 0);
  return accept(p, '}') ? OK : expected(p, "'}'");
}

static Status parse_steps(Parser *p, const char *anchor, PassSteps *steps) {
  do {
    p->at += strspn(p->at, spaces);
    size_t length = strcspn(p->at, "(){}, \t\r\n");
    if (length == 0)
      return expected(p, "a pass");
    PassStep step = {.name = copy_string(p->arena, p->at, length)};
    p->at += length;
    step.is_nest = accept(p, '(');
    if (!step.is_nest) {
      if (accept(p, '{'))
        TRY(parse_options(p, &step.options));
      TRY(add_pass(p->arena, p->plugins, steps, anchor, step, p->error));
      continue;
    }
    if (!strchr(step.name, '.') && !equal(step.name, "any"))
      return set_error(p->error, "'%s' is not the name of an op, so nothing nests under it",
                       step.name);
    if (!accept(p, ')')) {
      TRY(parse_steps(p, step.name, &step.nested));
      if (!accept(p, ')'))
        return expected(p, "',' or ')'");
    }
    PUSH(p->arena, *steps, step);
  } while (accept(p, ','));
  return OK;
}

Status add_pass_pipeline(Arena *arena, Plugins plugins, PassSteps *steps, const char *text,
                         Error *error) {
  Parser p = {arena, plugins, text, error};
  PassSteps parsed = {};
  TRY(parse_steps(&p, top_module, &parsed));
  if (*p.at)
    return expected(&p, "','");
  if (parsed.count == 1 &&
      (equal(parsed.items[0].name, top_module) || equal(parsed.items[0].name, "any")))
    parsed = parsed.items[0].nested;
  EACH (step, parsed)
    PUSH(arena, *steps, *step);
  return OK;
}

// ---- Printing

void add_lowering_steps(Arena *arena, Plugins plugins, PassSteps *steps, Stage from, Stage to) {
  for (int stage = (int)from + 1; stage <= (int)MIN(to, STAGE_NVVM); stage++) {
    EACH (pass, passes_to(arena, plugins, (Stage)stage))
      PUSH(arena, *steps, {.name = pass->name});
    PUSH(arena, *steps, {"mark-stage", format(arena, "stage=%s", stage_name((Stage)stage))});
  }
}

static void print_nest(Text *text, const char *anchor, PassSteps steps) {
  append(text, "%s(", anchor);
  EACH (step, steps) {
    if (step != steps.items)
      append(text, ",");
    if (step->is_nest)
      print_nest(text, step->name, step->nested);
    else
      append(text, "%s", step_text(text->arena, step));
  }
  append(text, ")");
}

const char *pass_pipeline_text(Arena *arena, PassSteps steps) {
  Text text = {.arena = arena};
  print_nest(&text, top_module, steps);
  return text.data;
}

// ---- Running

// `any` stands for the ops that passes can be scheduled on.
static bool is_anchor(Op op, const char *name) {
  if (!equal(name, "any"))
    return is_op(op, name);
  return is_function(op) || is_op(op, "gpu.module") || is_op(op, top_module);
}

static Status run_nest(Compilation *c, const PassStep *nest, Op root) {
  for (int region = 0; region < region_count(root); region++)
    EACH_BLOCK (block, mlirOperationGetRegion(root, region))
      EACH_OP (op, block)
        if (is_anchor(op, nest->name))
          TRY(run_pass_steps(c, nest->nested, op));
  return OK;
}

// Upstream's passes go through `run_pass` too, so that they are timed and verified alike.
static Status run_named_upstream(Compilation *c, Op root) {
  return run_upstream_pipeline(c, root, c->pass_options);
}

static Status run_upstream_step(Compilation *c, const PassStep *step, Op root) {
  mlirRegisterAllLLVMTranslations(c->context); // for `gpu-module-to-binary`
  Pass pass = {step->name, ANY_OP, run_named_upstream};
  return run_pass(c, &pass, step_text(c->arena, step), root);
}

Status run_pass_steps(Compilation *c, PassSteps steps, Op root) {
  EACH (step, steps) {
    const Pass *pass = find_pass_among(c->options.plugins, step->name);
    if (step->is_nest)
      TRY(run_nest(c, step, root));
    else if (pass)
      TRY(run_pass(c, pass, step->options, root));
    else
      TRY(run_upstream_step(c, step, root));
  }
  return OK;
}
