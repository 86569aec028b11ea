#pragma once

#include "xil_types.h"

#ifdef __aarch64__
void Xil_DCacheInvalidateRange(INTPTR address, INTPTR size);
#define Xil_DCacheFlushRange Xil_DCacheInvalidateRange
#else
void Xil_DCacheInvalidateRange(INTPTR address, u32 size);
void Xil_DCacheFlushRange(INTPTR address, u32 size);
#endif
