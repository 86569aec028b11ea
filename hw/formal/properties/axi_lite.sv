// AXI4-Lite: each request gets one OKAY response, soon, and a response holds until it is taken.
// Only a write to WINDOW_IN waits longer, for the wipe after a batch. The master need not obey any rule.

module axi_lite_rules (
    input logic        aclk, aresetn,
    input logic        s_axi_awvalid, s_axi_awready, s_axi_wvalid, s_axi_wready,
    input logic        s_axi_bvalid, s_axi_bready,
    input logic        s_axi_arvalid, s_axi_arready, s_axi_rvalid, s_axi_rready,
    input logic [ 1:0] s_axi_bresp, s_axi_rresp,
    input logic [11:0] s_axi_awaddr, s_axi_araddr,
    input logic [31:0] s_axi_rdata,
    input logic        held  // by the wipe after a batch, or the cycle before it; wiper.sv bounds that
);

  localparam logic [11:0] WINDOW_IN = 12'h24, WINDOW_OUT = 12'h28;

  logic started, was_reset_q, b_waited_q, r_waited_q;
  logic [2:0] addresses_q, data_q, reads_q, silence_q;
  logic [31:0] rdata_q;
  logic writes_window_q, reads_window_q, held_q, was_held_q;
  logic b_taken, r_taken, write_owed;

  first_reset u_reset (.clk_i(aclk), .reset_i(!aresetn), .started_o(started));

  assign b_taken = s_axi_bvalid && s_axi_bready;
  assign r_taken = s_axi_rvalid && s_axi_rready;
  assign write_owed = addresses_q != 0 && data_q != 0;

  always_ff @(posedge aclk) begin
    was_reset_q <= !aresetn;
    b_waited_q <= s_axi_bvalid && !s_axi_bready && aresetn;
    r_waited_q <= s_axi_rvalid && !s_axi_rready && aresetn;
    rdata_q <= s_axi_rdata;
    addresses_q <= addresses_q + 3'(s_axi_awvalid && s_axi_awready) - 3'(b_taken);
    data_q <= data_q + 3'(s_axi_wvalid && s_axi_wready) - 3'(b_taken);
    reads_q <= reads_q + 3'(s_axi_arvalid && s_axi_arready) - 3'(r_taken);
    silence_q <= (write_owed || reads_q != 0) && !s_axi_bvalid && !s_axi_rvalid ? silence_q + !held : 0;
    {held_q, was_held_q} <= {held, held || was_held_q && !s_axi_bvalid};
    if (s_axi_awvalid && s_axi_awready) writes_window_q <= s_axi_awaddr[11:2] == WINDOW_IN[11:2];
    if (s_axi_arvalid && s_axi_arready) reads_window_q <= s_axi_araddr[11:2] == WINDOW_OUT[11:2];
    if (!aresetn) {addresses_q, data_q, reads_q, silence_q, was_held_q} <= '0;
  end

  always_comb if (started) begin
    quiet_after_reset: assert (!was_reset_q || !s_axi_bvalid && !s_axi_rvalid);
    b_holds: assert (!b_waited_q || s_axi_bvalid);
    r_holds: assert (!r_waited_q || s_axi_rvalid && s_axi_rdata == rdata_q);
    b_was_asked_for: assert (!s_axi_bvalid || write_owed && s_axi_bresp == 0);
    r_was_asked_for: assert (!s_axi_rvalid || reads_q != 0 && s_axi_rresp == 0);
    none_piles_up: assert (addresses_q <= 1 && data_q <= 1 && reads_q <= 1);
    answers_soon: assert (silence_q <= (reads_q != 0 && reads_window_q ? 4 : 3));
    only_the_window_waits: assert (!held || write_owed && writes_window_q);
    waits_one_wipe: assert (!held || held_q || !was_held_q);
    aw_ready_when_idle: assert (addresses_q != 0 || s_axi_awready);
    w_ready_when_idle: assert (data_q != 0 || s_axi_wready);
    ar_ready_when_idle: assert (reads_q != 0 || s_axi_arready);

    read_behind_write: cover (b_waited_q && b_taken && reads_q == 1);
    stalled_read: cover (r_waited_q && r_taken && s_axi_rdata == "AES3");
    write_meets_a_wipe: cover (held);
  end

endmodule

bind aesha3_top axi_lite_rules u_rules (
    .*,
    .held(u_bus.u_control.writing_q && u_bus.closed && !resetting)
);
