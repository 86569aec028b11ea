/* Keeps this process's totals in a mapped file, so they survive however it ends.
 * sw/aesha3/offload/ledger.py gives the format, and reads it. */

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "provider.h"

#define ENTRIES 64 /* more than there are algorithms */

typedef struct {
  totals totals;
  char text[512 - sizeof(totals)];
} entry;

static entry *entries;
static const algorithm *subjects[ENTRIES];
static size_t used;

/* A process that has outlived the run, or changed its user, goes uncounted. */
void ledger_open(void) {
  const char *folder = secure_getenv("AESHA3_LEDGER");
  char path[PATH_MAX];
  if (entries || !folder || !*folder) return;
  if (snprintf(path, sizeof path, "%s/openssl-XXXXXX", folder) >= (int)sizeof path) return;
  const int file = mkostemp(path, O_CLOEXEC);
  if (file < 0) return;
  const size_t size = ENTRIES * sizeof(entry);
  if (!posix_fallocate(file, 0, (off_t)size)) { /* a full disk must not become SIGBUS */
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory != MAP_FAILED) entries = memory;
  }
  close(file);
}

void ledger_forget(void) {
  if (entries) munmap(entries, ENTRIES * sizeof(entry));
  entries = NULL;
  used = 0;
}

bool ledger_is_open(void) { return entries; }

static totals *find(const algorithm *what, const char *reason) {
  size_t at = 0;
  while (at < used && subjects[at] != what) ++at;
  if (at == used) {
    const char *names = what ? what->names : "everything";
    if (strstr(names, "SHAKE-") == names) names = strchr(names, ':') + 1; /* FIPS 202's spelling */
    subjects[used++] = what;
    snprintf(entries[at].text, sizeof entries[at].text, "%.*s\tOpenSSL\t%s",
             (int)strcspn(names, ":"), names, reason);
  }
  return &entries[at].totals;
}

void ledger_add(const algorithm *what, const totals *amounts) {
  totals *sum = find(what, "");
  sum->calls += amounts->calls;
  sum->bytes += amounts->bytes;
  sum->transfers += amounts->transfers;
  sum->cycles += amounts->cycles;
  sum->objects += amounts->objects;
}

void ledger_explain(const char *reason) {
  if (entries) find(NULL, reason);
}
