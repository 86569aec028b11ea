// The whole IP with a register on every port, so that `--ooc ip` times the paths that start or end
// at one. The registers break the handshakes: this is for measuring only.

module aesha3_registered_ip #(
    parameter int STREAM_BITS = 64,
    parameter int AES_LANES   = 4,
    parameter int SHARED_XOR  = 1,
    parameter int HASH_CORE   = 0,
    parameter int GHASH       = 1,
    parameter int SERIAL_AES  = 1,
    parameter int FAST_KEYS   = 0,

    localparam int BEAT_BITS   = STREAM_BITS + STREAM_BITS / 8 + 3,
    localparam int INPUT_BITS  = 72 + BEAT_BITS,
    localparam int OUTPUT_BITS = 42 + BEAT_BITS
) (
    input  logic                   clk_i,
    input  logic [ INPUT_BITS-1:0] inputs_i,
    output logic [OUTPUT_BITS-1:0] outputs_o
);

  typedef struct packed {
    logic [STREAM_BITS-1:0]   tdata;
    logic [STREAM_BITS/8-1:0] tkeep;
    logic                     tlast, tvalid;
  } beat_t;

  struct packed {
    logic        aresetn;
    logic [11:0] awaddr, araddr;
    logic [2:0]  awprot, arprot;
    logic [31:0] wdata;
    logic [3:0]  wstrb;
    logic        awvalid, wvalid, bready, arvalid, rready;
    beat_t       s_axis;
    logic        m_axis_tready;
  } inputs_q;

  struct packed {
    logic        irq;
    logic [31:0] rdata;
    logic [1:0]  bresp, rresp;
    logic        awready, wready, bvalid, arready, rvalid;
    beat_t       m_axis;
    logic        s_axis_tready;
  } outputs_d;

  always_ff @(posedge clk_i) begin
    inputs_q  <= inputs_i;
    outputs_o <= outputs_d;
  end

  // Named as in the block design, which is how `aesha3 report` finds it.
  aesha3_ip #(
      .STREAM_BITS(STREAM_BITS),
      .AES_LANES  (AES_LANES),
      .SHARED_XOR (SHARED_XOR),
      .HASH_CORE  (HASH_CORE),
      .GHASH      (GHASH),
      .SERIAL_AES (SERIAL_AES),
      .FAST_KEYS  (FAST_KEYS)
  ) aesha3_0 (
      .aclk         (clk_i),
      .aresetn      (inputs_q.aresetn),
      .s_axi_awaddr (inputs_q.awaddr),
      .s_axi_awprot (inputs_q.awprot),
      .s_axi_awvalid(inputs_q.awvalid),
      .s_axi_awready(outputs_d.awready),
      .s_axi_wdata  (inputs_q.wdata),
      .s_axi_wstrb  (inputs_q.wstrb),
      .s_axi_wvalid (inputs_q.wvalid),
      .s_axi_wready (outputs_d.wready),
      .s_axi_bresp  (outputs_d.bresp),
      .s_axi_bvalid (outputs_d.bvalid),
      .s_axi_bready (inputs_q.bready),
      .s_axi_araddr (inputs_q.araddr),
      .s_axi_arprot (inputs_q.arprot),
      .s_axi_arvalid(inputs_q.arvalid),
      .s_axi_arready(outputs_d.arready),
      .s_axi_rdata  (outputs_d.rdata),
      .s_axi_rresp  (outputs_d.rresp),
      .s_axi_rvalid (outputs_d.rvalid),
      .s_axi_rready (inputs_q.rready),
      .s_axis_tdata (inputs_q.s_axis.tdata),
      .s_axis_tkeep (inputs_q.s_axis.tkeep),
      .s_axis_tlast (inputs_q.s_axis.tlast),
      .s_axis_tvalid(inputs_q.s_axis.tvalid),
      .s_axis_tready(outputs_d.s_axis_tready),
      .m_axis_tdata (outputs_d.m_axis.tdata),
      .m_axis_tkeep (outputs_d.m_axis.tkeep),
      .m_axis_tlast (outputs_d.m_axis.tlast),
      .m_axis_tvalid(outputs_d.m_axis.tvalid),
      .m_axis_tready(inputs_q.m_axis_tready),
      .irq          (outputs_d.irq)
  );

endmodule
