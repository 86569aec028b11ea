// A block that counts in any run of its bytes, in either byte order, and wraps within that run.
// A step is a load with `load_i`, which fixes the run, and otherwise a count. A clear wins.
// No count may come in the cycle after a load.

module aesha3_counter_block
  import aesha3_pkg::*;
(
    input  logic     clk_i,
    input  logic     clear_i,
    input  logic     step_i,
    input  logic     load_i,
    input  word_t    block_i,
    input  counter_t counter_i,
    output word_t    block_o
);

  // Every fourth count can carry out of the lowest byte's two low bits. How far it would then go
  // has three cycles to settle, so that is worked out a cycle late.
  logic [15:0] counts_q, lowest_q, reached_q, stops, stops_reversed, upwards, downwards;
  logic [1:0] phase_q, phase;  // those two bits
  logic [3:0] lowest;
  logic little_endian_q;

  assign lowest = counter_i.little_endian ? counter_i.first_byte : counter_i.last_byte;

  // A carry reaches every byte up to the first that stops it, as a borrow does in a subtraction.
  assign upwards = stops ^ stops - 1'b1;
  assign downwards = stops_reversed ^ stops_reversed - 1'b1;

  always_comb begin
    phase = '0;
    for (int i = 0; i < 16; i++) phase |= lowest_q[i] ? block_o[8*i+:2] : '0;
  end

  always_ff @(posedge clk_i) begin
    phase_q <= step_i ? phase_q + 1'b1 : phase;
    if (step_i && load_i) begin
      counts_q <= 16'hffff << counter_i.first_byte & 16'hffff >> ~counter_i.last_byte;
      lowest_q <= 16'd1 << lowest;
      little_endian_q <= counter_i.little_endian;
    end
  end

  for (genvar i = 0; i < 16; i++) begin : g_byte
    logic [7:0] byte_q;

    assign stops[i] = counts_q[i] && (byte_q | 8'({2{lowest_q[i]}})) != 8'hff;
    assign stops_reversed[15-i] = stops[i];

    always_ff @(posedge clk_i) begin
      reached_q[i] <= counts_q[i] && (little_endian_q ? upwards[i] : downwards[15-i]);
      if (clear_i) byte_q <= '0;
      else if (step_i && (load_i || lowest_q[i] || reached_q[i] && &phase_q))
        byte_q <= load_i ? block_i[8*i+:8] : byte_q + 1'b1;
    end

    assign block_o[8*i+:8] = byte_q;
  end

endmodule
