/* A context's life. It is flat, so a copy is a `memcpy` and one wipe clears it. */

#include <stdlib.h>

#include "provider.h"

void *context_new(const provider *owner, const algorithm *what, size_t size) {
  context *self = calloc(1, size);
  if (self) *self = (context){.owner = owner, .algorithm = what, .size = size};
  return self;
}

void *context_copy(void *original) {
  const size_t size = ((const context *)original)->size;
  void *copy = malloc(size);
  return copy ? memcpy(copy, original, size) : NULL;
}

void context_free(void *self) {
  if (self) aesha3_wipe(self, ((const context *)self)->size);
  free(self);
}

void context_restart(context *self) {
  self->is_new = true;
  self->is_lost = false;
}

bool context_is_whole(const context *self) {
  return !self->is_lost || fail(self->owner, "an earlier fault broke this message; start it again");
}
