// Joins pieces of 0 to BYTES bytes into whole words of BYTES, a piece a cycle.
// A piece marked `last` flushes: the word that holds its last byte goes out filled with zeros and
// marked `last`. If no byte waits, that word is empty. Bytes past a piece's count are ignored.

module aesha3_byte_packer #(
    parameter  int BYTES      = 8,  // 2, 8 or 16
    localparam int COUNT_BITS = $clog2(BYTES) + 1
) (
    input  logic                  clk_i,
    input  logic                  clear_i,      // forgets every byte inside
    input  logic                  in_valid_i,
    output logic                  in_ready_o,
    input  logic [   8*BYTES-1:0] in_data_i,
    input  logic [COUNT_BITS-1:0] in_count_i,
    input  logic                  in_last_i,
    output logic                  out_valid_o,
    input  logic                  out_ready_i,
    output logic [   8*BYTES-1:0] out_data_o,
    output logic [COUNT_BITS-1:0] out_count_o,  // BYTES unless `out_last_o`
    output logic                  out_last_o
);

  typedef logic [8*BYTES-1:0] data_t;
  typedef logic [COUNT_BITS-1:0] count_t;

  function automatic data_t rotate(data_t data, int bytes);
    return data << 8 * bytes | data >> 8 * (BYTES - bytes);
  endfunction

  data_t held_q;
  logic [COUNT_BITS-2:0] held_count_q;
  logic spill_q;  // a last piece ran over its word, and the rest goes out next

  logic advance, take, fills_word, runs_over;
  count_t sum, total;
  data_t turned, aligned, held_mask, total_mask;

  assign advance = !out_valid_o || out_ready_i;
  assign in_ready_o = advance && !spill_q;
  assign take = in_valid_i && in_ready_o;

  assign sum = count_t'(held_count_q) + in_count_i;
  assign total = spill_q ? count_t'(held_count_q) : sum;
  assign fills_word = total[COUNT_BITS-1];
  assign runs_over = fills_word && total[COUNT_BITS-2:0] != '0;

  // A rotation puts the bytes that run over where the next word needs them.
  aesha3_mux4 #(
      .WIDTH(8 * BYTES)
  ) u_rotate (
      .select_i(2'(held_count_q)),
      .a_i     (in_data_i),
      .b_i     (rotate(in_data_i, 1)),
      .c_i     (rotate(in_data_i, 2)),
      .d_i     (rotate(in_data_i, 3 % BYTES)),
      .chosen_o(turned)
  );

  always_comb begin
    aligned = turned;
    for (int i = 2; i < COUNT_BITS - 1; i++) if (held_count_q[i]) aligned = rotate(aligned, 2 ** i);
  end

  assign held_mask  = ~({8 * BYTES{1'b1}} << {held_count_q, 3'b0});
  assign total_mask = ~({8 * BYTES{1'b1}} << {total, 3'b0});

  // The held bytes that a piece replaces. With 16, the mapper would put `take` deep in this logic.
  logic [BYTES-1:0] replaced;

  for (genvar i = 0; i < BYTES; i++) begin : g_byte
    if (BYTES > 8) begin : g_kept
      aesha3_any #(2) u_any (.bits_i({sum[COUNT_BITS-1], !held_mask[8*i]}), .any_o(replaced[i]));
    end else begin : g_flat
      assign replaced[i] = sum[COUNT_BITS-1] || !held_mask[8*i];
    end
  end

  always_ff @(posedge clk_i) begin
    if (advance) begin
      out_valid_o <= spill_q || (in_valid_i && (fills_word || in_last_i));
      out_last_o <= spill_q || (in_last_i && !runs_over);
      out_count_o <= fills_word ? count_t'(BYTES) : total;
      out_data_o <= (held_q & held_mask | aligned & ~held_mask) & total_mask;
      spill_q <= take && in_last_i && runs_over;
      if (spill_q) held_count_q <= '0;
    end
    if (take) begin
      held_count_q <= in_last_i && !runs_over ? '0 : total[COUNT_BITS-2:0];
      for (int i = 0; i < BYTES; i++) begin
        if (replaced[i]) held_q[8*i+:8] <= aligned[8*i+:8];
      end
    end

    if (clear_i) begin
      out_valid_o <= 1'b0;
      out_data_o <= '0;
      held_q <= '0;
      held_count_q <= '0;
      spill_q <= 1'b0;
    end
  end

endmodule
