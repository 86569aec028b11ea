// A block that counts in any run of its bytes, in either byte order, and wraps within that run.
// The run is fixed by each load. A clear wins over a load, and a load over a count.

module aesha3_counter_block
  import aesha3_pkg::*;
(
    input  logic       clk_i,
    input  logic       clear_i,
    input  logic       load_i,
    input  word_t      block_i,
    input  logic [3:0] first_byte_i,
    input  logic [3:0] last_byte_i,
    input  logic       little_endian_i,
    input  logic       count_i,
    output word_t      block_o
);

  logic [15:0] counts_q, stops_carry;
  logic little_endian_q;

  always_ff @(posedge clk_i) begin
    if (load_i) begin
      counts_q <= 16'hffff << first_byte_i & 16'hffff >> ~last_byte_i;
      little_endian_q <= little_endian_i;
    end
  end

  for (genvar i = 0; i < 16; i++) begin : g_byte
    localparam logic [15:0] BEFORE = 16'((1 << i) - 1);
    localparam logic [15:0] AFTER = 16'(32'hfffe << i);

    logic [7:0] byte_q, flips;
    logic carried;

    assign stops_carry[i] = counts_q[i] && byte_q != 8'hff;
    assign carried = counts_q[i] && (stops_carry & (little_endian_q ? BEFORE : AFTER)) == '0;

    // As logic, the increment shares its LUTs with the load; a carry chain would not.
    for (genvar b = 0; b < 8; b++) begin : g_bit
      assign flips[b] = &(byte_q | 8'hff << b);
    end

    always_ff @(posedge clk_i) begin
      if (clear_i) byte_q <= '0;
      else if (load_i) byte_q <= block_i[8*i+:8];
      else if (count_i && carried) byte_q <= byte_q ^ flips;
    end

    assign block_o[8*i+:8] = byte_q;
  end

endmodule
