#include "runtime/cpu_fiber.h"

#include <stdint.h>
#include <sys/mman.h>

#ifndef __x86_64__
#error "switch_fiber is written for x86-64"
#endif

constexpr size_t PAGE_BYTES = 4096;
constexpr size_t GUARD_BYTES = 16 * PAGE_BYTES;

Guarded map_guarded(size_t bytes, size_t alignment) {
  if (bytes > PTRDIFF_MAX)
    return (Guarded){};
  bytes = __builtin_align_up(bytes, alignment);
  size_t pages = __builtin_align_up(bytes, PAGE_BYTES);
  char *base = mmap(nullptr, pages + 2 * GUARD_BYTES, PROT_NONE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (base == MAP_FAILED)
    return (Guarded){};
  Guarded memory = {base + GUARD_BYTES + pages - bytes, bytes};
  if (mprotect(base + GUARD_BYTES, pages, PROT_READ | PROT_WRITE) == 0)
    return memory;
  unmap_guarded(memory);
  return (Guarded){};
}

void unmap_guarded(Guarded memory) {
  size_t pages = __builtin_align_up(memory.bytes, PAGE_BYTES);
  if (memory.start)
    munmap(memory.start + memory.bytes - pages - GUARD_BYTES, pages + 2 * GUARD_BYTES);
}

// What `switch_fiber` leaves on a stack.
typedef struct SavedRegisters {
  void *r15, *r14, *r13, *r12, *rbx, *rbp, *return_address;
} SavedRegisters;

// The C library's `swapcontext` would make a system call at each switch.
[[gnu::naked]] void switch_fiber(Fiber *, const Fiber *) {
  __asm__("push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
          "mov %rsp, (%rdi)\n"
          "mov (%rsi), %rsp\n"
          "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
          "ret");
}

[[gnu::naked]] static void enter_fiber(void) { __asm__("mov %r12, %rdi; call *%rbx; ud2"); }

Fiber make_fiber(char *top, void (*body)(void *), void *argument) {
  SavedRegisters *saved = (SavedRegisters *)(top - (uintptr_t)top % 16) - 1;
  *saved =
      (SavedRegisters){.r12 = argument, .rbx = (void *)body, .return_address = (void *)enter_fiber};
  return (Fiber){saved};
}
