// The skid buffer loses, repeats and reorders nothing, and never costs a cycle of throughput. It is
// compared with a list of the entries inside.

module skid_proof #(
    parameter int WIDTH = 2
) (
    input logic             clk_i, wipe_i, in_valid_i, out_ready_i,
    input logic [WIDTH-1:0] in_i
);

  logic started, in_ready_o, out_valid_o, push, pop, wiped_q, was_full_q;
  logic [WIDTH-1:0] out_o;
  logic [1:0][WIDTH-1:0] entries_q;
  logic [1:0] inside_q, staying;

  first_reset u_reset (.clk_i, .reset_i(wipe_i), .started_o(started));
  aesha3_skid #(logic [WIDTH-1:0]) u_skid (.*);

  assign push = in_valid_i && in_ready_o;
  assign pop = out_valid_o && out_ready_i;
  assign staying = inside_q - pop;

  always_ff @(posedge clk_i) begin
    wiped_q <= wipe_i;
    was_full_q <= inside_q == 2 && !wipe_i;
    inside_q <= wipe_i ? 0 : staying + push;
    if (pop) entries_q[0] <= entries_q[1];
    if (push) entries_q[staying[0]] <= in_i;
  end

  always_comb if (started) begin
    holds_two: assert (inside_q <= 2);
    offers_at_once: assert (out_valid_o == (inside_q != 0));
    ready_with_room: assert (in_ready_o == (inside_q != 2));
    in_order: assert (!out_valid_o || out_o == entries_q[0]);
    zero_after_wipe: assert (!wiped_q || out_o == 0 && u_skid.spare_q == 0);

    flows_after_a_stall: cover (was_full_q && push && pop && out_o != in_i);
  end

endmodule
