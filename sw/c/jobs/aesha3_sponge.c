/* The hashes' parameters, and their jobs. */

#include <string.h>

#include "aesha3_jobs.h"

enum { SHA3_PADDING = 0x06, SHAKE_PADDING = 0x1F };

static const struct aesha3_sponge sponges[] = {
    [AESHA3_SHA3_224] = {AESHA3_RATE_BYTES_144, 144, SHA3_PADDING, 28, false},
    [AESHA3_SHA3_256] = {AESHA3_RATE_BYTES_136, 136, SHA3_PADDING, 32, false},
    [AESHA3_SHA3_384] = {AESHA3_RATE_BYTES_104, 104, SHA3_PADDING, 48, false},
    [AESHA3_SHA3_512] = {AESHA3_RATE_BYTES_72, 72, SHA3_PADDING, 64, false},
    [AESHA3_SHAKE128] = {AESHA3_RATE_BYTES_168, 168, SHAKE_PADDING, 0, false},
    [AESHA3_SHAKE256] = {AESHA3_RATE_BYTES_136, 136, SHAKE_PADDING, 0, false},
    [AESHA3_TURBOSHAKE128] = {AESHA3_RATE_BYTES_168, 168, SHAKE_PADDING, 0, true},
    [AESHA3_TURBOSHAKE256] = {AESHA3_RATE_BYTES_136, 136, SHAKE_PADDING, 0, true},
};

const struct aesha3_sponge *aesha3_sponge_of(aesha3_algorithm algorithm) {
  const bool known = algorithm >= AESHA3_SHA3_224 && algorithm <= AESHA3_TURBOSHAKE256;
  return known ? &sponges[algorithm] : NULL;
}

void aesha3_sponge_header(const struct aesha3_sponge *sponge, const aesha3_sponge_job *job,
                          uint8_t *to) {
  uint32_t header[UNIT / 4] = {0};
  SET(header, OPCODE, AESHA3_OPCODE_SPONGE);
  SET(header, LAST, job->last);
  SET(header, START, job->start);
  SET(header, FINISH, job->finish);
  SET(header, RATE, sponge->rate_code);
  SET(header, SLOT, job->slot);
  SET(header, TWELVE_ROUNDS, sponge->twelve_rounds);
  SET(header, DOMAIN, job->domain);
  SET(header, LENGTH, job->size);
  SET(header, OUTER, job->outer);
  SET(header, OUTPUT_LENGTH, job->output_size);
  memcpy(to, header, sizeof header);
}
