/* Finds the tasks of a batch that would use a counter, IV or nonce twice under one key.
 *
 * It heapsorts pointers to them, which it keeps in the tasks' own `sorted` fields. So it needs no
 * memory, and n log n steps at worst. */

#include <string.h>

#include "aesha3_internal.h"

static bool must_be_unique(const aesha3_task *task) {
  if (task->error != AESHA3_OK || task->allow_reuse) return false;
  return task->operation == AESHA3_GCM_SEAL ||
         (task->size &&
          (task->operation == AESHA3_CTR_CRYPT || task->operation == AESHA3_CBC_ENCRYPT));
}

/* As memcmp, but it takes the same time wherever they differ. */
static int compare_secrets(const uint8_t *left, const uint8_t *right, size_t size) {
  volatile int order = 0;
  while (size--) {
    const int difference = left[size] - right[size];
    order = difference | (order & -(difference == 0));
  }
  return order;
}

/* Zero if the two have one operation and one key, wherever that is stored. */
static int compare_uses(const aesha3_task *a, const aesha3_task *b) {
  if (a->operation != b->operation) return a->operation < b->operation ? -1 : 1;
  if (a->key_size != b->key_size) return a->key_size < b->key_size ? -1 : 1;
  return a->key == b->key ? 0 : compare_secrets(a->key, b->key, a->key_size);
}

static int compare_ivs(const aesha3_task *a, const aesha3_task *b) {
  if (a->iv_size != b->iv_size) return a->iv_size < b->iv_size ? -1 : 1;
  return memcmp(a->iv, b->iv, a->iv_size);
}

static bool precedes(const aesha3_task *a, const aesha3_task *b) {
  int order = compare_uses(a, b);
  if (!order) order = compare_ivs(a, b);
  return order ? order < 0 : a < b;
}

/* Puts `task` in the heap of `count`, in the hole at `at` or below it. */
static void sift(aesha3_task *heap, size_t count, size_t at, aesha3_task *task) {
  for (size_t child; (child = 2 * at + 1) < count; at = child) {
    if (child + 1 < count && precedes(heap[child].sorted, heap[child + 1].sorted)) ++child;
    if (!precedes(task, heap[child].sorted)) break;
    heap[at].sorted = heap[child].sorted;
  }
  heap[at].sorted = task;
}

static void sort(aesha3_task *heap, size_t count) {
  for (size_t at = count / 2; at--;) sift(heap, count, at, heap[at].sorted);
  while (count-- > 1) {
    aesha3_task *displaced = heap[count].sorted;
    heap[count].sorted = heap[0].sorted;
    sift(heap, count, 0, displaced);
  }
}

static uint64_t counter_half(const aesha3_task *task, size_t half) {
  uint64_t word;
  memcpy(&word, (const uint8_t *)task->iv + half * sizeof word, sizeof word);
  return __builtin_bswap64(word);
}

/* Tells whether `a` uses the value that `b` starts from. A counter wraps at 2^128. */
static bool reaches(const aesha3_task *a, const aesha3_task *b) {
  if (a->operation != AESHA3_CTR_CRYPT) return !compare_ivs(a, b);
  const uint64_t from = counter_half(a, 1), to = counter_half(b, 1);
  return counter_half(b, 0) - counter_half(a, 0) == (uint64_t)(to < from) &&
         to - from <= (a->size - 1) / UNIT;
}

void aesha3_refuse_reuse(aesha3_task *tasks, size_t count) {
  size_t checked = 0;
  for (size_t i = 0; i < count; ++i) {
    if (must_be_unique(&tasks[i])) tasks[checked++].sorted = &tasks[i];
  }
  sort(tasks, checked);
  const aesha3_task *lowest = NULL, *highest = NULL; /* of those accepted under this key */
  for (size_t i = 0; i < checked; ++i) {
    aesha3_task *task = tasks[i].sorted;
    if (!lowest || compare_uses(lowest, task)) {
      lowest = highest = task;
    } else if (reaches(highest, task) || reaches(task, lowest)) {
      task->error = AESHA3_ERROR_REUSE;
    } else {
      highest = task;
    }
  }
}
