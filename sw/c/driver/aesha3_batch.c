/* Runs many whole messages, with as many in each exchange as its results have room for. */

#include <string.h>

#include "aesha3_internal.h"

static const aesha3_opcode opcodes[] = {
    [AESHA3_ECB_ENCRYPT] = AESHA3_OPCODE_ECB_ENCRYPT,
    [AESHA3_ECB_DECRYPT] = AESHA3_OPCODE_ECB_DECRYPT,
    [AESHA3_CBC_ENCRYPT] = AESHA3_OPCODE_CBC_ENCRYPT,
    [AESHA3_CBC_DECRYPT] = AESHA3_OPCODE_CBC_DECRYPT,
    [AESHA3_CTR_CRYPT] = AESHA3_OPCODE_CTR,
    [AESHA3_GCM_SEAL] = AESHA3_OPCODE_GCM_ENCRYPT,
    [AESHA3_GCM_OPEN] = AESHA3_OPCODE_GCM_DECRYPT,
};

static bool has_tag(const aesha3_task *task) {
  return task->operation == AESHA3_GCM_SEAL || task->operation == AESHA3_GCM_OPEN;
}

static bool has_iv(const aesha3_task *task) { return task->operation > AESHA3_ECB_DECRYPT; }

static aesha3_error check_digest(const aesha3_device *device, const aesha3_task *task) {
  const struct aesha3_sponge *sponge = aesha3_sponge_of(task->algorithm);
  if (!sponge) return AESHA3_ERROR_ARGUMENT;
  TRY(check_device(device, sponge_needs(sponge)));
  const bool valid = (task->input || !task->size) && (task->output || !task->digest_size) &&
                     (!sponge->digest_size || task->digest_size == sponge->digest_size);
  return valid ? AESHA3_OK : AESHA3_ERROR_ARGUMENT;
}

static aesha3_error check(const aesha3_device *device, const aesha3_task *task) {
  const aesha3_operation operation = task->operation;
  if (operation == AESHA3_DIGEST) return check_digest(device, task);
  if (operation < AESHA3_ECB_ENCRYPT || operation > AESHA3_GCM_OPEN) return AESHA3_ERROR_ARGUMENT;
  TRY(check_device(device, aesha3_cipher_needs(opcodes[operation])));
  bool valid = is_key(task->key, task->key_size) && (task->iv || !has_iv(task)) &&
               are_buffers(task->input, task->output, task->size);
  if (has_tag(task)) {
    valid &= task->iv_size && (task->aad || !task->aad_size);
    valid &= is_gcm_tag(task->tag, task->tag_size);
  } else {
    valid &= !has_iv(task) || task->iv_size == UNIT;
    valid &= operation == AESHA3_CTR_CRYPT || task->size % UNIT == 0;
  }
  return valid ? AESHA3_OK : AESHA3_ERROR_ARGUMENT;
}

static size_t output_size(const aesha3_task *task) {
  return task->operation == AESHA3_DIGEST ? task->digest_size : task->size;
}

/* Tells whether a task needs the device at all. */
static bool has_job(const aesha3_task *task) {
  return task->error == AESHA3_OK && (output_size(task) || has_tag(task));
}

static size_t results_size(const aesha3_task *task) {
  return round_up(output_size(task), UNIT) + (has_tag(task) ? UNIT : 0);
}

static bool is_one_job(const aesha3_device *device, const aesha3_task *task) {
  return task->size <= JOB_LENGTH && output_size(task) <= JOB_LENGTH &&
         results_size(task) <= device->area_size &&
         (!has_tag(task) || (task->iv_size == GCM_NONCE_SIZE && task->aad_size <= JOB_LENGTH));
}

static void start_cipher(aesha3_cipher *cipher, const aesha3_task *task) {
  aesha3_cipher_init(cipher, opcodes[task->operation], task->key, task->key_size,
                     has_iv(task) ? task->iv : NULL, UNIT);
}

static aesha3_error run_alone(aesha3_device *device, const aesha3_task *task) {
  if (task->operation == AESHA3_DIGEST) {
    return aesha3_digest(device, task->algorithm, task->input, task->size, task->output,
                         task->digest_size);
  }
  if (!has_tag(task)) {
    aesha3_cipher cipher;
    start_cipher(&cipher, task);
    return aesha3_stream(device, &cipher, task->input, task->output, task->size);
  }
  const aesha3_gcm_message message = {task->key,     task->key_size, task->iv,
                                      task->iv_size, task->aad,      task->aad_size};
  return task->operation == AESHA3_GCM_SEAL
             ? aesha3_gcm_seal(device, &message, task->input, task->output, task->size, task->tag,
                               task->tag_size)
             : aesha3_gcm_open(device, &message, task->input, task->output, task->size, task->tag,
                               task->tag_size);
}

static void put_digest(aesha3_exchange *exchange, const aesha3_task *task, unsigned slot,
                       bool last) {
  const struct aesha3_sponge *sponge = aesha3_sponge_of(task->algorithm);
  const aesha3_sponge_job job = {.start = AESHA3_START_FRESH,
                                 .finish = AESHA3_FINISH_SQUEEZE,
                                 .domain = sponge->domain,
                                 .slot = (uint8_t)slot,
                                 .last = last,
                                 .size = task->size,
                                 .output_size = task->digest_size};
  aesha3_sponge_header(sponge, &job, aesha3_exchange_reserve(exchange, UNIT));
  aesha3_exchange_put(exchange, task->input, task->size);
}

