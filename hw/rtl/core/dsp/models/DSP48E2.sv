// Stands in for Vivado's DSP48E2: a black box in synthesis, otherwise aesha3_dsp_model.

`ifdef SYNTHESIS
(* blackbox *)
`endif
module DSP48E2 #(
    parameter int AREG = 1, ACASCREG = 1, BREG = 1, BCASCREG = 1, CREG = 1, PREG = 1,
    parameter int ADREG = 1, ALUMODEREG = 1, CARRYINREG = 1, CARRYINSELREG = 1, DREG = 1,
    parameter int INMODEREG = 1, MREG = 1, OPMODEREG = 1,
    parameter USE_MULT = "MULTIPLY"
) (
    input  logic        CLK, RSTP,
    input  logic [ 8:0] OPMODE,
    input  logic [ 3:0] ALUMODE,
    input  logic [29:0] A, ACIN,
    input  logic [17:0] B, BCIN,
    input  logic [47:0] C, PCIN,
    output logic [47:0] P, PCOUT,
    input  logic [26:0] D,
    input  logic [ 4:0] INMODE,
    input  logic [ 2:0] CARRYINSEL,
    input  logic        CARRYIN, CARRYCASCIN, MULTSIGNIN,
    input  logic        CEA1, CEA2, CEB1, CEB2, CEC, CEP,
    input  logic        CEAD, CEALUMODE, CECARRYIN, CECTRL, CED, CEINMODE, CEM,
    input  logic        RSTALLCARRYIN, RSTALUMODE, RSTCTRL, RSTD, RSTINMODE, RSTM,
    input  logic        RSTA, RSTB, RSTC
);

`ifndef SYNTHESIS
  aesha3_dsp_model #(
      .AB_DELAY(AREG),
      .C_DELAY (CREG),
      .P_DELAY (PREG)
  ) u_model (
      .clk_i    (CLK),
      .clear_i  (RSTP),
      .opmode_i (OPMODE[6:0]),
      .alumode_i(ALUMODE),
      .ab_i     ({A, B}),
      .c_i      (C),
      .cascade_i(PCIN),
      .p_o      (P)
  );

  assign PCOUT = P;
`endif

endmodule
