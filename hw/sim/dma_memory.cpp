#include "dma_memory.h"

#include <algorithm>
#include <cstring>
#include <new>

namespace {

constexpr uint64_t kPoolStart = 0x10000000;
constexpr uint64_t kPoolSize = 512 << 20;  // a ZCU104's pool of contiguous memory
constexpr uint64_t kPage = 4096;
constexpr size_t kCacheLine = 64;

// An unmapped page follows each allocation, so that an overrun is a decode error.
uint64_t footprint(uint64_t size) { return (size + kPage - 1) / kPage * kPage + kPage; }

}  // namespace

uint32_t DmaMemory::allocate(size_t size) {
  if (size > kPoolSize) return 0;
  // Past the last allocation if there is room, as a search for a gap is slow among many.
  uint64_t address = kPoolStart;
  if (!regions_.empty()) {
    address = regions_.rbegin()->first + footprint(regions_.rbegin()->second.dram.size());
  }
  if (address + size > kPoolStart + kPoolSize) {
    address = kPoolStart;
    for (const auto& [start, region] : regions_) {
      if (address + footprint(size) <= start) break;
      address = start + footprint(region.dram.size());
    }
  }
  if (address + size > kPoolStart + kPoolSize) return 0;
  try {
    regions_.emplace(address, Region{std::vector<uint8_t>(size), std::vector<uint8_t>(size)});
  } catch (const std::bad_alloc&) {
    return 0;
  }
  return address;
}

bool DmaMemory::flush(uint32_t address, const uint8_t* cpu, size_t size) {
  const auto [dram, clean] = find(address, size);
  if (!dram) return false;
  std::memcpy(dram, cpu, size);
  std::memcpy(clean, cpu, size);
  return true;
}

bool DmaMemory::invalidate(uint32_t address, uint8_t* cpu, size_t size) {
  const auto [dram, clean] = find(address, size);
  if (!dram) return false;
  // A cache may evict a dirty line at any time. The worst time is after the DMA's write.
  for (size_t start = 0, count; start < size; start += count) {
    count = std::min(kCacheLine - (address + start) % kCacheLine, size - start);
    if (std::memcmp(cpu + start, clean + start, count)) {
      std::memcpy(dram + start, cpu + start, count);
    }
  }
  std::memcpy(cpu, dram, size);
  std::memcpy(clean, dram, size);
  return true;
}

DmaMemory::Range DmaMemory::find(uint64_t address, size_t size) {
  auto next = regions_.upper_bound(address);
  if (next == regions_.begin()) return {};
  auto& [start, region] = *--next;
  const uint64_t offset = address - start;
  if (offset > region.dram.size() || size > region.dram.size() - offset) return {};
  return {region.dram.data() + offset, region.clean.data() + offset};
}
