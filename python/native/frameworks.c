// Finds an array's address, shape and stream, by the cheapest way that its type offers.
#include "python/native/dlpack.h"
#include "python/native/native.h"

// As `kopt._frameworks.Access`.
typedef enum Access { BY_NOTHING, BY_EXCHANGE, BY_ATTRIBUTES, BY_BUFFER, BY_DLPACK } Access;

// What is known of one type of array. It lasts, and keeps its objects alive, for good.
typedef struct Framework {
  PyObject *type;
  Access access;
  const DlExchange *exchange;
  PyObject *current_stream; // None, or a function from a device to an object with `ptr`
  int has_lazy_views;
  struct Framework *next;
} Framework;

static Framework *frameworks;
PyObject *helpers;

Status prepare_frameworks(void) {
  return (helpers = PyImport_ImportModule("kopt._frameworks")) ? prepare_cupy() : FAILED;
}

static const DlExchange *exchange_in(PyObject *capsule) {
  if (!PyCapsule_IsValid(capsule, "dlpack_exchange_api"))
    return nullptr;
  const DlExchange *exchange = PyCapsule_GetPointer(capsule, "dlpack_exchange_api");
  while (exchange && exchange->major != 1)
    exchange = exchange->older;
  return exchange && exchange->borrow ? exchange : nullptr;
}

static const Framework *framework_of(PyObject *array) {
  Framework found = {(PyObject *)Py_TYPE(array)};
  for (const Framework *known = frameworks; known; known = known->next)
    if (known->type == found.type)
      return known;
  OWNED *answer =
      PyObject_CallMethod(helpers, "describe", "Oi", found.type, PyObject_CheckBuffer(array));
  PyObject *capsule;
  int access;
  if (!answer || !PyArg_ParseTuple(answer, "iOOp", &access, &capsule, &found.current_stream,
                                   &found.has_lazy_views))
    return nullptr;
  found.exchange = exchange_in(capsule);
  found.access = found.exchange ? BY_EXCHANGE : (Access)access;
  found.next = frameworks;
  Py_INCREF(found.type);
  Py_INCREF(found.current_stream);
  static Arena arena;
  frameworks = NEW(&arena, Framework, 1);
  *frameworks = found;
  return frameworks;
}

Status fail_with(const char *message) {
  PyErr_SetString(PyExc_BufferError, message);
  return FAILED;
}

Status set_rank(View *view, Py_ssize_t rank) {
  view->rank = (int)rank;
  return rank >= 0 && rank <= MAX_VIEW_RANK ? OK : fail_with("it has too many axes");
}

void pack_strides(View *view) {
  int64_t packed = view->dtype.bytes;
  for (int axis = view->rank - 1; axis >= 0; packed *= view->sizes[axis--])
    view->byte_strides[axis] = packed;
}

// ---- DLPack

static Status view_tensor(const DlTensor *tensor, View *view) {
  if (tensor->device_type == DL_CUDA || tensor->device_type == DL_CUDA_MANAGED)
    view->device = tensor->device_id;
  else if (tensor->device_type == DL_CPU || tensor->device_type == DL_CUDA_HOST)
    view->device = CPU_DEVICE;
  else
    return fail_with("its device is neither the CPU nor a CUDA GPU");
  if (tensor->lanes != 1 || tensor->bits % 8)
    return fail_with("its elements are packed");
  TRY(set_rank(view, tensor->rank));
  view->data = tensor->byte_offset ? tensor->data + tensor->byte_offset : tensor->data;
  view->dtype = (Dtype){tensor->code, tensor->bits / 8};
  for (int axis = 0; axis < view->rank; axis++) {
    view->sizes[axis] = tensor->sizes[axis];
    view->byte_strides[axis] = tensor->strides ? tensor->strides[axis] * view->dtype.bytes : 0;
  }
  if (!tensor->strides)
    pack_strides(view);
  return OK;
}

// PyTorch's `conj()` only sets a flag, which DLPack leaves out. Such a tensor is complex, or is the
// imaginary part of one, and then has no stride of one element. Others are spared the question.
static Status check_lazy_view(PyObject *array, const View *view) {
  for (int axis = 0; axis < view->rank; axis++)
    if (view->byte_strides[axis] == view->dtype.bytes && view->dtype.code != DL_COMPLEX)
      return OK;
  OWNED *answer = PyObject_CallMethod(helpers, "check_lazy_view", "(O)", array);
  return answer ? OK : FAILED;
}

static Status view_by_exchange(PyObject *array, View *view) {
  DlTensor tensor;
  return view->framework->exchange->borrow(array, &tensor) ? FAILED : view_tensor(&tensor, view);
}

// The capsule is never marked as used, so its own destructor lets go of the array.
static Status view_by_dlpack(Call *call, PyObject *array, View *view) {
  OWNED *capsule = PyObject_CallMethod(helpers, "export", "(O)", array);
  if (!capsule)
    return FAILED;
  TRY(add_to_list(&call->kept, capsule));
  if (!PyCapsule_IsValid(capsule, "dltensor_versioned")) {
    const DlTensor *tensor = PyCapsule_GetPointer(capsule, "dltensor");
    return tensor ? view_tensor(tensor, view) : FAILED;
  }
  const DlVersionedTensor *versioned = PyCapsule_GetPointer(capsule, "dltensor_versioned");
  if (versioned->major != 1)
    return fail_with("it needs a version of DLPack other than 1");
  view->is_read_only = versioned->flags & (DL_READ_ONLY | DL_IS_COPIED);
  return view_tensor(&versioned->tensor, view);
}

