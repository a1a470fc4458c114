// What the stand-in makes of PTX: a "cubin" that is the same text, and each entry's parameter
// bytes.
#include "test/runtime/stand_in/stand_in.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct CudaLinker {
  char *cubin;
};

CudaResult cuLinkCreate(unsigned, int *, void **, CudaLinker **linker) {
  BEGIN_CALL();
  *linker = calloc(1, sizeof **linker);
  return *linker ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CudaResult cuLinkAddData(CudaLinker *linker, int type, const void *data, size_t bytes, const char *,
                         unsigned, int *, void **) {
  BEGIN_CALL();
  if (type != CU_JIT_INPUT_PTX || strlen(data) + 1 != bytes ||
      asprintf(&linker->cubin, CUBIN_MARK "%s", (const char *)data) < 0)
    return CUDA_ERROR_INVALID_VALUE;
  stand_in_log.ptx_compilations += strstr(data, ".entry") != nullptr;
  return CUDA_SUCCESS;
}

CudaResult cuLinkComplete(CudaLinker *linker, void **cubin, size_t *bytes) {
  BEGIN_CALL();
  *cubin = linker->cubin;
  *bytes = strlen(linker->cubin) + 1;
  return CUDA_SUCCESS;
}

CudaResult cuLinkDestroy(CudaLinker *linker) {
  free(linker->cubin);
  free(linker);
  return CUDA_SUCCESS;
}

// A parameter is `.param .u32 name` or `.param .align 8 .b8 name[16]`.
bool find_in_ptx(const char *ptx, const char *entry, size_t *parameter_bytes) {
  char heading[128];
  snprintf(heading, sizeof heading, ".entry %s(", entry);
  const char *at = strstr(ptx, heading), *end = at ? strchr(at, ')') : nullptr;
  *parameter_bytes = 0;
  while (at && (at = strstr(at, ".param .")) && at < end) {
    at += strlen(".param .");
    bool is_array = *at == 'a';
    size_t number = strtoul(at + strcspn(at, "123456789"), nullptr, 10);
    size_t alignment = is_array ? number : number / 8;
    *parameter_bytes = __builtin_align_up(*parameter_bytes, alignment) +
                       (is_array ? strtoul(strchr(at, '[') + 1, nullptr, 10) : alignment);
  }
  return end;
}
