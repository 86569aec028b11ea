// The permutation: Keccak-f at a round a cycle.
//
// A block is taken, with its command, while idle or together with the last round of the block
// before, so blocks follow each other with no gap. A result is offered during its last round, with
// the tag of its block, and that round waits until the result is taken.
// During a wipe `block_i` must come to zero.
//
// With SIXIE, theta's second step is outside: `parity_o` comes back as `effect_i`. `hold_i` pauses
// the rounds and zeroes `parity_o`. Without it, the round is split before chi instead, which is
// smaller than SixIE on its own but needs a cycle between a result and the next message.

module aesha3_keccak
  import aesha3_keccak_pkg::*;
#(
    parameter int LANE_BITS = 64,
    parameter int TAG_BITS  = 1,
    parameter bit SIXIE     = 1'b1
) (
    input  logic                 clk_i,
    input  logic                 wipe_i,

    input  logic                 block_valid_i,
    output logic                 block_ready_o,
    input  logic [LANE_BITS-1:0] block_i[25],
    input  command_t             command_i,
    input  logic [ TAG_BITS-1:0] tag_i,

    output logic                 result_valid_o,
    input  logic                 result_ready_i,
    output logic [LANE_BITS-1:0] result_o[25],
    output logic [ TAG_BITS-1:0] tag_o,

    input  logic                 hold_i,
    output logic [LANE_BITS-1:0] parity_o[5],
    input  logic [LANE_BITS-1:0] effect_i[5]
);

  localparam int ROUNDS = round_count(LANE_BITS);

  logic [LANE_BITS-1:0] state_q[25], state_d[25], chi[25], iota;
  logic [4:0] next_round_q;
  logic [6:0] round_constant_q;
  logic running_q, last_round_q, emit_q;

  logic step, has_room, absorb, discard, take, unused_slot;

  assign unused_slot = ^command_i.slot;
  assign result_valid_o = last_round_q && emit_q && !hold_i;
  assign step = running_q && !hold_i && !(last_round_q && emit_q && !result_ready_i);

  // These steer 1,600 LUTs each, so they do not wait for `step`.
  assign has_room = !running_q || last_round_q && (SIXIE || !emit_q);
  assign absorb = block_valid_i && has_room || wipe_i;
  assign discard = block_valid_i && has_room && command_i.load || wipe_i;

  assign block_ready_o = has_room && (step || !running_q);
  assign take = block_valid_i && block_ready_o;

  aesha3_parity #(
      .LANE_BITS(LANE_BITS)
  ) u_parity (
      .blank_i(hold_i),
      .state_i(state_q),
      .parity_o
  );

  assign iota = LANE_BITS'(spread_round_constant(round_constant_q));

  if (SIXIE) begin : g_sixie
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
        .select_i({absorb && (discard || !running_q), absorb && !discard}),
        .round_i (result_o),
        .state_i (state_q),
        .block_i,
        .state_o (state_d)
    );
  end else begin : g_split
    logic [LANE_BITS-1:0] moved[25];
    logic unused_effect;

    assign unused_effect = ^{effect_i[0], effect_i[1], effect_i[2], effect_i[3], effect_i[4]};

    aesha3_split_theta #(
        .LANE_BITS(LANE_BITS)
    ) u_theta (
        .round_i (running_q),
        .keep_i  (!discard),
        .state_i (state_q),
        .parity_i(parity_o),
        .state_o (moved)
    );

    aesha3_split_chi #(
        .LANE_BITS(LANE_BITS)
    ) u_chi (
        .round_i (running_q),
        .absorb_i(absorb),
        .state_i (moved),
        .block_i,
        .state_o (chi)
    );

    for (genvar lane = 0; lane < 25; lane++) begin : g_lane
      assign state_d[lane] = chi[lane] ^ (lane == 0 && running_q && !discard ? iota : '0);
    end
    assign result_o = state_d;
  end

  always_ff @(posedge clk_i) begin
    if (step || take || wipe_i) state_q <= state_d;

    if (step) begin
      running_q <= !last_round_q;
      last_round_q <= next_round_q == 5'(ROUNDS - 1);
      next_round_q <= next_round_q + 1'b1;
      round_constant_q <= ROUND_CONSTANTS[next_round_q];
    end
    if (take || wipe_i) begin
      running_q <= command_i.permute;
      emit_q <= command_i.emit;
      tag_o <= tag_i;
      next_round_q <= 5'd1;
      round_constant_q <= ROUND_CONSTANTS[0];
    end

    if (wipe_i) begin
      running_q <= 1'b0;
      last_round_q <= 1'b0;
    end
  end

endmodule
