// Clocks the packaged IP, joins it to the DMA model, checks its buses and implements the C API.

#include <cstring>
#include <utility>

#include "Vaesha3_ip.h"
#include "Vaesha3_ip__Syms.h"
#include "aesha3_sim.h"
#include "axi_dma.h"
#include "dma_memory.h"

namespace {

constexpr unsigned kBeatBytes = sizeof(std::declval<Vaesha3_ip>().s_axis_tdata);
constexpr unsigned kFullKeep = (1 << kBeatBytes) - 1;
static_assert(kBeatBytes <= sizeof(Beat::data), "the stream is wider than the DMA model's");

constexpr unsigned kResetCycles = 16;
constexpr unsigned kAnswerCycles = 1000;  // the longest AXI4-Lite transaction
constexpr unsigned kPollCycles = 50000;   // the longest poll of the DMA,
constexpr unsigned kQuietCycles = 256;    // which also ends after this long without a beat
constexpr unsigned kWithdrawCycles = 8;   // from a soft reset to the loss of a waiting beat
constexpr uint64_t kNever = UINT64_MAX;

struct Context : VerilatedContext {
  explicit Context(uint32_t seed) {
    threads(1);  // a forked child would wait for ever for the workers of a pool
    fatalOnError(false);
    randReset(2);
    randSeed(seed % INT32_MAX + 1);  // 0 would mean a new seed on every run
  }
};

}  // namespace

struct aesha3_sim {
  aesha3_sim(unsigned length_bits, uint32_t seed)
      : context(seed), ip(&context), dma(memory, kBeatBytes, length_bits, seed) {
    ip.s_axi_awvalid = ip.s_axi_wvalid = ip.s_axi_arvalid = 0;
    ip.s_axi_awprot = ip.s_axi_arprot = 0;
    ip.s_axi_bready = ip.s_axi_rready = 1;
    ip.s_axi_wstrb = 0xF;
    hard_reset();
    context.gotError(false);  // assertions mean nothing until the first reset is over
  }

  // The first half of a cycle. Afterwards the ports hold what the rising edge will sample.
  void settle() {
    Verilated::threadContextp(&context);
    dma.drive();
    const Beat& offer = dma.offer();
    std::memcpy(static_cast<void*>(&ip.s_axis_tdata), offer.data.data(), kBeatBytes);
    ip.s_axis_tkeep = offer.keep;
    ip.s_axis_tlast = offer.last;
    ip.s_axis_tvalid = offer.valid;
    ip.m_axis_tready = dma.ready();
    ip.aclk = 0;
    ip.eval();
  }

  // The second half. Returns whether a beat moved.
  bool rise() {
    Beat result;
    if (ip.aresetn && ip.m_axis_tvalid) {
      std::memcpy(result.data.data(), &ip.m_axis_tdata, kBeatBytes);
      result.keep = ip.m_axis_tkeep;
      result.last = ip.m_axis_tlast;
      result.valid = true;
    }
    if (ip.aresetn) check(result);
    waiting = dma.ready() ? Beat{} : result;
    const bool moved = dma.clock(ip.aresetn && ip.s_axis_tready, result);
    ip.aclk = 1;
    ip.eval();
    ++cycles;
    return moved;
  }

  bool step() {
    reset_if_due();
    settle();
    return rise();
  }

  void check(const Beat& result) {
    if (result.valid) {
      const unsigned keep = result.keep;
      if (result.last ? !keep || keep & (keep + 1) : keep != kFullKeep) {
        report("the IP's TKEEP is empty, has a gap, or is not full before TLAST");
      }
      if (waiting.valid &&
          (result.data != waiting.data || keep != waiting.keep || result.last != waiting.last)) {
        report("the IP changed a beat that was waiting for TREADY");
      }
    } else if (waiting.valid && cycles > may_withdraw_until) {
      report("the IP withdrew a beat that was waiting for TREADY");
    }
  }

  // Runs a transaction whose requests are already on the ports. Returns RDATA.
  uint32_t transact(const CData& answered, const CData& response) {
    for (unsigned waited = 0; waited < kAnswerCycles; ++waited) {
      settle();
      const bool aw = ip.s_axi_awready, w = ip.s_axi_wready, ar = ip.s_axi_arready;
      const bool done = answered, refused = response;
      const uint32_t data = ip.s_axi_rdata;
      rise();
      if (done && (ip.s_axi_awvalid || ip.s_axi_wvalid || ip.s_axi_arvalid)) {
        report("the IP answered an AXI4-Lite request before it took it");
      } else if (done && refused) {
        report("the IP answered an AXI4-Lite request with an error");
      }
      if (aw || done) ip.s_axi_awvalid = 0;
      if (w || done) ip.s_axi_wvalid = 0;
      if (ar || done) ip.s_axi_arvalid = 0;
      if (done) return data;
    }
    ip.s_axi_awvalid = ip.s_axi_wvalid = ip.s_axi_arvalid = 0;
    report("the IP did not answer an AXI4-Lite request");
    return 0;
  }

