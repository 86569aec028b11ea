// Gives this library zeroed memory. A snapshot of the model includes its padding, where bytes left
// on the heap by the rest of the process would look like secrets left in the design.

#include <cstdlib>
#include <cstring>
#include <new>

void* operator new(std::size_t size, std::align_val_t alignment) {
  void* memory = nullptr;
  if (posix_memalign(&memory, static_cast<std::size_t>(alignment), size)) throw std::bad_alloc();
  return std::memset(memory, 0, size);
}
