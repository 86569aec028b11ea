/* These headers stand in for the standalone BSP's, with only what sw/baremetal may use. */

#pragma once

#include <stdint.h>

typedef uint32_t u32;
typedef intptr_t INTPTR;
typedef uintptr_t UINTPTR;
