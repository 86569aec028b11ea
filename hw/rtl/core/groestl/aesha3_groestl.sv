// Rogawski's coprocessor: Q, P and four AES blocks follow each other round one pipeline of three
// stages. In 30 cycles it makes a pass of Grøstl-256 and encrypts four blocks with AES-128, and
// neither waits for the other. aesha3_groestl_aes gives the contract of the AES ports.
//
// A pass starts from the chaining value h that the last one left, or with `load` from `chain`, or
// with `load` and `fresh` from the initial value. Its command is one of:
//
//   permute         h ^= P(h ^ block) ^ Q(block)
//   permute, emit   the result is P(h) ^ h; the block must be zero
//   emit            the result is h
//
// An offer must hold until it is taken. A pass that emits waits for the last result to be taken.

module aesha3_groestl
  import aesha3_pkg::*;
  import aesha3_aes_pkg::*;
  import aesha3_groestl_pkg::*;
(
    input  logic              clk_i,
    input  wipe_t             wipe_i,
    input  aes_request_t      aes_i,
    output aes_response_t     aes_o,
    input  groestl_request_t  request_i,
    output groestl_response_t response_o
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
  state_t state_q, chain_q, result_q, substituted, mixed, group, sum, chain, entering;
  block_t round_key;
  logic [3:0] round_q;
  logic [1:0] giving_q;
  logic busy_q, permutes_q, emits_q, loads_q, adds_q, adds_p_q, result_valid_q;
  logic starts, ends, aes_starts, aes_running, aes_empty, rests;

  aesha3_groestl_aes u_aes (
      .clk_i,
      .wipe_i,
      .aes_i,
      .aes_o,
      .turn_i        (turn_q),
      .starts_o      (aes_starts),
      .running_o     (aes_running),
      .empty_o       (aes_empty),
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
  assign chain = !loads_q ? sum : request_i.fresh ? GROESTL_INITIAL : request_i.chain;

  always_comb begin
    case (entry_q)
      ENTER_AGAIN: entering = mixed;
      ENTER_Q:     entering = request_i.block;
      ENTER_P:     entering = request_i.block ^ chain;
      default:     entering = group;
    endcase
  end

  assign ends = turn_q == TURN_P && busy_q && round_q == 4'(GROESTL_ROUNDS - 1);
  assign starts = turn_q == TURN_P && request_i.valid && (!busy_q || ends) &&
      !(request_i.command.emit && (result_valid_q || busy_q && emits_q));
  // Each turn has its own constants, so even empty turns would stir every S-box.
  assign rests = turn_q == TURN_P && !busy_q && !request_i.valid && aes_empty;
  assign response_o = '{ready: entry_q == ENTER_P, result_valid: result_valid_q, result: result_q};

  always_ff @(posedge clk_i) begin
    if (!rests) turn_q <= turn_q == TURN_Q ? TURN_P : turn_q == TURN_P ? TURN_AES : TURN_Q;
    entry_q <= starts ? ENTER_Q : entry_q == ENTER_Q ? ENTER_P : aes_starts ? ENTER_AES : ENTER_AGAIN;
    loads_q <= entry_q == ENTER_Q && request_i.command.load;

    // A turn with no work holds zeros, so the pipeline does not go on stirring old secrets.
    state_q <= (turn_q == TURN_P ? aes_running : busy_q) && !wipe_i.active ? entering : '0;
    chain_q <= chain;

    if (turn_q == TURN_P && busy_q) round_q <= round_q + 1'b1;
    if (ends) busy_q <= 1'b0;
    if (starts) begin
      busy_q <= 1'b1;
      round_q <= '0;
      permutes_q <= request_i.command.permute;
      emits_q <= request_i.command.emit;
    end

    // Q leaves the third stage a cycle after `ends`, and P a cycle after Q.
    adds_p_q <= ends && permutes_q;
    adds_q <= ends && permutes_q && !emits_q || adds_p_q;
    giving_q <= {giving_q[0], ends && emits_q};
    if (request_i.result_ready) result_valid_q <= 1'b0;
    if (giving_q[1] || wipe_i.active) begin
      result_valid_q <= 1'b1;
      result_q <= sum;
    end

    if (wipe_i.active) begin
      turn_q <= TURN_Q;
      entry_q <= ENTER_AGAIN;
      chain_q <= '0;
      round_q <= '0;
      busy_q <= 1'b0;
      result_valid_q <= 1'b0;
    end
  end

endmodule
