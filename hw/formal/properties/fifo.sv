// The FIFO loses, repeats and reorders nothing. The solver picks any entry as it goes in; it must
// come out after exactly the entries that were ahead of it.

module fifo_proof
  import aesha3_pkg::*;
#(
    parameter int WIDTH = 2,
    parameter int WORDS = 32  // of the RAM
) (
    input logic             clk_i, in_valid_i, out_ready_i, pick_i,
    input wipe_t            wipe_i,
    input logic [WIDTH-1:0] in_i
);

  localparam int DEPTH = WORDS + 1, ADDRESS_BITS = $clog2(WORDS);

  logic started, in_ready_o, out_valid_o, waiting_o, push, pop, watching_q, hidden_q, was_full_q;
  logic [WIDTH-1:0] out_o, watched_q;
  logic [ADDRESS_BITS:0] queued_o, inside_q, ahead_q;

  first_reset u_reset (.clk_i, .reset_i(wipe_i.active), .started_o(started));
  aesha3_fifo #(logic [WIDTH-1:0], WORDS) u_fifo (.*);

  assign push = in_valid_i && in_ready_o;
  assign pop  = out_valid_o && out_ready_i;

  always_ff @(posedge clk_i) begin
    inside_q <= inside_q + push - pop;
    hidden_q <= inside_q != 0 && !out_valid_o;
    if (inside_q == DEPTH) was_full_q <= 1'b1;
    if (pop) ahead_q <= ahead_q - 1;
    if (pop && ahead_q == 0) watching_q <= 1'b0;
    if (push && pick_i && !watching_q) begin
      watching_q <= 1'b1;
      watched_q <= in_i;
      ahead_q <= inside_q - pop;
    end
    if (wipe_i.active) {inside_q, watching_q, hidden_q, was_full_q} <= '0;
  end

  always_comb if (started) begin
    counts: assert (inside_q == 32'(queued_o) + out_valid_o && queued_o < DEPTH);
    waiting: assert (waiting_o == (queued_o != 0));
    in_order: assert (!(watching_q && ahead_q == 0 && out_valid_o) || out_o == watched_q);
    offers_soon: assert (!hidden_q || out_valid_o);
    ready_with_room: assert (in_ready_o || inside_q >= DEPTH - 1);

    through_when_full: cover (was_full_q && watching_q && ahead_q == 0 && pop);
  end

  // Lemmas about the inside, proved with the rest. They make the properties inductive.
  logic [ADDRESS_BITS-1:0] end_address, watched_address;

  assign end_address = u_fifo.read_address_q + queued_o;
  assign watched_address = u_fifo.read_address_q + ahead_q - out_valid_o;

  always_comb if (started) begin
    lemma_addresses: assert (u_fifo.write_address_q == end_address);
    lemma_inside: assert (!watching_q || ahead_q < inside_q);
    lemma_stored: assert (!watching_q || ahead_q == 0 && out_valid_o ||
                          u_fifo.u_ram.words_q[watched_address] == watched_q);
  end

endmodule
