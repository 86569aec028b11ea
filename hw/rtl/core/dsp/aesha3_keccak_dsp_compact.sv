// The permutation at a row of 320 bits a cycle on 35 DSP48E1 slices, after Kundi and Aziz (2016).
// The ports are aesha3_keccak's, but a block is read while it is offered and taken only afterwards.
//
// A block is one pass that absorbs it and 24 that are rounds. A pass has 7 phases, since theta
// needs every row of the pass before: 175 cycles in all.
//
//   phase y       theta, rho and pi for row y
//   phase y + 1   chi and iota for it, or else the block's row y XOR the state's
//   phase y + 2   it is shifted into the state, and added to the next theta's effect

module aesha3_keccak_dsp_compact
  import aesha3_pkg::*;
  import aesha3_keccak_pkg::*;
  import aesha3_dsp_pkg::*;
(
    input  logic             clk_i,
    input  wipe_t            wipe_i,

    input  keccak_request_t  request_i,
    output keccak_response_t response_o,
    input  logic [63:0]      block_i [25],
    output logic [63:0]      result_o[25]
);

  localparam int ROUNDS = round_count(64);
  localparam logic [2:0] LAST_PHASE = 3'd6;

  // The state is rows 0 to 4. Rows -1 and -2 keep what is shifted out before its last use.
  row_t rows_q[-2:4];
  row_t effect, effect_q, lanes_row, effects_row, block_row, moved, with_iota, absorbed, row;
  logic [63:0] lanes[25], effects[25], moved_lanes[25], moved_effects[25];
  logic [cascade_bits(320)-1:0] product, row_effect;

  logic [2:0] phase_q, block_row_q;
  logic [4:0] round_q;
  logic [6:0] iota_q;
  logic [9:0] keep_q;  // the halves of the row's lanes that the block is XORed into
  logic running_q, emit_q, shift_q, start, last_phase, unused;

  tag_t tag_q;
  logic block_ready, result_valid;

  assign response_o = '{
          ready: block_ready,
          result_soon: result_valid || emit_q && round_q == 5'(ROUNDS - 1),
          result_valid: result_valid,
          tag: tag_q,
          forecast: '0
      };

  assign unused = ^{request_i.command.slot, wipe_i.address};

  for (genvar lane = 0; lane < 25; lane++) begin : g_lane
    localparam int Y = lane / 5;
    localparam int SOURCE = pi_source(lane % 5, Y);
    localparam int SHIFTS = Y > 2 ? Y - 2 : 0;  // by the phase that reads this lane

    assign lanes[SOURCE] = rows_q[SOURCE/5-SHIFTS][SOURCE%5];
    assign effects[SOURCE] = Y == 0 ? effect[SOURCE%5] : effect_q[SOURCE%5];
    assign result_o[lane] = rows_q[Y][lane%5];
  end

  // Rho and pi come first, on both of theta's operands, so one multiplexer each serves for both.
  aesha3_theta_rho_pi u_move_lanes (
      .state_i (lanes),
      .effect_i('{default: '0}),
      .state_o (moved_lanes)
  );
  aesha3_theta_rho_pi u_move_effects (
      .state_i (effects),
      .effect_i('{default: '0}),
      .state_o (moved_effects)
  );

  aesha3_dsp_row_select u_lanes (.y_i(phase_q), .state_i(moved_lanes), .row_o(lanes_row));
  aesha3_dsp_row_select u_effects (.y_i(phase_q), .state_i(moved_effects), .row_o(effects_row));
  aesha3_dsp_row_select u_block (.y_i(block_row_q), .state_i(block_i), .row_o(block_row));

  aesha3_dsp_bank #(.P_DELAY(1)) u_theta (
      .clk_i, .clear_i(wipe_i.active), .operands_i(AB_C),
      .ab_i(lanes_row), .c_i(effects_row), .cascade_i('0),
      .p_o(moved), .cascade_o()
  );

  assign with_iota = moved ^ row_t'(spread_round_constant(iota_q));

  for (genvar x = 0; x < 5; x++) begin : g_sheet
    assign absorbed[x] = block_row[x] ^ rows_q[0][x] & {{32{keep_q[2*x+1]}}, {32{keep_q[2*x]}}};
  end

  aesha3_dsp_bank #(.LOGIC(LOGIC_AND_NOT)) u_product (
      .clk_i, .clear_i(1'b0), .operands_i(AB_C),
      .ab_i(from_ahead(moved, 2)), .c_i(from_ahead(moved, 1)), .cascade_i('0),
      .p_o(), .cascade_o(product)
  );
  aesha3_dsp_bank #(.P_DELAY(1)) u_chi (
      .clk_i, .clear_i(wipe_i.active), .operands_i(running_q ? AB_CASCADE : C_ALONE),
      .ab_i(with_iota), .c_i(absorbed), .cascade_i(product),
      .p_o(row), .cascade_o()
  );

  // The effect is linear, so it is summed row by row. The sum is whole only in phase 0.
  aesha3_dsp_bank u_row_effect (
      .clk_i, .clear_i(1'b0), .operands_i(AB_C),
      .ab_i(from_ahead(row, 4)), .c_i(turned(from_ahead(row, 1))), .cascade_i('0),
      .p_o(), .cascade_o(row_effect)
  );
  aesha3_dsp_bank #(.P_DELAY(1)) u_effect (
      .clk_i, .clear_i(phase_q < 3'd2), .operands_i(P_CASCADE),
      .ab_i('0), .c_i('0), .cascade_i(row_effect),
      .p_o(effect), .cascade_o()
  );

  assign start = !running_q && request_i.valid && (!result_valid || request_i.result_ready);
  assign last_phase = phase_q == LAST_PHASE;
  assign block_ready = last_phase && !running_q;

  always_ff @(posedge clk_i) begin
    if (shift_q) begin
      for (int y = -2; y < 4; y++) rows_q[y] <= rows_q[y+1];
      rows_q[4] <= row;
    end
    if (phase_q == '0) effect_q <= effect;

    // Absorbing shifts once more, in phase 1, so that the row it wants is always row 0.
    shift_q <= phase_q != '0 ? !last_phase : start;
    iota_q <= phase_q == '0 ? ROUND_CONSTANTS[round_q] : '0;
    for (int half = 0; half < 10; half++) begin
      keep_q[half] <= !(phase_q == 3'd0 ? request_i.command.load[state_part(half, 64)] :
          phase_q == 3'd1 ? request_i.command.load[state_part(10+half, 64)] : request_i.command.load[STATE_PARTS-1]);
    end
    block_row_q <= phase_q;

    if (phase_q != '0 || running_q || start) phase_q <= last_phase ? '0 : phase_q + 1'b1;
    if (request_i.result_ready) result_valid <= 1'b0;

    if (last_phase && running_q) begin
      round_q <= round_q + 1'b1;
      if (round_q == 5'(ROUNDS - 1)) begin
        running_q <= 1'b0;
        result_valid <= emit_q;
      end
    end
    if (block_ready || wipe_i.active) begin
      running_q <= request_i.command.permute;
      emit_q <= request_i.command.emit;
      tag_q <= request_i.tag;
      round_q <= request_i.command.twelve && !wipe_i.active ? 5'd12 : '0;
    end

    if (wipe_i.active) begin
      phase_q <= '0;
      shift_q <= 1'b1;
      running_q <= 1'b0;
      result_valid <= 1'b0;
    end
  end

endmodule
