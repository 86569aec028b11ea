# AMD ZCU104. The board files' preset sets up the PS; it also turns on a second control port,
# which would need a clock. SAXIGP2 is HP0. The PS's ports set both limits on the clock.

dict set aesha3::boards zcu104 {
    part          xczu7ev-ffvc1156-2-e
    board_part    xilinx.com:zcu104:part0:*
    processor     zynq_ultra_ps_e
    automation    {apply_board_preset 1}
    interconnect  smartconnect
    dsp_slice     DSP48E2
    pll           IOPLL
    pll_mhz       1500
    highest_mhz   333
    rated_mhz     333
    register_base 0xA0000000
    memory_bits   128
    ddr_segment   SAXIGP2/HP0_DDR_LOW
    ddr_bytes     0x80000000
    pins {
        clock   pl_clk0         reset         pl_resetn0         interrupt pl_ps_irq0
        control M_AXI_HPM0_FPD  control_clock maxihpm0_fpd_aclk
        memory  S_AXI_HP0_FPD   memory_clock  saxihp0_fpd_aclk
    }
    tied_pins {}
    clock_keys {
        request  PSU__CRL_APB__PL0_REF_CTRL__FREQMHZ
        source   PSU__CRL_APB__PL0_REF_CTRL__SRCSEL
        timed    PSU__CRL_APB__PL0_REF_CTRL__ACT_FREQMHZ
        divisor0 PSU__CRL_APB__PL0_REF_CTRL__DIVISOR0
        divisor1 PSU__CRL_APB__PL0_REF_CTRL__DIVISOR1
    }
    settings {
        PSU__USE__M_AXI_GP0      1
        PSU__USE__M_AXI_GP1      0
        PSU__USE__M_AXI_GP2      0
        PSU__MAXIGP0__DATA_WIDTH 128
        PSU__USE__S_AXI_GP2      1
        PSU__SAXIGP2__DATA_WIDTH 128
        PSU__USE__IRQ0           1
    }
}
