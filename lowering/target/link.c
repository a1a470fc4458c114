// Makes device code whole: links the user's bitcode and libdevice, and hides all but the entries.
#include "lowering/convert/math_functions.h"
#include "lowering/target/device_code.h"
#include "lowering/target/toolkit.h"
#include "runtime/check_report.h"

#include <ctype.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <string.h>

static bool is_entry(LLVMValueRef value) {
  return LLVMIsAFunction(value) && LLVMGetFunctionCallConv(value) == LLVMPTXKernelCallConv;
}

// The library is read lazily, and only what the module uses is taken from it.
static Status link_library(DeviceCode *code, const char *path) {
  Compilation *c = code->compilation;
  LLVMMemoryBufferRef buffer;
  LLVMModuleRef library;
  char *message;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message))
    return fail_compilation(c, "cannot read %s: %s", path, take_message(c->arena, message));
  if (LLVMGetBitcodeModuleInContext2(code->context, buffer, &library))
    return fail_compilation(c, "%s is not LLVM bitcode: %s", path, code->error);
  const char *triple = format(c->arena, "%s", LLVMGetTarget(library));
  if (*triple && !starts_with(triple, "nvptx")) {
    LLVMDisposeModule(library);
    return fail_compilation(c, "%s is bitcode for %s, not for " NVPTX_TRIPLE, path, triple);
  }
  LLVMSetTarget(library, NVPTX_TRIPLE);
  LLVMSetDataLayout(library, LLVMGetDataLayoutStr(code->module));
  EACH_FUNCTION (function, library)
    if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage)
      LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
  if (LLVMLinkModules2(code->module, library))
    return fail_compilation(c, "cannot link %s: %s", path, code->error);
  return OK;
}

static bool is_missing(LLVMValueRef value) {
  static const char *const from_driver[] = {"vprintf", "__assertfail", "malloc", "free",
                                            "__nvvm_reflect"};
  if (!LLVMIsDeclaration(value) || !LLVMGetFirstUse(value) ||
      starts_with(llvm_name(value), "llvm."))
    return false;
  for (int i = 0; i < COUNT(from_driver); i++)
    if (equal(llvm_name(value), from_driver[i]))
      return false;
  return LLVMGetPointerAddressSpace(LLVMTypeOf(value)) != SPACE_SHARED;
}

static const char *first_missing(LLVMModuleRef module, const char *prefix) {
  EACH_FUNCTION (function, module)
    if (is_missing(function) && starts_with(llvm_name(function), prefix))
      return llvm_name(function);
  EACH_GLOBAL (global, module)
    if (is_missing(global) && starts_with(llvm_name(global), prefix))
      return llvm_name(global);
  return nullptr;
}

static int count_definitions(LLVMModuleRef module) {
  int count = 0;
  EACH_FUNCTION (function, module)
    count += !LLVMIsDeclaration(function);
  return count;
}

// The files may use each other in any order.
static Status link_user_bitcode(DeviceCode *code) {
  int before;
  do {
    before = count_definitions(code->module);
    EACH (path, code->compilation->options.bitcode)
      TRY(link_library(code, *path));
  } while (count_definitions(code->module) > before && first_missing(code->module, ""));
  return OK;
}

static Status link_libdevice(DeviceCode *code) {
  Compilation *c = code->compilation;
  const char *needed = first_missing(code->module, LIBDEVICE_PREFIX);
  if (!needed)
    return OK;
  const char *path = find_libdevice(c->arena);
  if (path)
    return link_library(code, path);
  const char *op = op_for_function(c->arena, needed);
  return fail(first_use_of(c, needed),
              "'%s' needs NVIDIA's libdevice, which was not found: " HOW_TO_GET_TOOLKIT,
              op ? op : needed);
}

// A PTX name is a letter, then letters, digits, `_` and `$`. The suffix keeps a name apart from
// PTX's own words and from the names that LLVM derives for parameters.
static void hide(Arena *arena, LLVMValueRef value) {
  if (LLVMIsDeclaration(value) || is_entry(value) || starts_with(llvm_name(value), "llvm.") ||
      equal(llvm_name(value), CHECK_REPORT))
    return;
  LLVMSetLinkage(value, LLVMInternalLinkage);
  const char *old = llvm_name(value);
  char *name = format(arena, "%s%s$", isdigit((unsigned char)*old) || !*old ? "_" : "", old);
  for (char *at = name; at[1]; at++)
    if (*at < 0 || !isalnum(*at))
      *at = '_';
  LLVMSetValueName2(value, name, strlen(name));
}

Status link_device_code(DeviceCode *code) {
  Compilation *c = code->compilation;
  // Any function may hold a barrier or a shuffle, so LLVM must not copy a call into branches.
  EACH_FUNCTION (function, code->module)
    if (!LLVMIsDeclaration(function))
      add_attribute(function, LLVMAttributeFunctionIndex, "convergent");
  TRY(link_user_bitcode(code));
  TRY(link_libdevice(code));
  const char *missing = first_missing(code->module, "");
  if (missing)
    return fail(first_use_of(c, missing),
                "'%s' is not defined in device code: give it a body, or link bitcode that has it",
                missing);
  EACH_FUNCTION (function, code->module)
    hide(c->arena, function);
  EACH_GLOBAL (global, code->module)
    hide(c->arena, global);
  return OK;
}
