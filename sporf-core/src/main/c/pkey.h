/*
 * This library's memory protection key. Pages that carry it fault for every thread that has not opened it.
 *
 * Linux starts a process, and each signal handler, with every key shut. A new thread inherits its parent's rights, so
 * nothing may start a thread or call into Java between pkey_open and pkey_shut.
 */
#ifndef SPORF_PKEY_H
#define SPORF_PKEY_H

#include <stdbool.h>
#include <stddef.h>

/* Puts the key on pages. False if the CPU or the kernel has no such keys, or the process has none left. */
bool pkey_tag(void *pages, size_t size);

/* For the calling thread. They do not nest, and do nothing if there is no key. */
void pkey_open(void);
void pkey_shut(void);

/* Gives the key back when the library is unloaded: a process has only fifteen. */
void pkey_release(void);

#endif
