// Two cycles after a read, each port of the I-Table shows the entry for the S-box or inverse S-box
// value of its byte. Otherwise it shows zero.

module i_table_proof
  import fips197::*;
(
    input logic        clk_i, read_i, decrypt_i, last_i,
    input byte_t [1:0] bytes_i
);

  localparam byte_t [255:0] S_BOX = tabulate(1'b0), INVERSE_S_BOX = tabulate(1'b1);

  byte_t [1:0] p_o, q_o;
  logic [1:0] started_q = '0;
  logic blank_i;

  aesha3_i_table u_table (.*);

  always_ff @(posedge clk_i) begin
    started_q <= {started_q[0], 1'b1};
    blank_i <= !read_i;
  end

  for (genvar port = 0; port < 2; port++) begin : g_port
    byte_t s;
    logic [15:0] next_q, expected_q;

    assign s = decrypt_i ? INVERSE_S_BOX[bytes_i[port]] : S_BOX[bytes_i[port]];

    always_ff @(posedge clk_i) begin
      next_q <= read_i ? entry(s, decrypt_i && !last_i) : '0;
      expected_q <= next_q;
    end

    always_comb if (started_q[1]) begin
      equal: assert ({q_o[port], p_o[port]} == expected_q);

      standard_example: cover (!decrypt_i && bytes_i[port] == 8'h53 && s == 8'hed && q_o[port] != 0);
    end
  end

endmodule
