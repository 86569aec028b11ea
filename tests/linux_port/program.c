/* A user of the Linux port. It answers each line of its input with one line. */

#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "aesha3_host.h"

static aesha3_device device;
static uint8_t data[1 << 18], output[sizeof data];

static void answer(aesha3_error error, size_t size) {
  if (error != AESHA3_OK) printf("error %s", aesha3_error_text(error));
  if (error == AESHA3_OK && !size) printf("ok");
  for (size_t i = 0; error == AESHA3_OK && i < size; ++i) printf("%02x", output[i]);
}

static void open_device(void) {
  char why[512];
  printf("%s", aesha3_open_linux(&device, why, sizeof why) == AESHA3_OK ? "ok" : why);
}

/* The child takes over the conversation until it exits. */
static void fork_and_wait(void) {
  int status = 0;
  if (fork()) wait(&status);
  printf("%d", status);
}

static void fork_idler(void) {
  const pid_t child = fork();
  while (!child) pause();
  printf("%d", child);
}

/* As the Python driver would in this process. */
static void lock_as_python(void) {
  printf("%d", lockf(open("run/aesha3.lock", O_RDWR), F_TLOCK, 1));
}

static pthread_t worker;

static void *keep_encrypting(void *unused) {
  while (aesha3_ecb_encrypt(&device, data, 16, data, output, 64) == AESHA3_OK) pthread_testcancel();
  return unused;
}

/* As OpenSSL does, from a handler that is older than XRT's. */
static void close_device(void) {
  if (worker) pthread_join(worker, NULL);
  aesha3_close(&device);
}

int main(void) {
  for (size_t i = 0; i < sizeof data; ++i) data[i] = (uint8_t)(i % 251);
  atexit(close_device);
  signal(SIGINT, SIG_DFL); /* a job in the background inherits these as ignored */
  signal(SIGHUP, SIG_DFL);
  for (char line[64], command[16]; fgets(line, sizeof line, stdin); puts(""), fflush(stdout)) {
    size_t size = 0;
    sscanf(line, "%15s %zu", command, &size);
    if (!strcmp(command, "exit")) break;
    if (!strcmp(command, "open")) open_device();
    if (!strcmp(command, "close")) answer(aesha3_close(&device), 0);
    if (!strcmp(command, "forget")) aesha3_forget(&device);
    if (!strcmp(command, "fork")) fork_and_wait();
    if (!strcmp(command, "fork-idler")) fork_idler();
    if (!strcmp(command, "lock-as-python")) lock_as_python();
    if (!strcmp(command, "thread")) pthread_create(&worker, NULL, keep_encrypting, NULL);
    if (!strcmp(command, "cancel")) printf("%d", pthread_cancel(worker));
    if (!strcmp(command, "join")) printf("%d", pthread_join(worker, NULL)), worker = 0;
    if (!strcmp(command, "encrypt")) {
      answer(aesha3_ecb_encrypt(&device, data, 16, data, output, size), size);
    }
    if (!strcmp(command, "hash")) {
      answer(aesha3_digest(&device, AESHA3_SHA3_256, data, size, output, 32), 32);
    }
  }
  return 0;
}
