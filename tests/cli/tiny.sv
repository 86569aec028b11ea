// Designs small enough to count and time by eye.

(* keep_hierarchy = "yes" *)
module kept_xor (
    input  logic a_i,
    input  logic b_i,
    output logic sum_o
);
  assign sum_o = a_i ^ b_i;
endmodule

// Flattened, up to five gates fit one LUT. Kept, each is a LUT and they are in series.
module chain #(
    parameter int GATES = 1
) (
    input  logic           clk_i,
    input  logic [GATES:0] bits_i,
    output logic           sum_o
);
  logic [GATES:0] bits_q, sums;
  assign sums[0] = bits_q[0];
  for (genvar i = 0; i < GATES; i++) begin : g_gate
    kept_xor u_xor (.a_i(sums[i]), .b_i(bits_q[i+1]), .sum_o(sums[i+1]));
  end
  always_ff @(posedge clk_i) {sum_o, bits_q} <= {sums[GATES], bits_i};
endmodule

// One RAM32M, whose output addresses one RAMB18.
module memories (
    input  logic        clk_i,
    input  logic        write_i,
    input  logic [ 4:0] write_address_i,
    input  logic [ 4:0] read_address_i,
    input  logic [ 5:0] data_i,
    output logic [15:0] data_o
);
  logic [5:0] words[32];
  (* rom_style = "block" *) logic [15:0] entries[1024];
  initial for (int i = 0; i < 1024; i++) entries[i] = 16'(i * 40503);

  always_ff @(posedge clk_i) begin
    if (write_i) words[write_address_i] <= data_i;
    data_o <= entries[{data_i[3:0], words[read_address_i]}];
  end
endmodule

// Two LUTs in series enable a register of LOADS bits.
module fan #(
    parameter int LOADS = 1
) (
    input  logic             clk_i,
    input  logic [      2:0] bits_i,
    input  logic [LOADS-1:0] wide_i,
    output logic [LOADS-1:0] copy_o
);
  logic [LOADS-1:0] wide_q;
  logic [2:0] bits_q;
  logic half, enable;
  kept_xor u_first (.a_i(bits_q[0]), .b_i(bits_q[1]), .sum_o(half));
  kept_xor u_second (.a_i(half), .b_i(bits_q[2]), .sum_o(enable));
  always_ff @(posedge clk_i) begin
    {copy_o, bits_q} <= {wide_q, bits_i};
    if (enable) wide_q <= wide_i;
  end
endmodule

module counter (
    input  logic        clk_i,
    output logic [15:0] count_o
);
  always_ff @(posedge clk_i) count_o <= count_o + 1'b1;
endmodule

// Has the names by which Keccak's state is known.
module toy_keccak (
    input  logic       clk_i,
    input  logic       step_i,
    output logic [1:0] state_o
);
  logic [1:0] state_q;
  logic step_q;
  assign state_o = state_q;
  always_ff @(posedge clk_i) begin
    step_q <= step_i;
    if (step_q) state_q <= {state_q[0], ~^state_q};
  end
endmodule

module toy_core (
    input  logic       clk_i,
    input  logic       step_i,
    output logic [1:0] hash_o
);
  toy_keccak u_keccak (.clk_i, .step_i, .state_o(hash_o));
endmodule

module latch (
    input  logic open_i,
    input  logic data_i,
    output logic data_o
);
  always_latch if (open_i) data_o = data_i;
endmodule

// Yosys takes `address_q` into the memory, then makes a register with no name to replace it.
module queue (
    input  logic       clk_i,
    input  logic [4:0] write_address_i,
    input  logic [4:0] read_address_i,
    input  logic [5:0] data_i,
    output logic [5:0] data_o
);
  logic [5:0] words[32];
  logic [4:0] address_q;
  assign data_o = words[address_q];
  always_ff @(posedge clk_i) begin
    words[write_address_i] <= data_i;
    address_q <= read_address_i;
  end
endmodule
