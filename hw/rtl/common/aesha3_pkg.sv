// Types that cross the borders between the bus, the jobs, the cipher, the hash and the core.

package aesha3_pkg;

  // Sixteen bytes of a job or a result. Byte i is bits [8*i +: 8].
  typedef logic [127:0] word_t;

  // A word of a field, on its way into or out of an engine.
  typedef struct packed {
    word_t      data;
    logic [3:0] bytes;  // how many bytes count, from byte 0; zero means all sixteen
    logic       last;   // ends an input field, or a job's whole result
  } beat_t;

  // The reset of everything behind the registers. While `active`, a module holds its control state
  // in reset and drives zero data, and each RAM writes its zero input at `address`. The address
  // makes two sweeps, so zeros have 32 cycles to reach a RAM through the registers before it.
  localparam int WIPE_ADDRESS_BITS = 5;

  typedef struct packed {
    logic                         active;
    logic [WIPE_ADDRESS_BITS-1:0] address;
  } wipe_t;

  // A bit for each part of a job, which come from the lowest up.
  typedef struct packed {
    logic report;   // no field: the end of a job that has no result, and a last one's status record
    logic mask;     // GCM's trailer, which is blank if the job saves its context
    logic lengths;
    logic payload;  // a hash job with none still has one, blank, beat
    logic aad;
    logic saved;    // the context
    logic counter;  // or the IVs
    logic subkey;   // POLYVAL's H; or blank, for GCM's turn to make H from a new key
    logic key;
  } parts_t;

  // What an opcode means. aesha3_modes has the table.
  typedef struct packed {
    logic is_cipher;
    logic is_hash;
    logic inverse;       // it runs the inverse cipher
    logic whole_blocks;
    logic has_iv;        // or a counter block
    logic has_ivs;       // as many as the header's `chains`
    logic streams;       // the payload is added to the results, and not to the blocks
    logic counts;        // its blocks are the counter's
    logic feeds_back;    // each block takes in an earlier result
    logic feeds_text;    // each block is the ciphertext before it
    logic unchains;      // the payload's last block is added to each result
    logic tweaks;        // a tweak is added to each block and to its result
    logic only_last;     // of its results is given
    logic ghash;
    logic polyval;       // GHASH alone, on the payload's blocks reversed
    logic macs_payload;  // the ciphertext is the payload, not the result
  } mode_t;

  // The bytes of a block that count.
  typedef struct packed {
    logic [3:0] first_byte;
    logic [3:0] last_byte;
    logic       little_endian;
  } counter_t;

  typedef struct packed {
    mode_t                     mode;
    aesha3_job_pkg::key_size_e key_size;
    counter_t                  counter;
    logic [5:0]                chains;
    logic                      woven;     // it feeds back, and several messages take turns
    logic                      segments;  // it feeds back less than a block: up to `counter.last_byte`
    logic                      saves;     // GCM gives its context, not its tag
    logic                      taps;      // the ciphertext also goes to the hash
  } cipher_job_t;

  typedef struct packed {
    logic [3:0]            slot;
    aesha3_job_pkg::rate_e rate;
    logic                  twelve;     // rounds
    logic                  continues;  // from where its slot left off
    logic                  restores;   // from a context
    logic                  brings;     // a context, which comes before any payload
    logic                  tapped;     // its payload is a cipher job's ciphertext
    logic                  empty;      // its one payload beat is blank
    logic [2:0]            tail;       // the payload's length, modulo 8
    logic                  closes;
    logic                  pads;
    logic [7:0]            domain;
    logic [23:0]           output_length;
    logic                  saves;
    logic                  outer;      // the context that it stores, or that its digest goes on from
    logic                  loops;      // its result comes back in, as the beats of a second job
    logic                  looped;     // this is that job
  } hash_job_t;

  // A header, decoded.
  typedef struct packed {
    cipher_job_t cipher;
    hash_job_t   hash;
    logic        hashes;  // the hash unit has work: its own job, or a tap's
    logic        has_result;
    logic        last;
  } job_t;

  // What the registers show of the jobs.
  typedef struct packed {
    aesha3_job_pkg::fault_e fault;
    logic                   accepted;  // pulses for each good header
    logic                   refused;   // pulses for a bad one
    logic                   in_batch;
  } progress_t;

  // One round key on its way from the scheduler.
  typedef struct packed {
    logic       valid;
    logic       bank;
    logic [3:0] round;
    word_t      key;
  } round_key_t;

  // The block engine's ports. aesha3_aes gives their contract.
  typedef struct packed {
    logic                      key_valid;
    logic [63:0]               key;
    logic [31:0]               key_end;  // the fourth word, beside the first two
    aesha3_job_pkg::key_size_e key_size;
    logic                      decrypt;
    logic                      block_valid;
    word_t                     block;
  } aes_request_t;

  typedef struct packed {
    logic       key_ready;
    logic       block_ready;
    logic       result_valid;
    word_t      result;     // zero unless valid
    round_key_t round_key;
    logic       keyed;      // all of the last key's round keys have come
  } aes_response_t;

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
