/* Runs each kind of call on the simulator port, cleanly and then with every fault of the DMA.
 *
 * Usage: every_fault SIMULATOR. The input is a key of 32 bytes, an IV of 16 and then the text. The
 * output is each call's, in order. Memory is from the heap, where a sanitizer guards its ends. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "aesha3_host.h"
#include "aesha3_sim.h"

#define SIZE 12400u /* two chunks, in whole blocks */
#define ODD 211u
#define CALLS 12
#define REQUIRE(condition) \
  if (!(condition)) exit(fprintf(stderr, "call %d: not %s\n", call, #condition) > 0)

static aesha3_device device;
static uint8_t key[32], iv[16], *text;
static int call = -1;

static const size_t output_sizes[CALLS] = {SIZE, SIZE, SIZE - 1, SIZE - 1 + 16, ODD, ODD,
                                           ODD,  ODD,  16,       ODD,           32,  32 + ODD};

static aesha3_error run(uint8_t *out) {
  aesha3_cbc cbc;
  aesha3_ctr ctr;
  aesha3_cfb cfb, cfb8;
  aesha3_ofb ofb;
  aesha3_cbc_mac mac;
  REQUIRE(!aesha3_cbc_init(&cbc, key, 32, iv) && !aesha3_ctr_init(&ctr, key, 32, iv, 16) &&
          !aesha3_cfb_init(&cfb, key, 32, iv, 16) && !aesha3_cfb_init(&cfb8, key, 32, iv, 1) &&
          !aesha3_ofb_init(&ofb, key, 32, iv) && !aesha3_cbc_mac_init(&mac, key, 32));
  const aesha3_gcm_message message = {key, 32, iv, 16, text, ODD};
  aesha3_task tasks[] = {
      {AESHA3_DIGEST, text, out, ODD, .algorithm = AESHA3_SHA3_256, .digest_size = 32},
      {AESHA3_CTR_CRYPT, text, out + 32, ODD, .key = key, .iv = iv, .key_size = 32, .iv_size = 16}};
  aesha3_error error;
  switch (call) {
    case 0: return aesha3_ecb_encrypt(&device, key, 32, text, out, SIZE);
    case 1: return aesha3_cbc_decrypt(&device, &cbc, text, out, SIZE);
    case 2: return aesha3_ctr_crypt(&device, &ctr, text, out, SIZE - 1);
    case 3: return aesha3_gcm_seal(&device, &message, text, out, SIZE - 1, out + SIZE - 1, 16);
    case 4: return aesha3_xts_encrypt(&device, key, 32, iv, text, out, ODD);
    case 5: return aesha3_cfb_encrypt(&device, &cfb, text, out, ODD);
    case 6: return aesha3_cfb_decrypt(&device, &cfb8, text, out, ODD);
    case 7: return aesha3_ofb_crypt(&device, &ofb, text, out, ODD);
    case 8:
      error = aesha3_cbc_mac_update(&device, &mac, text, 1024);
      return error ? error : aesha3_cbc_mac_final(&device, &mac, out, 16);
    case 9: return aesha3_digest(&device, AESHA3_SHAKE128, text, SIZE, out, ODD);
    case 10: return aesha3_hmac(&device, AESHA3_SHA3_256, key, 32, text, ODD, out, 32);
    default: return aesha3_batch(&device, tasks, 2);
  }
}

/* The call must fail, and leave the buffer wiped. */
static void strike(aesha3_sim_channel channel, aesha3_sim_fault fault, uint8_t *output) {
  aesha3_sim *sim = aesha3_simulator(&device);
  aesha3_sim_inject(sim, channel, fault, 0);
  const aesha3_error error = run(output);
  REQUIRE(error == AESHA3_ERROR_DMA || error == AESHA3_ERROR_TIMEOUT ||
          error == AESHA3_ERROR_REFUSED);
  for (size_t i = 0; i < 3 * device.area_size; ++i) REQUIRE(!device.buffer[i]);
}

int main(int count, char **arguments) {
  char why[200];
  text = malloc(SIZE);
  REQUIRE(count == 2 && fread(key, 32, 1, stdin) && fread(iv, 16, 1, stdin) &&
          fread(text, SIZE, 1, stdin));
  if (aesha3_open_simulator(&device, arguments[1], why, sizeof why)) {
    return fprintf(stderr, "%s\n", why) > 0;
  }
  device.timeout_ticks = 3000; /* or the hangs would take minutes */
  for (call = 0; call < CALLS; ++call) {
    const size_t size = output_sizes[call];
    uint8_t *first = malloc(size), *again = malloc(size);
    REQUIRE(!run(first));
    for (aesha3_sim_fault fault = 1; fault <= AESHA3_SIM_EARLY_TLAST; ++fault) {
      if (fault <= AESHA3_SIM_HANG) strike(AESHA3_SIM_SEND, fault, again);
      strike(AESHA3_SIM_RECEIVE, fault, again);
    }
    REQUIRE(!run(again) && !memcmp(first, again, size));
    fwrite(first, size, 1, stdout);
    free(first);
    free(again);
  }
  free(text);
  REQUIRE(!aesha3_sim_take_violation(aesha3_simulator(&device)));
  return aesha3_close(&device) != AESHA3_OK;
}
