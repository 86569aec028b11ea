// Says what the issue stage and the finisher are to do with one word of a job. No registers.

module aesha3_cipher_plan
  import aesha3_pkg::*;
  import aesha3_cipher_pkg::*;
(
    input  cipher_job_t job_i,
    input  parts_t      part_i,
    input  logic [23:0] words_left_i,  // of the payload, this one included
    input  beat_t       beat_i,
    output issue_t      issue_o
);

  mode_t mode;
  finish_t finish;
  logic payload, far_from_end, has_successor;

  aesha3_any #(18) u_far (.bits_i(words_left_i[23:6]), .any_o(far_from_end));

  assign mode = job_i.mode;
  assign payload = part_i.payload;
  assign has_successor = far_from_end || words_left_i[5:0] > job_i.chains;

  always_comb begin
    finish.beat = beat_i;
    finish.beat.last = beat_i.last && !(payload && mode.gcm);
    finish.has_block = part_i.subkey || payload || part_i.mask && !job_i.saves;
    finish.adds_word = payload && (mode.counts || mode.unchains);
    finish.adds_digest = part_i.mask;
    finish.gives = payload || part_i.mask;
    finish.chains_back = payload && mode.chains && has_successor;
    finish.text_is_word = payload ? mode.macs_payload : !part_i.subkey;
    finish.taps = payload && job_i.taps;
    finish.hashes = mode.gcm && !part_i.mask;

    finish.op = GHASH_ABSORB;
    if (part_i.subkey) finish.op = GHASH_KEY;
    if (part_i.saved) finish.op = GHASH_LOAD;
    if (part_i.lengths) finish.op = job_i.saves ? GHASH_FINISH : GHASH_LAST;
  end

  assign issue_o = '{
          finish: finish,
          is_key: part_i.key,
          key_size: job_i.key_size,
          decrypt: mode.inverse,
          is_iv: part_i.counter,
          loads: part_i.counter || part_i.mask || payload && !mode.counts,
          clears: part_i.subkey,
          counts: payload,
          counter: job_i.counter,
          seeds: part_i.counter && mode.chains,
          links: payload && mode.chains,
          swaps: payload && mode.unchains
      };

  logic unused;
  assign unused = ^{mode, part_i};

endmodule
