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
  typedef enum logic [2:0] {
    FIELD_KEY,
    FIELD_SUBKEY,   // blank: GCM's turn to make H from a new key
    FIELD_COUNTER,  // or CBC's IVs
    FIELD_CONTEXT,
    FIELD_AAD,
    FIELD_PAYLOAD,
    FIELD_LENGTHS,  // GCM's trailer, which is blank if the job saves its context
    FIELD_MASK
  } field_e;

  function automatic logic is_gcm(aesha3_job_pkg::opcode_e opcode);
    return opcode == aesha3_job_pkg::OPCODE_GCM_ENCRYPT ||
        opcode == aesha3_job_pkg::OPCODE_GCM_DECRYPT;
  endfunction

  function automatic logic is_cbc(aesha3_job_pkg::opcode_e opcode);
    return opcode == aesha3_job_pkg::OPCODE_CBC_ENCRYPT ||
        opcode == aesha3_job_pkg::OPCODE_CBC_DECRYPT;
  endfunction

  function automatic logic uses_inverse_cipher(aesha3_job_pkg::opcode_e opcode);
    return opcode == aesha3_job_pkg::OPCODE_ECB_DECRYPT ||
        opcode == aesha3_job_pkg::OPCODE_CBC_DECRYPT;
  endfunction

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

  // The cipher engine's note of what to do with a word, once all before it are done.
  typedef struct packed {
    beat_t     beat;
    logic      has_block;     // the lanes have a result for it
    logic      adds_word;     // the word is XORed with that
    logic      adds_digest;   // or GHASH's digest is
    logic      gives;         // the sum is part of the job's result
    logic      chains_back;   // and CBC needs it again
    logic      text_is_word;  // the ciphertext is the word, not the sum
    logic      taps;          // it goes to the hash engine
    logic      hashes;        // or to GHASH
    ghash_op_e op;
  } note_t;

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
