// The manifest: the JSON that tells the launcher about kernels and their entries.
#pragma once

#include "lowering/compilation.h"
#include "runtime/signature.h"

// Describes the kernels of `c->module`, from the memref stage on, and from the gpu stage on their
// entries too. The text is ASCII, and is on one line unless `indented`.
Status write_manifest(Compilation *c, bool indented, const char **manifest);

// The one that closes PTX of kopt's, or "".
const char *manifest_in_ptx(Arena *arena, const char *ptx);

// The signature that `kernel` records, from the memref stage on.
Status signature_of(Compilation *c, Op kernel, Signature *signature);

// Where each parameter of `entry` starts in its parameter block, and then where the block ends. A
// pointer marked `llvm.byval` stands for the value itself.
Integers parameter_offsets(Arena *arena, Op entry);
Layout parameter_layout(Arena *arena, Op entry, int index);
// What the manifest says of a parameter at `offset`, as a dictionary.
Attr parameter_description(const Builder *b, Op entry, int index, int64_t offset);
int64_t append_field(Layout *whole, Layout field); // gives its offset; adds no padding after it

const char *kernel_name(Op function); // of the kernel that an entry was made from, or its own
bool fits_slot(Type type);            // whether a launch passes such a value as a scalar

// A signature's arguments as an attribute, and the whole signature as JSON that the caller owns.
Status arguments_attr(Compilation *c, Op kernel, Attr *arguments);
Status signature_json(Compilation *c, Op kernel, json_t **json);
json_t *json_of(Attr attribute); // an empty array for null; null if a string is not UTF-8
