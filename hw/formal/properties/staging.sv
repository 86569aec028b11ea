// Each lane of a block that the stager offers is what its job wrote there, added to the last context,
// the outer context or zero, as its command implies. One bit stands for a lane, and a few lanes for all:
// the two that a word can straddle, the last of a rate, and the last of the state.

module staging_proof
  import aesha3_pkg::*;
  import aesha3_keccak_pkg::*;
  import aesha3_sponge_pkg::*;
#(
    parameter int BYTES = 8
) (
    input logic                   clk_i, reset_i, job_valid_i, word_valid_i, word_last_i, block_ready_i,
    input hash_job_t              job_i,
    input logic [8*BYTES-1:0]     word_i,
    input logic [$clog2(BYTES):0] word_count_i
);

  localparam int LANES[4] = '{0, 1, 8, 24};
  localparam int BIT = 8;  // padding never touches it

  wipe_t wipe_i;
  command_t command_o;
  logic [63:0] block_o[25];
  logic working, job_ready_o, word_ready_o, block_valid_o;

  long_wipe u_wipe (.clk_i, .reset_i, .wipe_o(wipe_i), .working_o(working));
  aesha3_sponge_stager #(.BYTES(BYTES)) u (.*, .read_out_o());

  hash_job_t job_q;
  logic has_context_q, has_outer_q, open_q, storing_q, restored_q, after_result_q, was_wiping_q;
  logic takes_job, takes_word, to_outer, on_context, on_outer, squeezes;

  assign takes_job = job_valid_i && job_ready_o;
  assign takes_word = word_valid_i && word_ready_o;
  assign to_outer = job_q.looped && job_q.outer;
  assign on_context = command_o.load == '1 && restored_q;
  assign on_outer = command_o.load != '1 && command_o.load != '0;
  assign squeezes = after_result_q && command_o.load != '1;

  always_ff @(posedge clk_i) begin
    if (takes_word && storing_q && u.place_q == 24) begin
      storing_q <= 1'b0;
      if (to_outer) has_outer_q <= 1'b1;
      else has_context_q <= 1'b1;
    end
    if (takes_job) {job_q, storing_q, open_q} <= {job_i, job_i.brings, !job_i.closes && !job_i.looped};
    was_wiping_q <= wipe_i.active;
    if (u.emits) restored_q <= job_q.restores;
    if (block_valid_o && block_ready_i) after_result_q <= command_o.emit;
    if (wipe_i.active) {has_context_q, has_outer_q, open_q, storing_q, after_result_q} <= '0;
  end

  // What the header check, the decoder and the byte packer see to.
  always_comb if (working) begin
    assume (rate_lanes(job_i.rate, 64) != 0);
    assume (!job_i.continues || open_q && job_i.rate == job_q.rate && !job_i.restores && !job_i.brings);
    assume (job_i.brings ? job_i.restores || job_i.looped : !job_i.looped && (has_context_q || !job_i.restores));
    assume (job_i.closes || !job_i.pads && !job_i.outer && job_i.output_length == 0 || job_i.looped);
    assume (!job_i.outer || job_i.saves || job_i.looped || has_outer_q);
    assume (word_last_i ? !storing_q && word_count_i <= BYTES : word_count_i == BYTES);
  end

  always_comb if (working && block_valid_o) begin
    result_has_rounds: assert (command_o.permute || !command_o.emit);
    squeeze_has_rounds: assert (!squeezes || command_o.permute && command_o.load == '0);

    starts_from_a_context: cover (on_context);
    hashes_a_digest: cover (on_outer);
    squeezes_on: cover (squeezes);
  end

  for (genvar i = 0; i < $size(LANES); i++) begin : g_lane
    localparam int LANE = LANES[i];

    logic context_q, outer_q, filling_q, offered_q, lower, upper, given, zero;

    assign lower = takes_word && u.place_q == LANE;
    assign upper = takes_word && BYTES == 16 && u.place_q == LANE - 1 && !u.at_last_lane;
    assign given = lower ? word_i[BIT] : word_i[8*BYTES-64+BIT];
    assign zero = u.u_buffer.g_lane[LANE].u_ram.words_q[ENTRY_ZEROS][BIT];

    always_ff @(posedge clk_i) begin
      if ((lower || upper) && storing_q && to_outer) outer_q <= given;
      if ((lower || upper) && storing_q && !to_outer) context_q <= given;
      if ((lower || upper) && !storing_q) filling_q <= given;
      if (u.emits) begin
        offered_q <= lower || upper ? given : filling_q;
        filling_q <= LANE == 0 && takes_word && u.runs_over && word_i[8*BYTES-64+BIT];
      end
      if (wipe_i.active) filling_q <= 1'b0;
    end

    always_comb if (working) begin
      if (was_wiping_q) assume (!zero);  // the wipe test shows it

      if (block_valid_o) begin
        lane: assert (block_o[LANE][BIT] == (offered_q ^ (on_context && context_q || on_outer && outer_q)));
        squeeze_is_zero: assert (!squeezes || !block_o[LANE][BIT]);
      end
    end
  end

endmodule
