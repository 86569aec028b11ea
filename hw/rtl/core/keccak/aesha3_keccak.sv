// The permutation: Keccak-f at CHAINED rounds a cycle. Below, "round" is what one cycle does.
//
// A block is taken, with its command, while idle or together with the last round of the block
// before, so blocks follow each other with no gap. A result is given during its last round, with
// the tag of its block, and that round waits until there is room for it.
// During a wipe `block_i` must come to zero.
//
// Whatever steers 1,600 LUTs is decided a cycle ahead. So an offer must hold until it is taken, which
// is in its second cycle at the earliest, and `result_ready` must hold while `result_soon` does.
//
// With SIXIE, theta's second step is outside: `parity_o` comes back as `effect_i`. `hold_i` pauses
// the next cycle's round and zeroes its `parity_o`. Without SIXIE, the round is split before chi
// instead, which is smaller on its own but needs a cycle before a block that follows a result, or
// that keeps a digest. Chained rounds share nothing, and use none of those ports.

module aesha3_keccak
  import aesha3_keccak_pkg::*;
#(
    parameter int LANE_BITS = 64,
    parameter bit SIXIE     = 1'b1,
    parameter int CHAINED   = 1     // or 2, with SIXIE and lanes of 64 bits
) (
    input  logic                 clk_i,
    input  logic                 wipe_i,

    input  keccak_request_t      request_i,
    output keccak_response_t     response_o,
    input  logic [LANE_BITS-1:0] block_i [25],
    output logic [LANE_BITS-1:0] result_o[25],

    input  logic                 hold_i,
    output logic [LANE_BITS-1:0] parity_o[5],
    input  logic [LANE_BITS-1:0] effect_i[5]
);

  localparam int ROUNDS = round_count(LANE_BITS) / CHAINED;

  logic [LANE_BITS-1:0] state_q[25], state_d[25], chi[25], iota[CHAINED];
  logic [4:0] next_round_q;
  logic [6:0] round_constant_q[CHAINED];
  tag_t tag_q;
  logic running_q, next_to_last_q, last_round_q, emit_q, soon_q;

  // What happens in this cycle, and what will in the next.
  logic hold_q, step_q, take_q, change_q;
  logic running_d, last_round_d, step_d, take_d, change_d, twelve;
  state_parts_t replace_d, add_d;

  assign twelve = LANE_BITS == 64 && request_i.command.twelve;

  aesha3_keccak_turn #(
      .SIXIE(SIXIE)
  ) u_turn (
      .wipe_i,
      .hold_i,
      .request_i,
      .took_i        (take_q),
      .stepped_i     (step_q),
      .running_i     (running_q),
      .next_to_last_i(next_to_last_q),
      .last_round_i  (last_round_q),
      .emit_i        (emit_q),
      .running_o     (running_d),
      .last_round_o  (last_round_d),
      .step_o        (step_d),
      .take_o        (take_d),
      .change_o      (change_d),
      .replace_o     (replace_d),
      .add_o         (add_d)
  );

  assign response_o = '{
          ready: take_q,
          result_soon: soon_q,
          result_valid: step_q && last_round_q && emit_q,
          tag: tag_q,
          forecast: '0
      };

  if (CHAINED == 1) begin : g_parity
    aesha3_parity #(.LANE_BITS(LANE_BITS)) u_parity (.blank_i(hold_q), .state_i(state_q), .parity_o);
  end else begin : g_no_parity
    logic unused_hold;

    assign unused_hold = hold_q;
    assign parity_o = '{default: '0};
  end

  for (genvar i = 0; i < CHAINED; i++) begin : g_iota
    assign iota[i] = LANE_BITS'(spread_round_constant(round_constant_q[i]));

    always_ff @(posedge clk_i) begin
      if (step_q) round_constant_q[i] <= ROUND_CONSTANTS[unsigned'(5'(CHAINED*int'(next_round_q)+i))];
      if (take_q || wipe_i) round_constant_q[i] <= twelve ? ROUND_CONSTANTS[12+i] : ROUND_CONSTANTS[i];
    end
  end

  if (SIXIE) begin : g_sixie
    state_parts_t replace_q, add_q;

    always_ff @(posedge clk_i) {replace_q, add_q} <= {replace_d, add_d};

    if (CHAINED == 1) begin : g_shared
      aesha3_sixie #(.LANE_BITS(LANE_BITS)) u_sixie (.state_i(state_q), .effect_i, .state_o(chi));
    end else begin : g_chained
      logic [LANE_BITS-1:0] first[25], between[25], unused_effect[5];

      assign unused_effect = effect_i;

      for (genvar lane = 0; lane < 25; lane++) begin : g_lane
        assign between[lane] = first[lane] ^ (lane == 0 ? iota[0] : '0);
      end

      aesha3_wired_round u_first (.state_i(state_q), .state_o(first));
      aesha3_wired_round u_second (.state_i(between), .state_o(chi));
    end

    for (genvar lane = 0; lane < 25; lane++) begin : g_lane
      assign result_o[lane] = chi[lane] ^ (lane == 0 ? iota[CHAINED-1] : '0);
    end

    aesha3_absorb #(
        .LANE_BITS(LANE_BITS)
    ) u_absorb (
        .replace_i(replace_q),
        .add_i    (add_q),
        .round_i  (result_o),
        .state_i  (state_q),
        .block_i,
        .state_o  (state_d)
    );
  end else begin : g_split
    logic [LANE_BITS-1:0] moved[25];
    state_parts_t keep_q;
    logic absorb_q, unused_effect;

    always_ff @(posedge clk_i) {absorb_q, keep_q} <= {take_d || wipe_i, ~replace_d | add_d};

    assign unused_effect = ^{effect_i[0], effect_i[1], effect_i[2], effect_i[3], effect_i[4]};

    aesha3_split_theta #(
        .LANE_BITS(LANE_BITS)
    ) u_theta (
        .round_i (running_q),
        .keep_i  (keep_q),
        .state_i (state_q),
        .parity_i(parity_o),
        .state_o (moved)
    );

    aesha3_split_chi #(
        .LANE_BITS(LANE_BITS)
    ) u_chi (
        .round_i (running_q),
        .absorb_i(absorb_q),
        .state_i (moved),
        .block_i,
        .state_o (chi)
    );

    for (genvar lane = 0; lane < 25; lane++) begin : g_lane
      assign state_d[lane] = chi[lane] ^ (lane == 0 && running_q && keep_q[state_part(0, LANE_BITS)] ? iota[0] : '0);
    end
    assign result_o = state_d;
  end

  always_ff @(posedge clk_i) begin
    if (change_q) state_q <= state_d;

    {hold_q, step_q, take_q} <= {hold_i, step_d, take_d};
    change_q <= change_d;
    running_q <= running_d;
    last_round_q <= last_round_d;

    if (step_q) begin
      soon_q <= emit_q && next_round_q == 5'(ROUNDS - 3) || soon_q && !last_round_q;
      next_to_last_q <= next_round_q == 5'(ROUNDS - 2);
      next_round_q <= next_round_q + 1'b1;
    end
    if (take_q || wipe_i) begin
      emit_q <= request_i.command.emit;
      tag_q <= request_i.tag;
      next_round_q <= twelve ? 5'(ROUNDS / 2 + 1) : 5'd1;
    end

    if (wipe_i) {running_q, next_to_last_q, last_round_q, soon_q, step_q, take_q} <= '0;
  end

`ifndef SYNTHESIS
  aesha3_assert a_promises_hold (
      .clk_i,
      .wipe_i,
      .holds_i((!take_q || request_i.valid) && (!response_o.result_valid || request_i.result_ready))
  );
`endif

endmodule
