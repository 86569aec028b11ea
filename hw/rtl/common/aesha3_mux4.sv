// A four-way multiplexer that stays one LUT6 a bit. Flattened, trees of these grow by half.

(* keep_hierarchy = "yes" *)
module aesha3_mux4 #(
    parameter int WIDTH = 64
) (
    input  logic [      1:0] select_i,
    input  logic [WIDTH-1:0] a_i,
    input  logic [WIDTH-1:0] b_i,
    input  logic [WIDTH-1:0] c_i,
    input  logic [WIDTH-1:0] d_i,
    output logic [WIDTH-1:0] chosen_o
);

  assign chosen_o = select_i[1] ? (select_i[0] ? d_i : c_i) : (select_i[0] ? b_i : a_i);

endmodule
