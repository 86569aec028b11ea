/* Reads the record that sw/aesha3/board/record.py writes, and checks it against pynq's record of
 * its last load. Reading an IP that has gone can hang the board, so none of this uses the bus. */

#include "linux.h"
/* The system's headers come second. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#define RECORD AESHA3_LINUX_ROOT "/run/aesha3.design"
#define FPGA_MANAGER AESHA3_LINUX_ROOT "/sys/class/fpga_manager/fpga0"
#define ADVICE "; run `aesha3 info` as root"

enum { FORMAT = 1, LONGEST_FILE = 1 << 20 };

/* Returns a file's text, which the caller frees; or null, with `errno` set. */
static char *read_text(const char *path, int flags, struct stat *status) {
  const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | flags);
  if (file < 0) return NULL;
  char *text = NULL;
  if (fstat(file, status) == 0) {
    const size_t size = status->st_size < LONGEST_FILE ? (size_t)status->st_size : LONGEST_FILE;
    text = calloc(size + 1, 1);
    if (text && read(file, text, size) < 0) {
      free(text);
      text = NULL;
    }
  }
  const int error = errno;
  close(file);
  errno = error;
  return text;
}

/* Takes the next line, which must be `name=value`. */
static bool take_text(const char **rest, const char *name, char *value, size_t room) {
  const size_t skipped = strlen(name);
  if (strncmp(*rest, name, skipped) || (*rest)[skipped] != '=') return false;
  const char *start = *rest + skipped + 1;
  const size_t length = strcspn(start, "\n");
  if (!length || length >= room || !start[length]) return false;
  memcpy(value, start, length);
  value[length] = 0;
  *rest = start + length + 1;
  return true;
}

static bool take_number(const char **rest, const char *name, uint64_t most, uint64_t *value) {
  char digits[20], *end;
  if (!take_text(rest, name, digits, sizeof digits)) return false;
  *value = strtoull(digits, &end, 0);
  return !*end && *value <= most;
}

static bool parse(linux_design *design, const char *text, linux_reason *why) {
  uint64_t format = FORMAT;
  const bool is_whole =
      take_number(&text, "format", UINT32_MAX, &format) && format == FORMAT &&
      take_text(&text, "fingerprint", design->fingerprint, sizeof design->fingerprint) &&
      take_text(&text, "pynq_record", design->pynq_record, sizeof design->pynq_record) &&
      take_number(&text, "registers", INT64_MAX, &design->registers) &&
      take_number(&text, "dma", INT64_MAX, &design->dma) &&
      take_number(&text, "dma_length_bits", 26, &design->dma_length_bits) &&
      take_number(&text, "dma_address_bits", 64, &design->dma_address_bits) &&
      take_number(&text, "coherent", 1, &design->coherent) && !*text;
  if (format != FORMAT) return aesha3_linux_refuse(why, RECORD " is another release's" ADVICE);
  if (is_whole && design->pynq_record[0] == '/' && design->registers &&
      (design->registers | design->dma) % 4 == 0) {
    return true;
  }
  return aesha3_linux_refuse(why, RECORD " is damaged" ADVICE);
}

static bool read_record(linux_design *design, linux_reason *why) {
  struct stat status;
  char *text = read_text(RECORD, O_NOFOLLOW, &status);
  if (!text && errno == ENOENT) {
    return aesha3_linux_refuse(why, "the aesha3 overlay has not been opened since boot" ADVICE);
  }
  if (!text) return aesha3_linux_refuse(why, "cannot read " RECORD ": %s", strerror(errno));
  /* It says which physical addresses to write to. */
  const bool is_roots = status.st_uid == 0 && !(status.st_mode & (S_IWGRP | S_IWOTH));
  const bool parsed = is_roots ? parse(design, text, why)
                               : aesha3_linux_refuse(why, RECORD " is not root's alone" ADVICE);
  free(text);
  return parsed;
}

/* In JSON a quote within a string is escaped, so no path can pass for this key. */
static bool has_fingerprint(const char *json, const char *fingerprint) {
  static const char key[] = "\"bitfile_hash\":";
  const char *value = json;
  do {
    if (!(value = strstr(value + (*value != 0), key))) return false;
  } while (value[-1] == '\\');
  value += strlen(key);
  value += strspn(value, " ");
  const size_t length = strlen(fingerprint);
  return *value == '"' && !strncmp(value + 1, fingerprint, length) && value[1 + length] == '"';
}

static bool is_loaded(const linux_design *design, linux_reason *why) {
  struct stat status;
  char *text = read_text(design->pynq_record, 0, &status);
  if (!text) {
    return aesha3_linux_refuse(why, "pynq records no overlay as loaded (%s: %s)" ADVICE,
                               design->pynq_record, strerror(errno));
  }
  const bool is_ours = has_fingerprint(text, design->fingerprint);
  free(text);
  if (!is_ours) {
    return aesha3_linux_refuse(
        why, "another overlay has replaced the one in " RECORD "; call aesha3.open() in Python");
  }
  /* pynq records a design before it loads it, and the load may fail. */
  text = read_text(FPGA_MANAGER "/state", 0, &status);
  const bool is_operating = text && !strcmp(text, "operating\n");
  free(text);
  return is_operating || aesha3_linux_refuse(why, "the FPGA is not running a design" ADVICE);
}

/* A user has only so many inotify instances. Without one, every call reads pynq's record. */
static void watch(linux_design *design, linux_reason *why) {
  char folder[sizeof design->pynq_record];
  strcpy(folder, design->pynq_record);
  strrchr(folder, '/')[1] = 0;
  design->changes = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
  if (design->changes >= 0 &&
      (!aesha3_linux_keep_private(design->changes, why) ||
       inotify_add_watch(design->changes, folder, IN_MODIFY | IN_MOVED_TO) < 0)) {
    aesha3_linux_design_close(design);
  }
}

/* The kernel queues an event within the write itself, so none is seen late. */
static bool may_have_changed(linux_design *design) {
  _Alignas(struct inotify_event) char events[sizeof(struct inotify_event) + NAME_MAX + 1];
  bool changed = design->changes < 0;
  while (design->changes >= 0 && read(design->changes, events, sizeof events) > 0) changed = true;
  return changed || errno != EAGAIN;
}

bool aesha3_linux_has_fabric(linux_reason *why) {
  return access(FPGA_MANAGER, F_OK) == 0 ||
         aesha3_linux_refuse(why, "this machine is not a Zynq: it has no " FPGA_MANAGER);
}

bool aesha3_linux_design_open(linux_design *design, linux_reason *why) {
  *design = (linux_design){.changes = -1, .in_doubt = true};
  if (!read_record(design, why)) return false;
  watch(design, why);
  return aesha3_linux_design_confirm(design, why);
}

bool aesha3_linux_design_confirm(linux_design *design, linux_reason *why) {
  if (may_have_changed(design) || design->in_doubt) design->in_doubt = !is_loaded(design, why);
  return !design->in_doubt;
}

void aesha3_linux_design_close(linux_design *design) {
  if (design->changes < 0) return;
  aesha3_linux_drop_private(design->changes);
  close(design->changes);
  design->changes = -1;
}
