/* TLS's records, right and wrong, through EVP; and whole connections, through libssl in memory. */

#include <openssl/ssl.h>

#include "check.h"

static EVP_CIPHER_CTX *new_context(int side, const char *name, const uint8_t *key,
                                   const uint8_t *iv, bool encrypts, const OSSL_PARAM *params) {
  EVP_CIPHER *cipher = fetch_cipher(side, name);
  EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
  CHECK(EVP_CipherInit_ex2(context, cipher, key, iv, encrypts, params));
  EVP_CIPHER_free(cipher);
  return context;
}

/* A record with padding of any size, which may be spoiled at one byte or claim too much. */
static void compare_cbc_record(int version, size_t mac_size) {
  const char *name = "AES-128-CBC";
  uint8_t key[16], iv[16], plain[400], records[SIDES][sizeof plain + 16];
  fill(key, sizeof key);
  fill(iv, sizeof iv);
  const size_t size = 16 * (1 + below(sizeof plain / 16));
  const size_t padding = 1 + below(below(2) ? 256 : 18), run = padding < size ? padding : size;
  fill(plain, size);
  memset(plain + size - run, (int)padding - 1, run);
  if (!below(3)) plain[size - (below(2) ? run : 1 + below(run))] ^= (uint8_t)(1 << below(8));
  const OSSL_PARAM params[] = {OSSL_PARAM_int(OSSL_CIPHER_PARAM_TLS_VERSION, &version),
                               OSSL_PARAM_size_t(OSSL_CIPHER_PARAM_TLS_MAC_SIZE, &mac_size),
                               OSSL_PARAM_END};
  int sizes[SIDES], accepted[SIDES];
  uint8_t macs[SIDES][64];
  for (int side = 0; side < SIDES; ++side) {
    EVP_CIPHER_CTX *context = new_context(THEIRS, name, key, iv, true, NULL);
    CHECK(EVP_Cipher(context, records[side], plain, (unsigned)size) > 0);
    EVP_CIPHER_CTX_free(context);
    context = new_context(side, name, key, iv, false, params);
    accepted[side] =
        EVP_CipherUpdate(context, records[side], &sizes[side], records[side], (int)size);
    void *mac = NULL;
    OSSL_PARAM request[] = {OSSL_PARAM_octet_ptr(OSSL_CIPHER_PARAM_TLS_MAC, &mac, mac_size),
                            OSSL_PARAM_END};
    CHECK(EVP_CIPHER_CTX_get_params(context, request));
    if (accepted[side] && mac_size) memcpy(macs[side], mac, mac_size);
    EVP_CIPHER_CTX_free(context);
  }
  ERR_clear_error();
  CHECK(accepted[OURS] == accepted[THEIRS]);
  tally(name, size, accepted[OURS] ? 0 : size);
  if (accepted[OURS]) {
    CHECK(sizes[OURS] == sizes[THEIRS] && !memcmp(records[OURS], plain, size));
    const bool has_iv = version != SSL3_VERSION && version != TLS1_VERSION;
    const uint8_t *mac = plain + (has_iv ? 16 : 0) + sizes[OURS];
    CHECK(!memcmp(macs[OURS], mac, mac_size) == !memcmp(macs[THEIRS], mac, mac_size));
  }

  const int text_size = (int)below(100);
  for (int side = 0; side < SIDES; ++side) {
    EVP_CIPHER_CTX *context = new_context(side, name, key, iv, true, params);
    memcpy(records[side], plain, (size_t)text_size);
    CHECK(EVP_CipherUpdate(context, records[side], &sizes[side], records[side], text_size));
    EVP_CIPHER_CTX_free(context);
  }
  CHECK(sizes[OURS] == sizes[THEIRS] &&
        !memcmp(records[OURS], records[THEIRS], (size_t)sizes[OURS]));
  tally(name, (size_t)sizes[OURS], 0);
}

static int run_gcm_record(EVP_CIPHER_CTX *context, uint8_t *record, size_t size) {
  const size_t stated = EVP_CIPHER_CTX_is_encrypting(context) ? size - 16 : size;
  uint8_t header[13] = {[8] = 23, 3, 3, (uint8_t)(stated >> 8), (uint8_t)stated};
  CHECK(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_TLS1_AAD, sizeof header, header) == 16);
  int written;
  return EVP_CipherUpdate(context, record, &written, record, (int)size) ? written : -1;
}

