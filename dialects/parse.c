// Reads IR, and makes up for two things that IRDL lacks.
//
// An IRDL variadic takes operands of one type only, but the indices of an access and the fields of
// a struct may differ. Those ops are parsed under an unregistered name and rebuilt: integers are
// cast to one type, and fields pass through `kernel.member`.
//
// An IRDL op without quotes fails to parse with no message.
#include "dialects/bytecode.h"
#include "dialects/kernel.h"

#include <ctype.h>
#include <mlir-c/Diagnostics.h>
#include <string.h>

enum { MAX_NESTING = 1024 };

static const struct {
  const char *name;
  int first_variadic;
} variadic_ops[] = {{"load", 1}, {"store", 2}, {"rebase", 1}, {"wrap", 1}, {"pack", 0}};

// As long as "kernel", so that columns stay where they are.
static const char stand_in[] = "kerne_";

static bool rename_variadic_ops(Arena *arena, char *text) {
  bool renamed = false;
  for (int i = 0; i < COUNT(variadic_ops); i++) {
    const char *quoted = format(arena, "\"kernel.%s\"", variadic_ops[i].name);
    for (char *at = strstr(text, quoted); at; at = strstr(at + 1, quoted)) {
      const char *next = at + strlen(quoted);
      if (next[strspn(next, " \t\r\n")] != '(' || (at - text >= 4 && starts_with(at - 4, "loc(")))
        continue;
      memcpy(at + 1, stand_in, sizeof stand_in - 1);
      renamed = true;
    }
  }
  return renamed;
}

static void restore(Arena *arena, Op op, const char *name, int first_variadic) {
  Builder b = builder_before(arena, op);
  Values operands = operands_from(arena, op, 0);
  bool mixed = false, integers = true;
  for (int i = first_variadic; i < operands.count; i++) {
    Type type = type_of(operands.items[i]);
    mixed |= !SAME(type, type_of(operands.items[first_variadic]));
    integers &= integer_bits(type) == 32 || integer_bits(type) == 64;
  }
  for (int i = first_variadic; mixed && i < operands.count; i++) {
    Value *value = &operands.items[i];
    if (equal(name, "pack"))
      *value = build_value(
          &b, (OpSpec){"kernel.member", VALUES(*value), TYPES(mlirNoneTypeGet(b.context))});
    else if (integers)
      *value = resize(&b, *value, index_type(&b));
  }
  Op restored = build_op(&b, (OpSpec){format(arena, "kernel.%s", name), operands,
                                      types_of(arena, results_of(arena, op)), attrs_of(arena, op),
                                      region_count(op)});
  replace_op(op, results_of(arena, restored));
}

static void restore_variadic_ops(Arena *arena, Op root) {
  Ops ops = ops_in(arena, root, nullptr);
  for (int at = ops.count - 1; at >= 0; at--)
    for (int i = 0; in_dialect(ops.items[at], stand_in) && i < COUNT(variadic_ops); i++)
      if (equal(op_name(ops.items[at]) + sizeof stand_in, variadic_ops[i].name)) {
        restore(arena, ops.items[at], variadic_ops[i].name, variadic_ops[i].first_variadic);
        break;
      }
}

static Location place_in(MlirContext context, const char *name, const char *text, const char *at) {
  unsigned line = 1;
  for (const char *end; (end = memchr(text, '\n', (size_t)(at - text))); text = end + 1)
    line++;
  return mlirLocationFileLineColGet(context, string_ref(name), line, (unsigned)(at - text) + 1);
}

// Finds `kernel.NAME` where an op starts: first on its line, or after `=`.
static void report_unquoted_op(MlirContext context, const char *name, const char *text) {
  char previous = '\n';
  for (const char *at = text; *at; at++) {
    if (starts_with(at, "kernel.") && (previous == '\n' || previous == '=')) {
      int length = (int)strspn(at, "abcdefghijklmnopqrstuvwxyz._");
      (void)fail_at(place_in(context, name, text, at),
                    "kernel ops have only the generic form: write \"%.*s\"(operands) : (types) -> "
                    "type",
                    length, at);
      return;
    }
    if (*at == '\n' || !isspace((unsigned char)*at))
      previous = *at;
  }
  (void)fail_at(place_in(context, name, text, text), "cannot parse this");
}

