// The byte packer loses, repeats and reorders nothing, and each flush gives one last word, filled
// with zeros. The solver picks any byte as it goes in; it must come out after exactly the bytes
// that were ahead of it.

module packer_proof #(
    parameter  int BYTES      = 8,
    localparam int COUNT_BITS = $clog2(BYTES) + 1
) (
    input logic                  clk_i, clear_i, in_valid_i, in_last_i, out_ready_i, pick_i,
    input logic [   8*BYTES-1:0] in_data_i,
    input logic [COUNT_BITS-1:0] in_count_i,
    input logic [COUNT_BITS-2:0] picked_i
);

  logic started, in_ready_o, out_valid_o, out_last_o, take, give, flushing_q, watching_q, shows;
  logic [8*BYTES-1:0] out_data_o;
  logic [COUNT_BITS-1:0] out_count_o, inside_q, ahead_q, staying;
  logic [7:0] watched_q;

  first_reset u_reset (.clk_i, .reset_i(clear_i), .started_o(started));
  aesha3_byte_packer #(BYTES) u_packer (.*);

  always_comb assume (in_count_i <= BYTES);

  assign take = in_valid_i && in_ready_o;
  assign give = out_valid_o && out_ready_i;
  assign staying = inside_q - (give ? out_count_o : 0);
  assign shows = watching_q && out_valid_o && ahead_q < BYTES;

  always_ff @(posedge clk_i) begin
    inside_q <= staying + (take ? in_count_i : 0);
    flushing_q <= take && in_last_i || flushing_q && !(give && out_last_o);
    if (give) ahead_q <= ahead_q - BYTES;
    if (give && shows) watching_q <= 1'b0;
    if (take && pick_i && picked_i < in_count_i && !watching_q) begin
      watching_q <= 1'b1;
      watched_q <= in_data_i[8*picked_i+:8];
      ahead_q <= staying + picked_i;
    end
    if (clear_i) {inside_q, flushing_q, watching_q} <= '0;
  end

  always_comb if (started) begin
    no_overflow: assert (!take || staying < BYTES && (!flushing_q || give && out_last_o));
    offers_at_once: assert (out_valid_o == (flushing_q || inside_q >= BYTES));
    ready_when_empty: assert (out_valid_o || in_ready_o);
    if (out_valid_o) begin
      one_last_word: assert (out_last_o == (flushing_q && inside_q <= BYTES));
      counts: assert (out_count_o == (out_last_o ? inside_q : BYTES));
      zero_filled: assert (out_data_o >> 8 * out_count_o == 0);
    end
    in_order: assert (!shows || out_data_o[8*ahead_q[COUNT_BITS-2:0]+:8] == watched_q);

    spills: cover (give && flushing_q && !out_last_o && watching_q && !shows);
    empty_flush: cover (give && out_count_o == 0);
  end

  // Lemmas about the inside, proved with the rest. They make the properties inductive.
  always_comb if (started) begin
    lemma_spill: assert (u_packer.spill_q == (flushing_q && inside_q > BYTES));
    lemma_count: assert (u_packer.held_count_q == (out_valid_o && out_last_o ? 0 : inside_q % BYTES));
    lemma_inside: assert (!watching_q || ahead_q < inside_q);
    lemma_held: assert (!watching_q || shows ||
                        u_packer.held_q[8*ahead_q[COUNT_BITS-2:0]+:8] == watched_q);
  end

endmodule
