// AXI4-Lite: each request gets one OKAY response, soon, and a response holds until it is taken.
// The master need not obey any rule.

module axi_lite_rules (
    input logic        aclk, aresetn,
    input logic        s_axi_awvalid, s_axi_awready, s_axi_wvalid, s_axi_wready,
    input logic        s_axi_bvalid, s_axi_bready,
    input logic        s_axi_arvalid, s_axi_arready, s_axi_rvalid, s_axi_rready,
    input logic [ 1:0] s_axi_bresp, s_axi_rresp,
    input logic [31:0] s_axi_rdata
);

  logic started, was_reset_q, b_waited_q, r_waited_q;
  logic [2:0] addresses_q, data_q, reads_q, silence_q;
  logic [31:0] rdata_q;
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
    silence_q <= (write_owed || reads_q != 0) && !s_axi_bvalid && !s_axi_rvalid ? silence_q + 1 : 0;
    if (!aresetn) {addresses_q, data_q, reads_q, silence_q} <= '0;
  end

  always_comb if (started) begin
    quiet_after_reset: assert (!was_reset_q || !s_axi_bvalid && !s_axi_rvalid);
    b_holds: assert (!b_waited_q || s_axi_bvalid);
    r_holds: assert (!r_waited_q || s_axi_rvalid && s_axi_rdata == rdata_q);
    b_was_asked_for: assert (!s_axi_bvalid || write_owed && s_axi_bresp == 0);
    r_was_asked_for: assert (!s_axi_rvalid || reads_q != 0 && s_axi_rresp == 0);
    none_piles_up: assert (addresses_q <= 1 && data_q <= 1 && reads_q <= 1);
    answers_soon: assert (silence_q <= 3);
    aw_ready_when_idle: assert (addresses_q != 0 || s_axi_awready);
    w_ready_when_idle: assert (data_q != 0 || s_axi_wready);
    ar_ready_when_idle: assert (reads_q != 0 || s_axi_arready);

    read_behind_write: cover (b_waited_q && b_taken && reads_q == 1);
    stalled_read: cover (r_waited_q && r_taken && s_axi_rdata == "AES3");
  end

endmodule

bind aesha3_top axi_lite_rules u_rules (.*);
