// The result window shows zero unless it was chosen, and it is chosen only by a reset, whose wipe
// empties the outlet. So it never shows a result that the stream asked for.

module window_rules (
    input logic        aclk, aresetn, resetting, wiping, window, outlet_busy, window_traffic,
    input logic [31:0] window_out
);

  logic started, window_q, wiped_q;

  first_reset u_reset (.clk_i(aclk), .reset_i(!aresetn), .started_o(started));

  always_ff @(posedge aclk) {window_q, wiped_q} <= {window, wiping};

  always_comb if (started) begin
    dark_unless_chosen: assert (window && !wiping || window_out == 0);
    chosen_by_reset: assert (window == window_q || resetting);
    empty_after_wipe: assert (wiping || !wiped_q || !outlet_busy);

    shows_a_result: cover (window_traffic && window_out != 0);
  end

endmodule

bind aesha3_top window_rules u_rules (
    .*,
    .wiping     (wipe.active),
    .window     (u_bus.window),
    .outlet_busy(u_bus.outlet_busy),
    .window_traffic(u_traffic.followed_o),
    .window_out (u_bus.window_out)
);