/* The whole IV is given, as SSH does, so that both senders count from the same value. */
static void compare_gcm_records(void) {
  const char *name = "AES-256-GCM";
  uint8_t key[32], iv[12], text[300], records[SIDES][sizeof text + 24], zeros[sizeof text] = {0};
  fill(key, sizeof key);
  fill(iv, sizeof iv);
  memset(iv + 4 + below(8), 0xFF, 1);
  iv[11] = 0xFE;
  EVP_CIPHER_CTX *senders[SIDES], *receiver = new_context(OURS, name, key, NULL, false, NULL);
  CHECK(EVP_CIPHER_CTX_ctrl(receiver, EVP_CTRL_GCM_SET_IV_FIXED, 4, iv) > 0);
  for (int side = 0; side < SIDES; ++side) {
    senders[side] = new_context(side, name, key, NULL, true, NULL);
    CHECK(EVP_CIPHER_CTX_ctrl(senders[side], EVP_CTRL_GCM_SET_IV_FIXED, -1, iv) > 0);
  }
  for (int round = 0; round < 6; ++round) {
    const size_t size = round ? below(sizeof text) : 0;
    fill(text, size);
    for (int side = 0; side < SIDES; ++side) {
      memcpy(records[side] + 8, text, size);
      CHECK(run_gcm_record(senders[side], records[side], size + 24) == (int)size + 24);
    }
    CHECK(!memcmp(records[OURS], records[THEIRS], size + 24));
    records[THEIRS][below(size + 24)] ^= 1;
    CHECK(run_gcm_record(receiver, records[THEIRS], size + 24) == -1);
    CHECK(!memcmp(records[THEIRS] + 8, zeros, size));
    CHECK(run_gcm_record(receiver, records[OURS], size + 24) == (int)size);
    CHECK(!memcmp(records[OURS] + 8, text, size));

    for (int side = 0; side < SIDES; ++side) { /* a packet of SSH's */
      uint8_t *packet = records[side];
      CHECK(EVP_CIPHER_CTX_ctrl(senders[side], EVP_CTRL_GCM_IV_GEN, 1, packet) > 0);
      CHECK(EVP_Cipher(senders[side], NULL, key, 4) >= 0);
      CHECK(EVP_Cipher(senders[side], packet + 17, text, (unsigned)size) >= 0);
      CHECK(EVP_Cipher(senders[side], NULL, NULL, 0) >= 0);
      CHECK(EVP_CIPHER_CTX_ctrl(senders[side], EVP_CTRL_GCM_GET_TAG, 16, packet + 1) > 0);
    }
    CHECK(!memcmp(records[OURS], records[THEIRS], size + 17));
    tally(name, 3 * (13 + size) + 4 + size, 0);
  }
  for (int side = 0; side < SIDES; ++side) EVP_CIPHER_CTX_free(senders[side]);
  EVP_CIPHER_CTX_free(receiver);
}

void records(void) {
  static const int versions[] = {SSL3_VERSION, TLS1_VERSION, TLS1_1_VERSION, TLS1_2_VERSION,
                                 DTLS1_2_VERSION};
  static const size_t mac_sizes[] = {0, 20, 32, 48, 64};
  for (int round = 0; round < 1500; ++round) {
    const int version = versions[below(COUNT(versions))];
    compare_cbc_record(version, mac_sizes[below(COUNT(mac_sizes))]);
  }
  for (int round = 0; round < 10; ++round) compare_gcm_records();
}

static void give_certificate(SSL_CTX *settings, OSSL_LIB_CTX *library) {
  EVP_PKEY *key = EVP_PKEY_Q_keygen(library, NULL, "EC", "P-256");
  X509 *certificate = X509_new_ex(library, NULL);
  X509_gmtime_adj(X509_getm_notBefore(certificate), 0);
  X509_gmtime_adj(X509_getm_notAfter(certificate), 3600);
  CHECK(X509_set_pubkey(certificate, key) && X509_sign(certificate, key, EVP_sha256()));
  CHECK(SSL_CTX_use_certificate(settings, certificate) && SSL_CTX_use_PrivateKey(settings, key));
  X509_free(certificate);
  EVP_PKEY_free(key);
}

/* The suite and the version come from the environment. Ours serves, and theirs is the client. */
void connections(void) {
  const int version = atoi(getenv("TLS_VERSION"));
  const char *suite = subject = getenv("TLS_SUITE");
  SSL *ends[SIDES];
  BIO *wires[SIDES];
  CHECK(BIO_new_bio_pair(&wires[OURS], 1 << 16, &wires[THEIRS], 1 << 16));
  for (int side = 0; side < SIDES; ++side) {
    SSL_CTX *settings = SSL_CTX_new_ex(libraries[side], NULL, TLS_method());
    SSL_CTX_set_security_level(settings, 0);
    if (getenv("TLS_MAC_FIRST")) SSL_CTX_set_options(settings, SSL_OP_NO_ENCRYPT_THEN_MAC);
    CHECK(SSL_CTX_set_min_proto_version(settings, version));
    CHECK(SSL_CTX_set_max_proto_version(settings, version));
    CHECK(version == TLS1_3_VERSION ? SSL_CTX_set_ciphersuites(settings, suite)
                                    : SSL_CTX_set_cipher_list(settings, suite));
    if (side == OURS) give_certificate(settings, libraries[side]);
    ends[side] = SSL_new(settings);
    SSL_set_bio(ends[side], wires[side], wires[side]);
    (side == OURS ? SSL_set_accept_state : SSL_set_connect_state)(ends[side]);
    SSL_CTX_free(settings);
  }
  for (int turn = 0; turn < 10; ++turn) SSL_do_handshake(ends[turn % SIDES]);
  static const int sizes[] = {1, 15, 16, 100, 16384};
  for (size_t i = 0; i < SIDES * COUNT(sizes); ++i) {
    uint8_t sent[16384], received[sizeof sent];
    const int size = sizes[i / SIDES];
    fill(sent, (size_t)size);
    CHECK(SSL_write(ends[i % SIDES], sent, size) == size);
    CHECK(SSL_read(ends[(i + 1) % SIDES], received, size) == size);
    CHECK(!memcmp(sent, received, (size_t)size));
  }
  for (int side = 0; side < SIDES; ++side) SSL_free(ends[side]);
}
