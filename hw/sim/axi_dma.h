// AXI DMA in simple mode, without realignment, after AMD's guides PG021 and PG022.
//
// Memory has no latency: unless told to stall, each channel moves a beat every cycle. For each
// cycle call `drive`, present `offer` and `ready` to the IP, and pass its side to `clock`.

#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <random>

#include "aesha3_sim.h"
#include "dma_memory.h"

struct Beat {
  std::array<uint8_t, 16> data{};
  uint16_t keep = 0;
  bool last = false;
  bool valid = false;
};

class AxiDma {
 public:
  AxiDma(DmaMemory& memory, unsigned beat_bytes, unsigned length_bits, uint32_t seed);

  uint32_t read(uint32_t offset) const;
  // Returns why the write has no defined result, or null.
  const char* write(uint32_t offset, uint32_t value);
  // Whether software that polls this register is still waiting for the DMA.
  bool awaited(uint32_t offset) const;

  void drive();
  const Beat& offer() const { return offer_; }
  bool ready() const { return ready_; }
  // Returns whether a beat moved.
  bool clock(bool offer_taken, const Beat& result);

  void hard_reset();
  void stall(aesha3_sim_channel channel, double share, unsigned longest);
  void inject(aesha3_sim_channel channel, aesha3_sim_fault fault, uint64_t after_beats);

 private:
  // What a reset clears.
  struct State {
    uint32_t control = 0;
    uint32_t events = 0;  // the error and interrupt bits of DMASR
    uint64_t address = 0;
    uint32_t length = 0;
    uint32_t moved = 0;
    bool busy = false;
    bool finished = false;
    bool hung = false;
  };

  struct Channel : State {
    double stall_share = 0;
    unsigned longest_spell = 1;
    unsigned spell = 0;
    bool stalled = false;
    aesha3_sim_fault fault = AESHA3_SIM_NO_FAULT;
    uint64_t beats_to_fault = 0;

    uint32_t status() const;
    void finish();
    void fail(uint32_t error);
    bool strikes(aesha3_sim_fault kind);
    bool may_move();
    bool count_beat(bool last);
  };

  const char* start(Channel& channel, uint32_t length);
  void start_reset();
  bool stalls(Channel& channel);
  void fetch();
  void store(const Beat& beat);

  DmaMemory& memory_;
  const unsigned beat_bytes_;
  const uint32_t length_mask_;
  std::mt19937_64 random_;
  std::array<Channel, 2> channels_;
  Beat offer_;
  bool ready_ = false;
  std::deque<Beat> received_;  // accepted, and not yet in memory
  unsigned reset_cycles_ = 0;
};