  void reset_if_due() {
    if (cycles < reset_at) return;
    reset_at = kNever;
    if (reset_with_dma) dma.hard_reset();
    hard_reset();
  }

  void hard_reset() {
    ip.aresetn = 0;
    for (unsigned i = 0; i < kResetCycles; ++i) step();
    ip.aresetn = 1;
  }

  void report(const char* broken_rule) {
    if (!violation) violation = broken_rule;
  }

  Context context;
  Vaesha3_ip ip;
  DmaMemory memory;
  AxiDma dma;
  Beat waiting;  // offered by the IP in the last cycle, and not taken
  uint64_t cycles = 0;
  uint64_t may_withdraw_until = 0;
  uint64_t reset_at = kNever;
  bool reset_with_dma = false;
  const char* violation = nullptr;
};

aesha3_sim* aesha3_sim_open(unsigned length_bits, uint32_t seed) {
  return new aesha3_sim(length_bits, seed);
}

void aesha3_sim_close(aesha3_sim* sim) {
  Verilated::threadContextp(&sim->context);
  delete sim;
}

const char* aesha3_sim_take_violation(aesha3_sim* sim) {
  if (sim->context.gotError()) {
    sim->context.gotError(false);
    sim->context.gotFinish(false);
    sim->report("an assertion in the RTL failed");
  }
  return std::exchange(sim->violation, nullptr);
}

uint32_t aesha3_sim_core_read(aesha3_sim* sim, uint32_t offset) {
  sim->reset_if_due();
  sim->ip.s_axi_araddr = offset;
  sim->ip.s_axi_arvalid = 1;
  return sim->transact(sim->ip.s_axi_rvalid, sim->ip.s_axi_rresp);
}

void aesha3_sim_core_write(aesha3_sim* sim, uint32_t offset, uint32_t value) {
  sim->reset_if_due();
  sim->ip.s_axi_awaddr = offset;
  sim->ip.s_axi_wdata = value;
  sim->ip.s_axi_awvalid = sim->ip.s_axi_wvalid = 1;
  // The register map is not known here, so any write may be a soft reset.
  sim->may_withdraw_until = kNever;
  sim->transact(sim->ip.s_axi_bvalid, sim->ip.s_axi_bresp);
  sim->ip.s_axi_wdata = 0;  // a snapshot has the ports, and should show only what the IP kept
  sim->may_withdraw_until = sim->cycles + kWithdrawCycles;
}

uint32_t aesha3_sim_dma_read(aesha3_sim* sim, uint32_t offset) {
  for (unsigned spent = 0, quiet = 0;
       sim->dma.awaited(offset) && spent < kPollCycles && quiet < kQuietCycles; ++spent) {
    quiet = sim->step() ? 0 : quiet + 1;
  }
  return sim->dma.read(offset);
}

void aesha3_sim_dma_write(aesha3_sim* sim, uint32_t offset, uint32_t value) {
  sim->report(sim->dma.write(offset, value));
}

uint32_t aesha3_sim_allocate(aesha3_sim* sim, size_t size) { return sim->memory.allocate(size); }

void aesha3_sim_free(aesha3_sim* sim, uint32_t address) { sim->memory.free(address); }

bool aesha3_sim_flush(aesha3_sim* sim, uint32_t address, const void* cpu, size_t size) {
  return sim->memory.flush(address, static_cast<const uint8_t*>(cpu), size);
}

bool aesha3_sim_invalidate(aesha3_sim* sim, uint32_t address, void* cpu, size_t size) {
  return sim->memory.invalidate(address, static_cast<uint8_t*>(cpu), size);
}

bool aesha3_sim_peek(aesha3_sim* sim, uint32_t address, void* copy, size_t size) {
  const uint8_t* source = sim->memory.at(address, size);
  if (source) std::memcpy(copy, source, size);
  return source;
}

void aesha3_sim_run(aesha3_sim* sim, uint64_t cycles) {
  while (cycles--) sim->step();
}

uint64_t aesha3_sim_cycles(const aesha3_sim* sim) { return sim->cycles; }

bool aesha3_sim_irq(const aesha3_sim* sim) { return sim->ip.irq; }

void aesha3_sim_stall(aesha3_sim* sim, aesha3_sim_channel channel, double share, unsigned longest) {
  sim->dma.stall(channel, share, longest);
}

void aesha3_sim_inject(aesha3_sim* sim, aesha3_sim_channel channel, aesha3_sim_fault fault,
                       uint64_t after_beats) {
  sim->dma.inject(channel, fault, after_beats);
}

void aesha3_sim_hard_reset(aesha3_sim* sim, uint64_t after_cycles, bool with_dma) {
  sim->reset_at = sim->cycles + after_cycles;
  sim->reset_with_dma = with_dma;
  sim->reset_if_due();
}

size_t aesha3_sim_snapshot(const aesha3_sim* sim, void* copy, size_t size) {
  const Vaesha3_ip__Syms& design = *sim->ip.rootp->vlSymsp;  // holds every instance by value
  if (size >= sizeof design) std::memcpy(copy, &design, sizeof design);
  return sizeof design;
}
