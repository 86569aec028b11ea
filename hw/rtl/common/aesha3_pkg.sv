// Types that cross the borders between the shell, the engines and the core.

package aesha3_pkg;

  // Sixteen bytes of a job or a result. Byte i is bits [8*i +: 8].
  typedef logic [127:0] word_t;

  // A word of a field, on its way into or out of an engine.
  typedef struct packed {
    word_t      data;
    logic [3:0] bytes;  // how many bytes count, from byte 0; zero means all sixteen
    logic       last;   // ends an input field, or a job's whole result
  } beat_t;

  // Which part of a job a beat belongs to.
  typedef enum logic [1:0] {
    FIELD_KEY,
    FIELD_COUNTER,
    FIELD_CONTEXT,
    FIELD_PAYLOAD
  } field_e;

  // The reset of everything behind the registers. While `active`, a module holds its control state
  // in reset and drives zero data, and each RAM writes its zero input at `address`. The address
  // makes two sweeps, so zeros have 32 cycles to reach a RAM through the registers before it.
  localparam int WIPE_ADDRESS_BITS = 5;

  typedef struct packed {
    logic                         active;
    logic [WIPE_ADDRESS_BITS-1:0] address;
  } wipe_t;

  // What aesha3_ghash does with a beat.
  typedef enum logic [2:0] {
    GHASH_KEY,     // it is the subkey H
    GHASH_LOAD,    // it is a context
    GHASH_ABSORB,
    GHASH_LAST,    // absorbs it, and finishes
    GHASH_FINISH   // ignores it, and finishes
  } ghash_op_e;

  // Where the framer gets a job's result.
  typedef enum logic [1:0] {
    SOURCE_CIPHER,
    SOURCE_HASH,
    SOURCE_STATUS
  } source_e;

  // The parser's note to the framer of one result to come.
  typedef struct packed {
    source_e                source;
    aesha3_job_pkg::fault_e fault;
    logic                   ends_batch;
  } ticket_t;

endpackage
