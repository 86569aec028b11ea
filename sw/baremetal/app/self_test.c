/* Known answers from FIPS 197, SP 800-38A, McGrew and Viega's GCM specification and NIST's SHA-3
 * examples, and one long message. */

#include <string.h>

#include "app.h"
#include "xil_printf.h"

#define MAX_ANSWER 76

#define SP_800_38A_KEY "2b7e151628aed2a6abf7158809cf4f3c"
#define SP_800_38A_TEXT "6bc1bee22e409f96e93d7e117393172aae2d8a571e03ac9c9eb76fac45af8e51"

static const struct {
  const char *name;
  size_t key_size;
  const char *ciphertext;
} ecb_cases[] = {
    {"AES-128 ECB", 16, "69c4e0d86a7b0430d8cdb78070b4c55a"},
    {"AES-192 ECB", 24, "dda97ca4864cdfe06eaf70a0ec0d7191"},
    {"AES-256 ECB", 32, "8ea2b7ca516745bfeafc49904b496089"},
};

/* Test cases 4 and 5. */
static const struct {
  const char *name, *nonce, *ciphertext_and_tag;
} gcm_cases[] = {
    {"AES-128 GCM", "cafebabefacedbaddecaf888",
     "42831ec2217774244b7221b784d0d49ce3aa212f2c02a4e035c17e2329aca12e21d514b25466"
     "931c7d8f6a5aac84aa051ba30b396a0aac973d58e0915bc94fbc3221a5db94fae95ae7121a47"},
    {"AES-128 GCM, short nonce", "cafebabefacedbad",
     "61353b4c2806934a777ff51fa22a4755699b2a714fcdc6f83766e5f97b6c742373806900e49f"
     "24b22b097544d4896b424989b5e1ebac0f07c23f45983612d2e79e3b0785561be14aaca2fccb"},
};

/* Of 200 bytes of A3. */
static const struct {
  const char *name;
  aesha3_algorithm algorithm;
  const char *digest;
} hash_cases[] = {
    {"SHA3-224", AESHA3_SHA3_224, "9376816aba503f72f96ce7eb65ac095deee3be4bf9bbc2a1cb7e11e0"},
    {"SHA3-256", AESHA3_SHA3_256,
     "79f38adec5c20307a98ef76e8324afbfd46cfd81b22e3973c65fa1bd9de31787"},
    {"SHA3-384", AESHA3_SHA3_384,
     "1881de2ca7e41ef95dc4732b8f5f002b189cc1e42b74168ed1732649ce1dbcdd"
     "76197a31fd55ee989f2d7050dd473e8f"},
    {"SHA3-512", AESHA3_SHA3_512,
     "e76dfad22084a8b1467fcf2ffa58361bec7628edf5f3fdc0e4805dc48caeeca8"
     "1b7c13c30adf52a3659584739a2df46be589c51ca1a4a8416df6545a1ce8ba00"},
    {"SHAKE128", AESHA3_SHAKE128,
     "131ab8d2b594946b9c81333f9bb6e0ce75c3b93104fa3469d3917457385da037"},
    {"SHAKE256", AESHA3_SHAKE256,
     "cd8a920ed141aa0407a22d59288652e9d9f1a7ee0c1e7c1ca699424da84a904d"},
};

static unsigned digit(char hex) { return (unsigned)(hex <= '9' ? hex - '0' : hex - 'a' + 10); }

static size_t from_hex(uint8_t *bytes, const char *hex) {
  size_t size = 0;
  for (; *hex; hex += 2) bytes[size++] = (uint8_t)(digit(hex[0]) << 4 | digit(hex[1]));
  return size;
}

/* Compares `result`, then spoils it so that it cannot pass for the next one. */
static bool check(const aesha3_device *device, const char *name, const char *how,
                  aesha3_error error, uint8_t *result, const char *answer) {
  if (!app_succeeded(device, name, error)) return false;
  uint8_t expected[MAX_ANSWER];
  const size_t size = from_hex(expected, answer);
  const bool right = memcmp(result, expected, size) == 0;
  memset(result, 0, size);
  xil_printf("  %s %s, %s%s\r\n", right ? "ok  " : "FAIL", name, how, right ? "" : ": wrong bytes");
  return right;
}

