// Takes the place of harness.cpp in a simulator that records waveforms, so that the ordinary one
// has no tracing code. Verilator's --trace-vcd, --trace-fst or --trace-saif chooses the format.

#include <cerrno>
#include <memory>
#include <tuple>

#include "Vaesha3_ip.h"
#include "Vaesha3_ip__Syms.h"

#if VM_TRACE_FST
#include "verilated_fst_c.h"
using WholeFileWriter = VerilatedFstC;
#elif VM_TRACE_SAIF
#include "verilated_saif_c.h"
using WholeFileWriter = VerilatedSaifC;
#else
#include "verilated_vcd_c.h"
#endif

namespace {

#if VM_TRACE_FST || VM_TRACE_SAIF
struct Waveform {
  // This writer aborts the process on a failed write, so give it a file in memory.
  int close() {
    writer.close();
    return 0;
  }

  WholeFileWriter writer;
};
#else
struct Waveform {
  // Verilator would abort the process on a failed write.
  struct File : VerilatedVcdFile {
    ssize_t write(const char* data, ssize_t size) override {
      if (error) return size;
      const ssize_t written = VerilatedVcdFile::write(data, size);
      if (written >= 0 || errno == EINTR || errno == EAGAIN) return written;
      error = errno;
      return size;
    }

    int error = 0;
  };

  int close() {
    writer.close();
    return file.error;
  }

  File file;
  VerilatedVcdC writer{&file};
};
#endif

}  // namespace

// The harness evaluates the model once for each edge of the clock.
struct TracedIp : Vaesha3_ip {
  explicit TracedIp(VerilatedContext* context) : Vaesha3_ip(context) { context->traceEverOn(true); }

  void eval() {
    // Between beats the DMA's model drives junk, which would count as activity.
    if (s_axis_tvalid) last_beat = {s_axis_tdata, s_axis_tkeep, s_axis_tlast};
    std::tie(s_axis_tdata, s_axis_tkeep, s_axis_tlast) = last_beat;
    Vaesha3_ip::eval();
    if (waveform) waveform->writer.dump(half_period_ps * edges++);
  }

  std::tuple<std::remove_reference_t<decltype(s_axis_tdata)>,
             std::remove_reference_t<decltype(s_axis_tkeep)>, CData>
      last_beat{};
  std::unique_ptr<Waveform> waveform;
  uint64_t half_period_ps = 0;
  uint64_t edges = 0;
};

#define Vaesha3_ip TracedIp
#include "harness.cpp"
#undef Vaesha3_ip

// Records every signal from now on, once in a simulator's life. Returns whether the file opened.
extern "C" bool aesha3_sim_start_trace(aesha3_sim* sim, const char* path, uint64_t half_period_ps) {
  Verilated::threadContextp(&sim->context);
  auto waveform = std::make_unique<Waveform>();
  sim->context.trace(&waveform->writer, 99);
  waveform->writer.open(path);
  if (!waveform->writer.isOpen()) return false;
  sim->ip.waveform = std::move(waveform);
  sim->ip.half_period_ps = half_period_ps;
  return true;
}

// Completes the file, as closing the simulator also does. Returns a failed write's errno, or 0.
extern "C" int aesha3_sim_stop_trace(aesha3_sim* sim) {
  Verilated::threadContextp(&sim->context);
  const std::unique_ptr<Waveform> waveform = std::move(sim->ip.waveform);
  return waveform ? waveform->close() : 0;
}
