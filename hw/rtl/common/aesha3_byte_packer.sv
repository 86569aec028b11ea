// Joins pieces of 0 to 8 bytes into whole 8-byte lanes, a piece a cycle.
// A piece marked `last` flushes: the lane that holds its last byte goes out filled with zeros and
// marked `last`. If no byte waits, that lane is all zeros. Bytes past a piece's count are ignored.

module aesha3_byte_packer (
    input  logic        clk_i,
    input  logic        clear_i,      // forgets every byte inside
    input  logic        in_valid_i,
    output logic        in_ready_o,
    input  logic [63:0] in_data_i,
    input  logic [ 3:0] in_count_i,
    input  logic        in_last_i,
    output logic        out_valid_o,
    input  logic        out_ready_i,
    output logic [63:0] out_data_o,
    output logic        out_last_o
);

  logic [63:0] held_q;
  logic [2:0] held_count_q;
  logic spill_q;  // a last piece ran over its lane, and the rest goes out next

  logic advance, take, fills_lane, runs_over;
  logic [3:0] total;
  logic [63:0] turned, aligned, held_mask, total_mask;

  assign advance = !out_valid_o || out_ready_i;
  assign in_ready_o = advance && !spill_q;
  assign take = in_valid_i && in_ready_o;

  assign total = {1'b0, held_count_q} + (spill_q ? 4'd0 : in_count_i);
  assign fills_lane = total[3];
  assign runs_over = total > 4'd8;

  // A rotation puts the bytes that run over where the next lane needs them.
  aesha3_mux4 u_rotate (
      .select_i(held_count_q[1:0]),
      .a_i     (in_data_i),
      .b_i     ({in_data_i[55:0], in_data_i[63:56]}),
      .c_i     ({in_data_i[47:0], in_data_i[63:48]}),
      .d_i     ({in_data_i[39:0], in_data_i[63:40]}),
      .chosen_o(turned)
  );

  assign aligned = held_count_q[2] ? {turned[31:0], turned[63:32]} : turned;

  for (genvar i = 0; i < 8; i++) begin : g_mask
    assign held_mask[8*i+:8]  = {8{{1'b0, held_count_q} > 4'(i)}};
    assign total_mask[8*i+:8] = {8{total > 4'(i)}};
  end

  always_ff @(posedge clk_i) begin
    if (advance) begin
      out_valid_o <= spill_q || (in_valid_i && (fills_lane || in_last_i));
      out_last_o <= spill_q || (in_last_i && !runs_over);
      out_data_o <= (held_q & held_mask | aligned & ~held_mask) & total_mask;
      spill_q <= take && in_last_i && runs_over;
      if (spill_q) held_count_q <= '0;
    end
    if (take) begin
      held_count_q <= in_last_i && !runs_over ? '0 : total[2:0];
      for (int i = 0; i < 8; i++) begin
        if (fills_lane || !held_mask[8*i]) held_q[8*i+:8] <= aligned[8*i+:8];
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
