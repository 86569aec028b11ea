// Takes a permuted state in one cycle and reads it out, a lane a cycle, while the next rounds run.
// Output runs on from one state to the next; the job's output and its context each end a word.

module aesha3_sponge_reader
  import aesha3_pkg::*;
  import aesha3_sponge_pkg::*;
(
    input  logic        clk_i,
    input  logic        wipe_i,

    input  logic        state_valid_i,
    output logic        state_ready_o,
    input  logic [63:0] state_i[25],
    input  read_out_t   read_out_i,

    output logic        out_valid_o,
    input  logic        out_ready_i,
    output beat_t       out_o
);

  localparam read_out_t CONTEXT = '{bytes: 8'(CONTEXT_BYTES), last: 1'b1, save: 1'b0};

  logic [63:0] state_q[25];
  read_out_t left_q;
  logic [4:0] place_q;
  logic busy_q, upper_half_q;

  logic take, step, ends_state, ends_field;
  logic [63:0] lane;

  assign state_ready_o = !busy_q;
  assign take = state_valid_i && state_ready_o;
  assign step = busy_q && (!out_valid_o || out_ready_i);
  assign ends_state = left_q.bytes <= 8'd8;
  assign ends_field = ends_state && left_q.last;

  aesha3_lane_select u_select (
      .lanes_i(state_q),
      .place_i(place_q),
      .lane_o (lane)
  );

  always_ff @(posedge clk_i) begin
    if (take || wipe_i) state_q <= state_i;

    if (out_ready_i) out_valid_o <= 1'b0;
    if (step) begin
      if (upper_half_q) out_o.data[127:64] <= lane;
      else out_o.data[63:0] <= lane;
      out_o.bytes <= ends_field ? {upper_half_q, 3'b0} + left_q.bytes[3:0] : '0;
      out_o.last <= ends_field && !left_q.save;
      out_valid_o <= upper_half_q || ends_field;
      upper_half_q <= !upper_half_q && !ends_field;

      place_q <= ends_state ? '0 : place_q + 1'b1;
      left_q.bytes <= left_q.bytes - 8'd8;
      if (ends_state) begin
        busy_q <= left_q.save;
        left_q <= CONTEXT;
      end
    end
    if (take) begin
      busy_q <= 1'b1;
      left_q <= read_out_i.bytes == '0 ? CONTEXT : read_out_i;
    end

    if (wipe_i) begin
      busy_q <= 1'b0;
      place_q <= '0;
      upper_half_q <= 1'b0;
      out_valid_o <= 1'b0;
      out_o.data <= '0;
    end
  end

endmodule
