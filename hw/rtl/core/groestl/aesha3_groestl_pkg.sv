// The steps of Grøstl-256 (the final version, 2011), and where four AES blocks sit in its state.
// A state holds column j in bits [64*j +: 64]; a column holds row i in bits [8*i +: 8].

package aesha3_groestl_pkg;
  import aesha3_aes_pkg::*;

  typedef logic [511:0] state_t;

  localparam int GROESTL_ROUNDS = 10;
  localparam int GROESTL_DIGEST_BYTES = 32;
  localparam state_t GROESTL_INITIAL = state_t'(1) << 8 * 62;

  // The hash's ports. aesha3_groestl gives their contract.
  typedef struct packed {
    logic load;
    logic permute;
    logic emit;
  } pass_t;

  typedef struct packed {
    logic   valid;
    pass_t  command;
    logic   fresh;
    state_t block;
    state_t chain;
    logic   result_ready;
  } groestl_request_t;

  typedef struct packed {
    logic   ready;
    logic   result_valid;
    state_t result;
  } groestl_response_t;

  // What a stage of the pipeline holds. They follow each other in this order.
  typedef enum logic [1:0] {
    TURN_Q,
    TURN_P,
    TURN_AES
  } turn_e;

  // AddRoundConstant and ShiftBytes, of Q or else of P.
  function automatic state_t add_and_shift(state_t state, logic [3:0] round, bit is_q);
    state_t added = is_q ? ~state : state;
    state_t shifted;
    for (int j = 0; j < 8; j++) added[64*j+(is_q ? 56 : 0)+:8] ^= {4'(j), round};
    for (int j = 0; j < 8; j++) begin
      for (int i = 0; i < 8; i++) begin
        shifted[64*j+8*i+:8] = added[64*((j+(!is_q ? i : i < 4 ? 2 * i + 1 : 2 * i))%8)+8*i+:8];
      end
    end
    return shifted;
  endfunction

  // An AES block takes two columns of the state. In each, one AES column has the even rows and
  // another the odd rows, which makes MixColumns a part of MixBytes.
  function automatic int woven_place(int place);
    return place / 8 * 8 + place % 4 * 2 + place / 4 % 2;
  endfunction

  function automatic block_t weave(block_t block);
    block_t woven;
    for (int i = 0; i < 16; i++) woven[8*woven_place(i)+:8] = block[8*i+:8];
    return woven;
  endfunction

  function automatic block_t unweave(block_t woven);
    block_t block;
    for (int i = 0; i < 16; i++) block[8*i+:8] = woven[8*woven_place(i)+:8];
    return block;
  endfunction

endpackage
