// Gives a ring (aesha3_keccak_ring) the permutation's interface, for RING_SLOTS slots at once.
//
// Each slot has a queue of four blocks, and a place to park its state while it has no block or its
// result waits. Slots with blocks take the ring's free places by turns. Results leave in the order
// of their commands; `result_valid_o` may fall before one is taken.
// During a wipe `block_i` must come to zero.

module aesha3_slot_scheduler
  import aesha3_pkg::*;
  import aesha3_cores_pkg::*;
  import aesha3_keccak_pkg::*;
#(
    parameter int TAG_BITS = 1
) (
    input  logic                clk_i,
    input  wipe_t               wipe_i,

    input  logic                block_valid_i,
    output logic                block_ready_o,
    input  logic [        63:0] block_i[25],
    input  command_t            command_i,
    input  logic [TAG_BITS-1:0] tag_i,

    output logic                result_valid_o,
    input  logic                result_ready_i,
    output logic [        63:0] result_o[25],  // and the ring's `resumed_i`
    output logic [TAG_BITS-1:0] tag_o,

    input  forecast_t           forecast_i,
    output logic                ring_valid_o,
    output logic [        63:0] ring_block_o[25],
    output command_t            ring_command_o,
    input  logic                ring_state_valid_i,
    input  logic [        63:0] ring_state_i[25]
);

  localparam int SLOT_BITS = $clog2(RING_SLOTS);
  localparam int DEPTH_BITS = WIPE_ADDRESS_BITS - SLOT_BITS;

  typedef logic [SLOT_BITS-1:0] slot_t;
  typedef logic [RING_SLOTS-1:0] slots_t;

  // A register ahead of the queues, so that `block_ready_o` depends on nothing.
  logic [63:0] held_q[25];
  command_t held_command_q;
  logic [TAG_BITS-1:0] held_tag_q;
  logic holding_q;

  logic [RING_SLOTS-1:0][DEPTH_BITS-1:0] tail_q, head_q;
  logic [WIPE_ADDRESS_BITS-1:0] queue_address_q;
  slots_t queued_q, full_q, running_q, emitting_q, finished_q;
  slot_t entry_slot_q, parked_slot_q, turn_q;

  slot_t held_slot, oldest_slot, next_slot;
  slots_t pushed, picked, waiting, after_turn;
  logic push, order_ready, order_valid, resumes, gives;

  assign block_ready_o = !holding_q;
  assign held_slot = slot_t'(held_command_q.slot);
  assign push = holding_q && !full_q[held_slot] && order_ready;
  assign pushed = slots_t'(push) << held_slot;
  assign gives = result_valid_o && result_ready_i;

  aesha3_fifo #(
      .WIDTH(SLOT_BITS + TAG_BITS)
  ) u_order (
      .clk_i,
      .wipe_i,
      .in_valid_i (push && held_command_q.emit),
      .in_ready_o (order_ready),
      .in_data_i  (wipe_i.active ? '0 : {held_slot, held_tag_q}),
      .out_valid_o(order_valid),
      .out_ready_i(gives),
      .out_data_o ({oldest_slot, tag_o}),
      .queued_o   ()
  );

  // Which slot, if any, gets the place that is forecast.
  assign waiting = queued_q & ~running_q & ~finished_q;
  assign after_turn = waiting & '1 << turn_q;
  assign resumes = forecast_i.free && waiting != '0;

  always_comb begin
    next_slot = '0;
    for (int slot = RING_SLOTS - 1; slot >= 0; slot--) if (waiting[slot]) next_slot = slot_t'(slot);
    for (int slot = RING_SLOTS - 1; slot >= 0; slot--) if (after_turn[slot]) next_slot = slot_t'(slot);
    if (!forecast_i.free) next_slot = slot_t'(forecast_i.slot);

    picked = forecast_i.free ? waiting : forecast_i.finishing ? queued_q & ~emitting_q : '0;
    picked &= slots_t'(1) << next_slot;
  end

  always_ff @(posedge clk_i) begin
    if (!holding_q || wipe_i.active) begin
      held_q <= block_i;
      held_command_q <= command_i;
      held_tag_q <= tag_i;
    end
    holding_q <= holding_q ? !push : block_valid_i;

    ring_valid_o <= picked != '0;
    entry_slot_q <= next_slot;
    if (picked != '0) queue_address_q <= {next_slot, head_q[next_slot]};
    if (resumes) turn_q <= next_slot + 1'b1;

    // The parked states have one read port, and the ring comes first.
    parked_slot_q  <= resumes ? next_slot : oldest_slot;
    result_valid_o <= !resumes && order_valid && finished_q[oldest_slot] && !gives;

    for (int slot = 0; slot < RING_SLOTS; slot++) begin
      if (pushed[slot]) tail_q[slot] <= tail_q[slot] + 1'b1;
      if (picked[slot]) head_q[slot] <= head_q[slot] + 1'b1;
      if (pushed[slot] != picked[slot]) begin
        queued_q[slot] <= pushed[slot] || head_q[slot] + 1'b1 != tail_q[slot];
        full_q[slot]   <= pushed[slot] && tail_q[slot] + 1'b1 == head_q[slot];
      end

      if (picked[slot]) running_q[slot] <= 1'b1;
      if (entry_slot_q == slot_t'(slot)) begin
        if (ring_valid_o) emitting_q[slot] <= ring_command_o.emit;
        if (ring_state_valid_i) begin
          running_q[slot]  <= 1'b0;
          finished_q[slot] <= emitting_q[slot] && !ring_valid_o;
        end
      end
      if (gives && oldest_slot == slot_t'(slot)) finished_q[slot] <= 1'b0;
    end

    if (wipe_i.active) begin
      holding_q <= 1'b0;
      ring_valid_o <= 1'b0;
      result_valid_o <= 1'b0;
      {tail_q, head_q, turn_q} <= '0;
      {queued_q, full_q, running_q, finished_q} <= '0;
      // Zeros reach this entry early in the first sweep, and so the parked states in the second.
      queue_address_q <= WIPE_ADDRESS_BITS'(8);
    end
  end

  aesha3_ram #(
      .WIDTH(3)
  ) u_commands (
      .clk_i,
      .wipe_i,
      .write_i        (push),
      .write_address_i({held_slot, tail_q[held_slot]}),
      .write_data_i   (wipe_i.active ? '0 : {held_command_q.load, held_command_q.permute, held_command_q.emit}),
      .read_address_i (queue_address_q),
      .read_data_o    ({ring_command_o.load, ring_command_o.permute, ring_command_o.emit})
  );

  assign ring_command_o.slot = 4'(entry_slot_q);

  for (genvar lane = 0; lane < 25; lane++) begin : g_lane
    aesha3_ram #(
        .WIDTH(64)
    ) u_queues (
        .clk_i,
        .wipe_i,
        .write_i        (push),
        .write_address_i({held_slot, tail_q[held_slot]}),
        .write_data_i   (held_q[lane]),
        .read_address_i (queue_address_q),
        .read_data_o    (ring_block_o[lane])
    );

    aesha3_ram #(
        .WIDTH(64)
    ) u_parked (
        .clk_i,
        .wipe_i,
        .write_i        (ring_state_valid_i),
        .write_address_i(WIPE_ADDRESS_BITS'(entry_slot_q)),
        .write_data_i   (ring_state_i[lane]),
        .read_address_i (WIPE_ADDRESS_BITS'(parked_slot_q)),
        .read_data_o    (result_o[lane])
    );
  end

  logic unused_slot_bits;
  assign unused_slot_bits = ^{forecast_i.slot, held_command_q.slot};

endmodule
