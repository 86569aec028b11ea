#pragma once

/* The CPU's timer runs at half of this, which is the clock of the pynq-z2 profile. */
#if defined(SDT)
#define XPAR_CPU_CORE_CLOCK_FREQ_HZ 250000000
#elif !defined(__aarch64__)
#define XPAR_CPU_CORTEXA9_0_CPU_CLK_FREQ_HZ 250000000
#endif
