// Keccak-f[1600] folded by four, after Sundal and Chaves: 16 slices a cycle, 96 cycles a block, and
// 4 more for a result. The contract is aesha3_keccak's, but a block and its command must stay as
// they are until taken, which is in the fourth cycle of their use.
//
// A pass over the four folds does the chi and iota of one round, then the theta, rho and pi of the
// next. So the state rests in RAM just before its last chi, and the pass that finishes it also
// takes in the next block. A pass for a result only reads.
//
// A result's folds gather in a shift register, which also keeps a state whose block had no rounds.
// At other times it is zero, and the RAM can read as zero, so the sources meet in an XOR.
// A block that keeps a digest first has the state brought there, where its other parts are cleared.

module aesha3_keccak_folded
  import aesha3_pkg::*;
  import aesha3_keccak_pkg::*;
(
    input  logic             clk_i,
    input  wipe_t            wipe_i,

    input  keccak_request_t  request_i,
    output keccak_response_t response_o,
    input  logic [63:0]      block_i [25],
    output logic [63:0]      result_o[25]
);

  localparam int ROUNDS = round_count(64);

  typedef logic [15:0] fold_t;

  typedef enum logic [1:0] {
    PASS_ABSORB,
    PASS_ROUND,
    PASS_EMIT,
    PASS_SETTLE
  } pass_e;

  pass_e pass_q;
  logic [4:0] round_q;  // whose chi and iota this pass does
  logic [1:0] fold_q;
  logic page_q, emit_q, in_ram_q, in_shifter_q;
  logic [63:0] shifter_q[25], round_constant;

  // Theta on slice 0 needs the parities of slice 63, which come three cycles later. So slice 0 is
  // written without them, and they are added as it is read.
  logic [4:0] top_parity, carry_q, late_carry_q;

  fold_t block[25], stored[25], mended[25], other[25], state[25], moved[25], parity[5], iota;
  logic absorbing, loading, last_fold, read, write, drop, settle, step, unused_slot;
  state_parts_t load, clear;

  tag_t tag_q;
  logic block_ready, result_valid;

  assign response_o = '{
          ready: block_ready,
          result_soon: pass_q == PASS_EMIT,
          result_valid: result_valid,
          tag: tag_q,
          forecast: '0
      };

  assign unused_slot = ^request_i.command.slot;
  assign absorbing = pass_q == PASS_ABSORB;
  assign load = request_i.command.load;
  assign loading = absorbing && load[STATE_PARTS-1];
  assign last_fold = &fold_q;

  assign block_ready = absorbing && last_fold;
  assign result_valid = pass_q == PASS_EMIT && last_fold;

  // A load over a state in the shifter first spends a cycle to clear it.
  assign drop = request_i.valid && loading && in_shifter_q;
  assign settle = request_i.valid && loading && !load[0] && in_ram_q;
  assign step = absorbing ? request_i.valid && !drop && !settle : !result_valid || request_i.result_ready;
  assign clear = step && last_fold && (absorbing ? request_i.command.permute : pass_q != PASS_SETTLE) ||
      wipe_i.active ? '1 : drop ? load : '0;
  assign read = in_ram_q && !loading;
  assign write = step && (absorbing || pass_q == PASS_ROUND);

  assign round_constant = spread_round_constant(ROUND_CONSTANTS[round_q]);
  assign iota = read ? round_constant[16*fold_q+:16] : '0;

  for (genvar lane = 0; lane < 25; lane++) begin : g_lane
    localparam int SOURCE = pi_source(lane % 5, lane / 5);
    localparam int OFFSET = rho_offset(SOURCE) % 64;

    logic late;
    assign late = read && fold_q == 2'(OFFSET / 16) && late_carry_q[(SOURCE+1)%5];
    assign mended[lane] = stored[lane] ^ fold_t'(late) << OFFSET % 16;
    assign other[lane] = shifter_q[lane][15:0] ^ (lane == 0 ? iota : '0);
    assign result_o[lane] = {state[lane], shifter_q[lane][63:16]};

    aesha3_mux4 #(
        .WIDTH(16)
    ) u_block (
        .select_i(fold_q),
        .a_i     (block_i[lane][15:0]),
        .b_i     (block_i[lane][31:16]),
        .c_i     (block_i[lane][47:32]),
        .d_i     (block_i[lane][63:48]),
        .chosen_o(block[lane])
    );

    always_ff @(posedge clk_i) begin
      if (step && pass_q != PASS_ROUND) shifter_q[lane] <= result_o[lane];
      for (int half = 0; half < 2; half++) begin
        if (clear[state_part(2*lane+half, 64)]) shifter_q[lane][32*half+:32] <= '0;
      end
    end
  end

  aesha3_folded_chi u_chi (
      .absorb_i(absorbing),
      .state_i (mended),
      .other_i (other),
      .block_i (block),
      .state_o (state)
  );

  aesha3_parity #(
      .LANE_BITS(16)
  ) u_parity (
      .blank_i (1'b0),
      .state_i (state),
      .parity_o(parity)
  );

  for (genvar x = 0; x < 5; x++) begin : g_sheet
    assign top_parity[x] = parity[x][15];
  end

  aesha3_folded_theta u_theta (
      .blank_i (wipe_i.active),
      .state_i (state),
      .parity_i(parity),
      .carry_i (carry_q),
      .state_o (moved)
  );

  aesha3_folded_ram u_ram (
      .clk_i,
      .wipe_i,
      .page_i      (page_q),
      .fold_i      (fold_q),
      .write_i     (write),
      .write_data_i(moved),
      .read_i      (read),
      .read_data_o (stored)
  );

  always_ff @(posedge clk_i) begin
    if (drop) in_shifter_q <= 1'b0;
    if (settle) pass_q <= PASS_SETTLE;
    if (step) fold_q <= fold_q + 1'b1;
    if (write) carry_q <= last_fold ? '0 : top_parity;
    if (write && last_fold) begin
      late_carry_q <= top_parity;
      page_q <= !page_q;
    end

    if (step && last_fold) begin
      if (absorbing) begin
        if (request_i.command.permute) pass_q <= PASS_ROUND;
        round_q <= request_i.command.twelve ? 5'd12 : '0;
        in_ram_q <= request_i.command.permute;
        in_shifter_q <= !request_i.command.permute;
        emit_q <= request_i.command.emit;
        tag_q <= request_i.tag;
      end else if (pass_q == PASS_ROUND) begin
        round_q <= round_q + 1'b1;
        if (round_q == 5'(ROUNDS - 2)) pass_q <= emit_q ? PASS_EMIT : PASS_ABSORB;
      end else begin
        pass_q <= PASS_ABSORB;
        if (pass_q == PASS_SETTLE) {in_ram_q, in_shifter_q} <= 2'b01;
      end
    end

    if (wipe_i.active) begin
      pass_q <= PASS_ABSORB;
      fold_q <= '0;
      page_q <= 1'b0;
      in_ram_q <= 1'b0;
      in_shifter_q <= 1'b0;
      carry_q <= '0;
      late_carry_q <= '0;
      tag_q <= '0;
    end
  end

endmodule
