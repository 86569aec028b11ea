// Gives a ring (aesha3_keccak_ring) the permutation's interface, for RING_SLOTS slots at once.
//
// Each slot has a queue of four blocks, and a queue of four results, so a message is squeezed ahead
// of its turn to leave. A state with no block to go on with is parked in the next free entry of that
// queue. Slots with blocks take the ring's free places by turns. Results leave in the order of their
// commands; `result_valid` may fall before one is taken.
//
// A block that follows a result must either load all of the state, or be zero and have rounds.
// During a wipe `block_i` must come to zero.

module aesha3_slot_scheduler
  import aesha3_pkg::*;
  import aesha3_cores_pkg::*;
  import aesha3_keccak_pkg::*;
(
    input  logic             clk_i,
    input  wipe_t            wipe_i,

    input  keccak_request_t  request_i,
    output keccak_response_t response_o,
    input  logic [63:0]      block_i [25],
    output logic [63:0]      result_o[25],  // and the ring's `resumed_i`

    output keccak_request_t  ring_o,
    input  keccak_response_t ring_i,
    output logic [63:0]      ring_block_o[25],
    input  logic [63:0]      ring_state_i[25]
);

  localparam int SLOT_BITS = $clog2(RING_SLOTS);
  localparam int DEPTH_BITS = WIPE_ADDRESS_BITS - SLOT_BITS;

  typedef logic [SLOT_BITS-1:0] slot_t;
  typedef logic [RING_SLOTS-1:0] slots_t;
  typedef logic [$bits(command_t)-5:0] order_t;  // a command, less its slot

  // A register ahead of the queues, so that `ready` depends on nothing.
  logic [63:0] held_q[25];
  command_t held_command_q;
  tag_t held_tag_q, oldest_tag;
  slots_t holding_q;  // the held block's slot, if there is one
  logic open_q;

  // The commands are in registers, as the ring needs each a cycle before its block.
  order_t [RING_SLOTS-1:0][2**DEPTH_BITS-1:0] commands_q;
  logic [RING_SLOTS-1:0][DEPTH_BITS-1:0] tail_q, head_q, parked_at_q;
  logic [RING_SLOTS-1:0][DEPTH_BITS:0] begun_q, written_q, given_q;  // results
  logic [WIPE_ADDRESS_BITS-1:0] queue_address_q, write_address_q, read_address_q;
  slots_t queued_q, full_q, running_q, emitting_q, finished_q, has_room_q, may_go_on_q;
  slot_t entry_slot;
  logic entering_q, entering_emits_q, finishing_q, writing_q, result_valid_q;

  slot_t held_slot, oldest_slot, next_slot;
  slots_t pushed, picked;
  logic push, order_ready, order_valid, oldest_finished, resumes, gives;

  assign held_slot = slot_t'(held_command_q.slot);
  assign entry_slot = write_address_q[DEPTH_BITS+:SLOT_BITS];
  assign pushed = order_ready ? holding_q & ~full_q : '0;
  assign push = pushed != '0;
  assign gives = result_valid_q && request_i.result_ready;
  assign oldest_finished = order_valid && finished_q[oldest_slot];

  assign response_o = '{
          ready: open_q,
          result_soon: oldest_finished,
          result_valid: result_valid_q,
          tag: oldest_tag,
          forecast: '0
      };

  aesha3_fifo #(
      .entry_t(logic [SLOT_BITS+$bits(tag_t)-1:0])
  ) u_order (
      .clk_i,
      .wipe_i,
      .in_valid_i (push && held_command_q.emit),
      .in_ready_o (order_ready),
      .in_i       ({held_slot, held_tag_q}),
      .out_valid_o(order_valid),
      .out_ready_i(gives),
      .out_o      ({oldest_slot, oldest_tag}),
      .queued_o   (),
      .waiting_o  ()
  );

  // The slot whose turn it is at the next free place is chosen ahead of time.
  slot_t turn_q, next_turn;
  slots_t waiting;
  logic has_turn_q;

  assign waiting = queued_q & ~running_q & has_room_q;
  assign resumes = ring_i.forecast.free && has_turn_q;

  aesha3_round_robin #(RING_SLOTS) u_turns (.requests_i(waiting), .last_i(turn_q), .pick_o(next_turn));

  always_ff @(posedge clk_i) begin
    if (!has_turn_q || resumes) begin
      has_turn_q <= (waiting & ~(slots_t'(has_turn_q) << turn_q)) != '0;
      turn_q <= next_turn;
    end
    if (wipe_i.active) {has_turn_q, turn_q} <= '0;
  end

  // Which slot, if any, gets the place that is forecast.
  command_t heads[RING_SLOTS];
  order_t [RING_SLOTS-1:0] heads_q;
  slot_t finishing_slot;
  logic goes_on;

  for (genvar slot = 0; slot < RING_SLOTS; slot++) begin : g_head
    assign heads[slot] = {4'(slot), commands_q[slot][head_q[slot]]};
    always_ff @(posedge clk_i) heads_q[slot] <= order_t'(heads[slot]);
  end

  assign finishing_slot = slot_t'(ring_i.forecast.slot);
  assign next_slot = ring_i.forecast.free ? turn_q : finishing_slot;
  assign goes_on = ring_i.forecast.finishing && may_go_on_q[finishing_slot];
  assign picked = slots_t'(resumes) << turn_q |
      slots_t'(ring_i.forecast.finishing) << finishing_slot & may_go_on_q;
  assign ring_o = '{valid: resumes || goes_on, command: {4'(next_slot), heads_q[next_slot]}, default: '0};

  always_ff @(posedge clk_i) begin
    if (open_q) begin
      held_q <= block_i;
      held_command_q <= request_i.command;
      held_tag_q <= request_i.tag;
    end
    open_q <= open_q ? !request_i.valid : push;
    holding_q <= open_q ? slots_t'(request_i.valid) << slot_t'(request_i.command.slot) : holding_q & ~pushed;

    entering_q <= ring_o.valid;
    entering_emits_q <= ring_o.command.emit;
    finishing_q <= ring_i.forecast.finishing;
    writing_q <= ring_i.forecast.finishing || resumes;
    write_address_q <= {next_slot, written_q[next_slot][DEPTH_BITS-1:0]};
    if (ring_o.valid) queue_address_q <= {next_slot, head_q[next_slot]};

    // The parked states have one read port, and the ring comes first.
    read_address_q <= resumes ? {turn_q, parked_at_q[turn_q]} : {oldest_slot, given_q[oldest_slot][DEPTH_BITS-1:0]};
    result_valid_q <= !resumes && oldest_finished && !gives;

    for (int slot = 0; slot < RING_SLOTS; slot++) begin
      for (int i = 0; i < 2 ** DEPTH_BITS; i++) begin
        if (pushed[slot] && int'(tail_q[slot]) == i) commands_q[slot][i] <= order_t'(held_command_q);
      end
      if (pushed[slot]) tail_q[slot] <= tail_q[slot] + 1'b1;
      if (picked[slot]) head_q[slot] <= head_q[slot] + 1'b1;
      if (pushed[slot] != picked[slot]) begin
        queued_q[slot] <= pushed[slot] || head_q[slot] + 1'b1 != tail_q[slot];
        full_q[slot]   <= pushed[slot] && tail_q[slot] + 1'b1 == head_q[slot];
      end

      if (picked[slot]) running_q[slot] <= 1'b1;
      if (entry_slot == slot_t'(slot)) begin
        if (writing_q) parked_at_q[slot] <= write_address_q[DEPTH_BITS-1:0];
        if (finishing_q && emitting_q[slot]) written_q[slot] <= written_q[slot] + 1'b1;
        if (entering_q) emitting_q[slot] <= entering_emits_q;
        if (entering_q && entering_emits_q) begun_q[slot] <= begun_q[slot] + 1'b1;
        if (ring_i.result_valid) running_q[slot] <= 1'b0;
      end

      // These are a cycle late, and a permutation outlasts that.
      finished_q[slot] <= written_q[slot] != given_q[slot];
      has_room_q[slot] <= begun_q[slot] != (given_q[slot] ^ {1'b1, DEPTH_BITS'(0)});
      may_go_on_q[slot] <= queued_q[slot] && has_room_q[slot] && !(emitting_q[slot] && heads[slot].load[0]);
      if (gives && oldest_slot == slot_t'(slot)) begin
        given_q[slot] <= given_q[slot] + 1'b1;
        finished_q[slot] <= 1'b0;
      end
    end

    if (wipe_i.active) begin
      open_q <= 1'b1;
      {entering_q, finishing_q, result_valid_q} <= '0;
      {tail_q, head_q, begun_q, written_q, given_q} <= '0;
      {holding_q, queued_q, full_q, running_q, finished_q} <= '0;
      // Zeros reach this entry early in the first sweep, and so the parked states in the second.
      queue_address_q <= WIPE_ADDRESS_BITS'(8);
    end
  end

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
        .write_i        (writing_q),
        .write_address_i(write_address_q),
        .write_data_i   (ring_state_i[lane]),
        .read_address_i (read_address_q),
        .read_data_o    (result_o[lane])
    );
  end

  logic unused;
  assign unused = ^{ring_i, held_command_q.slot};

endmodule
