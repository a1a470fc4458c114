// An entry holds a byte of flags, the manifest with its NUL, and the code.
#include "lowering/image_cache.h"

#include "lowering/target/jit.h"
#include "runtime/entry.h"

#include <string.h>

enum { IS_WHOLE = 1, TUNES = 2 };

static const char *entry_name(Arena *arena, ImageName name) {
  return name.kernel ? format(arena, "%s %d %s", name.key, name.number, name.kernel) : name.key;
}

// ---- Reading

// Leaves the code's bytes in the arena.
static bool read_entry_of(Arena *arena, ImageName name, CachedImage *cached) {
  Bytes entry;
  if (!name.key || !read_cache_entry(arena, entry_name(arena, name), &entry) || entry.length < 2)
    return false;
  const char *flags = entry.data, *manifest = flags + 1, *code = manifest + strlen(manifest) + 1;
  if (code > flags + entry.length)
    return false;
  *cached = (CachedImage){{manifest, {code, (size_t)(flags + entry.length - code)}},
                          .is_whole = *flags & IS_WHOLE,
                          .tunes = *flags & TUNES};
  return true;
}

static bool take_code(const Device *device, Code *code) {
  Code stored = *code;
  *code = (Code){};
  if (stored.length == 0)
    return true;
  return device->arch ? copy_code(stored.bytes, stored.length, code, &(Error){}) == OK
                      : restore_cpu_code(stored.bytes, stored.length, code);
}

bool read_cached_image(Arena *arena, const Device *device, ImageName name, CachedImage *cached) {
  return read_entry_of(arena, name, cached) && take_code(device, &cached->image.code);
}

static bool suits(Arena *arena, const char *manifest, const Signature *signature,
                  const int64_t *slots) {
  json_t *parsed;
  Error ignored;
  if (parse_manifest(manifest, &parsed, &ignored) != OK)
    return false;
  json_t *kernel = json_array_get(json_object_get(parsed, "kernels"), 0);
  json_t *json = json_array_get(json_object_get(kernel, "entries"), 0);
  Entry entry = {};
  bool is_read = json && read_entry(arena, signature, json, &entry, &ignored) == OK;
  json_decref(parsed);
  if (!is_read)
    return false;
  int64_t *values = NEW(arena, int64_t, value_count(&entry.formulas));
  memcpy(values, slots, (size_t)signature->slot_count * sizeof *slots);
  evaluate_formulas(&entry.formulas, values);
  return is_made_for(&entry, values);
}

bool find_cached_variant(Arena *arena, const Device *device, const Signature *signature,
                         const int64_t *slots, uint64_t held, ImageName *name,
                         CachedImage *cached) {
  int unused = 0, last = MAX_CACHED_VARIANT;
  for (name->number = 1; name->number <= MAX_CACHED_VARIANT; name->number++) {
    if (held >> name->number & 1)
      continue;
    last = name->number;
    if (!read_entry_of(arena, *name, cached))
      unused = unused ? unused : name->number;
    else if (suits(arena, cached->image.manifest, signature, slots) &&
             take_code(device, &cached->image.code))
      return true;
  }
  name->number = unused ? unused : last;
  return false;
}

// ---- Writing

void write_cached_image(Device *device, ImageName name, CachedImage *cached) {
  Image *image = &cached->image;
  if (image->code.bytes && device->assemble) {
    Code assembled;
    if (!device->assemble(device, image->code, &assembled))
      return; // loading the PTX says what is wrong with it
    discard_code(image->code);
    image->code = assembled;
  }
  Arena arena = {};
  char flags = (char)((cached->is_whole ? IS_WHOLE : 0) | (cached->tunes ? TUNES : 0));
  Bytes parts[] = {{&flags, 1},
                   {image->manifest, strlen(image->manifest) + 1},
                   {image->code.bytes, image->code.length}};
  write_cache_entry(entry_name(&arena, name), parts, COUNT(parts));
  arena_free(&arena);
}
