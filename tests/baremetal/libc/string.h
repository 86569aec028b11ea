/* All of the C library that a bare-metal build may use. It has no other header. */

#pragma once

#include <stddef.h>

int memcmp(const void *left, const void *right, size_t size);
void *memcpy(void *target, const void *source, size_t size);
void *memset(void *target, int byte, size_t size);
size_t strlen(const char *text);
