// Reads CuPy's arrays by their attributes, since its `__dlpack__` allocates and asks the driver
// about the pointer.
#include "python/native/native.h"

// Looking an attribute up takes longer than reading it, so it keeps the getter of the first type
// that it meets, if that is written in C.
typedef struct Attribute {
  const char *text;
  PyObject *name, *type, *getter;
  bool is_looked_up;
} Attribute;

enum { DATA, POINTER, DEVICE, DTYPE, RANK, SIZE, SHAPE, STRIDES, IS_PACKED, STREAM };
static Attribute attributes[] = {
    [DATA] = {"data"},   [POINTER] = {"ptr"},     [DEVICE] = {"device_id"},
    [DTYPE] = {"dtype"}, [RANK] = {"ndim"},       [SIZE] = {"size"},
    [SHAPE] = {"shape"}, [STRIDES] = {"strides"}, [IS_PACKED] = {"_c_contiguous"},
    [STREAM] = {"ptr"}};
static PyObject *known_dtypes;
static descrgetfunc call_getter;

Status prepare_cupy(void) {
  for (int i = 0; i < COUNT(attributes); i++)
    if (!(attributes[i].name = PyUnicode_InternFromString(attributes[i].text)))
      return FAILED;
  call_getter = (descrgetfunc)PyType_GetSlot(&PyGetSetDescr_Type, Py_tp_descr_get);
  return (known_dtypes = PyDict_New()) ? OK : FAILED;
}

static void look_up(Attribute *attribute, PyTypeObject *type) {
  attribute->is_looked_up = true;
  OWNED *getter = PyObject_GetAttr((PyObject *)type, attribute->name);
  if (!getter) {
    PyErr_Clear();
  } else if (Py_IS_TYPE(getter, &PyGetSetDescr_Type) &&
             PyType_GetSlot(type, Py_tp_getattro) == (void *)PyObject_GenericGetAttr) {
    attribute->type = Py_NewRef((PyObject *)type);
    attribute->getter = Py_NewRef(getter);
  }
}

static PyObject *get(PyObject *object, int which) {
  Attribute *attribute = &attributes[which];
  if ((PyObject *)Py_TYPE(object) == attribute->type)
    return call_getter(attribute->getter, object, attribute->type);
  if (!attribute->is_looked_up)
    look_up(attribute, Py_TYPE(object));
  return PyObject_GetAttr(object, attribute->name);
}

static Status to_number(PyObject *value, int64_t *number) {
  *number = value ? PyLong_AsSsize_t(value) : -1;
  return *number == -1 && PyErr_Occurred() ? FAILED : OK;
}

static Status read_number(PyObject *object, int which, int64_t *number) {
  OWNED *value = get(object, which);
  return to_number(value, number);
}

Status read_stream(PyObject *stream, void **handle) {
  int64_t number;
  TRY(read_number(stream, STREAM, &number));
  *handle = (void *)number;
  return OK;
}

static Status read_dtype(PyObject *dtype, Dtype *found) {
  static PyObject *last;
  static Dtype last_found;
  if (dtype == last) {
    *found = last_found;
    return OK;
  }
  OWNED *answer = Py_XNewRef(PyDict_GetItem(known_dtypes, dtype));
  if (!answer && (!(answer = PyObject_CallMethod(helpers, "dtype_code", "(O)", dtype)) ||
                  PyDict_SetItem(known_dtypes, dtype, answer)))
    return FAILED;
  *found = (Dtype){(int)PyLong_AsLong(PyTuple_GetItem(answer, 0)),
                   PyLong_AsSsize_t(PyTuple_GetItem(answer, 1))};
  OWNED *earlier = last;
  last = Py_NewRef(dtype);
  last_found = *found;
  return OK;
}

static Status read_extents(PyObject *array, int which, View *view, int64_t *extents) {
  OWNED *tuple = get(array, which);
  if (!tuple)
    return FAILED;
  TRY(set_rank(view, PyTuple_Size(tuple)));
  for (int axis = 0; axis < view->rank; axis++)
    TRY(to_number(PyTuple_GetItem(tuple, axis), &extents[axis]));
  return OK;
}

// The flag is private to CuPy, so it may be missing.
static bool is_packed(PyObject *array) {
  OWNED *flag = get(array, IS_PACKED);
  if (!flag)
    PyErr_Clear();
  return flag == Py_True;
}

// CuPy builds `shape` and `strides` at each reading, so it is spared them where it can be.
static Status read_layout_of(PyObject *array, View *view) {
  int64_t rank;
  TRY(read_number(array, RANK, &rank));
  view->rank = 1;
  TRY(rank == 1 ? read_number(array, SIZE, view->sizes)
                : read_extents(array, SHAPE, view, view->sizes));
  if (!is_packed(array))
    return read_extents(array, STRIDES, view, view->byte_strides);
  pack_strides(view);
  return OK;
}

Status view_cupy_array(PyObject *array, View *view) {
  OWNED *memory = get(array, DATA);
  OWNED *dtype = memory ? get(array, DTYPE) : nullptr;
  if (!dtype)
    return FAILED;
  int64_t address, device;
  TRY(read_number(memory, POINTER, &address));
  TRY(read_number(memory, DEVICE, &device));
  if (device < 0)
    return fail_with("its memory belongs to no GPU");
  view->data = (char *)address;
  view->device = (int)device;
  TRY(read_dtype(dtype, &view->dtype));
  return read_layout_of(array, view);
}
