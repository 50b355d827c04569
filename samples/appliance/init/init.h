#pragma once
#define _GNU_SOURCE
#include <stdbool.h>
#include <stddef.h>

/* The user and group of the application, as in root/etc/passwd. */
#define APP 7400

/* system.c. Every failure ends init, and so panics the kernel: there is nothing to fall back to. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
long must(long result, const char *what);
char *text(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *read_file(const char *path);
void write_file(const char *path, const char *content);
void await(bool (*is_there)(const char *), const char *what);

/* disk.c */
const char *partition(const char *name);
const char *open_verity(const char *device, const char *parameters);

/* inputs.c. The result is NAME=value strings and a NULL, as an environment is. */
char **parse_inputs(char *content);
const char *input(char **inputs, const char *name);

/* network.c */
void start_network(char **inputs);
