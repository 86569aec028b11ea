// The staging buffer: gathers one job's lanes into blocks for the permutation, while the block
// before is in its rounds. The first 25 lanes of a job with a context are loaded as the state.
// The lane marked `last` closes its block, and empty blocks follow until the output is squeezed.
// `start_i` may come only while `idle_o`, with no lane on its way.

module aesha3_sponge_stager
  import aesha3_job_pkg::*;
  import aesha3_keccak_pkg::*;
  import aesha3_sponge_pkg::*;
(
    input  logic        clk_i,
    input  logic        wipe_i,

    input  logic        start_i,
    input  header_t     job_i,
    output logic        idle_o,

    input  logic        lane_valid_i,
    output logic        lane_ready_o,
    input  logic [63:0] lane_i,
    input  logic        lane_last_i,

    output logic        block_valid_o,
    input  logic        block_ready_i,
    output logic [63:0] block_o[25],
    output command_t    command_o,
    output read_out_t   read_out_o
);

  logic [63:0] lanes_q[25];
  logic [24:0] place_q;  // one-hot
  logic [24:0] rate_end_q, pad_bit_q;
  logic [7:0] rate_bytes_q;
  logic [23:0] output_left_q;
  logic restoring_q, load_q, closing_q, pads_q, save_q, last_output_q;

  logic take, hand_over, restart, fills_block;

  assign idle_o = !block_valid_o;
  assign lane_ready_o = !block_valid_o;
  assign take = lane_valid_i && lane_ready_o;
  assign hand_over = block_valid_o && block_ready_i;
  assign restart = start_i && job_i.start != START_SLOT;
  assign fills_block = restoring_q ? place_q[24] : (place_q & rate_end_q) != '0;

  for (genvar lane = 0; lane < 25; lane++) begin : g_lane
    assign block_o[lane] = lanes_q[lane] ^ {pad_bit_q[lane], 63'b0};
  end

  assign command_o = '{load: load_q, permute: !restoring_q, emit: closing_q};
  assign read_out_o = '{
          bytes: last_output_q ? output_left_q[7:0] : rate_bytes_q,
          last: last_output_q,
          save: last_output_q && save_q
      };

  // Only the lanes that can end a block get a bit.
  function automatic logic [24:0] last_lane(rate_e rate);
    logic [24:0] lanes = '0;
    for (int code = 0; code < 2 ** $bits(rate_e); code++) begin
      if (rate == rate_e'(code)) lanes |= 25'(26'b1 << rate_lanes(rate_e'(code)) >> 1);
    end
    return lanes;
  endfunction

  always_ff @(posedge clk_i) begin
    if (hand_over || restart || wipe_i) begin
      for (int lane = 0; lane < 25; lane++) lanes_q[lane] <= '0;
      place_q <= 25'b1;
      pad_bit_q <= '0;
    end else if (take) begin
      for (int lane = 0; lane < 25; lane++) if (place_q[lane]) lanes_q[lane] <= lane_i;
      place_q <= place_q << 1;
      pad_bit_q <= lane_last_i && pads_q ? rate_end_q : '0;
    end
  end

  always_ff @(posedge clk_i) begin
    // A cycle late, which is early enough: no block follows a start or another block that fast.
    last_output_q <= output_left_q <= 24'(rate_bytes_q);

    if (take) begin
      block_valid_o <= fills_block || lane_last_i;
      closing_q <= lane_last_i;
    end
    if (hand_over) begin
      block_valid_o <= closing_q && !last_output_q;
      restoring_q <= 1'b0;
      load_q <= 1'b0;
      if (closing_q) output_left_q <= output_left_q - 24'(rate_bytes_q);
    end
    if (start_i) begin
      rate_end_q <= last_lane(job_i.rate);
      rate_bytes_q <= {rate_lanes(job_i.rate), 3'b0};
      output_left_q <= job_i.output_length;
      pads_q <= job_i.domain != '0;
      save_q <= job_i.finish == FINISH_SAVE;
      restoring_q <= job_i.start == START_CONTEXT || job_i.start == START_LAST_CONTEXT;
    end
    if (restart) load_q <= 1'b1;

    if (wipe_i) block_valid_o <= 1'b0;
  end

  logic unused_job;
  assign unused_job = ^job_i;

endmodule
