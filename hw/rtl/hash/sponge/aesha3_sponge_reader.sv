// Takes a permuted state in one cycle and reads it out, a lane a cycle, while the next rounds run.
// Output runs on from one state to the next; the job's output and its context each end a word.
// Zeros fill the context after a state of narrow lanes.
//
// `state_ready_o` enables 1,600 flip-flops, so it is a register. It is set only after
// `state_soon_i`, and then stays set for as long as that does, until a state is taken.

module aesha3_sponge_reader
  import aesha3_pkg::*;
  import aesha3_sponge_pkg::*;
#(
    parameter int LANE_BITS = 64
) (
    input  logic                 clk_i,
    input  logic                 wipe_i,

    input  logic                 state_soon_i,
    input  logic                 state_valid_i,
    output logic                 state_ready_o,
    input  logic [LANE_BITS-1:0] state_i[25],
    input  read_out_t            read_out_i,

    output logic                 out_valid_o,
    input  logic                 out_ready_i,
    output beat_t                out_o
);

  localparam int LANE_BYTES = LANE_BITS / 8;
  localparam int PARTS = 16 / LANE_BYTES;  // of a word
  localparam read_out_t CONTEXT = '{bytes: 8'(CONTEXT_BYTES), last: 1'b1, save: 1'b0};

  logic [LANE_BITS-1:0] state_q[25];
  read_out_t left_q;
  logic [4:0] place_q;
  logic [$clog2(PARTS)-1:0] part_q;
  logic busy_q;

  logic take, step, ends_state, ends_field, past_state;
  logic [LANE_BITS-1:0] lane;

  assign take = state_valid_i && state_ready_o;
  assign step = busy_q && (!out_valid_o || out_ready_i);
  assign ends_state = left_q.bytes <= 8'(LANE_BYTES);
  assign ends_field = ends_state && left_q.last;
  assign past_state = 25 * LANE_BYTES < CONTEXT_BYTES && place_q == 5'd25;

  aesha3_lane_select #(
      .LANE_BITS(LANE_BITS)
  ) u_select (
      .lanes_i(state_q),
      .place_i(place_q),
      .lane_o (lane)
  );

  always_ff @(posedge clk_i) begin
    state_ready_o <= state_soon_i && (busy_q ? step && ends_state && !left_q.save : !take) || wipe_i;
    if (state_ready_o) state_q <= state_i;

    if (out_ready_i) out_valid_o <= 1'b0;
    if (step) begin
      for (int i = 0; i < PARTS; i++) begin
        if (int'(part_q) == i) out_o.data[LANE_BITS*i+:LANE_BITS] <= past_state ? '0 : lane;
      end
      out_o.bytes <= ends_field ? (4'(part_q) << $clog2(LANE_BYTES)) + left_q.bytes[3:0] : '0;
      out_o.last <= ends_field && !left_q.save;
      out_valid_o <= &part_q || ends_field;
      part_q <= ends_field ? '0 : part_q + 1'b1;

      place_q <= ends_state ? '0 : place_q + 5'(!past_state);
      left_q.bytes <= left_q.bytes - 8'(LANE_BYTES);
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
      part_q <= '0;
      out_valid_o <= 1'b0;
      out_o.data <= '0;
    end
  end

endmodule
