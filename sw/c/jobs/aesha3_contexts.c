/* Starts the contexts. One whose arguments are refused is left wiped. */

#include <string.h>

#include "aesha3_jobs.h"

aesha3_error aesha3_ctr_init(aesha3_ctr *ctr, const void *key, size_t key_size,
                             const void *first_block, size_t counter_size) {
  if (!ctr) return AESHA3_ERROR_ARGUMENT;
  aesha3_wipe(ctr, sizeof *ctr);
  if (!is_key(key, key_size) || !first_block || !counter_size || counter_size > AESHA3_BLOCK_SIZE) {
    return AESHA3_ERROR_ARGUMENT;
  }
  copy_key(ctr->key, key, key_size);
  memcpy(ctr->first_block, first_block, AESHA3_BLOCK_SIZE);
  ctr->key_size = key_size;
  ctr->counter_size = counter_size;
  return AESHA3_OK;
}

aesha3_error aesha3_cbc_init(aesha3_cbc *cbc, const void *key, size_t key_size, const void *iv) {
  if (!cbc) return AESHA3_ERROR_ARGUMENT;
  if (!is_key(key, key_size) || !iv) {
    aesha3_wipe(cbc, sizeof *cbc);
    return AESHA3_ERROR_ARGUMENT;
  }
  memset(cbc->key + UNIT, 0, sizeof cbc->key - UNIT); /* the end of a longer key */
  copy_key(cbc->key, key, key_size);
  if (iv != cbc->iv) memcpy(cbc->iv, iv, sizeof cbc->iv);
  cbc->key_size = key_size;
  return AESHA3_OK;
}

aesha3_error aesha3_cfb_init(aesha3_cfb *cfb, const void *key, size_t key_size, const void *iv,
                             size_t segment_size) {
  if (!cfb) return AESHA3_ERROR_ARGUMENT;
  cfb->used = 0;
  cfb->segment_size = segment_size;
  const bool is_segment = segment_size == 1 || segment_size == AESHA3_BLOCK_SIZE;
  return aesha3_cbc_init(&cfb->chain, is_segment ? key : NULL, key_size, iv);
}

aesha3_error aesha3_ofb_init(aesha3_ofb *ofb, const void *key, size_t key_size, const void *iv) {
  if (!ofb) return AESHA3_ERROR_ARGUMENT;
  ofb->used = 0;
  return aesha3_cbc_init(&ofb->chain, key, key_size, iv);
}

aesha3_error aesha3_cbc_mac_init(aesha3_cbc_mac *mac, const void *key, size_t key_size) {
  if (!mac) return AESHA3_ERROR_ARGUMENT;
  aesha3_wipe(mac, sizeof *mac);
  return aesha3_cbc_init(&mac->chain, key, key_size, mac->block);
}

void aesha3_gcm_start(aesha3_gcm *gcm, const void *key, size_t key_size, const void *nonce,
                      size_t nonce_size) {
  *gcm = (aesha3_gcm){.ctr = {.first_block[AESHA3_BLOCK_SIZE - 1] = 1,
                              .key_size = key_size,
                              .counter_size = GCM_COUNTER_SIZE,
                              .position = AESHA3_BLOCK_SIZE}};
  copy_key(gcm->ctr.key, key, key_size);
  if (nonce_size == GCM_NONCE_SIZE) memcpy(gcm->ctr.first_block, nonce, GCM_NONCE_SIZE);
}

aesha3_error aesha3_hash_init(aesha3_hash *hash, aesha3_algorithm algorithm) {
  if (!hash) return AESHA3_ERROR_ARGUMENT;
  aesha3_wipe(hash, sizeof *hash);
  hash->sponge = aesha3_sponge_of(algorithm);
  if (!hash->sponge) return AESHA3_ERROR_ARGUMENT;
  hash->domain = hash->sponge->domain;
  return AESHA3_OK;
}

aesha3_error aesha3_hash_set_domain(aesha3_hash *hash, unsigned domain) {
  if (!hash || domain < 0x01 || domain > 0x7F) return AESHA3_ERROR_ARGUMENT;
  if (!hash->sponge || hash->squeezing) return AESHA3_ERROR_STATE;
  if (!hash->sponge->twelve_rounds) return AESHA3_ERROR_ARGUMENT;
  hash->domain = (uint8_t)domain;
  return AESHA3_OK;
}
