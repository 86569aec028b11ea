/* Bad input is refused, and with the reason that programs know from the default provider. */

#include <openssl/proverr.h>

#include "check.h"

static uint8_t key[64], text[64], output[96];
static EVP_CIPHER_CTX *context;
static int size;

static void start(const char *name, bool encrypts, const uint8_t *with_key, const uint8_t *iv) {
  EVP_CIPHER *cipher = fetch_cipher(OURS, name);
  CHECK(EVP_CipherInit_ex2(context, cipher, with_key, iv, encrypts, NULL));
  EVP_CIPHER_free(cipher);
}

static bool update(int count) { return EVP_CipherUpdate(context, output, &size, text, count); }
static bool final(void) { return EVP_CipherFinal_ex(context, output, &size); }
static bool control(int what, int count) {
  return EVP_CIPHER_CTX_ctrl(context, what, count, output) > 0;
}

static bool is_refused(bool succeeded, int reason) {
  const unsigned long error = ERR_peek_error();
  if (succeeded || error != ERR_PACK(ERR_LIB_PROV, 0, reason)) return false;
  ERR_clear_error();
  return true;
}

void misuse(void) {
  context = EVP_CIPHER_CTX_new();
  fill(key, sizeof key);

  start("AES-128-CBC", false, NULL, text);
  CHECK(is_refused(update(16), PROV_R_NO_KEY_SET));
  start("AES-128-CBC", false, key, text);
  CHECK(update(15) && is_refused(final(), PROV_R_WRONG_FINAL_BLOCK_LENGTH));
  CHECK(update(1) && is_refused(final(), PROV_R_BAD_DECRYPT));
  CHECK(is_refused(EVP_Cipher(context, output, text, 17) > 0, PROV_R_INVALID_INPUT_LENGTH));
  CHECK(EVP_CIPHER_CTX_set_key_length(context, 32) <= 0);
  ERR_clear_error();
  tally("AES-128-CBC", 16, 0);

  /* Keystream that was never made, or is spent, cannot be asked for. */
  start("AES-128-CTR", true, key, text);
  CHECK(is_refused(EVP_CIPHER_CTX_set_num(context, 5), PROV_R_INVALID_STATE));
  CHECK(update(7) && is_refused(EVP_CIPHER_CTX_set_num(context, 6), PROV_R_INVALID_STATE));
  CHECK(EVP_CIPHER_CTX_set_num(context, 9) && EVP_CIPHER_CTX_get_num(context) == 9);
  tally("AES-128-CTR", 7, 0);

  start("AES-128-XTS", true, key, NULL);
  CHECK(is_refused(update(16), PROV_R_INVALID_IV_LENGTH));
  start("AES-128-XTS", true, key, text);
  CHECK(is_refused(update(15), PROV_R_INVALID_INPUT_LENGTH));
  CHECK(is_refused(update((1 << 24) + 1), PROV_R_XTS_DATA_UNIT_IS_TOO_LARGE));
  CHECK(is_refused(EVP_CipherInit_ex2(context, NULL, text, text, 1, NULL),
                   PROV_R_XTS_DUPLICATED_KEYS));
  CHECK(is_refused(update(16), PROV_R_NO_KEY_SET));

  start("AES-128-GCM", true, key, text);
  CHECK(is_refused(control(EVP_CTRL_AEAD_SET_IVLEN, 129), PROV_R_INVALID_IV_LENGTH));
  CHECK(is_refused(control(EVP_CTRL_AEAD_SET_TAG, 16), PROV_R_INVALID_TAG));
  CHECK(is_refused(control(EVP_CTRL_AEAD_TLS1_AAD, 12), PROV_R_INVALID_AAD));
  CHECK(is_refused(control(EVP_CTRL_GCM_SET_IV_FIXED, 5), PROV_R_INVALID_IV_LENGTH));
  CHECK(is_refused(control(EVP_CTRL_GCM_IV_GEN, 8), PROV_R_INVALID_IV_LENGTH));
  CHECK(update(20) && is_refused(control(EVP_CTRL_AEAD_GET_TAG, 16), PROV_R_INVALID_TAG));
  CHECK(is_refused(EVP_CipherUpdate(context, NULL, &size, text, 1), PROV_R_INVALID_STATE));
  CHECK(final() && is_refused(control(EVP_CTRL_AEAD_GET_TAG, 17), PROV_R_INVALID_TAG));
  /* No nonce serves twice, even if the key is given again. */
  CHECK(is_refused(update(1), PROV_R_CIPHER_OPERATION_FAILED));
  CHECK(EVP_CipherInit_ex2(context, NULL, key, NULL, 1, NULL));
  CHECK(is_refused(update(1), PROV_R_CIPHER_OPERATION_FAILED));

  /* A message that a new key cuts short has no tag, and is not given the last one's. */
  CHECK(EVP_CipherInit_ex2(context, NULL, NULL, key, 1, NULL) && update(1));
  CHECK(EVP_CipherInit_ex2(context, NULL, key, NULL, 1, NULL));
  CHECK(is_refused(control(EVP_CTRL_AEAD_GET_TAG, 16), PROV_R_INVALID_TAG));

  start("AES-128-GCM", false, key, NULL);
  CHECK(is_refused(update(1), PROV_R_CIPHER_OPERATION_FAILED));
  start("AES-128-GCM", false, key, text);
  CHECK(is_refused(final(), PROV_R_TAG_NOT_SET));
  CHECK(is_refused(control(EVP_CTRL_AEAD_SET_TAG, 3), PROV_R_INVALID_TAG));
  /* Programs tell a wrong tag from a failure by the empty queue. */
  CHECK(control(EVP_CTRL_AEAD_SET_TAG, 16) && !final() && !ERR_peek_error());

  uint8_t ivs[2][12];
  for (size_t i = 0; i < COUNT(ivs); ++i) {
    start("AES-128-GCM", true, key, NULL);
    CHECK(update(1) && EVP_CIPHER_CTX_get_original_iv(context, ivs[i], sizeof *ivs));
  }
  CHECK(memcmp(ivs[0], ivs[1], sizeof *ivs));
  tally("AES-128-GCM", 23, 0);
  EVP_CIPHER_CTX_free(context);
}
