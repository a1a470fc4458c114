// What the parts of the extension `kopt._native` share. A function that fails has set an exception.
#pragma once

#define Py_LIMITED_API 0x030B0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "include/kopt.h"
#include "support/arena.h"

#include <string.h>

// A reference that is dropped at the end of its scope.
static inline void drop_reference(PyObject **object) { Py_XDECREF(*object); }
#define OWNED [[gnu::cleanup(drop_reference)]] PyObject

#define WITHOUT_GIL(call)                                                                          \
  ({                                                                                               \
    PyThreadState *thread_ = PyEval_SaveThread();                                                  \
    auto outcome_ = (call);                                                                        \
    PyEval_RestoreThread(thread_);                                                                 \
    outcome_;                                                                                      \
  })

enum { NO_DEVICE = -2, CPU_DEVICE = -1 }; // a GPU has its CUDA ordinal

// ---- extension.c

extern PyObject *error_type;
// Raises `kopt.Error` with the library's last message, and gives null.
PyObject *raise_library_error(void);
PyObject *decode_text(const char *text);

// ---- compile.c

typedef struct Compiled {
  kopt_module *module;
  kopt_device *device;
} Compiled;

const Compiled *compiled_in(PyObject *capsule);
PyObject *compile_source(PyObject *, PyObject *arguments);
PyObject *emit_stage(PyObject *, PyObject *arguments);
PyObject *take_diagnostics(PyObject *, PyObject *capsule);
PyObject *module_manifest(PyObject *, PyObject *capsule);
PyObject *function_signature(PyObject *, PyObject *arguments);

// ---- layout.c. A call's values are written into one frame of bytes, as `kopt._layout` plans it.

typedef enum Form {
  FORM_GROUP,  // a tuple or a struct
  FORM_REPEAT, // a vector or an LLVM array
  FORM_INTEGER,
  FORM_FLOAT,
  FORM_COMPLEX,
  FORM_POINTER,
  FORM_ARRAY, // a kopt_array, then its sizes, then its strides
  FORM_OPAQUE
} Form;

typedef struct Layout {
  Form form;
  const char *label, *type;
  Py_ssize_t offset, bytes, alignment; // the offset counts from the enclosing value
  Py_ssize_t count;                    // of its members; for an array, its rank
  int bits;                            // of an integer, or of a float's fraction
  int sign;                            // of an integer: 's', 'u', or 'i' if it is signless
  unsigned dtypes;                     // a bit for each DLPack type code that can hold it
  int is_written;
  struct Layout *fields; // a repeat, a complex number or an array has one: its element
} Layout;

Status read_layout(Arena *arena, PyObject *planned, Layout *layout);

static inline const Layout *member_of(const Layout *layout, Py_ssize_t index) {
  return layout->fields + (layout->form == FORM_GROUP ? index : 0);
}

static inline Py_ssize_t member_offset(const Layout *layout, Py_ssize_t index) {
  return layout->form == FORM_GROUP ? layout->fields[index].offset : index * layout->fields->bytes;
}

// ---- call.c

// A kernel or a host function, on whichever devices it has met.
typedef struct Callee Callee;

// What one call has learnt from its arguments so far.
typedef struct Call {
  const Callee *callee;
  bool takes_host_arrays; // on any device
  int device;
  const Layout *device_from; // null if the caller chose the device
  void *stream;
  bool is_stream_given;
  const Layout *stream_from;
  const struct Framework *stream_framework;
  const Layout *address; // a pointer that came as a number, and so says nothing of its device
  PyObject *kept;        // null, or a list of what must outlive the call
  PyObject *foreign;     // null, or a list of GPU arrays whose framework has no current stream
} Call;

// The callee's name, and the exception that is pending if any, join the message. `pattern` is for
// PyUnicode_FromFormat.
Status refuse(const Call *call, const Layout *argument, const char *pattern, ...);
Status refuse_type(const Call *call, const Layout *argument, PyObject *value, const char *wanted);
Status add_to_list(PyObject **list, PyObject *item);

typedef struct Launch {
  kopt_config config;
  int device;
  bool is_stream_given;
} Launch;

PyObject *new_callee(PyObject *, PyObject *arguments);
PyObject *invoke(PyObject *capsule, const Launch *launch, PyObject *const *values, Py_ssize_t count,
                 PyObject *names);

// ---- kernel.c

PyObject *new_kernel_type(void);
PyObject *bind_launch(PyObject *, PyObject *arguments);

// ---- values.c

Status write_value(Call *call, const Layout *layout, PyObject *value, char *to);
PyObject *read_value(const Layout *layout, const char *from);
// An empty tuple has no parameter, so a signature does not show those that come last.
bool is_empty_tuple(PyObject *value);

// ---- numbers.c

Status write_integer(const Call *call, const Layout *layout, PyObject *value, char *to);
Status write_float(const Call *call, const Layout *layout, double number, char *to);
PyObject *read_integer(const Layout *layout, const char *from);
double read_float(const Layout *layout, const char *from);

// ---- arrays.c

Status write_array(Call *call, const Layout *layout, PyObject *value, char *to);
Status write_array_address(Call *call, const Layout *layout, PyObject *value, char *to);
// Copies a host array that already has the bytes of a vector or an LLVM array.
bool copy_packed_array(const Layout *layout, PyObject *value, char *to);

// ---- frameworks.c

enum { MAX_VIEW_RANK = 32 };

typedef struct Dtype {
  int code; // DLPack's
  Py_ssize_t bytes;
} Dtype;

// Any framework's array.
typedef struct View {
  char *data;
  int device, rank;
  Dtype dtype;
  bool is_read_only;
  const struct Framework *framework;
  int64_t sizes[MAX_VIEW_RANK], byte_strides[MAX_VIEW_RANK];
} View;

extern PyObject *helpers; // the module `kopt._frameworks`
Status prepare_frameworks(void);
Status fail_with(const char *message);
Status set_rank(View *view, Py_ssize_t rank);
void pack_strides(View *view);
Status view_array(Call *call, const Layout *layout, PyObject *array, View *view);
bool view_buffer(const Py_buffer *buffer, View *view);
// Makes the current stream of a GPU array's framework the call's.
Status adopt_stream(Call *call, const Layout *layout, PyObject *array, const View *view);
Status order_foreign_arrays(const Call *call);

// ---- cupy.c

Status prepare_cupy(void);
Status view_cupy_array(PyObject *array, View *view);
Status read_stream(PyObject *stream, void **handle); // from its `ptr`
