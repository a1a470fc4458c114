// The check that all tests in C use.
#pragma once

#include <stdio.h>
#include <stdlib.h>

static inline const char *last_error(void); // which the including harness defines

static inline void expect_at(bool holds, const char *file, int line, const char *text) {
  if (holds)
    return;
  fprintf(stderr, "%s:%d: expected %s\nlast error: %s\n", file, line, text, last_error());
  exit(1);
}

#define EXPECT(...) expect_at(__VA_ARGS__, __FILE__, __LINE__, #__VA_ARGS__)
