/* All of the C library that sw/baremetal may use. A cross-compilation has no other header. */

#pragma once

#include <stddef.h>

int memcmp(const void *left, const void *right, size_t size);
void *memcpy(void *target, const void *source, size_t size);
void *memset(void *target, int byte, size_t size);
size_t strlen(const char *text);
