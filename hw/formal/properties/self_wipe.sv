// The wipe after a batch: when it starts, and what it leaves alone.
// `holding` is the RTL's word that a byte is arriving, inside or owed; self_wipe_bytes.sv proves it.

module self_wipe_rules
  import aesha3_pkg::*;
(
    input logic        aclk, aresetn, soft_reset, resetting, closed,
    input wipe_t       wipe,
    input progress_t   progress,
    input logic        enters, holding, takes_header, in_field, closes, underrun,
    input logic [22:0] status,
    input logic        window_fault
);

  localparam int START_CYCLES = 3;

  logic started, wiping, in_batch, faulty, reset_q, used_q, open_q, wiped_q, closing_q;
  logic window_fault_q, underrun_q;
  logic [22:0] status_q;
  logic [3:0] fault_q;
  logic [2:0] quiet_q;

  first_reset u_reset (.clk_i(aclk), .reset_i(!aresetn), .started_o(started));

  assign wiping = wipe.active && !resetting;
  assign faulty = progress.fault != aesha3_job_pkg::FAULT_NONE;
  // From its first header until its closing ticket and its last field.
  assign in_batch = open_q || in_field && !faulty;

  always_ff @(posedge aclk) begin
    reset_q <= soft_reset || !aresetn;
    {wiped_q, closing_q} <= {wiping, closed && !wipe.active};
    {status_q, fault_q, window_fault_q, underrun_q} <= {status, progress.fault, window_fault, underrun};
    open_q <= (takes_header || open_q && !closes) && !resetting;
    used_q <= enters || used_q && !wipe.active;
    quiet_q <= used_q && !holding && !in_batch && !wipe.active ? quiet_q + 1 : 0;
    if (!aresetn) {wiped_q, closing_q, quiet_q} <= '0;
  end

  always_comb if (started && !reset_q) begin
    starts_soon: assert (quiet_q < START_CYCLES || wipe.active);
    if (wiping) begin
      nothing_inside: assert (!holding && !in_batch && closed);
      only_after_use: assert (wiped_q || used_q);
    end
    if (wiping || wiped_q) begin
      keeps_fault: assert (progress.fault == fault_q);
      keeps_status: assert (status == status_q);
      keeps_window_fault: assert (window_fault == (window_fault_q || underrun_q));
    end

    starts_with_a_fault: cover (wiping && faulty);
    starts_after_a_good_batch: cover (wiping && !faulty);
    gives_way_to_a_byte: cover (closing_q && !closed);
  end

endmodule

bind aesha3_top self_wipe_rules u_rules (
    .*,
    .soft_reset(u_bus.from_registers.RESET.req),
    .closed(u_bus.closed),
    .underrun(u_bus.underrun),
    .enters(s_axis_tvalid && s_axis_tready || u_bus.window_write && !u_bus.overrun),
    .holding(u_bus.u_control.holding_i),
    .takes_header(u_parser.take_header),
    .in_field(u_parser.in_field_q),
    .closes(ticket_valid && ticket_ready && ticket.ends_batch),
    .status({u_bus.to_registers.STATUS.busy.next, u_bus.to_registers.STATUS.wiping.next,
             u_bus.to_registers.STATUS.window.next, u_bus.to_registers.STATUS.fault.next,
             u_bus.to_registers.STATUS.session.next}),
    .window_fault(u_bus.to_registers.STATUS.window_fault.next)
);
