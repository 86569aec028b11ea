// The part of a job that follows the present one. No registers. It is kept whole, so that a header
// meets its answers in the last LUT.

(* keep_hierarchy = "yes" *)
module aesha3_next_part
  import aesha3_pkg::*;
(
    input  parts_t parts_i,  // the present one, and those after it
    input  parts_t part_i,
    output parts_t later_o,
    output parts_t next_o,
    output logic   any_o,
    output logic   is_field_o
);

  assign later_o = parts_i & ~part_i;
  assign any_o = later_o != '0;
  assign is_field_o = later_o[$bits(parts_t)-2:0] != '0;

  for (genvar i = 0; i < $bits(parts_t); i++) begin : g_part
    assign next_o[i] = later_o[i] && (later_o & parts_t'((1 << i) - 1)) == '0;
  end

endmodule
