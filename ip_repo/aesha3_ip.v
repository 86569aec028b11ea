// The packaged top level. Vivado's packager needs Verilog-2001, so this holds wires only;
// the contract is in hw/rtl/aesha3_top.sv.
// package.tcl reads each parameter's legal values from its comment.

`default_nettype none

module aesha3_ip #(
    parameter integer STREAM_BITS = 64,  // 32, 64 or 128: the width of both streams
    parameter integer AES_LANES   = 4,   // 0 to 10: AES lanes, of 4 block RAMs each
    parameter integer SHARED_XOR  = 1,   // 0 or 1: whether AES and the basic Keccak core share XOR logic
    parameter integer HASH_CORE   = 0,   // 0 to 11: basic, pipelined, unrolled, x2, x3, x4, folded, compact DSP, DSP, Keccak-f[400], Groestl, double
    parameter integer GHASH       = 1,   // 0 or 1: whether the AES lanes have GHASH beside them, for GCM
    parameter integer SERIAL_AES  = 1,   // 0 or 1: whether modes with feedback have an AES round of their own
    parameter integer FAST_KEYS   = 0    // 0 or 1: whether the key scheduler has S-boxes of its own
) (
    input wire aclk,
    input wire aresetn,

    input  wire [11:0] s_axi_awaddr,
    input  wire [ 2:0] s_axi_awprot,
    input  wire        s_axi_awvalid,
    output wire        s_axi_awready,
    input  wire [31:0] s_axi_wdata,
    input  wire [ 3:0] s_axi_wstrb,
    input  wire        s_axi_wvalid,
    output wire        s_axi_wready,
    output wire [ 1:0] s_axi_bresp,
    output wire        s_axi_bvalid,
    input  wire        s_axi_bready,
    input  wire [11:0] s_axi_araddr,
    input  wire [ 2:0] s_axi_arprot,
    input  wire        s_axi_arvalid,
    output wire        s_axi_arready,
    output wire [31:0] s_axi_rdata,
    output wire [ 1:0] s_axi_rresp,
    output wire        s_axi_rvalid,
    input  wire        s_axi_rready,

    input  wire [  STREAM_BITS-1:0] s_axis_tdata,
    input  wire [STREAM_BITS/8-1:0] s_axis_tkeep,
    input  wire                     s_axis_tlast,
    input  wire                     s_axis_tvalid,
    output wire                     s_axis_tready,

    output wire [  STREAM_BITS-1:0] m_axis_tdata,
    output wire [STREAM_BITS/8-1:0] m_axis_tkeep,
    output wire                     m_axis_tlast,
    output wire                     m_axis_tvalid,
    input  wire                     m_axis_tready,

    output wire irq
);

  aesha3_top #(
      .STREAM_BITS(STREAM_BITS),
      .AES_LANES  (AES_LANES),
      .SHARED_XOR (SHARED_XOR),
      .HASH_CORE  (HASH_CORE),
      .GHASH      (GHASH),
      .SERIAL_AES (SERIAL_AES),
      .FAST_KEYS  (FAST_KEYS)
  ) u_top (
      .aclk         (aclk),
      .aresetn      (aresetn),
      .s_axi_awaddr (s_axi_awaddr),
      .s_axi_awprot (s_axi_awprot),
      .s_axi_awvalid(s_axi_awvalid),
      .s_axi_awready(s_axi_awready),
      .s_axi_wdata  (s_axi_wdata),
      .s_axi_wstrb  (s_axi_wstrb),
      .s_axi_wvalid (s_axi_wvalid),
      .s_axi_wready (s_axi_wready),
      .s_axi_bresp  (s_axi_bresp),
      .s_axi_bvalid (s_axi_bvalid),
      .s_axi_bready (s_axi_bready),
      .s_axi_araddr (s_axi_araddr),
      .s_axi_arprot (s_axi_arprot),
      .s_axi_arvalid(s_axi_arvalid),
      .s_axi_arready(s_axi_arready),
      .s_axi_rdata  (s_axi_rdata),
      .s_axi_rresp  (s_axi_rresp),
      .s_axi_rvalid (s_axi_rvalid),
      .s_axi_rready (s_axi_rready),
      .s_axis_tdata (s_axis_tdata),
      .s_axis_tkeep (s_axis_tkeep),
      .s_axis_tlast (s_axis_tlast),
      .s_axis_tvalid(s_axis_tvalid),
      .s_axis_tready(s_axis_tready),
      .m_axis_tdata (m_axis_tdata),
      .m_axis_tkeep (m_axis_tkeep),
      .m_axis_tlast (m_axis_tlast),
      .m_axis_tvalid(m_axis_tvalid),
      .m_axis_tready(m_axis_tready),
      .irq          (irq)
  );

endmodule

`default_nettype wire
