// A Yosys techmap that turns each LUT into a look-up in its INIT. Verilator expands the
// multiplexer trees of the library's LUT models into more C++ than compiles in minutes.

(* techmap_celltype = "LUT1 LUT2 LUT3 LUT4 LUT5 LUT6" *)
module lut (input I0, I1, I2, I3, I4, I5, output O);
  parameter INIT = 2'b0;
  localparam WIDTH = $clog2($bits(INIT));

  wire [5:0] address = {I5, I4, I3, I2, I1, I0};
  \$lut #(.WIDTH(WIDTH), .LUT(INIT)) _TECHMAP_REPLACE_ (.A(address[WIDTH-1:0]), .Y(O));
endmodule
