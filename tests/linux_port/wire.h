/* How the stand-ins reach the test's board, which stand_in_board.py serves in the current folder.
 */

#include <stdint.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { READ, WRITE, OPEN, ALLOCATE, FREE, FLUSH, INVALIDATE };

static int64_t ask(uint64_t request, uint64_t first, uint64_t second, uint64_t third) {
  static pid_t owner;
  static int wire;
  if (owner != getpid()) {
    const struct sockaddr_un board = {AF_UNIX, "board"};
    owner = getpid();
    wire = socket(AF_UNIX, SOCK_STREAM, 0);
    if (connect(wire, (const struct sockaddr *)&board, sizeof board)) abort();
  }
  const uint64_t words[] = {request, first, second, third};
  int64_t answer;
  if (write(wire, words, sizeof words) != sizeof words) abort();
  if (read(wire, &answer, sizeof answer) != sizeof answer) abort();
  return answer;
}
