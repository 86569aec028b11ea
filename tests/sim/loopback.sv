// Stands in for the IP in tests of the simulator: a one-beat register between the streams.
// Any write sets `mode`, and any read returns it, but for word 1: a register that has no reset.

module aesha3_ip #(
    parameter int STREAM_BITS = 64
) (
    input logic aclk, aresetn,

    input  logic [11:0] s_axi_awaddr, s_axi_araddr,
    input  logic [ 2:0] s_axi_awprot, s_axi_arprot,
    input  logic [31:0] s_axi_wdata,
    input  logic [ 3:0] s_axi_wstrb,
    input  logic        s_axi_awvalid, s_axi_wvalid, s_axi_bready, s_axi_arvalid, s_axi_rready,
    output logic        s_axi_awready, s_axi_wready, s_axi_bvalid, s_axi_arready, s_axi_rvalid,
    output logic [ 1:0] s_axi_bresp, s_axi_rresp,
    output logic [31:0] s_axi_rdata,

    input  logic [  STREAM_BITS-1:0] s_axis_tdata,
    input  logic [STREAM_BITS/8-1:0] s_axis_tkeep,
    input  logic                     s_axis_tlast, s_axis_tvalid, m_axis_tready,
    output logic [  STREAM_BITS-1:0] m_axis_tdata,
    output logic [STREAM_BITS/8-1:0] m_axis_tkeep,
    output logic                     m_axis_tlast, m_axis_tvalid, s_axis_tready,

    output logic irq
);

  struct packed {
    logic [23:0] spare;
    logic ignore_valid;  // passes on idle cycles, as full beats
    logic fail_assertion;
    logic refuse;
    logic mute;
    logic empty_keep;
    logic withdraw;
    logic change;
    logic raise_irq;
  } mode;
  logic [31:0] never_reset;

  assign irq = mode.raise_irq;
  assign {s_axi_awready, s_axi_wready, s_axi_arready} = '1;
  assign s_axi_bresp = '0;
  assign s_axi_rresp = {mode.refuse, 1'b0};
  assign s_axis_tready = !m_axis_tvalid || m_axis_tready;

  always_ff @(posedge aclk) begin
    s_axi_bvalid <= s_axi_wvalid;
    s_axi_rvalid <= s_axi_arvalid && !mode.mute;
    s_axi_rdata  <= s_axi_araddr == 4 ? never_reset : mode;
    if (s_axi_wvalid) mode <= s_axi_wdata;
    if (s_axi_wvalid && s_axi_awaddr == 4) never_reset <= s_axi_wdata;

    if (s_axis_tready) begin
      m_axis_tvalid <= s_axis_tvalid || mode.ignore_valid;
      m_axis_tdata  <= s_axis_tdata;
      m_axis_tkeep  <= mode.empty_keep ? '0 : mode.ignore_valid ? '1 : s_axis_tkeep;
      m_axis_tlast  <= s_axis_tlast;
    end else begin
      if (mode.change) m_axis_tdata <= ~m_axis_tdata;
      if (mode.withdraw) m_axis_tvalid <= 1'b0;
    end

    assert (!(aresetn && mode.fail_assertion && s_axi_arvalid));
    if (!aresetn) {mode, s_axi_bvalid, s_axi_rvalid, m_axis_tvalid} <= '0;
  end

endmodule
