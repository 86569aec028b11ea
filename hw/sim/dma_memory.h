// The memory that the DMA sees, and the cache between it and the CPU's own copy.

#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

class DmaMemory {
 public:
  uint32_t allocate(size_t size);  // 0 if there is no room
  void free(uint32_t address) { regions_.erase(address); }

  // The DMA's side of a range, or null unless it lies within one allocation.
  uint8_t* at(uint64_t address, size_t size) { return find(address, size).dram; }

  bool flush(uint32_t address, const uint8_t* cpu, size_t size);
  bool invalidate(uint32_t address, uint8_t* cpu, size_t size);

 private:
  // `clean` is the CPU's copy as of its last flush or invalidate. A line that differs is dirty.
  struct Region {
    std::vector<uint8_t> dram, clean;
  };
  struct Range {
    uint8_t *dram, *clean;
  };

  Range find(uint64_t address, size_t size);

  std::map<uint64_t, Region> regions_;
};
