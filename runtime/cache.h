// Files that outlast the process, in KOPT_CACHE_DIR. Any number of threads and processes may share
// them: a reader gets all of what one writer wrote, or nothing. A name is any text.
#pragma once

#include "support/files.h"

bool has_disk_cache(void);

// Entries can be made again, so they may be evicted, and a write that fails says nothing.
// A read gives false for one that is absent or damaged. What it gives is followed by a NUL.
bool read_cache_entry(Arena *arena, const char *name, Bytes *contents);
void write_cache_entry(const char *name, const Bytes *parts, int count);

// Records are never evicted, and other builds of kopt see them. One of another version is absent.
bool read_cache_record(Arena *arena, const char *name, int version, Bytes *contents);
Status write_cache_record(const char *name, int version, Bytes contents, Error *error);

// cache_eviction.c: counts `bytes` that are about to be written in the folder `path`, and first
// deletes the files that were used least lately if they would pass the cap. False if they alone
// pass it.
bool make_room(const char *path, size_t bytes);
// Deletes what writers that were killed have left in the folder `path`.
void remove_abandoned_files(const char *path);
