#include "init.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

void fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("appliance: ", stderr);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  /* Or the panic would cut the message short. */
  tcdrain(STDERR_FILENO);
  exit(1);
}

long must(long result, const char *what) {
  if (result < 0) fail("%s: %s", what, strerror(errno));
  return result;
}

char *text(const char *format, ...) {
  char *result;
  va_list arguments;
  va_start(arguments, format);
  must(vasprintf(&result, format, arguments), format);
  va_end(arguments);
  return result;
}

/* Stops at a NUL, so that a partition can hold a text without a file system. */
char *read_file(const char *path) {
  FILE *file = fopen(path, "re");
  must(file ? 0 : -1, path);
  char *content = NULL;
  size_t capacity = 0;
  ssize_t length = getdelim(&content, &capacity, '\0', file);
  must(ferror(file) ? -1 : 0, path);
  fclose(file);
  return length < 0 ? text("%s", "") : content;
}

void write_file(const char *path, const char *content) {
  int file = must(open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0444), path);
  for (size_t left = strlen(content); left > 0;) {
    size_t written = must(write(file, content, left), path);
    content += written;
    left -= written;
  }
  must(close(file), path);
}

/* Drivers find their devices in the background. */
void await(bool (*is_there)(const char *), const char *what) {
  for (int tenths = 0; !is_there(what); tenths++) {
    if (tenths == 600) fail("%s has not appeared within a minute", what);
    usleep(100 * 1000);
  }
}
