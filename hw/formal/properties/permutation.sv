// The basic and the double core run the last 24 or 12 rounds in order, give a result in the last, and
// load or add each part of a block as its command says. One bit stands for each half of a lane.

module permutation_proof
  import aesha3_keccak_pkg::*;
#(
    parameter int SIXIE   = 1,
    parameter int CHAINED = 1
) (
    input logic            clk_i, reset_i, hold_i,
    input keccak_request_t request_i,
    input logic [63:0]     block_i[25], effect_i[5]
);

  // In bytes: the parts start where the state and the SHA-3 digests end.
  localparam int PART_STARTS[5] = '{0, 28, 32, 48, 64};

  aesha3_pkg::wipe_t wipe;
  keccak_response_t response_o;
  logic [63:0] result_o[25];
  logic working;

  long_wipe u_wipe (.clk_i, .reset_i, .wipe_o(wipe), .working_o(working));
  aesha3_keccak #(.SIXIE(SIXIE != 0), .CHAINED(CHAINED)) u (
      .*, .wipe_i(wipe.active), .hold_i(SIXIE != 0 && hold_i), .parity_o()
  );

  command_t command, offer_q;
  logic [4:0] round_q;  // 24 at rest
  logic offered_q, emits_q, wiped_q, ends;

  assign command = request_i.command;
  assign ends = u.step_q && round_q == 24 - CHAINED;

  always_ff @(posedge clk_i) begin
    {offered_q, offer_q} <= {request_i.valid && !response_o.ready, command};
    wiped_q <= wipe.active;
    if (u.step_q) round_q <= round_q + CHAINED;
    if (response_o.ready) begin
      round_q <= !command.permute ? 24 : command.twelve ? 12 : 0;
      emits_q <= command.emit;
    end
    if (wipe.active) {offered_q, round_q} <= 24;
  end

  always_comb if (working) begin
    assume (!offered_q || request_i.valid && command == offer_q);
    assume (command.load inside {5'b00000, 5'b10000, 5'b11000, 5'b11100, 5'b11110, 5'b11111});

    no_extra_round: assert (!u.step_q || round_q < 24);
    no_round_cut_off: assert (!response_o.ready || offered_q && (round_q == 24 || ends));
    result_in_the_last: assert (response_o.result_valid == (ends && emits_q));
    changes: assert (u.change_q == (u.step_q || response_o.ready || wiped_q));

    keeps_a_digest: cover (response_o.ready && command.load == 5'b11100 && emits_q && offer_q.twelve);
    gives_a_result: cover (response_o.result_valid);
  end

  for (genvar i = 0; i < CHAINED; i++) begin : g_constant
    always_comb if (working && u.step_q) constant: assert (u.iota[i] == fips202::RC[round_q+i]);
  end

  // The split round has no wire for its result alone, so there the standard gives it.
  fips202::state_t state, rounded;

  for (genvar lane = 0; lane < 25; lane++) assign state[lane%5][lane/5] = u.state_q[lane];
  assign rounded = fips202::round(state, u.iota[0]);

  for (genvar half = 0; half < 50; half++) begin : g_half
    localparam int LANE = half / 2, BIT = 32 * (half % 2);

    logic loaded, stepped, kept;

    always_comb for (int part = 0; part < 5; part++) if (4 * half >= PART_STARTS[part]) loaded = command.load[part];
    assign stepped = SIXIE != 0 ? result_o[LANE][BIT] : rounded[LANE%5][LANE/5][BIT];
    assign kept = u.step_q ? stepped : u.state_q[LANE][BIT];

    always_comb if (working && (u.step_q || response_o.ready)) begin
      next_state: assert (u.state_d[LANE][BIT] == (response_o.ready ? block_i[LANE][BIT] ^ kept & !loaded : kept));
    end
  end

endmodule
