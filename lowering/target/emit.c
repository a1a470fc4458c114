// The stages past MLIR. The llvm and ptx stages carry the manifest, which names the target, so that
// each can be fed back in.
#include "lowering/embed/embed.h"
#include "lowering/pipeline.h"
#include "lowering/target/availability.h"
#include "lowering/target/device_code.h"
#include "lowering/target/manifest.h"
#include "lowering/target/targets.h"
#include "lowering/target/toolkit.h"
#include "runtime/entry.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static const char manifest_metadata[] = "kopt.manifest";
static const char manifest_comment[] = "\n// kopt.manifest: ";

static void attach_manifest(DeviceCode *code, const char *manifest) {
  LLVMMetadataRef text = LLVMMDStringInContext2(code->context, manifest, strlen(manifest));
  LLVMMetadataRef node = LLVMMDNodeInContext2(code->context, &text, 1);
  LLVMAddNamedMetadataOperand(code->module, manifest_metadata,
                              LLVMMetadataAsValue(code->context, node));
}

static const char *attached_manifest(DeviceCode *code) {
  LLVMValueRef node, text;
  if (LLVMGetNamedMetadataNumOperands(code->module, manifest_metadata) != 1)
    return "";
  LLVMGetNamedMetadataOperands(code->module, manifest_metadata, &node);
  if (LLVMGetMDNodeNumOperands(node) != 1)
    return "";
  LLVMGetMDNodeOperands(node, &text);
  unsigned length = 0;
  const char *bytes = text ? LLVMGetMDString(text, &length) : nullptr;
  return bytes ? copy_string(code->compilation->arena, bytes, length) : "";
}

// Inline assembly, which comes before it, may hold any comment.
const char *manifest_in_ptx(Arena *arena, const char *ptx) {
  const char *start = "";
  while ((ptx = strstr(ptx, manifest_comment)))
    start = ptx += strlen(manifest_comment);
  return copy_string(arena, start, strcspn(start, "\r\n"));
}

// The manifest of an input at the llvm or ptx stage, on one line.
static Status find_manifest(Compilation *c, const char **manifest) {
  if (c->stage == STAGE_PTX) {
    *manifest = manifest_in_ptx(c->arena, c->source);
    return OK;
  }
  DeviceCode code;
  bool parsed = open_device_code(c, &code) == OK &&
                parse_device_code(&code, c->source, c->source_length) == OK;
  *manifest = parsed ? attached_manifest(&code) : "";
  close_device_code(&code);
  return parsed ? OK : FAILED;
}

// Takes the target from the input's manifest, and gives the manifest as `--emit` prints it.
static Status resume(Compilation *c, const char **indented) {
  const char *line;
  TRY(find_manifest(c, &line));
  json_t *manifest = nullptr;
  Error error;
  if (*line && parse_manifest(line, &manifest, &error) != OK)
    return fail_compilation(c, "%s has no valid kopt.manifest: %s", c->source_name, error.message);
  const char *arch = json_string_value(json_object_get(manifest, "arch"));
  const Target *target = find_target(arch ? arch : "", &(Error){});
  char *text = json_dumps(manifest, JSON_INDENT(2) | JSON_ENSURE_ASCII);
  *indented = format(c->arena, "%s", text ? text : "");
  free(text);
  json_decref(manifest);
  if (!target)
    return fail_compilation(c,
                            "%s has no valid kopt.manifest: only the LLVM IR and PTX that kopt "
                            "printed can be fed back in",
                            c->source_name);
  if (c->options.arch && target_of(c) != target)
    return fail_compilation(c, "%s was compiled for %s, not for %s", c->source_name, target->name,
                            c->options.arch);
  c->options.arch = target->name;
  return OK;
}

static Ops device_symbols(Compilation *c) {
  Ops symbols = {};
  Op device = device_module(c->module);
  if (!IS_NULL(device))
    EACH_OP (op, region_block(device, 0))
      PUSH(c->arena, symbols, op);
  return symbols;
}

static Status check_nvvm_stage(Compilation *c, const char **manifest) {
  TRY(write_manifest(c, false, manifest));
  TRY(check_availability(c, c->module));
  return check_wide_atomics(c);
}

static Status make_llvm_ir(DeviceCode *code) {
  TRY(translate_device_code(code, device_symbols(code->compilation)));
  return link_device_code(code);
}

static Status print_llvm_stage(DeviceCode *code, Text *out) {
  const char *manifest;
  TRY(check_nvvm_stage(code->compilation, &manifest));
  TRY(make_llvm_ir(code));
  TRY(optimize_device_code(code));
  attach_manifest(code, manifest);
  append(out, "%s", print_device_code(code));
  return OK;
}

static Status make_ptx(DeviceCode *code, Text *out, const char **manifest) {
  Compilation *c = code->compilation;
  if (c->stage == STAGE_LLVM) {
    TRY(parse_device_code(code, c->source, c->source_length));
    *manifest = attached_manifest(code);
    return generate_ptx(code, out);
  }
  TRY(check_nvvm_stage(c, manifest));
  if (compile_in_parts(code, device_symbols(c), out))
    return OK;
  TRY(make_llvm_ir(code));
  return optimize_to_ptx(code, out);
}

static Status print_ptx_stage(DeviceCode *code, Text *out) {
  const char *manifest;
  TRY(make_ptx(code, out, &manifest));
  append(out, "%s%s\n", manifest_comment, manifest);
  return OK;
}

static Status emit_text(Compilation *c, Stage stage, Text *out) {
  if (c->stage == stage) {
    append_bytes(out, c->source, c->source_length);
    return OK;
  }
  DeviceCode code;
  Status status = open_device_code(c, &code);
  if (status == OK)
    status = stage == STAGE_LLVM ? print_llvm_stage(&code, out) : print_ptx_stage(&code, out);
  close_device_code(&code);
  return status;
}

Status emit_code(Compilation *c, Stage stage, Text *out) {
  if (stage >= STAGE_HEADER)
    return emit_embedded(c, stage, (EmbedOptions){}, out);
  const char *manifest = nullptr;
  if (c->stage > stage)
    return lower_to(c, stage); // which refuses
  TRY(IS_NULL(c->module) ? resume(c, &manifest) : lower_device_code(c));
  if (stage == STAGE_MANIFEST) {
    if (!manifest)
      TRY(write_manifest(c, true, &manifest));
    append(out, "%s\n", manifest);
    return OK;
  }
  if (stage != STAGE_CUBIN)
    return emit_text(c, stage, out);
  Text ptx = {.arena = c->arena};
  TRY(emit_text(c, STAGE_PTX, &ptx));
  return assemble_ptx(c, ptx.data, out);
}
