// What the stages of the cipher unit tell each other.

package aesha3_cipher_pkg;
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;

  // What aesha3_ghash does with a beat.
  typedef enum logic [2:0] {
    GHASH_KEY,     // it is the subkey H
    GHASH_LOAD,    // it is a context
    GHASH_ABSORB,
    GHASH_LAST,    // absorbs it, and finishes
    GHASH_FINISH   // ignores it, and finishes
  } ghash_op_e;

  // What the finisher does with a word, once all before it are done.
  typedef struct packed {
    beat_t     beat;
    logic      has_block;     // the lanes have a result for it
    logic      adds_word;     // the word is XORed with that
    logic      adds_digest;   // or GHASH's digest is
    logic      gives;         // the sum is part of the job's result
    logic      chains_back;   // and a later block takes it in
    logic      text_is_word;  // the ciphertext is the word, not the sum
    logic      taps;          // it goes to the hash unit
    logic      hashes;        // or to GHASH
    ghash_op_e op;
  } finish_t;

  // What becomes of aesha3_addend's register as a word is issued.
  typedef enum logic [1:0] {
    ADDEND_WORD,
    ADDEND_DOUBLE,
    ADDEND_QUEUED,
    ADDEND_KEPT
  } addend_op_e;

  // What the issue stage does with a word.
  typedef struct packed {
    finish_t    finish;
    logic       is_key;
    key_size_e  key_size;
    logic       decrypt;
    logic       is_iv;        // it has no work for the finisher
    logic       loads;        // the block becomes the sum of any of these three:
    logic       uses_word;
    logic       uses_addend;
    logic       links;        // its chain's last result, from the queue
    logic       counts;       // or else the next count, unless it is the payload's first
    counter_t   counter;
    addend_op_e addend_op;
    logic       seeds;        // it goes into the queue
    logic       pops;         // it needs the queue's oldest
    logic       shifts;       // whose first bytes are first shifted into the addend
    logic       serial;       // the block goes to aesha3_serial_aes
    logic       recycles;     // which adds its own last result
    logic       swaps;        // the finisher gets the addend, not the word
    logic       reverses;     // or the word's bytes in reverse
  } issue_t;

endpackage