static bool test_ecb(aesha3_device *device, size_t index) {
  const char *name = ecb_cases[index].name, *ciphertext = ecb_cases[index].ciphertext;
  const char *plaintext = "00112233445566778899aabbccddeeff";
  const size_t key_size = ecb_cases[index].key_size;
  uint8_t key[32], text[AESHA3_BLOCK_SIZE];
  for (uint8_t i = 0; i < sizeof key; ++i) key[i] = i;
  from_hex(text, plaintext);
  aesha3_error error = aesha3_ecb_encrypt(device, key, key_size, text, text, sizeof text);
  const bool encrypts = check(device, name, "encrypting", error, text, ciphertext);
  from_hex(text, ciphertext);
  error = aesha3_ecb_decrypt(device, key, key_size, text, text, sizeof text);
  return check(device, name, "decrypting", error, text, plaintext) && encrypts;
}

static bool test_ctr(aesha3_device *device) {
  uint8_t key[16], block[AESHA3_BLOCK_SIZE], text[32];
  from_hex(key, SP_800_38A_KEY);
  from_hex(block, "f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff");
  from_hex(text, SP_800_38A_TEXT);
  aesha3_ctr ctr;
  aesha3_error error = aesha3_ctr_init(&ctr, key, sizeof key, block, sizeof block);
  if (!error) error = aesha3_ctr_crypt(device, &ctr, text, text, 5);
  if (!error) error = aesha3_ctr_crypt(device, &ctr, text + 5, text + 5, sizeof text - 5);
  return check(device, "AES-128 CTR", "in pieces", error, text,
               "874d6191b620e3261bef6864990db6ce9806f66b7970fdff8617187bb9fffdff");
}

static bool test_cbc(aesha3_device *device) {
  const char *ciphertext = "7649abac8119b246cee98e9b12e9197d5086cb9b507219ee95db113a917678b2";
  uint8_t key[16], iv[AESHA3_BLOCK_SIZE], text[32];
  from_hex(key, SP_800_38A_KEY);
  from_hex(iv, "000102030405060708090a0b0c0d0e0f");
  from_hex(text, SP_800_38A_TEXT);
  aesha3_cbc cbc;
  aesha3_error error = aesha3_cbc_init(&cbc, key, sizeof key, iv);
  if (!error) error = aesha3_cbc_encrypt(device, &cbc, text, text, sizeof text);
  const bool encrypts = check(device, "AES-128 CBC", "encrypting", error, text, ciphertext);
  from_hex(text, ciphertext);
  error = aesha3_cbc_init(&cbc, key, sizeof key, iv);
  if (!error) error = aesha3_cbc_decrypt(device, &cbc, text, text, sizeof text);
  return check(device, "AES-128 CBC", "decrypting", error, text, SP_800_38A_TEXT) && encrypts;
}

static bool test_gcm(aesha3_device *device, size_t index) {
  const char *name = gcm_cases[index].name, *sealed = gcm_cases[index].ciphertext_and_tag;
  const char *plaintext =
      "d9313225f88406e5a55909c5aff5269a86a7a9531534f7da2e4c303d8a31"
      "8a721c3c0c95956809532fcf0e2449a6b525b16aedf5aa0de657ba637b39";
  uint8_t key[16], nonce[12], aad[20], text[MAX_ANSWER] = {0};
  from_hex(key, "feffe9928665731c6d6a8f9467308308");
  from_hex(aad, "feedfacedeadbeeffeedfacedeadbeefabaddad2");
  const size_t nonce_size = from_hex(nonce, gcm_cases[index].nonce);
  const size_t size = from_hex(text, plaintext);
  aesha3_gcm gcm;
  aesha3_error error = aesha3_gcm_init(device, &gcm, key, sizeof key, nonce, nonce_size);
  if (!error) error = aesha3_gcm_aad(device, &gcm, aad, sizeof aad);
  if (!error) error = aesha3_gcm_encrypt(device, &gcm, text, text, 5);
  if (!error) error = aesha3_gcm_encrypt(device, &gcm, text + 5, text + 5, size - 5);
  if (!error) error = aesha3_gcm_final(device, &gcm, text + size, 16);
  const bool encrypts = check(device, name, "encrypting in pieces", error, text, sealed);
  from_hex(text, sealed);
  const aesha3_gcm_message message = {key, sizeof key, nonce, nonce_size, aad, sizeof aad};
  error = aesha3_gcm_open(device, &message, text, text, size, text + size, 16);
  return check(device, name, "opening", error, text, plaintext) && encrypts;
}

