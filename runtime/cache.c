// Each file is named by a hash of its name. It starts with a line that has its version, a checksum
// and the whole name, and it takes its place by a rename.
#include "runtime/cache.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char entries[] = "code", records[] = "records", unfinished[] = "unfinished";

// ---- Where the files are

// Null if there is none.
static const char *cache_folder(Arena *arena, const char *part) {
  const char *chosen = secure_getenv("KOPT_CACHE_DIR"), *caches = secure_getenv("XDG_CACHE_HOME");
  const char *home = secure_getenv("HOME");
  if (chosen)
    return *chosen ? format(arena, "%s/%s", chosen, part) : nullptr;
  if (caches && *caches == '/')
    return format(arena, "%s/kopt/%s", caches, part);
  return home && *home ? format(arena, "%s/.cache/kopt/%s", home, part) : nullptr;
}

bool has_disk_cache(void) {
  Arena arena = {};
  bool has_one = cache_folder(&arena, entries);
  arena_free(&arena);
  return has_one;
}

// They are the user's alone, since whoever can write the cache chooses the code that runs.
static void make_folders(Arena *arena, const char *folder) {
  char *path = format(arena, "%s/", folder);
  for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    mkdir(path, S_IRWXU);
    *slash = '/';
  }
}

static uint64_t fnv_hash(const Bytes *parts, int count) {
  uint64_t hash = 0xCBF29CE484222325;
  for (int part = 0; part < count; part++)
    for (size_t i = 0; i < parts[part].length; i++)
      hash = (hash ^ ((const uint8_t *)parts[part].data)[i]) * 0x100000001B3;
  return hash;
}

static const char *path_of(Arena *arena, const char *folder, const char *name) {
  return format(arena, "%s/%016" PRIx64, folder, fnv_hash(&(Bytes){name, strlen(name)}, 1));
}

// ---- What is in them

// Its length does not depend on the parts.
static Bytes header_for(Arena *arena, const char *name, int version, const Bytes *parts,
                        int count) {
  const char *line =
      format(arena, "kopt %d %016" PRIx64 " %s\n", version, fnv_hash(parts, count), name);
  return (Bytes){line, strlen(line)};
}

static bool read_file(Arena *arena, const char *path, const char *name, int version,
                      Bytes *contents) {
  Text file = {arena};
  if (load_file(path, &file, &(Error){}) != OK)
    return false;
  size_t start = header_for(arena, name, version, nullptr, 0).length;
  if (file.length < start)
    return false;
  *contents = (Bytes){file.data + start, file.length - start};
  return memcmp(file.data, header_for(arena, name, version, contents, 1).data, start) == 0;
}

static Status write_file(Arena *arena, const char *folder, const char *name, int version,
                         const Bytes *parts, int count, Error *error) {
  Bytes *all = NEW(arena, Bytes, count + 1);
  all[0] = header_for(arena, name, version, parts, count);
  memcpy(all + 1, parts, (size_t)count * sizeof *parts);
  const char *workshop = cache_folder(arena, unfinished);
  make_folders(arena, workshop);
  remove_abandoned_files(workshop);
  PendingFile file;
  TRY(prepare_file(arena, path_of(arena, workshop, name), all, count + 1, &file, error));
  file.path = path_of(arena, folder, name);
  return commit_file(file, error);
}

// ---- Entries and records

bool read_cache_entry(Arena *arena, const char *name, Bytes *contents) {
  const char *folder = cache_folder(arena, entries);
  const char *path = folder ? path_of(arena, folder, name) : nullptr;
  if (!path || !read_file(arena, path, name, 0, contents))
    return false;
  utimensat(AT_FDCWD, path, nullptr, 0); // eviction goes by this time
  return true;
}

void write_cache_entry(const char *name, const Bytes *parts, int count) {
  Arena arena = {};
  const char *folder = cache_folder(&arena, entries);
  size_t bytes = header_for(&arena, name, 0, nullptr, 0).length;
  for (int i = 0; i < count; i++)
    bytes += parts[i].length;
  if (folder)
    make_folders(&arena, folder);
  if (folder && make_room(folder, bytes))
    (void)write_file(&arena, folder, name, 0, parts, count, &(Error){});
  arena_free(&arena);
}

bool read_cache_record(Arena *arena, const char *name, int version, Bytes *contents) {
  const char *folder = cache_folder(arena, records);
  return folder && read_file(arena, path_of(arena, folder, name), name, version, contents);
}

Status write_cache_record(const char *name, int version, Bytes contents, Error *error) {
  Arena arena = {};
  const char *folder = cache_folder(&arena, records);
  if (folder)
    make_folders(&arena, folder);
  Status status = folder ? write_file(&arena, folder, name, version, &contents, 1, error)
                         : set_error(error, "there is no cache folder: set KOPT_CACHE_DIR");
  arena_free(&arena);
  return status;
}
