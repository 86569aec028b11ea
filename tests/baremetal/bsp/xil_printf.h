#pragma once

__attribute__((format(printf, 1, 2))) void xil_printf(const char *format, ...);
