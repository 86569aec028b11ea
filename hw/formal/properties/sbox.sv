// The S-box in logic, which serial AES, the fast key scheduler and Grøstl use, is FIPS 197's.

module sbox_proof (
    input logic [7:0] byte_i
);

  localparam logic [255:0][7:0] EXPECTED = fips197::tabulate(1'b0);

  logic [7:0] byte_o;

  aesha3_sbox u (.*);

  always_comb begin
    equal: assert (byte_o == EXPECTED[byte_i]);

    example: cover (byte_i == 8'h53 && byte_o == 8'hed);
  end

endmodule
