// The public host functions of a module, and a uniform way to call them from C.
#pragma once

#include "lowering/compilation.h"
#include "runtime/host_calls.h"
#include "runtime/signature.h"

typedef struct HostEntry {
  const char *name;
  const char *obstacle; // why C cannot call it; null if it can
  Signature parameters, results;
  Integers offsets;   // that each parameter's type declares, or 0
  const char *symbol; // of its HostCall
} HostEntry;
typedef LIST(HostEntry) HostEntries;

// Requires the memref stage, where host code still has its launches, or a later one. What the list
// points to lasts as long as the compilation.
Status list_host_functions(Compilation *c, HostEntries *entries);

// Adds a HostCall for each that has no obstacle.
void add_host_calls(Compilation *c, HostEntries entries);
