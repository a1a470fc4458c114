// What the disk cache holds. The input gets a sound checksum, so that it reaches the parsers.
#include "lowering/tuning_records.h"
#include "test/fuzz/targets/targets.h"

#include <glob.h>

static const Device device = {.name = "GPU", .arch = "sm_90"};

// Whatever a record held, it takes a new winner.
void fuzz_tuning_record(Arena *arena, char *input, size_t length) {
  const Signature *signature = seed_signature();
  const int64_t *slots = small_launch(arena, signature);
  const Input source = {.source = {"", 0}};
  TuningRecord record = read_tuning_record(arena, &source, &device, "k");
  HOLDS(write_cache_record(record.name, TUNING_RECORD_VERSION, (Bytes){input, length},
                           &(Error){}) == OK);
  record = read_tuning_record(arena, &source, &device, "k");
  const Tuning *tuning = recorded_tuning(arena, &record, signature, slots, &(Strings){});
  HOLDS(!tuning || is_valid_tuning(tuning));
  TunedClass winner = {size_class_of(arena, signature, slots), {.turns = 3}};
  HOLDS(write_tuning_record(&record, winner, &(Error){}) == OK);
  record = read_tuning_record(arena, &source, &device, "k");
  HOLDS(recorded_tuning(arena, &record, signature, slots, &(Strings){}));
}

// Then the input stands for the whole file.
void fuzz_cache_entry(Arena *arena, char *input, size_t length) {
  const Signature *signature = seed_signature();
  write_cache_entry("key 1 k", &(Bytes){input, length}, 1);
  CachedImage cached;
  ImageName name = {"key", "k"};
  uint64_t all_but_first = ~(uint64_t)2;
  if (find_cached_variant(arena, &device, signature, small_launch(arena, signature), all_but_first,
                          &name, &cached))
    discard_code(cached.image.code);

  glob_t files;
  HOLDS(glob("cache/code/[0-9a-f]*", 0, nullptr, &files) == 0 && files.gl_pathc == 1);
  HOLDS(save_file(arena, files.gl_pathv[0], (Bytes){input, length}, &(Error){}) == OK);
  globfree(&files);
  if (read_cached_image(arena, &device, name, &cached))
    discard_code(cached.image.code);
}
