// Keccak-f[1600] as a ring of rounds that never stalls. Each register in it is a place for one
// message, and all come past one entry. The ring keeps no state at rest: a state that has no block
// to go on with leaves, and comes back as `resumed_i`.
//
// `forecast` describes the place that is at the entry in the next cycle. A command may be given for
// it at once, if the place is free, or if it is finishing and the command is for the same slot; its
// block follows in that next cycle. With `result_valid`, `state_o` is a slot's state and the place
// is freed: a finishing place got no block, or a block has no rounds. Nothing waits, and there are
// no tags. During a wipe `block_i` must come to zero.

module aesha3_keccak_ring
  import aesha3_cores_pkg::*;
  import aesha3_keccak_pkg::*;
#(
    parameter int CORE = CORE_X2
) (
    input  logic             clk_i,
    input  logic             wipe_i,

    input  keccak_request_t  request_i,
    output keccak_response_t response_o,
    input  logic [63:0]      block_i  [25],
    input  logic [63:0]      resumed_i[25],
    output logic [63:0]      state_o  [25]
);

  localparam int ROUNDS = ring_rounds(CORE);
  localparam int STAGES = ring_stages(CORE);
  localparam int PLACES = ROUNDS * STAGES;
  localparam int LAPS = round_count(64) / ROUNDS;

  typedef struct packed {
    logic                    valid;
    logic                    last_lap;
    logic [$clog2(LAPS)-1:0] lap;
    logic [3:0]              slot;
  } token_t;

  token_t tokens[PLACES+1];  // into each register, and out of the last
  token_t arriving, next;
  command_t command_q;
  state_parts_t loads, replace_q, add_q;
  logic entering_q, finishing, unused_bits;

  assign arriving = tokens[PLACES];
  assign next = tokens[PLACES-1];
  assign finishing = arriving.valid && arriving.last_lap;
  assign loads = request_i.valid ? request_i.command.load : '0;
  assign unused_bits = ^{request_i.tag, request_i.result_ready, command_q, next.lap};

  assign response_o = '{
          result_valid: entering_q ? !command_q.permute : finishing,
          forecast: '{free: !next.valid, finishing: next.valid && next.last_lap, slot: next.slot},
          default: '0
      };

  always_ff @(posedge clk_i) begin
    entering_q <= request_i.valid && !wipe_i;
    command_q <= request_i.command;
    // An empty place takes `block_i` too, which spares the power of permuting what was left in it.
    replace_q <= next.valid ? loads : '1;
    add_q <= request_i.valid ? ~loads : '0;
  end

  assign tokens[0].valid = entering_q ? command_q.permute : arriving.valid && !arriving.last_lap;
  assign tokens[0].last_lap = !entering_q && int'(arriving.lap) == LAPS - 2;
  // An empty place counts no laps, so its round constants stand still.
  assign tokens[0].lap = wipe_i ? '0 : entering_q ? (command_q.twelve ? $clog2(LAPS)'(LAPS / 2) : '0) :
      arriving.valid ? arriving.lap + 1'b1 : '0;
  assign tokens[0].slot = entering_q ? command_q.slot : arriving.slot;

  for (genvar place = 0; place < PLACES; place++) begin : g_place
    token_t token_q;

    always_ff @(posedge clk_i) token_q <= wipe_i ? '0 : tokens[place];
    assign tokens[place+1] = token_q;
  end

  for (genvar round = 0; round < ROUNDS; round++) begin : g_round
    logic [63:0] entering[25], chi[25], leaving[25];
    logic [6:0] round_constant_q;
    logic [4:0] number;

    if (round == 0) begin : g_first
      assign entering = state_o;
    end else begin : g_later
      assign entering = g_round[round-1].leaving;
    end

    if (CORE == CORE_DSP) begin : g_dsp
      aesha3_dsp_round u_round (
          .clk_i,
          .state_i(entering),
          .state_o(chi)
      );
    end else begin : g_luts
      aesha3_keccak_round #(
          .STAGES(STAGES)
      ) u_round (
          .clk_i,
          .state_i(entering),
          .state_o(chi)
      );
    end

    assign number = 5'(int'(tokens[(round+1)*STAGES-1].lap) * ROUNDS + round);
    always_ff @(posedge clk_i) round_constant_q <= ROUND_CONSTANTS[number];

    for (genvar lane = 0; lane < 25; lane++) begin : g_lane
      assign leaving[lane] = chi[lane] ^ (lane == 0 ? spread_round_constant(round_constant_q) : '0);
    end
  end

  aesha3_absorb u_absorb (
      .replace_i(replace_q),
      .add_i    (add_q),
      .round_i  (g_round[ROUNDS-1].leaving),
      .state_i  (resumed_i),
      .block_i,
      .state_o
  );

endmodule
