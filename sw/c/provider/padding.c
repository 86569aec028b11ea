/* Padding checks with no branch, address or division that depends on the plaintext. A mask is all
 * ones for true and zero for false. */

#include <limits.h>

#include "cipher.h"

#define MAX_TLS_PADDING 256 /* with the byte that gives its length */

/* Both are far below SIZE_MAX / 2. */
static size_t is_less(size_t left, size_t right) {
  size_t mask = 0 - ((left - right) >> (sizeof mask * CHAR_BIT - 1));
  __asm__("" : "+r"(mask)); /* or the compiler may turn the mask's uses into branches */
  return mask;
}

static size_t is_zero(size_t value) { return is_less(value, 1); }

/* Tells whether the last `count` of the `span` bytes before `end` all equal the last. */
static size_t is_run(const uint8_t *end, size_t span, size_t count) {
  size_t difference = 0;
  for (size_t i = 0; i < span; ++i) difference |= is_less(i, count) & (*(end - 1 - i) ^ end[-1]);
  return is_zero(difference);
}

size_t pkcs7_padding_size(const uint8_t block[BLOCK]) {
  const size_t count = block[BLOCK - 1];
  return count & is_less(count, BLOCK + 1) & is_run(block + BLOCK, BLOCK, count);
}

static uint8_t choose(size_t mask, uint8_t if_true, uint8_t if_false) {
  return (uint8_t)((mask & if_true) | (~mask & if_false));
}

bool strip_tls_record(const uint8_t *record, size_t *size, bool is_ssl3, uint8_t *mac,
                      size_t mac_size) {
  const size_t total = *size, room = total - mac_size;
  const size_t span = room < MAX_TLS_PADDING ? room : MAX_TLS_PADDING;
  size_t padding = (size_t)record[total - 1] + 1;
  size_t is_right = is_less(padding, span + 1);
  is_right &= is_ssl3 ? is_less(padding, BLOCK + 1) : is_run(record + total, span, padding);
  padding &= is_right;
  *size = room - padding;

  /* Shift the record's end up by the padding, a bit of its size at a time, so the MAC comes last.
   */
  uint8_t end[MAX_TLS_MAC_SIZE + MAX_TLS_PADDING];
  const size_t end_size = mac_size + span;
  memcpy(end, record + total - end_size, end_size);
  for (size_t step = 1; mac_size && step <= span; step *= 2) {
    const size_t shifts = ~is_zero(padding & step);
    for (size_t i = end_size; i-- > step;) end[i] = choose(shifts, end[i - step], end[i]);
  }
  for (size_t i = 0; i < mac_size; ++i) mac[i] = choose(is_right, end[span + i], mac[i]);
  aesha3_wipe(end, end_size);
  return is_right & 1;
}