/* `keyed` is the exchange's last AES task, or null. */
static void put_cipher(aesha3_exchange *exchange, const aesha3_task *task, const aesha3_task *keyed,
                       bool last) {
  aesha3_cipher cipher;
  aesha3_gcm gcm;
  if (has_tag(task)) {
    aesha3_gcm_start(&gcm, task->key, task->key_size, task->iv, task->iv_size);
    gcm.decrypts = task->operation == AESHA3_GCM_OPEN;
    gcm.aad_size = task->aad_size;
    aesha3_cipher_from_gcm(&cipher, &gcm, task->size, true);
    cipher.aad = task->aad;
    cipher.aad_size = task->aad_size;
  } else {
    start_cipher(&cipher, task);
  }
  if (keyed && keyed->operation == task->operation && keyed->key == task->key &&
      keyed->key_size == task->key_size) {
    cipher.key = NULL;
  }
  aesha3_exchange_put_cipher(exchange, &cipher, task->input, task->size, last);
  if (has_tag(task)) aesha3_wipe(&gcm, sizeof gcm);
}

static aesha3_error deliver(const aesha3_task *task, const uint8_t *results) {
  const uint8_t *tag = results + round_up(output_size(task), UNIT);
  if (task->operation == AESHA3_GCM_OPEN && !aesha3_are_equal(task->tag, tag, task->tag_size)) {
    return AESHA3_ERROR_TAG;
  }
  if (output_size(task)) memcpy(task->output, results, output_size(task));
  if (task->operation == AESHA3_GCM_SEAL) memcpy(task->tag, tag, task->tag_size);
  return AESHA3_OK;
}

/* Tasks whose jobs share an exchange. `last` has one. */
typedef struct {
  aesha3_task *first, *last;
  size_t size, results_size;
} group;

static group gather(const aesha3_device *device, aesha3_task *first, const aesha3_task *end) {
  group found = {first, first, 0, 0};
  for (aesha3_task *task = first; task < end; ++task) {
    if (!has_job(task)) continue;
    if (!is_one_job(device, task) || found.results_size + results_size(task) > device->area_size) {
      break;
    }
    found.last = task;
    found.size += task->size;
    found.results_size += results_size(task);
  }
  return found;
}

static aesha3_error run_together(aesha3_device *device, const group *tasks) {
  aesha3_exchange exchange;
  TRY(aesha3_exchange_begin(&exchange, device, tasks->size, NULL, tasks->results_size));
  const aesha3_task *keyed = NULL;
  unsigned slot = 0; /* a pipelined core hashes one message in each at once */
  for (const aesha3_task *task = tasks->first; task <= tasks->last; ++task) {
    if (!has_job(task)) continue;
    if (task->operation == AESHA3_DIGEST) {
      put_digest(&exchange, task, slot, task == tasks->last);
      if (++slot >= device->slots) slot = 0;
    } else {
      put_cipher(&exchange, task, keyed, task == tasks->last);
      keyed = task;
    }
  }
  if (aesha3_exchange_finish(&exchange) == AESHA3_OK) {
    const uint8_t *results = exchange.results;
    for (aesha3_task *task = tasks->first; task <= tasks->last; ++task) {
      if (!has_job(task)) continue;
      task->error = deliver(task, results);
      results += results_size(task);
    }
  }
  return aesha3_exchange_end(&exchange);
}

static void run(aesha3_device *device, aesha3_task *task, const aesha3_task *end) {
  aesha3_error fault = AESHA3_OK;
  for (; task < end; ++task) {
    if (!has_job(task)) continue;
    if (fault != AESHA3_OK) {
      task->error = fault;
    } else if (is_one_job(device, task)) {
      const group tasks = gather(device, task, end);
      fault = run_together(device, &tasks);
      if (fault == AESHA3_OK) {
        task = tasks.last;
      } else {
        task->error = fault;
      }
    } else {
      task->error = run_alone(device, task);
      if (task->error != AESHA3_ERROR_TAG && task->error != AESHA3_ERROR_LENGTH) {
        fault = task->error;
      }
    }
  }
}

aesha3_error aesha3_batch(aesha3_device *device, aesha3_task *tasks, size_t count) {
  if (!count) return check_device(device, 0);
  if (!tasks) return AESHA3_ERROR_ARGUMENT;
  for (size_t i = 0; i < count; ++i) tasks[i].error = check(device, &tasks[i]);
  TRY(check_device(device, 0));
  aesha3_refuse_reuse(tasks, count);
  device->in_batch = true;
  run(device, tasks, tasks + count);
  device->in_batch = false;
  clear_progress(device);
  aesha3_error error = AESHA3_OK;
  for (size_t i = 0; i < count && error == AESHA3_OK; ++i) error = tasks[i].error;
  return aesha3_leave(device, error);
}
