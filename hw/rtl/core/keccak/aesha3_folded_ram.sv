// Two pages of a folded state in distributed RAM: one is written while the other is read.
//
// The addresses finish rho. A lane comes in rotated within its fold, and each of its bits belongs
// 0 to 3 folds further on; there is a bank for each distance.
// During a wipe `write_data_i` must be zero. Without `read_i` the read goes to words that only a
// wipe writes, which gives zero with no gate.

module aesha3_folded_ram
  import aesha3_pkg::*;
  import aesha3_keccak_pkg::*;
(
    input  logic        clk_i,
    input  wipe_t       wipe_i,
    input  logic        page_i,  // the one that is read
    input  logic [ 1:0] fold_i,
    input  logic        write_i,
    input  logic [15:0] write_data_i[25],
    input  logic        read_i,
    output logic [15:0] read_data_o [25]
);

  // How many of a lane's bits are in a bank. The low bits have wrapped, and go a fold further.
  function automatic int share(int bank, int lane);
    int offset;
    offset = rho_offset(pi_source(lane % 5, lane / 5)) % 64;
    if (bank == offset / 16) return 16 - offset % 16;
    return bank == (offset / 16 + 1) % 4 ? offset % 16 : 0;
  endfunction

  function automatic int bits_before(int bank, int lane);
    int bits;
    bits = 0;
    for (int earlier = 0; earlier < lane; earlier++) bits += share(bank, earlier);
    return bits;
  endfunction

  for (genvar bank = 0; bank < 4; bank++) begin : g_bank
    localparam int WIDTH = bits_before(bank, 25);

    logic [WIDTH-1:0] write_data, read_data;

    for (genvar lane = 0; lane < 25; lane++) begin : g_lane
      localparam int BITS = share(bank, lane);
      if (BITS > 0) begin : g_share
        localparam int OFFSET = rho_offset(pi_source(lane % 5, lane / 5)) % 64;
        localparam int LOW = bank == OFFSET / 16 ? OFFSET % 16 : 0;
        localparam int PLACE = bits_before(bank, lane);

        assign write_data[PLACE+:BITS] = write_data_i[lane][LOW+:BITS];
        assign read_data_o[lane][LOW+:BITS] = read_data[PLACE+:BITS];
      end
    end

    aesha3_ram #(
        .WIDTH(WIDTH)
    ) u_ram (
        .clk_i,
        .wipe_i,
        .write_i,
        .write_address_i({2'b00, !page_i, fold_i + 2'(bank)}),
        .write_data_i   (write_data),
        .read_address_i ({1'b0, !read_i, page_i, fold_i}),
        .read_data_o    (read_data)
    );
  end

endmodule
