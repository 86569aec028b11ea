/* A program that uses the provider through EVP, beside an OpenSSL that has only the default one.
 * It ends by printing how many bytes it gave each of our algorithms. */

#ifndef CHECK_H
#define CHECK_H

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define CHECK(condition) ((condition) ? (void)0 : stop(__FILE__, __LINE__, #condition))

enum { OURS, THEIRS, SIDES };
extern OSSL_LIB_CTX *libraries[SIDES];
extern _Thread_local const char *subject; /* named when a check fails */

_Noreturn void stop(const char *file, int line, const char *condition);

void seed(uint64_t value);
size_t below(size_t limit);
void fill(uint8_t *bytes, size_t size);

/* Ours are fetched by preference, as a program's would be, and must come from our provider. */
EVP_CIPHER *fetch_cipher(int side, const char *name);
EVP_MD *fetch_digest(int side, const char *name);

/* `unsure` bytes may have been held back and then dropped, so that the device never saw them. */
void tally(const char *name, size_t size, size_t unsure);

extern const char *const cipher_names[23], *const digest_names[6];

/* One context's life, in seeded random calls that must do the same on both sides. */
void compare_cipher(const char *name);
void compare_digest(const char *name);

/* The commands. */
void random_calls(void), vectors(void), records(void), connections(void), faults(void),
    threads(void), forks(void), secrets(void), misuse(void), random_bytes(void), offers(void);

#endif
