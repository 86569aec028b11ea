// The IP's side of the three AXI ports: the registers, the way in for jobs and the way out for
// results, by stream or by window. It owns the wipe. aesha3_top gives the ports' contract.

module aesha3_bus
  import aesha3_pkg::*;
#(
    parameter int STREAM_BITS = 64,
    parameter int AES_LANES   = 4,
    parameter int SHARED_XOR  = 1,
    parameter int HASH_CORE   = 0,
    parameter bit GHASH       = 1'b1,
    parameter bit SERIAL_AES  = 1'b1,
    parameter bit FAST_KEYS   = 1'b0
) (
    input logic aclk,
    input logic aresetn,

    input  logic [11:0] s_axi_awaddr,
    input  logic [ 2:0] s_axi_awprot,
    input  logic        s_axi_awvalid,
    output logic        s_axi_awready,
    input  logic [31:0] s_axi_wdata,
    input  logic [ 3:0] s_axi_wstrb,
    input  logic        s_axi_wvalid,
    output logic        s_axi_wready,
    output logic [ 1:0] s_axi_bresp,
    output logic        s_axi_bvalid,
    input  logic        s_axi_bready,
    input  logic [11:0] s_axi_araddr,
    input  logic [ 2:0] s_axi_arprot,
    input  logic        s_axi_arvalid,
    output logic        s_axi_arready,
    output logic [31:0] s_axi_rdata,
    output logic [ 1:0] s_axi_rresp,
    output logic        s_axi_rvalid,
    input  logic        s_axi_rready,

    input  logic [  STREAM_BITS-1:0] s_axis_tdata,
    input  logic [STREAM_BITS/8-1:0] s_axis_tkeep,
    input  logic                     s_axis_tlast,
    input  logic                     s_axis_tvalid,
    output logic                     s_axis_tready,

    output logic [  STREAM_BITS-1:0] m_axis_tdata,
    output logic [STREAM_BITS/8-1:0] m_axis_tkeep,
    output logic                     m_axis_tlast,
    output logic                     m_axis_tvalid,
    input  logic                     m_axis_tready,

    output logic irq,

    output wipe_t wipe_o,
    output logic  resetting_o,

    output logic      word_valid_o,
    input  logic      word_ready_i,
    output word_t     word_o,
    input  progress_t progress_i,

    input  logic  result_valid_i,
    output logic  result_ready_o,
    input  word_t result_i,
    input  logic  result_last_i,
    input  logic  result_owed_i
);

  aesha3_regs_pkg::aesha3_regs__in_t  to_registers;
  aesha3_regs_pkg::aesha3_regs__out_t from_registers;

  // Mapped by itself, its read-back stays shallow.
  (* keep_hierarchy = "yes" *)
  aesha3_regs u_registers (
      .clk            (aclk),
      .rst            (!aresetn),
      .s_axil_awaddr  (s_axi_awaddr),
      .s_axil_awprot  (s_axi_awprot),
      .s_axil_awvalid (s_axi_awvalid),
      .s_axil_awready (s_axi_awready),
      .s_axil_wdata   (s_axi_wdata),
      .s_axil_wstrb   (s_axi_wstrb),
      .s_axil_wvalid  (s_axi_wvalid),
      .s_axil_wready  (s_axi_wready),
      .s_axil_bresp   (s_axi_bresp),
      .s_axil_bvalid  (s_axi_bvalid),
      .s_axil_bready  (s_axi_bready),
      .s_axil_araddr  (s_axi_araddr),
      .s_axil_arprot  (s_axi_arprot),
      .s_axil_arvalid (s_axi_arvalid),
      .s_axil_arready (s_axi_arready),
      .s_axil_rdata   (s_axi_rdata),
      .s_axil_rresp   (s_axi_rresp),
      .s_axil_rvalid  (s_axi_rvalid),
      .s_axil_rready  (s_axi_rready),
      .hwif_in        (to_registers),
      .hwif_out       (from_registers)
  );

  assign irq = from_registers.EVENTS.intr;

  logic closed, window, window_write, window_read, overrun, underrun;
  logic [31:0] window_in, window_out;
  logic [7:0] window_room, window_ready;
  logic batch_done, inlet_busy, outlet_busy;

  aesha3_control #(
      .STREAM_BITS(STREAM_BITS),
      .AES_LANES  (AES_LANES),
      .SHARED_XOR (SHARED_XOR),
      .HASH_CORE  (HASH_CORE),
      .GHASH      (GHASH),
      .SERIAL_AES (SERIAL_AES),
      .FAST_KEYS  (FAST_KEYS)
  ) u_control (
      .clk_i         (aclk),
      .rst_i         (!aresetn),
      .registers_i   (from_registers),
      .registers_o   (to_registers),
      .wipe_o,
      .resetting_o,
      .closed_o      (closed),
      .window_o      (window),
      .window_write_o(window_write),
      .window_data_o (window_in),
      .window_read_o (window_read),
      .window_data_i (window_out),
      .window_room_i (window_room),
      .window_ready_i(window_ready),
      .window_fault_i(overrun || underrun),
      .progress_i,
      .batch_done_i  (batch_done),
      .holding_i     (inlet_busy || result_owed_i || outlet_busy),
      .dry_i         (!word_valid_o && !s_axis_tvalid),
      .blocked_i     (m_axis_tvalid && !m_axis_tready)
  );

  aesha3_inlet #(
      .STREAM_BITS(STREAM_BITS)
  ) u_inlet (
      .clk_i         (aclk),
      .wipe_i        (wipe_o),
      .closed_i      (closed),
      .window_i      (window),
      .stream_valid_i(s_axis_tvalid),
      .stream_ready_o(s_axis_tready),
      .stream_data_i (s_axis_tdata),
      .window_write_i(window_write),
      .window_data_i (window_in),
      .window_room_o (window_room),
      .overrun_o     (overrun),
      .word_valid_o,
      .word_ready_i,
      .word_o,
      .busy_o        (inlet_busy)
  );

  aesha3_outlet #(
      .STREAM_BITS(STREAM_BITS)
  ) u_outlet (
      .clk_i         (aclk),
      .wipe_i        (wipe_o),
      .window_i      (window),
      .word_valid_i  (result_valid_i),
      .word_ready_o  (result_ready_o),
      .word_i        (result_i),
      .word_last_i   (result_last_i),
      .stream_valid_o(m_axis_tvalid),
      .stream_ready_i(m_axis_tready),
      .stream_data_o (m_axis_tdata),
      .stream_last_o (m_axis_tlast),
      .window_read_i (window_read),
      .window_data_o (window_out),
      .window_ready_o(window_ready),
      .underrun_o    (underrun),
      .batch_done_o  (batch_done),
      .busy_o        (outlet_busy)
  );

  assign m_axis_tkeep = '1;

  logic unused_framing;
  assign unused_framing = ^{s_axis_tkeep, s_axis_tlast};

endmodule
