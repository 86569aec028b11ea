// Takes a permuted state in one cycle and reads it out, BYTES a cycle, while the next rounds run.
// Output runs on from one state to the next; the job's output and its context each end a word.
// Zeros fill the context after a state of narrow lanes. A word cannot be stalled, and up to three
// may come after `out_room_i` has fallen.
//
// `state_ready_o` enables 1,600 flip-flops, so it is a register. It is set only after
// `state_soon_i`, and then stays set for as long as that does, until a state is taken. It rises
// with the last step of the state before, so states follow each other with no gap.

module aesha3_sponge_reader
  import aesha3_pkg::*;
  import aesha3_sponge_pkg::*;
#(
    parameter int LANE_BITS = 64,
    parameter int BYTES     = 8   // one lane a step, or two
) (
    input  logic                 clk_i,
    input  logic                 wipe_i,

    input  logic                 state_soon_i,
    input  logic                 state_valid_i,
    output logic                 state_ready_o,
    input  logic [LANE_BITS-1:0] state_i[25],
    input  read_out_t            read_out_i,

    input  logic                 out_room_i,
    output logic                 out_valid_o,
    output beat_t                out_o,
    output logic                 out_loops_o
);

  localparam int LANE_BYTES = LANE_BITS / 8;
  localparam int PARTS = 16 / LANE_BYTES;  // of a word

  logic [LANE_BITS-1:0] state_q[25], even, odd;
  read_out_t left_q;
  logic [3:0] even_q, odd_q;  // the next lane of each kind
  logic [$clog2(PARTS)-1:0] part_q;
  logic busy_q, at_odd_q;

  logic take, step, pair, one_lane, ends_state, nearly_ends, ends_field, ends_word, past_state;

  // A word that the state before has begun takes one lane, and the rest then cross over.
  assign pair = BYTES > LANE_BYTES && part_q == '0;
  assign one_lane = left_q.bytes <= 8'(LANE_BYTES);
  assign ends_state = pair ? left_q.bytes <= 8'(BYTES) : one_lane;
  assign nearly_ends = pair ? left_q.bytes <= 8'(2 * BYTES) : left_q.bytes <= 8'(LANE_BYTES + BYTES);
  assign ends_field = ends_state && left_q.last;
  assign ends_word = ends_field || (pair ? !one_lane : &part_q);
  assign past_state = 25 * LANE_BYTES < CONTEXT_BYTES && at_odd_q && odd_q == 4'd12;

  assign take = state_valid_i && state_ready_o;
  assign step = busy_q && (out_room_i || state_ready_o);

  aesha3_lane_select #(LANE_BITS, 0) u_even (.lanes_i(state_q), .index_i(even_q), .lane_o(even));
  aesha3_lane_select #(LANE_BITS, 1) u_odd (.lanes_i(state_q), .index_i(odd_q), .lane_o(odd));

  always_ff @(posedge clk_i) begin
    state_ready_o <= state_soon_i && !take && (!busy_q || step && nearly_ends && !left_q.save) || wipe_i;
    if (state_ready_o) state_q <= state_i;

    out_valid_o <= step && ends_word;
    if (step) begin
      for (int i = 0; i < PARTS; i++) begin
        if (int'(part_q) == i || pair) out_o.data[LANE_BITS*i+:LANE_BITS] <= at_odd_q != (pair && i == 1) ? odd : even;
      end
      out_o.bytes <= ends_field ? (4'(part_q) << $clog2(LANE_BYTES)) + left_q.bytes[3:0] : '0;
      out_o.last <= ends_field && !left_q.save;
      out_loops_o <= left_q.loops;
      part_q <= ends_word ? '0 : part_q + 1'b1;

      if (!past_state) begin
        if (pair || !at_odd_q) even_q <= even_q + 1'b1;
        if (pair || at_odd_q) odd_q <= odd_q + 1'b1;
        if (!pair) at_odd_q <= !at_odd_q;
      end
      left_q.bytes <= left_q.bytes - (pair ? 8'(BYTES) : 8'(LANE_BYTES));
      if (ends_state) begin
        busy_q <= left_q.save;
        {left_q.bytes, left_q.save} <= {8'(CONTEXT_BYTES), 1'b0};
        {even_q, odd_q, at_odd_q} <= '0;
      end
    end
    if (take) begin
      busy_q <= 1'b1;
      left_q <= read_out_i;
      if (read_out_i.bytes == '0) {left_q.bytes, left_q.save} <= {8'(CONTEXT_BYTES), 1'b0};
    end

    if (wipe_i) begin
      {busy_q, even_q, odd_q, at_odd_q, part_q} <= '0;
      out_valid_o <= 1'b0;
      out_o.data <= '0;
    end
  end

endmodule
