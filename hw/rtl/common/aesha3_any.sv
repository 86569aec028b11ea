// Whether any of up to 36 bits is set, in two levels of LUTs. Flattened, it may become a chain.

(* keep_hierarchy = "yes" *)
module aesha3_any #(
    parameter int WIDTH = 24
) (
    input  logic [WIDTH-1:0] bits_i,
    output logic             any_o
);

  assign any_o = bits_i != '0;

endmodule
