# Avnet Ultra96-V2. The part and the IOPLL are those of Ultra96-PYNQ's boot design. The board
# files' vendor is avnet.com, or em.avnet.com in older ones.

dict set aesha3::boards ultra96 {
    like       zcu104
    part       xczu3eg-sbva484-1-i
    board_part *avnet.com:ultra96v2:part0:*
    pll_mhz    1500
}