static bool test_hash(aesha3_device *device, size_t index) {
  const char *name = hash_cases[index].name, *answer = hash_cases[index].digest;
  const aesha3_algorithm algorithm = hash_cases[index].algorithm;
  const size_t size = strlen(answer) / 2;
  uint8_t message[200], digest[MAX_ANSWER] = {0};
  memset(message, 0xA3, sizeof message);
  aesha3_error error = aesha3_digest(device, algorithm, message, sizeof message, digest, size);
  const bool whole = check(device, name, "whole", error, digest, answer);
  aesha3_hash hash;
  error = aesha3_hash_init(&hash, algorithm);
  if (!error) error = aesha3_hash_update(device, &hash, message, 7);
  if (!error) error = aesha3_hash_update(device, &hash, message, sizeof message - 7);
  if (!error) error = aesha3_hash_final(device, &hash, digest, size);
  return check(device, name, "in pieces", error, digest, answer) && whole;
}

/* SHA3-256 of AES-256 CTR, with a zero key and counter, of 300,000 bytes of SHAKE128 of nothing.
 * It takes many transfers, so a cache or DMA fault shows. An IP with no AES skips that step. */
static bool test_long(aesha3_device *device, size_t offset, const char *how) {
  const size_t size = 300000;
  const uint8_t zeros[32] = {0};
  uint8_t *input = app_input + offset, *output = app_output + offset, digest[32];
  memset(input, 0xFF, size);
  memset(output, 0xFF, size);
  aesha3_ctr ctr;
  aesha3_error error = aesha3_digest(device, AESHA3_SHAKE128, NULL, 0, input, size);
  if (!aesha3_has_aes(device)) {
    if (!error) error = aesha3_digest(device, AESHA3_SHA3_256, input, size, digest, sizeof digest);
    return check(device, "long message", how, error, digest,
                 "bc898049b26a2b605198ba2ad67537e26b35a5076cfe4d039945e6ca1506c3d4");
  }
  if (!error) error = aesha3_ctr_init(&ctr, zeros, sizeof zeros, zeros, AESHA3_BLOCK_SIZE);
  if (!error) error = aesha3_ctr_crypt(device, &ctr, input, output, size);
  if (!error) error = aesha3_digest(device, AESHA3_SHA3_256, output, size, digest, sizeof digest);
  return check(device, "long message", how, error, digest,
               "190a8d4fe730a67b485a04f60b8f56cade885e5ba27cb55787e986bfa0b2baf3");
}

bool self_test(aesha3_device *device) {
  if (!aesha3_has_sha3(device)) return app_succeeded(device, "SHA-3", AESHA3_ERROR_UNSUPPORTED);
  bool passed = true;
  if (aesha3_has_aes(device)) {
    for (size_t i = 0; i < COUNT(ecb_cases); ++i) passed &= test_ecb(device, i);
    passed &= test_ctr(device);
    passed &= test_cbc(device);
  }
  if (aesha3_has_gcm(device)) {
    for (size_t i = 0; i < COUNT(gcm_cases); ++i) passed &= test_gcm(device, i);
  }
  for (size_t i = 0; i < COUNT(hash_cases); ++i) passed &= test_hash(device, i);
  passed &= test_long(device, 0, "aligned");
  passed &= test_long(device, 1, "unaligned");
  return passed;
}
