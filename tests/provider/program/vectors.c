/* Answers each line of its input with a line of output. Bytes are in hex, and none are "-".
 *
 *   digest NAME MESSAGE SIZE                   ->  answer DIGEST
 *   encrypt|decrypt NAME KEY IV AAD TEXT TAG   ->  answer TEXT TAG, or answer refused
 *
 * To encrypt, only the size of TAG counts. */

#include "check.h"

typedef struct {
  uint8_t *data;
  int size;
} bytes;

static char *next_word(void) { return strtok(NULL, " \n"); }

static bytes next_bytes(void) {
  const char *hex = next_word();
  long size = 0;
  uint8_t *data = *hex == '-' ? OPENSSL_malloc(1) : OPENSSL_hexstr2buf(hex, &size);
  return (bytes){data, (int)size};
}

static void print(const uint8_t *data, int size) {
  printf(size ? " " : " -");
  for (int i = 0; i < size; ++i) printf("%02x", data[i]);
}

static void answer_digest(const char *name) {
  const bytes message = next_bytes();
  const size_t size = strtoul(next_word(), NULL, 10);
  uint8_t *output = malloc(size);
  EVP_MD *digest = fetch_digest(OURS, name);
  EVP_MD_CTX *context = EVP_MD_CTX_new();
  CHECK(EVP_DigestInit_ex2(context, digest, NULL));
  CHECK(EVP_DigestUpdate(context, message.data, (size_t)message.size));
  CHECK(strstr(name, "SHAKE") ? EVP_DigestFinalXOF(context, output, size)
                              : EVP_DigestFinal_ex(context, output, NULL));
  tally(name, (size_t)message.size, 0);
  print(output, (int)size);
  EVP_MD_CTX_free(context);
  EVP_MD_free(digest);
  OPENSSL_free(message.data);
  free(output);
}

static void answer_cipher(const char *name, bool encrypts) {
  bytes fields[5];
  for (size_t i = 0; i < COUNT(fields); ++i) fields[i] = next_bytes();
  const bytes key = fields[0], iv = fields[1], aad = fields[2], text = fields[3], tag = fields[4];
  EVP_CIPHER *cipher = fetch_cipher(OURS, name);
  EVP_CIPHER_CTX *c = EVP_CIPHER_CTX_new();
  int size;
  bool ok =
      EVP_CipherInit_ex2(c, cipher, NULL, NULL, encrypts, NULL) && EVP_CIPHER_CTX_set_padding(c, 0);
  if (tag.size) ok = ok && EVP_CIPHER_CTX_ctrl(c, EVP_CTRL_AEAD_SET_IVLEN, iv.size, NULL) > 0;
  ok = ok && EVP_CipherInit_ex2(c, NULL, key.data, iv.data, encrypts, NULL);
  if (aad.size) ok = ok && EVP_CipherUpdate(c, NULL, &size, aad.data, aad.size);
  ok = ok && EVP_CipherUpdate(c, text.data, &size, text.data, text.size) && size == text.size;
  if (ok) tally(name, (size_t)(aad.size + text.size), 0);
  if (tag.size && !encrypts)
    ok = ok && EVP_CIPHER_CTX_ctrl(c, EVP_CTRL_AEAD_SET_TAG, tag.size, tag.data) > 0;
  ok = ok && EVP_CipherFinal_ex(c, text.data + text.size, &size) && !size;
  if (tag.size && encrypts)
    ok = ok && EVP_CIPHER_CTX_ctrl(c, EVP_CTRL_AEAD_GET_TAG, tag.size, tag.data) > 0;
  if (ok) {
    print(text.data, text.size);
    print(tag.data, tag.size);
  } else {
    printf(" refused");
  }
  ERR_clear_error();
  EVP_CIPHER_CTX_free(c);
  EVP_CIPHER_free(cipher);
  for (size_t i = 0; i < COUNT(fields); ++i) OPENSSL_free(fields[i].data);
}

void vectors(void) {
  char *line = NULL;
  for (size_t room = 0; getline(&line, &room, stdin) > 0; puts("")) {
    const char *operation = strtok(line, " "), *name = next_word();
    printf("answer");
    if (!strcmp(operation, "digest")) {
      answer_digest(name);
    } else {
      answer_cipher(name, !strcmp(operation, "encrypt"));
    }
  }
  free(line);
}
