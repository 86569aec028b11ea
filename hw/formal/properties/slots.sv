// The slot scheduler with a ring. The solver picks any slot, and any of its blocks as it goes in, and any
// of its results as it is written. One bit of a block or a result stands for all of them.

module slots_proof
  import aesha3_pkg::*;
  import aesha3_cores_pkg::*;
  import aesha3_keccak_pkg::*;
#(
    parameter int CORE = CORE_X4
) (
    input logic            clk_i, pick_i,
    input wipe_t           wipe_i,
    input keccak_request_t request_i,
    input logic [63:0]     block_i[25]
);

  localparam int PLACES = ring_rounds(CORE) * ring_stages(CORE);

  logic started;
  logic [63:0] result_o[25], ring_block_o[25], ring_state_i[25];
  keccak_request_t ring_o;
  keccak_response_t response_o, ring_i;

  first_reset u_reset (.clk_i, .reset_i(wipe_i.active), .started_o(started));
  aesha3_slot_scheduler u (.*);
  aesha3_keccak_ring #(CORE) u_ring (
      .clk_i,
      .wipe_i(wipe_i.active),
      .request_i(ring_o),
      .response_o(ring_i),
      .block_i(ring_block_o),
      .resumed_i(result_o),
      .state_o(ring_state_i)
  );

  logic [2:0] slot_q, inside_q, ahead_q, places;
  logic goes_in, enters, watching_q, was_full_q;
  logic [8:0] watched_q;  // its command and its bit

  assign goes_in = request_i.valid && response_o.ready && request_i.command.slot[2:0] == slot_q;
  assign enters  = u_ring.entering_q && u_ring.command_q.slot == slot_q;

  always_comb begin
    places = 0;
    for (int i = 1; i <= PLACES; i++) places += u_ring.tokens[i].valid && u_ring.tokens[i].slot == slot_q;
  end

  always_ff @(posedge clk_i) begin
    slot_q <= slot_q;
    inside_q <= inside_q + goes_in - enters;
    if (inside_q == 5) was_full_q <= 1'b1;
    if (enters) ahead_q <= ahead_q - 1;
    if (enters && ahead_q == 0) watching_q <= 1'b0;
    if (goes_in && pick_i && !watching_q) begin
      watching_q <= 1'b1;
      watched_q <= {request_i.command[7:0], block_i[0][0]};
      ahead_q <= inside_q - enters;
    end
    if (wipe_i.active) {inside_q, watching_q, was_full_q} <= '0;
  end

  logic resumes, held;
  logic [1:0] span, watched_index;
  logic [2:0] queued, in_queue_ahead;

  assign resumes = enters && !u_ring.arriving.valid;
  assign held = u.holding_q[slot_q];
  assign span = u.tail_q[slot_q] - u.head_q[slot_q];
  assign queued = u.full_q[slot_q] ? 4 : span;

  // The slot's results are numbered as they are written.
  logic [2:0] written_q, given_q, marked_q, unread, promised;
  logic [1:0] parked_at_q;
  logic parks, writes_result, shows, gives, emitting_q, marking_q, has_parked_q, result_q, piled_q;

  assign parks = u.writing_q && u.entry_slot == slot_q;
  assign writes_result = u_ring.finishing && u_ring.arriving.slot == slot_q && emitting_q;
  assign shows = response_o.result_valid && u.oldest_slot == slot_q;
  assign gives = shows && request_i.result_ready;
  assign unread = written_q - given_q;
  assign promised = unread + (places != 0 && emitting_q);

  always_ff @(posedge clk_i) begin
    written_q <= written_q + writes_result;
    given_q <= given_q + gives;
    if (enters) emitting_q <= u_ring.command_q.emit;
    if (parks) {has_parked_q, parked_at_q} <= {1'b1, u.write_address_q[1:0]};
    if (unread == 4) piled_q <= 1'b1;
    if (gives && given_q == marked_q) marking_q <= 1'b0;
    if (writes_result && pick_i && !marking_q) {marking_q, marked_q, result_q} <= {1'b1, written_q, ring_state_i[0][0]};
    if (wipe_i.active) {written_q, given_q, marking_q, has_parked_q, piled_q} <= '0;
  end

  // `staging` proves this of the stager.
  always_comb assume (request_i.command.permute || !request_i.command.emit);

  always_comb if (started) begin
    counts: assert (inside_q == 32'(queued) + held + enters);
    in_order: assert (!(enters && watching_q && ahead_q == 0) ||
                      {u_ring.command_q[7:0], ring_block_o[0][0]} == watched_q);
    has_a_place: assert (!enters || resumes || u_ring.finishing && u_ring.arriving.slot == slot_q);
    own_state: assert (!(resumes && has_parked_q) || u.read_address_q == {slot_q, parked_at_q});
    parks_what_leaves: assert (!(ring_i.result_valid && u_ring.tokens[0].slot == slot_q) || parks);
    one_place: assert (32'(places) + resumes == u.running_q[slot_q]);
    result_exists: assert (!shows || unread != 0);
    result_in_order: assert (!(shows && marking_q && given_q == marked_q) || result_o[0][0] == result_q);
    result_not_loaded_over: assert (!(writes_result && enters && u_ring.command_q.load[0]));
  end

  // A block stays in the ring for up to 48 cycles. A search that is free to give any input must
  // refute every shorter trace first, and does not end, so the covers name their traffic.
  logic flooded_q = 1'b1;

  always_ff @(posedge clk_i) begin
    flooded_q <= flooded_q && wipe_i.active == !started && slot_q == 0 && request_i.valid && pick_i &&
        request_i.command == command_t'{twelve: 1'b1, permute: 1'b1, emit: 1'b1, default: '0} &&
        request_i.result_ready == piled_q;
  end

  always_comb if (started && flooded_q) begin
    drains: cover (was_full_q && watching_q && ahead_q == 0 && enters);
    goes_on: cover (enters && !resumes);
    results_pile_up: cover (piled_q && gives && marking_q);
  end

  // Lemmas about the inside, proved with the rest. They make the properties inductive.
  assign in_queue_ahead = ahead_q - enters;
  assign watched_index = u.head_q[slot_q] + in_queue_ahead;

  always_comb if (started) begin
    lemma_flags: assert (u.queued_q[slot_q] == (queued != 0) && !(u.full_q[slot_q] && span != 0));
    lemma_held: assert (u.holding_q == (u.open_q ? 0 : 1 << u.held_slot));
    lemma_turn: assert (!(u.has_turn_q && u.turn_q == slot_q) ||
                        u.queued_q[slot_q] && !u.running_q[slot_q] && unread < 4);
    lemma_inside: assert (!watching_q || ahead_q < inside_q);
    lemma_order: assert (!response_o.result_valid || u.order_valid);
    lemma_entry: assert (!u_ring.arriving.valid || u_ring.arriving.slot[2:0] == u.entry_slot);
    lemma_results: assert (u.written_q[slot_q] == written_q && u.given_q[slot_q] == given_q &&
                           u.begun_q[slot_q] == 3'(given_q + promised));
    lemma_room: assert (unread <= 4 && promised <= 4 && !(u.running_q[slot_q] && unread == 4));
    lemma_go_on: assert (!(u.goes_on && u.finishing_slot == slot_q) || promised < 4);
    lemma_emitting: assert (places == 0 || u.emitting_q[slot_q] == emitting_q);
    lemma_parked: assert (!has_parked_q || u.parked_at_q[slot_q] == parked_at_q);
    lemma_marked: assert (!marking_q || 3'(marked_q - given_q) < unread &&
                          u.g_lane[0].u_parked.words_q[{slot_q, marked_q[1:0]}][0] == result_q);
    lemma_held_has_rounds: assert (!held || u.held_command_q[1:0] != 2'b01);
    if (watching_q && !(enters && ahead_q == 0)) begin
      lemma_stored: assert (watched_q == (in_queue_ahead == queued ?
          {u.held_command_q[7:0], u.held_q[0][0]} :
          {u.commands_q[slot_q][watched_index], u.g_lane[0].u_queues.words_q[{slot_q, watched_index}][0]}));
    end
  end

  for (genvar i = 0; i < 4; i++) begin : g_queued
    always_comb if (started && i < queued) lemma_has_rounds: assert (u.commands_q[slot_q][2'(u.head_q[slot_q]+i)][1:0] != 2'b01);
  end

  for (genvar i = 1; i <= PLACES; i++) begin : g_place
    always_comb if (started) assert (!(u_ring.tokens[i].valid && u_ring.tokens[i].slot[3]));
  end

endmodule
