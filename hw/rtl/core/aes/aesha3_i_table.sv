// The I-Table: one RAMB18 that looks up two bytes a cycle, for either direction and any round.
// The entries come out two cycles after `read_i`, and the outputs are zero at all other times,
// which is what lets Keccak use the unified XOR section.

(* keep_hierarchy = "yes" *)
module aesha3_i_table
  import aesha3_aes_pkg::*;
(
    input  logic        clk_i,
    input  logic        read_i,
    input  logic        decrypt_i,
    input  logic        last_i,
    input  logic [15:0] bytes_i,
    input  logic        blank_i,    // no `read_i` came a cycle ago
    output logic [15:0] p_o,
    output logic [15:0] q_o
);

  (* rom_style = "block" *) logic [15:0] entries[1024];

  // One plain loop over a constant: Vivado silently drops anything more.
  initial for (int i = 0; i < 1024; i++) entries[i] = I_TABLE[i];

  for (genvar port = 0; port < 2; port++) begin : g_port
    logic [15:0] read_q, output_q;

    always_ff @(posedge clk_i) begin
      if (read_i) read_q <= entries[{decrypt_i, last_i, bytes_i[8*port+:8]}];
    end

    always_ff @(posedge clk_i) output_q <= blank_i ? '0 : read_q;
  end

  assign p_o = {g_port[1].output_q[7:0], g_port[0].output_q[7:0]};
  assign q_o = {g_port[1].output_q[15:8], g_port[0].output_q[15:8]};

endmodule
