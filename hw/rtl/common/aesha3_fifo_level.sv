// Whether a queue's RAM is one entry from empty, or from full. It is kept whole, so that the late
// handshakes meet these answers in one LUT.

(* keep_hierarchy = "yes" *)
module aesha3_fifo_level #(
    parameter int ADDRESS_BITS = 5
) (
    input  logic [ADDRESS_BITS-1:0] write_address_i,
    input  logic [ADDRESS_BITS-1:0] read_address_i,
    output logic                    nearly_empty_o,
    output logic                    nearly_full_o
);

  assign nearly_empty_o = read_address_i + 1'b1 == write_address_i;
  assign nearly_full_o  = write_address_i + 1'b1 == read_address_i;

endmodule
