// First-in first-out queue of DEPTH + 1 entries: a RAM and an output register.
// It moves an entry a cycle with a latency of two. Ready, valid and data all come from registers.
// During a wipe any secret in `in_i` must come to zero.

module aesha3_fifo
  import aesha3_pkg::*;
#(
    parameter  type entry_t      = logic,
    parameter  int  DEPTH        = 32,  // a power of two, 2 to 32
    localparam int  ADDRESS_BITS = $clog2(DEPTH)
) (
    input  logic                  clk_i,
    input  wipe_t                 wipe_i,
    input  logic                  in_valid_i,
    output logic                  in_ready_o,
    input  entry_t                in_i,
    output logic                  out_valid_o,
    input  logic                  out_ready_i,
    output entry_t                out_o,
    output logic [ADDRESS_BITS:0] queued_o,    // entries in the RAM, behind the output
    output logic                  waiting_o    // there are any
);

  typedef logic [ADDRESS_BITS-1:0] address_t;

  address_t write_address_q, read_address_q;
  logic [$bits(entry_t)-1:0] oldest;
  logic push, fetch, nearly_empty, nearly_full;

  assign push = in_valid_i && in_ready_o;
  assign fetch = waiting_o && (!out_valid_o || out_ready_i);
  assign queued_o = {!in_ready_o, address_t'(write_address_q - read_address_q)};

  aesha3_fifo_level #(
      .ADDRESS_BITS(ADDRESS_BITS)
  ) u_level (
      .write_address_i(write_address_q),
      .read_address_i (read_address_q),
      .nearly_empty_o (nearly_empty),
      .nearly_full_o  (nearly_full)
  );

  aesha3_ram #(
      .WIDTH       ($bits(entry_t)),
      .ADDRESS_BITS(ADDRESS_BITS)
  ) u_ram (
      .clk_i,
      .wipe_i,
      .write_i        (push),
      .write_address_i(write_address_q),
      .write_data_i   (in_i),
      .read_address_i (read_address_q),
      .read_data_o    (oldest)
  );

  always_ff @(posedge clk_i) begin
    if (push) write_address_q <= write_address_q + 1'b1;
    if (fetch) begin
      read_address_q <= read_address_q + 1'b1;
      out_o <= entry_t'(oldest);
    end
    waiting_o <= push || waiting_o && !(fetch && nearly_empty);
    in_ready_o <= fetch || in_ready_o && !(push && nearly_full);
    out_valid_o <= waiting_o || out_valid_o && !out_ready_i;

    if (wipe_i.active) begin
      write_address_q <= '0;
      read_address_q <= '0;
      in_ready_o <= 1'b1;
      waiting_o <= 1'b0;
      out_valid_o <= 1'b0;
      out_o <= '0;
    end
  end

endmodule
