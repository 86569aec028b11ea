# AMD Kria KV260. The board files' preset sets up the PS. The part is that of Kria-PYNQ's base
# design. That design and U-Boot's start-up code for the K26 both set the IOPLL to 33.33 MHz * 60 / 2.

dict set aesha3::boards kv260 {
    like       zcu104
    part       xck26-sfvc784-2LV-c
    board_part xilinx.com:kv260_som:part0:*
    pll_mhz    1000
}
