#include "tools/session.h"

#include "support/files.h"
#include "tools/expectations.h"

#include <stdio.h>

void print_ir(const Printing *printing, Op op, Text *out) {
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsEnableDebugInfo(flags, printing->debug_info, printing->pretty_debug_info);
  if (printing->generic)
    mlirOpPrintingFlagsPrintGenericOpForm(flags);
  if (printing->local_scope)
    mlirOpPrintingFlagsUseLocalScope(flags);
  if (printing->names_from_locations)
    mlirOpPrintingFlagsPrintNameLocAsPrefix(flags);
  if (printing->skip_regions)
    mlirOpPrintingFlagsSkipRegions(flags);
  if (printing->largest_elements >= 0)
    mlirOpPrintingFlagsElideLargeElementsAttrs(flags, printing->largest_elements);
  mlirOperationPrintWithFlags(op, flags, append_to_text, out);
  mlirOpPrintingFlagsDestroy(flags);
  append(out, "\n");
}

void record_time(Session *session, const char *name, double seconds) {
  EACH (timing, session->timings)
    if (equal(timing->name, name)) {
      timing->seconds += seconds;
      return;
    }
  PUSH(session->command->arena, session->timings, {name, seconds});
}

static void print_timings(const Session *session) {
  double total = seconds_now() - session->start, rest = total;
  fputs("Execution time report\n", stderr);
  EACH (timing, session->timings) {
    fprintf(stderr, "%10.3f ms %5.1f%%  %s\n", 1e3 * timing->seconds, 100 * timing->seconds / total,
            timing->name);
    rest -= timing->seconds;
  }
  fprintf(stderr, "%10.3f ms %5.1f%%  Rest\n%10.3f ms 100.0%%  Total\n", 1e3 * rest,
          100 * rest / total, 1e3 * total);
}

static void after_pass(void *context, const char *pass, Op module, double seconds) {
  Session *session = context;
  const Command *command = session->command;
  record_time(session, pass, seconds);
  if (!command->print_after_all && !is_listed(command->print_after, pass))
    return;
  Arena scratch = {};
  Text text = {.arena = &scratch};
  append(&text, "// -----// IR Dump After %s //----- //\n", pass);
  print_ir(&command->printing, module, &text);
  fputs(text.data, stderr);
  arena_free(&scratch);
}

static bool reads_stdin(const Command *command) {
  return !command->input || equal(command->input, "-");
}

static const char *input_name(const Command *command) {
  return reads_stdin(command) ? "<stdin>" : command->input;
}

Status load_input(const Command *command, Text *source) {
  *source = (Text){.arena = command->arena};
  Error error;
  if (load_file(reads_stdin(command) ? "-" : command->input, source, &error) != OK)
    return print_error("%s", error.message);
  return OK;
}

Status save_output(const Command *command, Text out) {
  Error error;
  if (save_file(command->arena, command->output, (Bytes){out.data, out.length}, &error) != OK)
    return print_error("%s", error.message);
  return OK;
}

Status begin_session(Session *session, const Command *command, const char *source, size_t length) {
  *session = (Session){.command = command, .start = seconds_now()};
  Options options = command->options;
  options.after_pass = after_pass;
  options.after_pass_context = session;
  Compilation *c = session->compilation = create_compilation(options);
  TRY(read_source(c, input_name(command), source, length));
  record_time(session, "Parser", seconds_now() - session->start);
  if (command->passes.count == 0)
    return OK;
  if (IS_NULL(c->module))
    return fail_compilation(c, "%s is at the %s stage, and passes run only on MLIR", c->source_name,
                            stage_name(c->stage));
  return run_pass_steps(c, command->passes, c->module);
}

Status end_session(Session *session, Status status, bool is_last) {
  const Command *command = session->command;
  Compilation *c = session->compilation;
  bool has_error = false;
  EACH (diagnostic, c->diagnostics)
    has_error |= diagnostic->severity == SEVERITY_ERROR;
  if (status != OK && !has_error)
    status = fail_compilation(c, "cannot compile %s, and no pass says why", c->source_name);
  Diagnostics diagnostics = visible_diagnostics(c, 0, command->remarks, command->decisions);
  if (command->verify_diagnostics) {
    status = check_expectations(c, diagnostics, command->only_expected);
  } else {
    EACH (diagnostic, diagnostics)
      print_diagnostic(c, diagnostic);
  }
  if (command->timing)
    print_timings(session);
  // Tearing down only costs time when the process is about to end, but a leak checker needs it.
  if (!is_last || __has_feature(address_sanitizer))
    destroy_compilation(c);
  return status;
}
