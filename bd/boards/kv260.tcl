# AMD Kria KV260. The board files' preset sets up the PS. The part and the IOPLL are those of
# Kria-PYNQ's base design.

dict set aesha3::boards kv260 {
    like       zcu104
    part       xck26-sfvc784-2LV-c
    board_part xilinx.com:kv260_som:part0:*
    pll_mhz    1000
}