static Location in_file(Location location, const char *name) {
  if (!mlirLocationIsAFileLineColRange(location) ||
      !equal(mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(location)).data,
             UNNAMED_SOURCE))
    return location;
  return mlirLocationFileLineColGet(mlirLocationGetContext(location), string_ref(name),
                                    (unsigned)mlirLocationFileLineColRangeGetStartLine(location),
                                    (unsigned)mlirLocationFileLineColRangeGetStartColumn(location));
}

static MlirWalkResult name_locations(Op op, void *name) {
  mlirOperationSetLocation(op, in_file(mlirOperationGetLocation(op), name));
  for (int region = 0; region < region_count(op); region++)
    EACH_BLOCK (block, mlirOperationGetRegion(op, region))
      for (int i = 0; i < argument_count(block); i++)
        mlirBlockArgumentSetLocation(argument(block, i),
                                     in_file(mlirValueGetLocation(argument(block, i)), name));
  return MlirWalkResultAdvance;
}

// The C API takes a file name only for text that holds a single op.
static Op parse_module(MlirContext context, const char *name, const char *text) {
  MlirModule module = mlirModuleCreateParse(context, string_ref(text));
  if (IS_NULL(module))
    return (Op){};
  mlirOperationWalk(mlirModuleGetOperation(module), name_locations, (void *)name, MlirWalkPreOrder);
  return mlirModuleGetOperation(module);
}

static MlirLogicalResult notice_error(MlirDiagnostic, void *reported) {
  *(bool *)reported = true;
  return mlirLogicalResultFailure(); // leaves it to the next handler
}

// Gives the last character of the string or comment that starts at `at`, or else `at`.
static const char *skip_quoted(const char *at) {
  if (at[0] == '/' && at[1] == '/')
    return at + strcspn(at, "\r\n") - 1;
  if (*at != '"')
    return at;
  while (at[1] && at[1] != '\n' && *++at != '"')
    at += *at == '\\' && at[1];
  return at;
}

// Parsers and passes recurse, and some take time for each pair of levels.
static Status check_nesting(MlirContext context, const char *name, const char *text) {
  char open[MAX_NESTING];
  int depth = 0;
  for (const char *at = text; *at; at = skip_quoted(at) + 1)
    switch (*at) {
    case '(':
    case '[':
    case '{':
    case '<':
      if (depth == MAX_NESTING)
        return fail_at(place_in(context, name, text, at), "brackets nest more than %d deep",
                       MAX_NESTING);
      open[depth++] = *at;
      break;
    case '>': // or an arrow, or a comparison
      depth -= depth > 0 && open[depth - 1] == '<' && at[-1] != '-';
      break;
    case ')':
    case ']':
    case '}':
      while (depth > 0 && open[--depth] == '<') // which was a comparison
        ;
      break;
    default:
      break;
    }
  return OK;
}

// MLIR takes a NUL for a space, but what comes after one would escape the scans above.
static char *text_of(Arena *arena, MlirContext context, const char *name, MlirStringRef source) {
  char *text = copy_string(arena, source.data, source.length);
  if (is_bytecode(text))
    return text_of_bytecode(arena, context, name, source);
  if (strlen(text) == source.length)
    return text;
  (void)fail_at(place_in(context, name, text, text + strlen(text)),
                "a NUL byte: this is neither UTF-8 text nor MLIR's bytecode");
  return nullptr;
}

Op parse_ir(Arena *arena, MlirContext context, const char *name, const char *bytes, size_t length) {
  char *text = text_of(arena, context, name, mlirStringRefCreate(bytes, length));
  if (!text || check_nesting(context, name, text) != OK)
    return (Op){};
  bool renamed = rename_variadic_ops(arena, text);
  bool allowed = mlirContextGetAllowUnregisteredDialects(context), reported = false;
  mlirContextSetAllowUnregisteredDialects(context, allowed || renamed);
  MlirDiagnosticHandlerID handler =
      mlirContextAttachDiagnosticHandler(context, notice_error, &reported, nullptr);
  Op root = parse_module(context, name, text);
  mlirContextDetachDiagnosticHandler(context, handler);
  mlirContextSetAllowUnregisteredDialects(context, allowed);
  if (IS_NULL(root) && !reported)
    report_unquoted_op(context, name, text);
  if (IS_NULL(root) || !renamed)
    return root;
  restore_variadic_ops(arena, root);
  if (mlirOperationVerify(root))
    return root;
  erase_op(root);
  return (Op){};
}
