// Rogawski's coprocessor: Q, P and four AES blocks follow each other round one pipeline of three
// stages. In 30 cycles it makes a pass of Grøstl-256 and encrypts four blocks with AES-128, and
// neither waits for the other. aesha3_groestl_aes gives the contract of the AES ports.
//
// A pass starts from the chaining value h that the last one left, or with `load` from `chain_i`, or
// with `load` and `fresh_i` from the initial value. Its command is one of:
//
//   permute         h ^= P(h ^ block) ^ Q(block)
//   permute, emit   the result is P(h) ^ h; the block must be zero
//   emit            the result is h
//
// An offer must hold until it is taken. A pass that emits waits for the last result to be taken.

module aesha3_groestl
  import aesha3_pkg::*;
  import aesha3_job_pkg::*;
  import aesha3_aes_pkg::*;
  import aesha3_keccak_pkg::command_t;
  import aesha3_groestl_pkg::*;
(
    input  logic        clk_i,
    input  wipe_t       wipe_i,

    input  logic        key_valid_i,
    output logic        key_ready_o,
    input  logic [63:0] key_i,
    input  key_size_e   key_size_i,
    input  logic        aes_valid_i,
    output logic        aes_ready_o,
    input  block_t      aes_block_i,
    output logic        aes_result_valid_o,
    output block_t      aes_result_o,

    input  logic        block_valid_i,
    output logic        block_ready_o,
    input  state_t      block_i,
    input  state_t      chain_i,
    input  logic        fresh_i,
    input  command_t    command_i,
    output logic        result_valid_o,
    input  logic        result_ready_i,
    output state_t      result_o
);

  // The way into the first stage.
  typedef enum logic [1:0] {
    ENTER_AGAIN,
    ENTER_Q,
    ENTER_P,
    ENTER_AES
  } entry_e;

  turn_e turn_q;  // in the first stage; the one that follows it is in the third
  entry_e entry_q;
  state_t state_q, chain_q, substituted, mixed, group, sum, chain, entering;
  block_t round_key;
  logic [3:0] round_q;
  logic [1:0] giving_q;
  logic busy_q, permutes_q, emits_q, loads_q, adds_q, adds_p_q;
  logic starts, ends, aes_starts, aes_running;

  aesha3_groestl_aes u_aes (
      .clk_i,
      .wipe_i,
      .key_valid_i,
      .key_ready_o,
      .key_i,
      .key_size_i,
      .block_valid_i (aes_valid_i),
      .block_ready_o (aes_ready_o),
      .block_i       (aes_block_i),
      .result_valid_o(aes_result_valid_o),
      .result_o      (aes_result_o),
      .turn_i        (turn_q),
      .starts_o      (aes_starts),
      .running_o     (aes_running),
      .group_o       (group),
      .round_key_o   (round_key),
      .substituted_i (substituted)
  );

  aesha3_groestl_round u_round (
      .clk_i,
      .turn_i       (turn_q),
      .round_i      (round_q),
      .state_i      (state_q),
      .key_i        (round_key),
      .substituted_o(substituted),
      .mixed_o      (mixed)
  );

  // P's last round goes into the chaining value and into the next P in the same cycle.
  assign sum   = adds_q ? chain_q ^ mixed : chain_q;
  assign chain = !loads_q ? sum : fresh_i ? GROESTL_INITIAL : chain_i;

  always_comb begin
    case (entry_q)
      ENTER_AGAIN: entering = mixed;
      ENTER_Q:     entering = block_i;
      ENTER_P:     entering = block_i ^ chain;
      default:     entering = group;
    endcase
  end

  assign ends = turn_q == TURN_P && busy_q && round_q == 4'(GROESTL_ROUNDS - 1);
  assign starts = turn_q == TURN_P && block_valid_i && (!busy_q || ends) &&
      !(command_i.emit && (result_valid_o || busy_q && emits_q));
  assign block_ready_o = entry_q == ENTER_P;

  always_ff @(posedge clk_i) begin
    turn_q <= turn_q == TURN_Q ? TURN_P : turn_q == TURN_P ? TURN_AES : TURN_Q;
    entry_q <= starts ? ENTER_Q : entry_q == ENTER_Q ? ENTER_P : aes_starts ? ENTER_AES : ENTER_AGAIN;
    loads_q <= entry_q == ENTER_Q && command_i.load;

    // A turn with no work holds zeros, so the pipeline does not go on stirring old secrets.
    state_q <= (turn_q == TURN_P ? aes_running : busy_q) && !wipe_i.active ? entering : '0;
    chain_q <= chain;

    if (turn_q == TURN_P && busy_q) round_q <= round_q + 1'b1;
    if (ends) busy_q <= 1'b0;
    if (starts) begin
      busy_q <= 1'b1;
      round_q <= '0;
      permutes_q <= command_i.permute;
      emits_q <= command_i.emit;
    end

    // Q leaves the third stage a cycle after `ends`, and P a cycle after Q.
    adds_p_q <= ends && permutes_q;
    adds_q <= ends && permutes_q && !emits_q || adds_p_q;
    giving_q <= {giving_q[0], ends && emits_q};
    if (result_ready_i) result_valid_o <= 1'b0;
    if (giving_q[1] || wipe_i.active) begin
      result_valid_o <= 1'b1;
      result_o <= sum;
    end

    if (wipe_i.active) begin
      turn_q <= TURN_Q;
      entry_q <= ENTER_AGAIN;
      chain_q <= '0;
      round_q <= '0;
      busy_q <= 1'b0;
      result_valid_o <= 1'b0;
    end
  end

  logic unused_slot;
  assign unused_slot = ^command_i.slot;

endmodule
