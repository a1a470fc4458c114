// RUN: test-cache
#include "runtime/cache.h"
#include "test/runtime/harness.h"

#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { ENTRY_BYTES = 30'000 };
static Arena arena;
static const char *root;

static void write_filled(const char *name, int filler) {
  static char bytes[ENTRY_BYTES];
  memset(bytes, filler, sizeof bytes);
  write_cache_entry(name, (Bytes[]){{bytes, 1}, {bytes, sizeof bytes - 1}}, 2);
}

// Its filler, or 0 if it is absent.
static int read_filled(const char *name) {
  Bytes contents;
  if (!read_cache_entry(&arena, name, &contents))
    return 0;
  const char *bytes = contents.data;
  EXPECT(contents.length == ENTRY_BYTES && memcmp(bytes, bytes + 1, ENTRY_BYTES - 1) == 0);
  return *bytes;
}

static int64_t total_bytes;
static int add_file(const char *, const struct stat *info, int kind) {
  total_bytes += kind == FTW_F ? info->st_size : 0;
  return 0;
}

static int64_t bytes_on_disk(void) {
  total_bytes = 0;
  EXPECT(ftw(root, add_file, 4) == 0);
  return total_bytes;
}

static void evicts_what_is_not_used(void) {
  setenv("KOPT_CACHE_MIB", "0.5", 1);
  EXPECT_OK(write_cache_record("tuning/../of k", 2, (Bytes){"{}", 2}, &error));
  write_filled("used", 'u');
  const char *foreign = format(&arena, "%s/code/notes.txt", root);
  EXPECT_OK(save_file(&arena, foreign, (Bytes){"mine", 4}, &error));
  for (int i = 0; i < 60; i++) {
    usleep(2000); // file times are coarse
    write_filled(format(&arena, "entry %d", i), 'e');
    EXPECT(read_filled("used") == 'u' && bytes_on_disk() <= 1 << 19);
  }
  EXPECT(!read_filled("entry 0") && read_filled("entry 59") && access(foreign, F_OK) == 0);

  Bytes record;
  EXPECT(read_cache_record(&arena, "tuning/../of k", 2, &record) && equal(record.data, "{}"));
  EXPECT(!read_cache_record(&arena, "tuning/../of k", 3, &record));
  setenv("KOPT_CACHE_MIB", "0.01", 1);
  write_filled("larger than the cap", 'l');
  EXPECT(!read_filled("larger than the cap"));
}

static void survives_killed_writers(void) {
  setenv("KOPT_CACHE_MIB", "2", 1);
  write_filled("contested", 'z');
  for (int round = 0; round < 10; round++) {
    pid_t writers[4];
    for (int i = 0; i < COUNT(writers); i++) {
      EXPECT((writers[i] = fork()) >= 0);
      while (writers[i] == 0)
        write_filled("contested", 'a' + i);
    }
    int absences = 0;
    for (int i = 0; i < 50; i++)
      absences += !read_filled("contested");
    for (int i = 0; i < COUNT(writers); i++)
      EXPECT(kill(writers[i], SIGKILL) == 0 && waitpid(writers[i], nullptr, 0) > 0);
    EXPECT(absences == 0);
  }
}

// Makes them an hour older, and counts them.
static size_t age_unfinished_files(void) {
  glob_t files = {};
  glob(format(&arena, "%s/*/" TEMPORARY_PREFIX "*", root), 0, nullptr, &files);
  size_t count = files.gl_pathc;
  struct timespec then = {time(nullptr) - 3600};
  for (size_t i = 0; i < count; i++)
    EXPECT(utimensat(AT_FDCWD, files.gl_pathv[i], (struct timespec[]){then, then}, 0) == 0);
  globfree(&files);
  return count;
}

// The limit on a file's size kills this writer halfway.
static void clears_up_after_killed_writers(void) {
  pid_t writer = fork();
  if (writer == 0) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){10, 10});
    signal(SIGXFSZ, SIG_DFL);
    _exit(write_cache_record("cut short", 1, (Bytes){"{}", 2}, &error));
  }
  int outcome;
  EXPECT(waitpid(writer, &outcome, 0) == writer && WIFSIGNALED(outcome));
  EXPECT(!read_cache_record(&arena, "cut short", 1, &(Bytes){}));
  write_filled("soon after", 's');
  EXPECT(age_unfinished_files() > 0);
  write_filled("long after", 'l');
  EXPECT(age_unfinished_files() == 0);
}

static void takes_a_full_disk(void) {
  struct rlimit old;
  EXPECT(getrlimit(RLIMIT_FSIZE, &old) == 0);
  write_filled("kept", 'k');
  EXPECT(setrlimit(RLIMIT_FSIZE, &(struct rlimit){10'000, old.rlim_max}) == 0);
  write_filled("kept", 'n');
  EXPECT(setrlimit(RLIMIT_FSIZE, &old) == 0 && read_filled("kept") == 'k');
}

static void finds_its_folder(void) {
  setenv("KOPT_CACHE_DIR", "", 1);
  EXPECT_ERROR(write_cache_record("r", 1, (Bytes){"", 0}, &error), "no cache folder");
  unsetenv("KOPT_CACHE_DIR");
  setenv("HOME", root, 1);
  unsetenv("XDG_CACHE_HOME");
  write_filled("at home", 'h');
  setenv("XDG_CACHE_HOME", format(&arena, "%s/elsewhere", root), 1);
  EXPECT(!read_filled("at home"));
  setenv("XDG_CACHE_HOME", format(&arena, "%s/.cache", root), 1);
  EXPECT(read_filled("at home") == 'h');
}

int main(void) {
  EXPECT(getenv("KOPT_CACHE_DIR"));
  root = format(&arena, "%s", getenv("KOPT_CACHE_DIR"));
  evicts_what_is_not_used();
  survives_killed_writers();
  clears_up_after_killed_writers();
  takes_a_full_disk();
  finds_its_folder();
  arena_free(&arena);
}
