// One input on its way to GPU code: its options, its IR, and what there is to say about it.
#pragma once

#include "dialects/kernel.h"

typedef enum Stage {
  STAGE_SOURCE,
  STAGE_KERNEL,
  STAGE_MEMREF,
  STAGE_GPU,
  STAGE_NVVM,
  STAGE_LLVM,
  STAGE_PTX,
  STAGE_CUBIN,
  STAGE_MANIFEST,
  STAGE_HEADER, // these three are for a user's program to link
  STAGE_C,
  STAGE_OBJECT,
} Stage;

const char *stage_name(Stage stage);
bool stage_named(const char *name, Stage *stage);

enum { MAX_COPIES = 64 }; // of the logical threads in a tile

// Choices that replace the cost model's. A zero leaves one to it.
typedef struct Tuning {
  int tile[3];    // the logical threads of one physical thread
  int repeats;    // of that tile along x, a block's width apart
  int threads[3]; // of a physical block, where kopt is free to choose it
  int turns;      // that a long loop takes at a time
  int registers;  // that ptxas may take
  int band;       // the rows of blocks that run through all of z together
} Tuning;

bool is_valid_tuning(const Tuning *tuning);
bool is_empty_tuning(const Tuning *tuning);

typedef LIST(const struct Plugin *) Plugins;

// A zero field means "as the input records, or else the default". A field that points to
// something must be named in cache_key.c.
typedef struct Options {
  const char *arch;
  int max_ptx_version; // of the driver that will load the code, such as 90; 0 if unknown
  bool untuned;        // -O0
  bool no_fp_contract;
  bool line_info;
  bool check;     // --check, which implies -O0
  bool quick_jit; // LLVM does not optimise what runs on this machine
  Tuning tuning;
  Strings bitcode; // files to link into device code
  Plugins plugins;
  bool allow_unregistered_dialects;
  bool uses_cache;  // an executable reads and writes the disk cache
  bool verify_each; // after every pass, and not only the input
  // Called after each pass.
  void (*after_pass)(void *context, const char *pass, Op module, double seconds);
  void *after_pass_context;
} Options;

typedef enum Severity {
  SEVERITY_ERROR,
  SEVERITY_WARNING,
  SEVERITY_NOTE,     // adds to the diagnostic before it
  SEVERITY_REMARK,   // from upstream, or from a pass that prints an analysis
  SEVERITY_DECLINED, // an optimisation that did not apply, and why
  SEVERITY_DECIDED,  // one that did, or another decision, and why
} Severity;

typedef struct Diagnostic {
  Severity severity;
  const char *file; // null if there is no place
  int line, column;
  const char *message;
  const char *function; // for SEVERITY_DECLINED and SEVERITY_DECIDED: the entry that it is about
} Diagnostic;

// A launch to make a tuned variant for.
typedef struct Sample {
  const char *kernel;
  const int64_t *slots;
} Sample;

// Which entries `make-variants` makes.
typedef struct Request {
  bool only_samples; // neither the untuned entries nor the typical variants
  int first_number;  // of the tuned variants, less one
  LIST(Sample) samples;
  Strings prefers; // of their variants, from the start
} Request;

typedef struct Compilation {
  Arena *arena; // for the facts, plans and strings of passes
  Arena own;    // for what lasts as long as the compilation
  MlirContext context;
  KernelDialect dialect;
  Options options;
  Request request;
  Map signatures; // that `signature_of` has read, by the attribute of their arguments
  Tuning chosen;  // for the last tuned variant that was made

  const char *source_name;
  const char *source; // ends in a NUL
  size_t source_length;
  Stage stage;
  Op module; // null if the input is LLVM IR or PTX

  const char *pass_options; // of the pass that is running, such as "tile=4,1,2"
  LIST(Diagnostic) diagnostics;
} Compilation;

Compilation *create_compilation(Options options);
void destroy_compilation(Compilation *c);

// Reads MLIR as text or bytecode, or the LLVM IR or PTX that kopt printed, and verifies it.
Status read_source(Compilation *c, const char *name, const char *bytes, size_t length);
Status verify_module(Compilation *c);

// Writes the stage and the options into the module, so that its printed form can resume.
void record_stage(Compilation *c, Stage stage);

PRINTF(4) void report(Compilation *c, Severity severity, Op op, const char *format, ...);
PRINTF(2) Status fail_compilation(Compilation *c, const char *format, ...); // with no place

// "FILE:LINE:COL", or "" if `location` names no place.
const char *location_text(Arena *arena, Location location);
// The place in a file that `location` stands for, as a diagnostic with no message.
Diagnostic place_of(Location location);

// Routes MLIR's diagnostics into `c->diagnostics`.
void collect_diagnostics(Compilation *c);
