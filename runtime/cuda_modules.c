// Loads code on a GPU, and starts its entries.
#include "runtime/cuda_device.h"

#include <string.h>

enum { JIT_LOG_BYTES = 768 }; // what an Error has room for

typedef struct LoadedModule {
  GraphResource resource;
  Arena arena; // holds the module too
  Code code;   // the driver loads functions lazily, and may read it then
  CudaModule *handle;
} LoadedModule;

static Status load_image(CudaDevice *cuda, Code code, CudaModule **handle, Error *error) {
  if (!code.bytes || code.find)
    return set_error(error, "a GPU cannot run code that was compiled for the CPU");
  char log[JIT_LOG_BYTES] = "";
  int options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, as_option(sizeof log - 1)};
  CudaResult result =
      IN_CONTEXT(cuda, cuModuleLoadDataEx, handle, code.bytes, COUNT(options), options, values);
  if (result == CUDA_SUCCESS)
    return OK;
  Error cause;
  (void)cuda_failure(&cuda->driver, result, "loading code on the GPU", &cause);
  return set_error(error, "%s%s%s", cause.message, *log ? "\n" : "", log);
}

static bool assemble(Device *device, Code ptx, Code *cubin) {
  CudaLinker *linker;
  void *bytes;
  size_t length;
  int mode = relax_capture((CudaDevice *)device);
  bool is_done = IN_CONTEXT(device, cuLinkCreate, 0, nullptr, nullptr, &linker) == CUDA_SUCCESS;
  if (is_done) {
    is_done = IN_CONTEXT(device, cuLinkAddData, linker, CU_JIT_INPUT_PTX, ptx.bytes, ptx.length,
                         "kopt", 0, nullptr, nullptr) == CUDA_SUCCESS &&
              IN_CONTEXT(device, cuLinkComplete, linker, &bytes, &length) == CUDA_SUCCESS &&
              copy_code(bytes, length, cubin, &(Error){}) == OK;
    (void)IN_CONTEXT(device, cuLinkDestroy, linker);
  }
  restore_capture((CudaDevice *)device, mode);
  return is_done;
}

// Unloading fails only after a fault, and then the module goes with the context.
static void destroy_module(GraphResource *resource) {
  LoadedModule *module = (LoadedModule *)resource;
  if (!resource->cuda->is_context_gone)
    (void)IN_CONTEXT(resource->cuda, cuModuleUnload, module->handle);
  discard_code(module->code);
  Arena arena = module->arena;
  arena_free(&arena);
}

static Status load(Device *device, Code code, DeviceModule **loaded, Error *error) {
  CudaDevice *cuda = (CudaDevice *)device;
  collect_orphans(nullptr);
  CudaModule *handle;
  int mode = relax_capture(cuda);
  Status status = load_image(cuda, code, &handle, error);
  restore_capture(cuda, mode);
  if (status != OK) {
    discard_code(code);
    return FAILED;
  }
  Arena arena = {};
  LoadedModule *module = NEW(&arena, LoadedModule, 1);
  *module = (LoadedModule){.arena = arena, .code = code, .handle = handle};
  open_resource(&module->resource, cuda, destroy_module);
  *loaded = (DeviceModule *)module;
  return OK;
}

static void unload(Device *device, DeviceModule *loaded) {
  (void)finish_cuda_work(device, &(Error){});
  drop_resource(loaded);
  collect_orphans(nullptr);
}

static Code code_of(Device *, DeviceModule *loaded) { return ((LoadedModule *)loaded)->code; }

