// GHASH of SP 800-38D: Y = (Y ^ X) * H for each block X, of which bytes past `in_i.bytes` count as
// zero. At rest Y is zero, and only then may GHASH_KEY or GHASH_LOAD come. The digest is offered
// four cycles after GHASH_LAST or GHASH_FINISH; once it is taken, the unit is at rest and ready.
// Every output is a register, and no timing depends on data.
//
// The loop has two registers, the sum and the product. At half rate one value goes round it. At
// full rate it holds the sums of the odd and of the even blocks, each multiplied by H^2 in turn;
// to finish, the newer is multiplied by H and the two are merged.

module aesha3_ghash
  import aesha3_pkg::*;
  import aesha3_cipher_pkg::*;
  import aesha3_ghash_pkg::*;
#(
    parameter bit FULL_RATE = 1'b1  // a block every cycle, or else every second cycle
) (
    input  logic      clk_i,
    input  logic      wipe_i,

    input  logic      in_valid_i,
    output logic      in_ready_o,
    input  ghash_op_e op_i,
    input  beat_t     in_i,
    output logic      digest_valid_o,
    input  logic      digest_ready_i,
    output word_t     digest_o
);

  logic take, absorbs, finishes;
  logic key_q, load_q, absorb_q;  // what to do with `block_q`
  logic [2:0] finish_q;  // the last block, its product, the merge
  logic fresh_q;  // no block yet: the sum is Y and the product is zero
  logic clear_q;  // the product
  logic merge, multiply, add, keep_sum;
  element_t block_q, subkey_q, factor, sum_q, sum_d;
  unreduced_t product;

  assign take = in_valid_i && in_ready_o;
  assign absorbs = take && (op_i == GHASH_ABSORB || op_i == GHASH_LAST);
  assign finishes = take && (op_i == GHASH_FINISH || op_i == GHASH_LAST);
  assign merge = finish_q[2];

  always_ff @(posedge clk_i) begin
    key_q <= take && op_i == GHASH_KEY;
    load_q <= take && op_i == GHASH_LOAD;
    absorb_q <= absorbs;
    finish_q <= {finish_q[1:0], finishes};
    clear_q <= finish_q[1] || wipe_i;
    fresh_q <= merge || fresh_q && !absorb_q;
    digest_valid_o <= merge || digest_valid_o && !digest_ready_i;
    in_ready_o <= !(absorbs && !FULL_RATE || finishes || finish_q != '0
                    || digest_valid_o && !digest_ready_i);

    if (wipe_i) begin
      finish_q <= '0;
      fresh_q <= 1'b1;
      digest_valid_o <= 1'b0;
      in_ready_o <= 1'b0;
    end
  end

  always_ff @(posedge clk_i) begin
    // Zero between blocks, so that finishing adds nothing.
    block_q <= '0;
    if (take && op_i != GHASH_FINISH) begin
      for (int i = 0; i < 16; i++) begin
        if (in_i.bytes == '0 || int'(in_i.bytes) > i) block_q[8*(15-i)+:8] <= in_i.data[8*i+:8];
      end
    end

    if (key_q || wipe_i) subkey_q <= block_q;

    if (digest_valid_o && digest_ready_i || wipe_i) sum_q <= '0;
    else if (load_q || add || merge) sum_q <= sum_d;
  end

  if (FULL_RATE) begin : g_full_rate
    always_ff @(posedge clk_i) begin
      if (finish_q[0] || wipe_i) factor <= subkey_q;
      else if (absorb_q && fresh_q) factor <= square(subkey_q);
    end

    // The next cycle's `fresh_q` is in here, so that this comes straight from a register.
    always_ff @(posedge clk_i) multiply <= (absorbs || finish_q[0]) && (!fresh_q || absorb_q);

    assign add = absorb_q || multiply;
    assign keep_sum = fresh_q || merge;
  end else begin : g_half_rate
    always_ff @(posedge clk_i) multiply <= absorb_q;

    assign factor = subkey_q;
    assign add = absorb_q;
    assign keep_sum = fresh_q;
  end

  aesha3_clmul u_multiplier (
      .clk_i,
      .clear_i   (clear_q),
      .multiply_i(multiply),
      .a_i       (sum_q),
      .b_i       (factor),
      .product_o (product)
  );

  aesha3_ghash_reduce u_reduce (
      .product_i(product),
      .addend_i (block_q ^ (keep_sum ? sum_q : '0)),
      .sum_o    (sum_d)
  );

  assign digest_o = swap_bytes(sum_q);

  logic unused_last;
  assign unused_last = in_i.last;

endmodule
