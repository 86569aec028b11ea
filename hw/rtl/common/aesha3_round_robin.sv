// Picks the first of `requests_i` after `last_i`, going round. No registers.

(* keep_hierarchy = "yes" *)
module aesha3_round_robin #(
    parameter  int COUNT = 8,
    localparam int BITS  = $clog2(COUNT)
) (
    input  logic [COUNT-1:0] requests_i,
    input  logic [ BITS-1:0] last_i,
    output logic [ BITS-1:0] pick_o
);

  logic [COUNT-1:0] onwards;

  assign onwards = requests_i & ~COUNT'(1) << last_i;

  always_comb begin
    pick_o = '0;
    for (int i = COUNT - 1; i >= 0; i--) if (requests_i[i]) pick_o = BITS'(i);
    for (int i = COUNT - 1; i >= 0; i--) if (onwards[i]) pick_o = BITS'(i);
  end

endmodule
