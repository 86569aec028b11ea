/* The self-test and benchmark application. */

#ifndef APP_H
#define APP_H

#include "aesha3.h"

#define APP_DATA_SIZE (1u << 20)
#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Aligned, with room to start a byte late. */
extern uint8_t app_input[APP_DATA_SIZE + AESHA3_ALIGNMENT];
extern uint8_t app_output[APP_DATA_SIZE + AESHA3_ALIGNMENT];

/* Prints a line, and returns false, unless `error` is AESHA3_OK. */
bool app_succeeded(const aesha3_device *device, const char *what, aesha3_error error);

/* Each prints its results, and returns whether all went well. */
bool self_test(aesha3_device *device);
bool benchmark(aesha3_device *device);

#endif
