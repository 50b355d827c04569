/*
 * The inputs are not measured, so none may change what runs. No name is one that Java, Spring or the C library reads.
 * No value can hold a placeholder, an expression, or a further parameter of a URL.
 */
#include "init.h"

#include <ctype.h>
#include <regex.h>
#include <string.h>

#define MOST_INPUTS 256
#define MOST_BYTES 65535
#define BYTE "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])"
#define IPV4 BYTE "\\." BYTE "\\." BYTE "\\." BYTE

static const struct {
  const char *name, *value, *expected;
} KINDS[] = {
    {"SECRET_[A-Z0-9_]+", "[A-Za-z0-9+/=._~-]+", "letters, digits and + / = . _ ~ -"},
    {"ADDRESS_[A-Z0-9_]+", "[A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]{1,5})?", "a host, or host:port"},
    {"IP", IPV4 "/(3[0-2]|[12][0-9]|[1-9])", "an IPv4 address and its prefix length, such as 10.0.2.15/24"},
    {"GATEWAY|DNS", IPV4, "an IPv4 address"},
    {"ENROLMENT", "true|false", "true or false"},
};

static bool matches(const char *pattern, const char *subject) {
  regex_t whole;
  if (regcomp(&whole, text("^(%s)$", pattern), REG_EXTENDED | REG_NOSUB) != 0) fail("cannot compile %s", pattern);
  bool result = regexec(&whole, subject, 0, NULL, 0) == 0;
  regfree(&whole);
  return result;
}

static char *next_line(char **rest) {
  bool is_crlf = strncmp(*rest + strcspn(*rest, "\r\n"), "\r\n", 2) == 0;
  char *line = strsep(rest, "\r\n");
  if (is_crlf) ++*rest;
  return line;
}

static char *trim(char *start) {
  start += strspn(start, " \t");
  for (char *end = start + strlen(start); end > start && strchr(" \t", end[-1]);) *--end = '\0';
  return start;
}

static char *unquote(char *value) {
  size_t length = strlen(value);
  if (length < 2 || !strchr("\"'", *value) || value[length - 1] != *value) return value;
  value[length - 1] = '\0';
  return value + 1;
}

/* Messages go to the console, so they never repeat a value, or a line that may be a piece of one. */
static void check(int line, const char *name, const char *value) {
  for (size_t i = 0; i < sizeof KINDS / sizeof *KINDS; i++) {
    if (!matches(KINDS[i].name, name)) continue;
    if (!matches(KINDS[i].value, value)) fail("inputs, line %d: %s takes %s", line, name, KINDS[i].expected);
    return;
  }
  fail("inputs, line %d: the name is none of SECRET_*, ADDRESS_*, IP, GATEWAY, DNS and ENROLMENT", line);
}

char **parse_inputs(char *content) {
  static char *inputs[MOST_INPUTS + 1];
  size_t count = 0;
  if (strlen(content) > MOST_BYTES) fail("inputs: more than %d bytes", MOST_BYTES);
  if (strncmp(content, "\xEF\xBB\xBF", 3) == 0) content += 3;

  for (int line = 1; content; line++) {
    char *value = trim(next_line(&content));
    if (*value == '\0' || *value == '#') continue;
    char *name = trim(strsep(&value, "="));
    if (!value) fail("inputs, line %d: expected NAME=value", line);
    for (char *letter = name; *letter; letter++) *letter = toupper((unsigned char)*letter);
    value = unquote(trim(value));
    check(line, name, value);
    if (input(inputs, name)) fail("inputs, line %d: %s is given twice", line, name);
    if (count == MOST_INPUTS) fail("inputs: more than %d", MOST_INPUTS);
    inputs[count++] = text("%s=%s", name, value);
  }
  if (!input(inputs, "IP")) fail("inputs: IP is missing, such as IP=10.0.2.15/24");
  return inputs;
}

const char *input(char **inputs, const char *name) {
  size_t length = strlen(name);
  for (; *inputs; inputs++) {
    if (strncmp(*inputs, name, length) == 0 && (*inputs)[length] == '=') return *inputs + length + 1;
  }
  return NULL;
}
