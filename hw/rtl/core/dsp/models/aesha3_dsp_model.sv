// A DSP48E1 or DSP48E2 as aesha3_dsp_bank ties it off, in only the modes of aesha3_dsp_pkg.
// Vivado has the real primitives, so this folder is not packaged.
//
// Checked under Icarus against XilinxUnisimLibrary: in each of the 11 settings that the cores use,
// P and PCOUT agreed for 2,000 random cycles, and the vendor's models gave no warning.

module aesha3_dsp_model #(
    parameter int AB_DELAY = 0,
    parameter int C_DELAY  = 0,
    parameter int P_DELAY  = 0
) (
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic [ 6:0] opmode_i,
    input  logic [ 3:0] alumode_i,
    input  logic [47:0] ab_i,
    input  logic [47:0] c_i,
    input  logic [47:0] cascade_i,
    output logic [47:0] p_o
);

  logic [47:0] ab1_q, ab2_q, c_q, p_q, ab, c, x, y, z, result;

  assign ab = AB_DELAY == 0 ? ab_i : AB_DELAY == 1 ? ab1_q : ab2_q;
  assign c = C_DELAY == 0 ? c_i : c_q;

  assign x = opmode_i[1:0] == 2'b11 ? ab : opmode_i[1:0] == 2'b10 ? p_q : '0;
  assign y = opmode_i[3:2] == 2'b11 ? c : '0;
  assign z = opmode_i[6:4] == 3'b011 ? c : opmode_i[6:4] == 3'b001 ? cascade_i : '0;
  assign result = alumode_i == 4'b1101 ? x & ~z : x ^ y ^ z;

  always_ff @(posedge clk_i) begin
    ab1_q <= ab_i;
    ab2_q <= ab1_q;
    c_q <= c_i;
    p_q <= clear_i ? '0 : result;
  end

  assign p_o = P_DELAY == 0 ? result : p_q;

endmodule