// ---- The buffer protocol

// Gives -1 for numbers in the other byte order, and for Python objects.
static int code_of_format(const char *format) {
  format += *format && strchr("@=<", *format);
  if (strchr(">!O", *format))
    return -1;
  if (format[1])
    return *format == 'Z' ? DL_COMPLEX : DL_OPAQUE;
  if (strchr("bhilqn", *format))
    return DL_INT;
  if (strchr("BHILQNP", *format))
    return DL_UINT;
  if (strchr("efd", *format))
    return DL_FLOAT;
  return *format == '?' ? DL_BOOL : DL_OPAQUE;
}

bool view_buffer(const Py_buffer *buffer, View *view) {
  view->dtype = (Dtype){code_of_format(buffer->format ? buffer->format : "B"), buffer->itemsize};
  if (view->dtype.code < 0 || buffer->ndim > MAX_VIEW_RANK)
    return false;
  view->data = buffer->buf;
  view->device = CPU_DEVICE;
  view->rank = buffer->ndim;
  view->is_read_only = buffer->readonly;
  for (int axis = 0; axis < view->rank; axis++) {
    view->sizes[axis] = buffer->shape[axis];
    view->byte_strides[axis] = buffer->strides ? buffer->strides[axis] : 0;
  }
  if (!buffer->strides)
    pack_strides(view);
  return true;
}

// The memoryview stops the owner from resizing while the kernel runs.
static Status view_by_buffer(Call *call, PyObject *array, View *view) {
  OWNED *held = PyMemoryView_FromObject(array);
  Py_buffer buffer;
  if (!held || add_to_list(&call->kept, held) != OK ||
      PyObject_GetBuffer(held, &buffer, PyBUF_RECORDS_RO))
    return FAILED;
  bool is_viewed = view_buffer(&buffer, view);
  PyBuffer_Release(&buffer);
  return is_viewed ? OK
                   : fail_with("its dtype is big-endian or holds objects, or it has too many axes");
}

// ---- Any array

static Status view_by_access(Call *call, PyObject *array, View *view) {
  switch (view->framework->access) {
  case BY_EXCHANGE:
    return view_by_exchange(array, view);
  case BY_ATTRIBUTES:
    return view_cupy_array(array, view);
  case BY_BUFFER:
    return view_by_buffer(call, array, view);
  default:
    return view_by_dlpack(call, array, view);
  }
}

Status view_array(Call *call, const Layout *layout, PyObject *array, View *view) {
  const Framework *framework = view->framework = framework_of(array);
  if (!framework || framework->access == BY_NOTHING)
    return refuse_type(call, layout, array, "an array");
  view->is_read_only = false;
  if (view_by_access(call, array, view) != OK ||
      (framework->has_lazy_views && check_lazy_view(array, view) != OK))
    return refuse(call, layout, "cannot be used in place");
  return OK;
}

// ---- Streams

static Status current_stream(const Framework *framework, int device, void **stream) {
  if (framework->exchange)
    return framework->exchange->current_stream(DL_CUDA, device, stream) ? FAILED : OK;
  OWNED *number = PyLong_FromLong(device);
  OWNED *current =
      number ? PyObject_CallFunctionObjArgs(framework->current_stream, number, nullptr) : nullptr;
  return current ? read_stream(current, stream) : FAILED;
}

// The default stream is both 0 and CU_STREAM_LEGACY.
static intptr_t stream_number(const void *stream) { return stream ? (intptr_t)stream : 1; }

Status adopt_stream(Call *call, const Layout *layout, PyObject *array, const View *view) {
  const Framework *framework = view->framework;
  if (!framework->exchange && framework->current_stream == Py_None)
    return add_to_list(&call->foreign, array);
  if (call->is_stream_given || framework == call->stream_framework)
    return OK;
  void *stream;
  if (current_stream(framework, view->device, &stream) != OK)
    return refuse(call, layout, "has no current stream");
  if (call->stream_from && stream_number(stream) != stream_number(call->stream))
    return refuse(call, layout, "and %s come from frameworks whose current streams differ",
                  call->stream_from->label);
  call->stream = stream;
  call->stream_from = layout;
  call->stream_framework = framework;
  return OK;
}

// They were exported for the default stream, before the call's was known.
Status order_foreign_arrays(const Call *call) {
  if (!call->foreign || stream_number(call->stream) == 1)
    return OK;
  for (Py_ssize_t i = 0; i < PyList_Size(call->foreign); i++) {
    OWNED *capsule = PyObject_CallMethod(helpers, "export", "On", PyList_GetItem(call->foreign, i),
                                         stream_number(call->stream));
    if (!capsule)
      return FAILED;
  }
  return OK;
}
