// Whether the inputs so far were these: a reset that chooses the window, a header of zeros written
// to it, and then reads of it. A search with free inputs does not get that far, so covers ask for this.

module window_traffic (
    input  logic        aclk, aresetn, resetting, s_axis_tvalid,
    input  logic        s_axi_awvalid, s_axi_wvalid, s_axi_bvalid, s_axi_bready,
    input  logic        s_axi_arvalid, s_axi_rready,
    input  logic [11:0] s_axi_awaddr, s_axi_araddr,
    input  logic [31:0] s_axi_wdata,
    input  logic [ 3:0] s_axi_wstrb,
    output logic        followed_o
);

  localparam logic [11:0] RESET = 12'h0c, WINDOW_IN = 12'h24, WINDOW_OUT = 12'h28;

  logic started_q = 1'b0, followed_q = 1'b1;
  logic [2:0] answered_q = '0;
  logic writes, follows;

  assign writes = started_q && (answered_q == 0 || answered_q < 5 && !resetting);
  assign follows = aresetn == started_q && !s_axis_tvalid &&
      s_axi_awvalid == writes && s_axi_wvalid == writes && s_axi_bready && s_axi_wstrb == '1 &&
      s_axi_awaddr == (answered_q == 0 ? RESET : WINDOW_IN) && s_axi_wdata == {32{answered_q == 0}} &&
      s_axi_arvalid == (answered_q == 5) && s_axi_araddr == WINDOW_OUT && s_axi_rready;

  always_ff @(posedge aclk) begin
    started_q <= 1'b1;
    followed_q <= followed_q && follows;
    if (started_q && s_axi_bvalid) answered_q <= answered_q + 1;
  end

  assign followed_o = followed_q;

endmodule

bind aesha3_top window_traffic u_traffic (.*, .followed_o());
