#include "tools/messages.h"

#include "dialects/bytecode.h"

#include <stdio.h>
#include <string.h>

Status print_error(const char *format, ...) {
  Arena scratch = {};
  fflush(stdout);
  fprintf(stderr, "kopt: error: %s\n", FORMAT_ARGUMENTS(&scratch, format));
  arena_free(&scratch);
  return FAILED;
}

static const char *source_line(const Compilation *c, const Diagnostic *diagnostic) {
  if (!equal(diagnostic->file, c->source_name) || diagnostic->line < 1 || is_bytecode(c->source))
    return nullptr;
  const char *at = c->source;
  for (int line = 1; at && line < diagnostic->line; line++) {
    at = strchr(at, '\n');
    at = at ? at + 1 : nullptr;
  }
  return at;
}

// Of a very long line, only the part around the column is shown.
static void append_excerpt(Text *text, const char *line, int column) {
  enum { REACH = 160, UTF8_TAIL_MASK = 0xC0, UTF8_TAIL = 0x80 };
  int length = (int)strcspn(line, "\r\n"), caret = MIN(MAX(column - 1, 0), length);
  int first = MAX(caret - REACH, 0), end = MIN(caret + REACH, length);
  for (int i = first; i < end; i++)
    append_bytes(text, (unsigned char)line[i] < ' ' && line[i] != '\t' ? "?" : &line[i], 1);
  append(text, "\n");
  for (int i = first; i < caret; i++)
    if (((unsigned char)line[i] & UTF8_TAIL_MASK) != UTF8_TAIL)
      append(text, line[i] == '\t' ? "\t" : " ");
  append(text, "^\n");
}

void print_diagnostic(const Compilation *c, const Diagnostic *diagnostic) {
  Arena scratch = {};
  Text text = {.arena = &scratch};
  append(&text, "%s%s\n", diagnostic->file ? "" : "kopt: ", diagnostic_text(&scratch, diagnostic));
  const char *line = source_line(c, diagnostic);
  if (line)
    append_excerpt(&text, line, diagnostic->column);
  fflush(stdout);
  fputs(text.data, stderr);
  arena_free(&scratch);
}
