// The permutation: Keccak-f at a round a cycle.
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
// instead, which is smaller on its own but needs a cycle between a result and the next message.

module aesha3_keccak
  import aesha3_keccak_pkg::*;
#(
    parameter int LANE_BITS = 64,
    parameter bit SIXIE     = 1'b1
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

  localparam int ROUNDS = round_count(LANE_BITS);

  logic [LANE_BITS-1:0] state_q[25], state_d[25], chi[25], iota;
  logic [4:0] next_round_q;
  logic [6:0] round_constant_q;
  tag_t tag_q;
  logic running_q, next_to_last_q, last_round_q, emit_q, soon_q;

  // What happens in this cycle, and what will in the next.
  logic hold_q, step_q, take_q, change_q;
  logic running_d, last_round_d, step_d, take_d, absorb_d, discard_d, unused_slot;

  assign unused_slot = ^request_i.command.slot;
  assign running_d = take_q ? request_i.command.permute : running_q && !(step_q && last_round_q);
  assign last_round_d = step_q ? next_to_last_q : last_round_q;
  assign step_d = running_d && !hold_i && !(last_round_d && emit_q && !request_i.result_ready);
  assign take_d = request_i.valid && !take_q && (!running_d || last_round_d && step_d && (SIXIE || !emit_q));
  assign absorb_d = take_d || wipe_i;
  assign discard_d = take_d && request_i.command.load || wipe_i;

  assign response_o = '{
          ready: take_q,
          result_soon: soon_q,
          result_valid: step_q && last_round_q && emit_q,
          tag: tag_q,
          forecast: '0
      };

  aesha3_parity #(
      .LANE_BITS(LANE_BITS)
  ) u_parity (
      .blank_i(hold_q),
      .state_i(state_q),
      .parity_o
  );

  assign iota = LANE_BITS'(spread_round_constant(round_constant_q));

  if (SIXIE) begin : g_sixie
    logic replace_q, add_q;

    always_ff @(posedge clk_i) begin
      replace_q <= discard_d || absorb_d && !running_d;
      add_q <= absorb_d && !discard_d;
    end

    aesha3_sixie #(
        .LANE_BITS(LANE_BITS)
    ) u_sixie (
        .state_i(state_q),
        .effect_i,
        .state_o(chi)
    );

    for (genvar lane = 0; lane < 25; lane++) begin : g_lane
      assign result_o[lane] = chi[lane] ^ (lane == 0 ? iota : '0);
    end

    aesha3_absorb #(
        .LANE_BITS(LANE_BITS)
    ) u_absorb (
        .select_i({replace_q, add_q}),
        .round_i (result_o),
        .state_i (state_q),
        .block_i,
        .state_o (state_d)
    );
  end else begin : g_split
    logic [LANE_BITS-1:0] moved[25];
    logic absorb_q, keep_q, unused_effect;

    always_ff @(posedge clk_i) {absorb_q, keep_q} <= {absorb_d, !discard_d};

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
      assign state_d[lane] = chi[lane] ^ (lane == 0 && running_q && keep_q ? iota : '0);
    end
    assign result_o = state_d;
  end

  always_ff @(posedge clk_i) begin
    if (change_q) state_q <= state_d;

    {hold_q, step_q, take_q} <= {hold_i, step_d, take_d};
    change_q <= step_d || absorb_d;
    running_q <= running_d;
    last_round_q <= last_round_d;

    if (step_q) begin
      soon_q <= emit_q && next_round_q == 5'(ROUNDS - 3) || soon_q && !last_round_q;
      next_to_last_q <= next_round_q == 5'(ROUNDS - 2);
      next_round_q <= next_round_q + 1'b1;
      round_constant_q <= ROUND_CONSTANTS[next_round_q];
    end
    if (take_q || wipe_i) begin
      emit_q <= request_i.command.emit;
      tag_q <= request_i.tag;
      next_round_q <= 5'd1;
      round_constant_q <= ROUND_CONSTANTS[0];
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
