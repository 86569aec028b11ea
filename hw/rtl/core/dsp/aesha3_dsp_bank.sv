// A bitwise operation on DSP slices side by side, 48 bits in each.
//
// The delays are in clocks, and use the slices' own registers. `clear_i` zeroes the output
// register. `cascade_o` is the result again, on wires that reach only one other bank's `cascade_i`.

module aesha3_dsp_bank
  import aesha3_dsp_pkg::*;
#(
    parameter int     WIDTH      = 320,
    parameter bit     ULTRASCALE = 1'b0,       // DSP48E2 slices, not DSP48E1
    parameter logic_e LOGIC      = LOGIC_XOR,
    parameter int     AB_DELAY   = 0,          // up to 2
    parameter int     C_DELAY    = 0,          // up to 1
    parameter int     P_DELAY    = 0,          // up to 1
    localparam int    PADDED     = cascade_bits(WIDTH)
) (
    input  logic              clk_i,
    input  logic              clear_i,
    input  operands_e         operands_i,
    input  logic [ WIDTH-1:0] ab_i,
    input  logic [ WIDTH-1:0] c_i,
    input  logic [PADDED-1:0] cascade_i,
    output logic [ WIDTH-1:0] p_o,
    output logic [PADDED-1:0] cascade_o
);

  logic [PADDED-1:0] ab, c, p;
  logic unused_padding;

  assign ab = PADDED'(ab_i);
  assign c = PADDED'(c_i);
  assign p_o = p[WIDTH-1:0];
  assign unused_padding = ^(p >> WIDTH);

  for (genvar slice = 0; slice < PADDED / SLICE_BITS; slice++) begin : g_slice
    localparam int LOW = SLICE_BITS * slice;

    if (ULTRASCALE) begin : g_e2
      DSP48E2 #(
          .AREG(AB_DELAY), .ACASCREG(AB_DELAY), .BREG(AB_DELAY), .BCASCREG(AB_DELAY),
          .CREG(C_DELAY), .PREG(P_DELAY), .USE_MULT("NONE"),
          .ADREG(0), .ALUMODEREG(0), .CARRYINREG(0), .CARRYINSELREG(0), .DREG(0), .INMODEREG(0),
          .MREG(0), .OPMODEREG(0)
      ) u_slice (
          .CLK(clk_i), .RSTP(clear_i), .OPMODE({2'b00, operands_i}), .ALUMODE(LOGIC),
          .A(ab[LOW+18+:30]), .B(ab[LOW+:18]), .C(c[LOW+:SLICE_BITS]), .P(p[LOW+:SLICE_BITS]),
          .PCIN(cascade_i[LOW+:SLICE_BITS]), .PCOUT(cascade_o[LOW+:SLICE_BITS]),
          .CEA1(1'b1), .CEA2(1'b1), .CEB1(1'b1), .CEB2(1'b1), .CEC(1'b1), .CEP(1'b1),
          .ACIN('0), .BCIN('0), .D('0), .INMODE('0), .CARRYINSEL('0), .CARRYIN('0),
          .CARRYCASCIN('0), .MULTSIGNIN('0), .CEAD('0), .CEALUMODE('0), .CECARRYIN('0), .CECTRL('0),
          .CED('0), .CEINMODE('0), .CEM('0), .RSTALLCARRYIN('0), .RSTALUMODE('0), .RSTCTRL('0),
          .RSTD('0), .RSTINMODE('0), .RSTM('0), .RSTA('0), .RSTB('0), .RSTC('0)
      );
    end else begin : g_e1
      DSP48E1 #(
          .AREG(AB_DELAY), .ACASCREG(AB_DELAY), .BREG(AB_DELAY), .BCASCREG(AB_DELAY),
          .CREG(C_DELAY), .PREG(P_DELAY), .USE_MULT("NONE"),
          .ADREG(0), .ALUMODEREG(0), .CARRYINREG(0), .CARRYINSELREG(0), .DREG(0), .INMODEREG(0),
          .MREG(0), .OPMODEREG(0)
      ) u_slice (
          .CLK(clk_i), .RSTP(clear_i), .OPMODE(operands_i), .ALUMODE(LOGIC),
          .A(ab[LOW+18+:30]), .B(ab[LOW+:18]), .C(c[LOW+:SLICE_BITS]), .P(p[LOW+:SLICE_BITS]),
          .PCIN(cascade_i[LOW+:SLICE_BITS]), .PCOUT(cascade_o[LOW+:SLICE_BITS]),
          .CEA1(1'b1), .CEA2(1'b1), .CEB1(1'b1), .CEB2(1'b1), .CEC(1'b1), .CEP(1'b1),
          .ACIN('0), .BCIN('0), .D('0), .INMODE('0), .CARRYINSEL('0), .CARRYIN('0),
          .CARRYCASCIN('0), .MULTSIGNIN('0), .CEAD('0), .CEALUMODE('0), .CECARRYIN('0), .CECTRL('0),
          .CED('0), .CEINMODE('0), .CEM('0), .RSTALLCARRYIN('0), .RSTALUMODE('0), .RSTCTRL('0),
          .RSTD('0), .RSTINMODE('0), .RSTM('0), .RSTA('0), .RSTB('0), .RSTC('0)
      );
    end
  end

endmodule
