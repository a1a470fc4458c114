// The child answers with the text, or with a NUL and then the first error that the reader gave.
#include "dialects/bytecode.h"

#include "support/child_process.h"

#include <llvm-c/ErrorHandling.h>
#include <mlir-c/Diagnostics.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct Reading {
  MlirContext context;
  MlirStringRef bytecode;
} Reading;

bool is_bytecode(const char *text) { return starts_with(text, "ML\xEFR"); }

static MlirLogicalResult keep_first_error(MlirDiagnostic diagnostic, void *pointer) {
  Text *answer = pointer;
  if (answer->length == 0 && mlirDiagnosticGetSeverity(diagnostic) == MlirDiagnosticError) {
    append_bytes(answer, "", 1);
    mlirDiagnosticPrint(diagnostic, append_to_text, answer);
  }
  return mlirLogicalResultSuccess();
}

static void end_child(const char *) { _exit(EXIT_FAILURE); }

static void read_and_print(void *pointer, Text *answer) {
  const Reading *reading = pointer;
  LLVMResetFatalErrorHandler();
  LLVMInstallFatalErrorHandler(end_child);
  mlirContextAttachDiagnosticHandler(reading->context, keep_first_error, answer, nullptr);
  MlirModule module = mlirModuleCreateParse(reading->context, reading->bytecode);
  if (IS_NULL(module))
    return;
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsEnableDebugInfo(flags, true, false);
  mlirOpPrintingFlagsPrintGenericOpForm(flags);
  Text text = {answer->arena};
  mlirOperationPrintWithFlags(mlirModuleGetOperation(module), flags, append_to_text, &text);
  // Damage can make what no text stands for, and an error in this text would name no real place.
  if (!IS_NULL(mlirModuleCreateParse(reading->context, string_ref(text.data))))
    *answer = text;
}

char *text_of_bytecode(Arena *arena, MlirContext context, const char *name,
                       MlirStringRef bytecode) {
  enum { SPARE_BYTES = 512 << 20, BYTES_PER_BYTE = 256, SECONDS_PER_MEBIBYTE = 10 };
  ChildWork work = {read_and_print, &(Reading){context, bytecode},
                    .spare_bytes = SPARE_BYTES + BYTES_PER_BYTE * bytecode.length,
                    .seconds = SECONDS_PER_MEBIBYTE * (1 + (unsigned)(bytecode.length >> 20))};
  Text answer = {arena};
  Error error;
  const char *cause = error.message;
  if (run_in_child(work, &answer, &error) == OK) {
    if (answer.data && *answer.data)
      return answer.data;
    cause = answer.data ? answer.data + 1 : "it is damaged";
  }
  (void)fail_at(mlirLocationUnknownGet(context), "cannot read the bytecode in '%s': %s", name,
                cause);
  return nullptr;
}
