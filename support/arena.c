#include "support/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#else // where the header may be absent
#define ASAN_POISON_MEMORY_REGION(start, bytes)
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes)
#endif

enum { CHUNK_BYTES = 64 * 1024, ALIGNMENT = 16 };

typedef struct ArenaChunk {
  struct ArenaChunk *previous;
  alignas(ALIGNMENT) char bytes[];
} ArenaChunk;

// AddressSanitizer is told of each piece, and sees an access to the gap after it.
void *arena_alloc(Arena *arena, size_t bytes) {
  size_t gap = __has_feature(address_sanitizer) ? ALIGNMENT : 0;
  size_t room = (bytes + gap + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if (!arena->chunks || room > arena->capacity - arena->used) {
    size_t capacity = MAX(room, (size_t)CHUNK_BYTES);
    ArenaChunk *chunk = malloc(sizeof *chunk + capacity);
    if (!chunk)
      abort(); // MLIR and LLVM, which allocate far more, cannot recover from this either
    ASAN_POISON_MEMORY_REGION(chunk->bytes, capacity);
    chunk->previous = arena->chunks;
    *arena = (Arena){.chunks = chunk, .capacity = capacity};
  }
  void *memory = arena->chunks->bytes + arena->used;
  arena->used += room;
  ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
  return memset(memory, 0, bytes);
}

void arena_free(Arena *arena) {
  for (ArenaChunk *chunk = arena->chunks, *previous; chunk; chunk = previous) {
    previous = chunk->previous;
    free(chunk);
  }
  *arena = (Arena){};
}

void *list_reserve(Arena *arena, void *items, int count, int *capacity, size_t item_bytes) {
  if (items && count < *capacity)
    return items;
  *capacity = MAX(4, 2 * count);
  void *grown = arena_alloc(arena, (size_t)*capacity * item_bytes);
  return items ? memcpy(grown, items, (size_t)count * item_bytes) : grown;
}

void append_bytes(Text *text, const void *bytes, size_t length) {
  if (!text->data || text->length + length >= text->capacity) {
    text->capacity = 2 * (text->length + length) + 32;
    char *grown = arena_alloc(text->arena, text->capacity);
    text->data = text->data ? memcpy(grown, text->data, text->length) : grown;
  }
  if (length)
    memcpy(text->data + text->length, bytes, length);
  text->length += length;
  text->data[text->length] = '\0';
}

void append(Text *text, const char *format, ...) {
  const char *piece = FORMAT_ARGUMENTS(text->arena, format);
  append_bytes(text, piece, strlen(piece));
}

char *copy_string(Arena *arena, const char *bytes, size_t length) {
  char *copy = arena_alloc(arena, length + 1);
  return length ? memcpy(copy, bytes, length) : copy;
}

char *format_list(Arena *arena, const char *format, va_list args) {
  char room[512];
  va_list again;
  va_copy(again, args);
  size_t bytes = (size_t)vsnprintf(room, sizeof room, format, again) + 1;
  va_end(again);
  char *text = arena_alloc(arena, bytes);
  if (bytes <= sizeof room)
    return memcpy(text, room, bytes);
  vsnprintf(text, bytes, format, args);
  return text;
}

char *format(Arena *arena, const char *format, ...) { return FORMAT_ARGUMENTS(arena, format); }

bool equal(const char *a, const char *b) { return a && b && strcmp(a, b) == 0; }

bool starts_with(const char *text, const char *prefix) {
  while (*prefix && *text++ == *prefix)
    prefix++;
  return !*prefix;
}

bool is_listed(Strings list, const char *text) {
  EACH (listed, list)
    if (equal(*listed, text))
      return true;
  return false;
}
