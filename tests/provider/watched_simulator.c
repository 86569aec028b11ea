/* Stands before the simulator's library, and keeps the handle that the provider opens. */

#include <dlfcn.h>

#include "aesha3_sim.h"

aesha3_sim *opened_simulator;

aesha3_sim *aesha3_sim_open(unsigned length_bits, uint32_t seed) {
  __typeof__(aesha3_sim_open) *open = dlsym(RTLD_NEXT, "aesha3_sim_open");
  return opened_simulator = open(length_bits, seed);
}
