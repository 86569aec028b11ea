/* Times whole calls by the CPU's timer, beside the cycles that the IP counts for them. */

#include "aesha3_platform.h"
#include "app.h"
#include "xil_printf.h"

#define SMALL_SIZE 64u
#define SMALL_CALLS 100u

static const uint8_t zeros[32];

static aesha3_error ecb_128(aesha3_device *device, const void *input, void *output, size_t size) {
  return aesha3_ecb_encrypt(device, zeros, 16, input, output, size);
}

static aesha3_error ctr_256(aesha3_device *device, const void *input, void *output, size_t size) {
  aesha3_ctr ctr;
  const aesha3_error error = aesha3_ctr_init(&ctr, zeros, 32, zeros, AESHA3_BLOCK_SIZE);
  return error ? error : aesha3_ctr_crypt(device, &ctr, input, output, size);
}

static aesha3_error cbc_encrypt(aesha3_device *device, const void *input, void *output,
                                size_t size) {
  aesha3_cbc cbc;
  const aesha3_error error = aesha3_cbc_init(&cbc, zeros, 16, zeros);
  return error ? error : aesha3_cbc_encrypt(device, &cbc, input, output, size);
}

static aesha3_error cbc_decrypt(aesha3_device *device, const void *input, void *output,
                                size_t size) {
  aesha3_cbc cbc;
  const aesha3_error error = aesha3_cbc_init(&cbc, zeros, 16, zeros);
  return error ? error : aesha3_cbc_decrypt(device, &cbc, input, output, size);
}

static aesha3_error gcm_128(aesha3_device *device, const void *input, void *output, size_t size) {
  const aesha3_gcm_message message = {zeros, 16, zeros, 12, zeros, 16};
  uint8_t tag[16];
  return aesha3_gcm_seal(device, &message, input, output, size, tag, sizeof tag);
}

static aesha3_error sha3_256(aesha3_device *device, const void *input, void *output, size_t size) {
  return aesha3_digest(device, AESHA3_SHA3_256, input, size, output, 32);
}

static aesha3_error shake128(aesha3_device *device, const void *input, void *output, size_t size) {
  return aesha3_digest(device, AESHA3_SHAKE128, input, 32, output, size);
}

typedef struct {
  const char *name;
  aesha3_error (*call)(aesha3_device *device, const void *input, void *output, size_t size);
  bool (*is_built)(const aesha3_device *device);
  size_t large_size;
} workload;

static const workload workloads[] = {
    {"AES-128 ECB", ecb_128, aesha3_has_aes, APP_DATA_SIZE},
    {"AES-256 CTR", ctr_256, aesha3_has_aes, APP_DATA_SIZE},
    {"AES-128 CBC enc", cbc_encrypt, aesha3_has_aes, APP_DATA_SIZE / 16}, /* serial, so slow */
    {"AES-128 CBC dec", cbc_decrypt, aesha3_has_aes, APP_DATA_SIZE},
    {"AES-128 GCM", gcm_128, aesha3_has_gcm, APP_DATA_SIZE},
    {"SHA3-256", sha3_256, aesha3_has_sha3, APP_DATA_SIZE},
    {"SHAKE128 output", shake128, aesha3_has_sha3, APP_DATA_SIZE},
};

/* xil_printf has neither fractions nor, on every CPU, 64-bit numbers. */
static void print_ratio(uint64_t numerator, uint64_t denominator) {
  const uint64_t hundredths = (100 * numerator + denominator / 2) / denominator;
  xil_printf(" %9d.%02d", (int)(hundredths / 100), (int)(hundredths % 100));
}

static bool measure(aesha3_device *device, const workload *work, size_t size, size_t offset,
                    unsigned calls) {
  const uint64_t ticks_a_second = aesha3_platform_start_timer();
  const uint64_t first_cycle = aesha3_busy_cycles(device);
  const uint32_t first_tick = aesha3_platform_ticks();
  aesha3_error error = AESHA3_OK;
  for (unsigned call = 0; call < calls && !error; ++call) {
    error = work->call(device, app_input + offset, app_output + offset, size);
  }
  const uint64_t ticks = aesha3_platform_ticks() - first_tick;
  const uint64_t cycles = aesha3_busy_cycles(device) - first_cycle;
  if (!app_succeeded(device, work->name, error)) return false;
  if (!ticks || !cycles) {
    xil_printf("  FAIL %s: the %s is not counting\r\n", work->name, ticks ? "IP" : "CPU's timer");
    return false;
  }
  const uint64_t bits = 8ull * size * calls;
  xil_printf("  %-16s %7d %-9s", work->name, (int)size, offset ? "unaligned" : "aligned");
  print_ratio(ticks * 1000000, ticks_a_second * calls);
  print_ratio(bits * ticks_a_second, ticks * 1000000);
  print_ratio(bits, cycles);
  xil_printf("\r\n");
  return true;
}

bool benchmark(aesha3_device *device) {
  xil_printf("                     bytes              us a call       Mbit/s bits a cycle\r\n");
  for (const workload *work = workloads; work < workloads + COUNT(workloads); ++work) {
    if (!work->is_built(device)) continue;
    if (!measure(device, work, SMALL_SIZE, 0, SMALL_CALLS) ||
        !measure(device, work, work->large_size, 0, 1) ||
        !measure(device, work, work->large_size, 1, 1)) {
      return false;
    }
  }
  return true;
}