static Status load_function(CudaDevice *cuda, LoadedModule *module, const char *entry,
                            DeviceFunction **found, Error *error) {
  CudaFunction *handle;
  CudaResult result = IN_CONTEXT(cuda, cuModuleGetFunction, &handle, module->handle, entry);
  if (result == CUDA_ERROR_NOT_FOUND)
    return set_error(error, "the code for the GPU has no entry '%s'", entry);
  if (result != CUDA_SUCCESS)
    return cuda_failure(&cuda->driver, result, "cuModuleGetFunction", error);
  int fixed, allowed;
  CALL_CUDA(cuda, cuFuncGetAttribute, &fixed, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, handle);
  CALL_CUDA(cuda, cuFuncGetAttribute, &allowed, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
            handle);
  // Asking for a symbol that is not there would count as an error under compute-sanitizer.
  void *report;
  size_t bytes = 0;
  if (memmem(module->code.bytes, module->code.length, CHECK_REPORT, strlen(CHECK_REPORT)))
    result = IN_CONTEXT(cuda, cuModuleGetGlobal, &report, &bytes, module->handle, CHECK_REPORT);
  if (result != CUDA_SUCCESS && result != CUDA_ERROR_NOT_FOUND)
    return cuda_failure(&cuda->driver, result, "cuModuleGetGlobal", error);
  if (result != CUDA_SUCCESS || bytes != sizeof(CheckReport))
    report = nullptr;

  pthread_mutex_lock(&cuda->lock);
  LoadedFunction *function = NEW(&module->arena, LoadedFunction, 1);
  const char *name = format(&module->arena, "%s", entry);
  pthread_mutex_unlock(&cuda->lock);
  *function = (LoadedFunction){module, handle, fixed, (unsigned)allowed, name, report};
  *found = (DeviceFunction *)function;
  return OK;
}

static Status find(Device *device, DeviceModule *loaded, const char *entry, DeviceFunction **found,
                   Error *error) {
  CudaDevice *cuda = (CudaDevice *)device;
  int mode = relax_capture(cuda);
  Status status = load_function(cuda, (LoadedModule *)loaded, entry, found, error);
  restore_capture(cuda, mode);
  return status;
}

// Asks for all there is, so that threads which race here agree. A launch takes only what it uses.
static Status allow_shared_bytes(CudaDevice *cuda, LoadedFunction *function, uint32_t bytes,
                                 Error *error) {
  int most = cuda->max_shared_bytes - function->static_shared_bytes;
  if ((int64_t)bytes > most)
    return set_error(error,
                     "too much shared memory: a block needs %u dynamic and %d static bytes, but %s "
                     "has %d for a block; use smaller tiles",
                     bytes, function->static_shared_bytes, cuda->name, cuda->max_shared_bytes);
  CALL_CUDA(cuda, cuFuncSetAttribute, function->handle,
            CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, most);
  function->allowed_shared_bytes = (unsigned)most;
  return OK;
}

// Waits for the launch. Its threads exit where a check fails, so the context stays usable.
static Status collect_report(Device *device, const LoadedFunction *function, Stream *stream,
                             Error *error) {
  CheckReport report;
  CALL_CUDA(device, cuMemcpyAsync, &report, function->report, sizeof report, stream);
  CALL_CUDA(device, cuStreamSynchronize, stream);
  if (!report.is_taken)
    return OK;
  CALL_CUDA(device, cuMemsetD8Async, function->report, 0, sizeof report, stream);
  CALL_CUDA(device, cuStreamSynchronize, stream);
  return read_check_report(&report, function->name, error);
}

static Status launch(Device *device, DeviceFunction *found, const Geometry *geometry,
                     const void *parameters, size_t parameter_bytes, Stream *stream, Error *error) {
  LoadedFunction *function = (LoadedFunction *)found;
  const uint32_t *grid = geometry->grid, *block = geometry->block;
  if (geometry->shared_bytes > function->allowed_shared_bytes)
    TRY(allow_shared_bytes((CudaDevice *)device, function, geometry->shared_bytes, error));
  if (function->report && is_captured(device, stream))
    return set_error(error, "a checked launch waits for its kernel, so it cannot be captured");
  if (may_capture(stream))
    TRY(lend_to_capture(&function->module->resource, stream, error));
  LaunchExtra extra = launch_extra(parameters, &parameter_bytes);
  CALL_CUDA(device, cuLaunchKernel, function->handle, grid[0], grid[1], grid[2], block[0], block[1],
            block[2], geometry->shared_bytes, stream, nullptr,
            parameter_bytes ? extra.items : nullptr);
  return function->report ? collect_report(device, function, stream, error) : OK;
}

void add_cuda_modules(Device *device) {
  device->assemble = assemble;
  device->load = load;
  device->unload = unload;
  device->code_of = code_of;
  device->find = find;
  device->launch = launch;
}
