// Says what the issue stage and the finisher are to do with one word of a job. `take_i` moves on to
// the next word.
//
//   mode                block                                 added to its result
//   ECB, CBC decrypt    the word                              nothing, or the word before
//   CTR, GCM            the counter                           the word
//   XTS                 the word and the tweak                the tweak
//   CBC encrypt, MAC    the word and the last result          nothing
//   CFB                 the last ciphertext                   the word
//   OFB                 the last result, without its word     the word
//
// The addend holds the word before, the tweak or the IV. The queue brings back a result with its word
// added, and aesha3_serial_aes recycles one without. The addend makes up the difference.

module aesha3_cipher_plan
  import aesha3_pkg::*;
  import aesha3_cipher_pkg::*;
#(
    parameter bit SERIAL_AES = 1'b1
) (
    input  logic        clk_i,
    input  logic        wipe_i,
    input  logic        take_i,
    input  cipher_job_t job_i,
    input  parts_t      part_i,
    input  logic [23:0] words_left_i,  // of the payload, this one included
    input  logic        ends_sector_i,
    input  beat_t       beat_i,
    output issue_t      issue_o
);

  mode_t mode;
  finish_t finish;
  addend_op_e addend_op;
  logic first_q;  // of its field
  logic payload, iv, far_from_end, has_successor, serial, opens, follows, queues, next_sector;

  always_ff @(posedge clk_i) if (take_i || wipe_i) first_q <= beat_i.last || wipe_i;

  aesha3_any #(18) u_far (.bits_i(words_left_i[23:6]), .any_o(far_from_end));

  assign mode = job_i.mode;
  assign payload = part_i.payload;
  assign iv = part_i.counter;
  assign has_successor = job_i.woven ? far_from_end || words_left_i[5:0] > job_i.chains : !beat_i.last;
  assign serial = SERIAL_AES && mode.feeds_back && !job_i.woven;
  assign opens = mode.feeds_back && !job_i.woven && first_q;  // from the IV in the addend
  assign follows = payload && mode.feeds_back && !opens;
  assign queues = !serial || job_i.segments;
  assign next_sector = payload && mode.tweaks && ends_sector_i && !beat_i.last;

  always_comb begin
    if (iv) addend_op = first_q ? ADDEND_WORD : ADDEND_KEPT;
    else if (next_sector) addend_op = ADDEND_QUEUED;
    else if (mode.tweaks) addend_op = ADDEND_DOUBLE;
    else addend_op = job_i.segments ? ADDEND_KEPT : ADDEND_WORD;

    finish.beat = beat_i;
    finish.beat.last = beat_i.last && !(payload && mode.ghash);
    finish.has_block = !mode.polyval && (part_i.subkey || payload || part_i.mask && !job_i.saves);
    finish.adds_word = payload && (mode.streams || mode.unchains || mode.tweaks);
    finish.adds_digest = part_i.mask;
    finish.gives = payload && !mode.polyval && (beat_i.last || !mode.only_last) || part_i.mask;
    finish.chains_back = payload && mode.feeds_back && has_successor && queues;
    finish.text_is_word = mode.polyval || (payload ? mode.macs_payload : !part_i.subkey);
    finish.taps = payload && job_i.taps;
    finish.hashes = mode.ghash && !part_i.mask;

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
          is_iv: iv,
          loads: iv || part_i.subkey || part_i.mask || payload && !mode.counts,
          uses_word: payload ? !mode.streams : !part_i.subkey,
          uses_addend: payload && (opens || mode.tweaks || mode.streams && (!mode.feeds_back || job_i.segments ||
                                                                             mode.feeds_text == serial)),
          links: follows && !serial && !job_i.segments,
          counts: payload,
          counter: job_i.counter,
          addend_op: addend_op,
          seeds: iv && (job_i.woven || !first_q),
          pops: follows && queues || next_sector,
          shifts: follows && job_i.segments,
          serial: serial,
          recycles: follows && !queues,
          swaps: payload && (mode.unchains || mode.tweaks),
          reverses: payload && mode.polyval
      };

  logic unused;
  assign unused = ^{mode, part_i};

endmodule
