/* Tests the IP through its register window and through the DMA, and then times it. */

#include "app.h"
#include "xil_printf.h"

/* As the block design in bd/ has them. For a design with no DMA, define APP_DMA as 0. */
#ifndef APP_REGISTERS
#ifdef __aarch64__
#define APP_REGISTERS 0xA0000000u
#else
#define APP_REGISTERS 0x40000000u
#endif
#endif
#ifndef APP_DMA
#define APP_DMA (APP_REGISTERS + 0x10000u)
#endif
#ifndef APP_DMA_LENGTH_BITS
#define APP_DMA_LENGTH_BITS 26
#endif

_Alignas(AESHA3_ALIGNMENT) uint8_t app_input[APP_DATA_SIZE + AESHA3_ALIGNMENT];
_Alignas(AESHA3_ALIGNMENT) uint8_t app_output[APP_DATA_SIZE + AESHA3_ALIGNMENT];
static _Alignas(AESHA3_ALIGNMENT) uint8_t buffer[3 * 128 * 1024];

bool app_succeeded(const aesha3_device *device, const char *what, aesha3_error error) {
  if (error == AESHA3_OK) return true;
  xil_printf("  FAIL %s: %s (status %x, DMA send %x, receive %x)\r\n", what,
             aesha3_error_text(error), (unsigned)device->failure.status,
             (unsigned)device->failure.send_status, (unsigned)device->failure.receive_status);
  return false;
}

static bool run(const char *title, uintptr_t dma, bool (*work)(aesha3_device *)) {
  const aesha3_config config = {.registers = APP_REGISTERS,
                                .dma = dma,
                                .dma_length_bits = APP_DMA_LENGTH_BITS,
                                .buffer = buffer,
                                .buffer_size = sizeof buffer};
  aesha3_device device;
  xil_printf("%s, through the %s\r\n", title, dma ? "DMA" : "register window");
  const aesha3_error error = aesha3_open(&device, &config);
  if (!app_succeeded(&device, "open", error)) return false;
  const bool passed = work(&device);
  return app_succeeded(&device, "close", aesha3_close(&device)) && passed;
}

int main(void) {
  /* A read of an address with nothing behind it hangs the CPU, so this line comes first. */
  xil_printf("aesha3 at %x. If this is the last line, load the bitstream.\r\n", APP_REGISTERS);
  /* The window comes first, so that a failure tells the IP from the DMA and its memory path. */
  bool passed = run("Self-test", 0, self_test);
  if (passed && APP_DMA != 0) passed = run("Self-test", APP_DMA, self_test);
  if (passed) passed = run("Benchmark", APP_DMA, benchmark);
  xil_printf("%s\r\n", passed ? "PASSED" : "FAILED");
  return passed ? 0 : 1;
}
