// A carry-less multiplier: Karatsuba's three half-size products, down to 16 bits. The registers
// hold the smallest products, so the post-adds lie between them and `product_o`.

(* keep_hierarchy = "yes" *)
module aesha3_clmul
  import aesha3_clmul_pkg::*;
#(
    parameter int WIDTH = 128
) (
    input  logic               clk_i,
    input  logic               clear_i,     // the product becomes zero
    input  logic               multiply_i,  // it becomes a * b; with neither, it stays
    input  logic [  WIDTH-1:0] a_i,
    input  logic [  WIDTH-1:0] b_i,
    output logic [2*WIDTH-2:0] product_o
);

  localparam int HALF = WIDTH / 2;

  typedef logic [2*WIDTH-2:0] product_t;

  if (WIDTH == LEAF_BITS) begin : g_leaf
    groups_t groups;
    logic changes;

    // A clear multiplies too, or the simulator would keep its last partial sums through a wipe.
    assign changes = multiply_i || clear_i;

    aesha3_clmul_groups u_groups (.needed_i(changes), .a_i, .b_i, .groups_o(groups));

    always_ff @(posedge clk_i) begin
      if (changes) product_o <= product_t'(sum_columns(a_i, b_i, groups));
      if (clear_i) product_o <= '0;
    end
  end else begin : g_karatsuba
    logic [HALF-1:0] a_low, a_high, b_low, b_high;
    logic [WIDTH-2:0] low, high, both, middle;

    assign {a_high, a_low} = a_i;
    assign {b_high, b_low} = b_i;

    aesha3_clmul #(HALF) u_low (.a_i(a_low), .b_i(b_low), .product_o(low), .*);
    aesha3_clmul #(HALF) u_high (.a_i(a_high), .b_i(b_high), .product_o(high), .*);
    aesha3_clmul #(HALF) u_both (.a_i(a_low ^ a_high), .b_i(b_low ^ b_high), .product_o(both), .*);

    assign middle = both ^ low ^ high;
    assign product_o = {high, 1'b0, low} ^ {HALF'(0), middle, HALF'(0)};
  end

endmodule
