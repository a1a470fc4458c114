// Keeps the cache under its cap, with no lock, and without listing the folder at each write.
//
// The length of the file `usage` is the number of blocks in use: each writer appends to it first.
// A replaced entry or a killed writer makes it too high, and the next eviction sets it right.
#include "runtime/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { BLOCK_BYTES = 4096, DEFAULT_MEBIBYTES = 512, MAX_MEBIBYTES = 1 << 30 };

static int64_t blocks_for(size_t bytes) {
  return (int64_t)((bytes + BLOCK_BYTES - 1) / BLOCK_BYTES);
}

static int64_t cap_in_blocks(void) {
  const char *text = getenv("KOPT_CACHE_MIB");
  char *end = nullptr;
  double mebibytes = text ? strtod(text, &end) : 0;
  if (end == text || *end || !(mebibytes >= 0))
    mebibytes = DEFAULT_MEBIBYTES;
  return (int64_t)(MIN(mebibytes, MAX_MEBIBYTES) * (1 << 20) / BLOCK_BYTES);
}

typedef struct CachedFile {
  const char *name;
  int64_t blocks;
  double last_use;
} CachedFile;
typedef LIST(CachedFile) CachedFiles;

// The folder is the user's choice, and may hold files that are not the cache's.
static bool is_ours(const char *name) {
  return starts_with(name, TEMPORARY_PREFIX) ||
         (strlen(name) == 16 && strspn(name, "0123456789abcdef") == 16);
}

static CachedFiles list_files(Arena *arena, const char *path) {
  CachedFiles files = {};
  DIR *folder = opendir(path);
  if (!folder)
    return files;
  struct stat info;
  for (const struct dirent *file; (file = readdir(folder));) {
    const char *name = format(arena, "%s/%s", path, file->d_name);
    if (is_ours(file->d_name) && lstat(name, &info) == 0)
      PUSH(arena, files,
           {name, blocks_for((size_t)info.st_size),
            (double)info.st_mtim.tv_sec + 1e-9 * (double)info.st_mtim.tv_nsec});
  }
  closedir(folder);
  return files;
}

static int newest_first(const void *a, const void *b) {
  double x = ((const CachedFile *)a)->last_use, y = ((const CachedFile *)b)->last_use;
  return (x < y) - (x > y);
}

// Gives the blocks that are left.
static int64_t evict(const char *folder, int64_t most) {
  Arena arena = {};
  CachedFiles files = list_files(&arena, folder);
  if (files.count > 0)
    qsort(files.items, (size_t)files.count, sizeof *files.items, newest_first);
  int64_t kept = 0;
  EACH (file, files)
    if (kept + file->blocks <= most)
      kept += file->blocks;
    else
      unlink(file->name);
  arena_free(&arena);
  return kept;
}

// A writer that was only slow fails to rename its file, and so stores nothing.
void remove_abandoned_files(const char *path) {
  enum { PATIENCE_SECONDS = 60 };
  Arena arena = {};
  EACH (file, list_files(&arena, path))
    if (file->last_use < (double)(time(nullptr) - PATIENCE_SECONDS))
      unlink(file->name);
  arena_free(&arena);
}

static bool count_blocks(const char *folder, int usage, int64_t blocks, int64_t cap) {
  int64_t used = lseek(usage, 0, SEEK_END);
  // Someone may have deleted the count. Evicting a fifth makes the next eviction a rare one.
  if ((used == 0 || used + blocks > cap) &&
      ftruncate(usage, evict(folder, cap - MAX(blocks, used ? cap / 5 : 0))) != 0)
    return false;
  static const char zeros[256];
  for (; blocks > 0; blocks -= (int64_t)sizeof zeros)
    if (write(usage, zeros, MIN((size_t)blocks, sizeof zeros)) < 0)
      return false;
  return true;
}

// A write past `ulimit -f` would end the process with a signal.
static bool may_write(size_t bytes) {
  struct rlimit limit;
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes <= limit.rlim_cur;
}

bool make_room(const char *path, size_t bytes) {
  int64_t blocks = blocks_for(bytes), cap = cap_in_blocks();
  if (blocks > cap || !may_write(MAX(bytes, (size_t)cap)))
    return false;
  Arena arena = {};
  int usage = open(format(&arena, "%s/usage", path), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC,
                   DEFFILEMODE);
  arena_free(&arena);
  if (usage < 0)
    return false;
  bool has_room = count_blocks(path, usage, blocks, cap);
  close(usage);
  return has_room;
}
