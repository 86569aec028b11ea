/* Error texts, wiping and comparing. */

#include <string.h>

#include "aesha3_jobs.h"

const char *aesha3_error_text(aesha3_error error) {
  switch (error) {
    case AESHA3_OK: return "no error";
    case AESHA3_ERROR_ARGUMENT: return "a pointer, size or setting is not valid";
    case AESHA3_ERROR_STATE:
      return "the device is closed, or the context is wiped or past that step";
    case AESHA3_ERROR_COUNTER: return "the CTR counter would repeat";
    case AESHA3_ERROR_IDENTITY: return "the design at that address is not aesha3";
    case AESHA3_ERROR_VERSION:
      return "the bitstream and the driver are from different releases: rebuild the bitstream";
    case AESHA3_ERROR_TIMEOUT: return "timed out waiting for the IP or the DMA";
    case AESHA3_ERROR_DMA: return "the DMA failed, halted or received the wrong length";
    case AESHA3_ERROR_REFUSED: return "the IP refused a job";
    case AESHA3_ERROR_DISTURBED: return "something else reset or used the IP during the call";
    case AESHA3_ERROR_UNSUPPORTED: return "the IP was built without that algorithm";
    case AESHA3_ERROR_TAG: return "the tag is wrong: the message is not authentic";
    case AESHA3_ERROR_LENGTH: return "the mode does not allow a message of that length";
    case AESHA3_ERROR_UNAVAILABLE: return "the device is not available, or its overlay has gone";
    case AESHA3_ERROR_REUSE: return "another task has that counter, IV or nonce under the same key";
  }
  return "not an aesha3 error";
}

void aesha3_wipe(void *memory, size_t size) {
  memset(memory, 0, size);
  __asm__ volatile("" : : "r"(memory) : "memory"); /* as if the zeros were then read */
}

bool aesha3_are_equal(const void *left, const void *right, size_t size) {
  const uint8_t *a = left, *b = right;
  volatile uint8_t difference = 0;
  for (size_t i = 0; i < size; ++i) difference |= a[i] ^ b[i];
  return !difference;
}
