# TUL PYNQ-Z2. It needs no board files: the memory and peripherals are those of PYNQ's boot design.
#
# Vivado chooses the IO PLL to suit the peripherals. Ethernet's 125 MHz and the flash's 200 MHz
# together hold it at 1000 MHz, as the board boots. SmartConnect is too large for this part.
#
# The DMA is on the coherent port. The PS ties its AxUSER to all ones. The DMA's own AxCACHE, 0011,
# can bypass the L2 cache, so both are tied to write-through with no allocation. The DMA then leaves
# no line behind, and software that invalidates a result, or maps it uncached, is right too.
#
# highest_mhz is the limit of the PS's ports. rated_mhz, where a search ends, is the DMA's.

dict set aesha3::boards pynq-z2 {
    part          xc7z020clg400-1
    processor     processing_system7
    automation    {make_external "FIXED_IO, DDR" Master Disable Slave Disable}
    interconnect  axi_interconnect:2.1
    dsp_slice     DSP48E1
    pll           "IO PLL"
    pll_mhz       1000
    highest_mhz   250
    rated_mhz     150
    register_base 0x40000000
    memory_bits   64
    ddr_segment   S_AXI_ACP/ACP_DDR_LOWOCM
    ddr_bytes     0x20000000
    pins {
        clock   FCLK_CLK0  reset         FCLK_RESET0_N   interrupt IRQ_F2P
        control M_AXI_GP0  control_clock M_AXI_GP0_ACLK
        memory  S_AXI_ACP  memory_clock  S_AXI_ACP_ACLK
    }
    tied_pins {S_AXI_ACP_ARCACHE 1010  S_AXI_ACP_AWCACHE 0110}
    clock_keys {
        request  PCW_FPGA0_PERIPHERAL_FREQMHZ
        source   PCW_FCLK0_PERIPHERAL_CLKSRC
        timed    PCW_ACT_FPGA0_PERIPHERAL_FREQMHZ
        divisor0 PCW_FCLK0_PERIPHERAL_DIVISOR0
        divisor1 PCW_FCLK0_PERIPHERAL_DIVISOR1
    }
    settings {
        PCW_USE_M_AXI_GP0                  1
        PCW_USE_S_AXI_ACP                  1
        PCW_USE_DEFAULT_ACP_USER_VAL       1
        PCW_USE_FABRIC_INTERRUPT           1
        PCW_IRQ_F2P_INTR                   1
        PCW_CRYSTAL_PERIPHERAL_FREQMHZ     50
        PCW_APU_PERIPHERAL_FREQMHZ         650
        PCW_PRESET_BANK0_VOLTAGE           "LVCMOS 3.3V"
        PCW_PRESET_BANK1_VOLTAGE           "LVCMOS 1.8V"
        PCW_UART0_PERIPHERAL_ENABLE        1
        PCW_UART0_UART0_IO                 "MIO 14 .. 15"
        PCW_ENET0_PERIPHERAL_ENABLE        1
        PCW_ENET0_ENET0_IO                 "MIO 16 .. 27"
        PCW_ENET0_GRP_MDIO_ENABLE          1
        PCW_ENET0_GRP_MDIO_IO              "MIO 52 .. 53"
        PCW_QSPI_PERIPHERAL_ENABLE         1
        PCW_QSPI_PERIPHERAL_FREQMHZ        200
        PCW_QSPI_QSPI_IO                   "MIO 1 .. 6"
        PCW_QSPI_GRP_SINGLE_SS_ENABLE      1
        PCW_QSPI_GRP_SINGLE_SS_IO          "MIO 1 .. 6"
        PCW_QSPI_GRP_FBCLK_ENABLE          1
        PCW_QSPI_GRP_FBCLK_IO              "MIO 8"
        PCW_SD0_PERIPHERAL_ENABLE          1
        PCW_SD0_SD0_IO                     "MIO 40 .. 45"
        PCW_SD0_GRP_CD_ENABLE              1
        PCW_SD0_GRP_CD_IO                  "MIO 47"
        PCW_SDIO_PERIPHERAL_FREQMHZ        50
        PCW_USB0_PERIPHERAL_ENABLE         1
        PCW_USB0_USB0_IO                   "MIO 28 .. 39"
        PCW_UIPARAM_DDR_PARTNO             "MT41J256M16 RE-125"
        PCW_UIPARAM_DDR_BUS_WIDTH          "16 Bit"
        PCW_UIPARAM_DDR_FREQ_MHZ           525
        PCW_UIPARAM_DDR_BOARD_DELAY0       0.223
        PCW_UIPARAM_DDR_BOARD_DELAY1       0.212
        PCW_UIPARAM_DDR_BOARD_DELAY2       0.085
        PCW_UIPARAM_DDR_BOARD_DELAY3       0.092
        PCW_UIPARAM_DDR_DQS_TO_CLK_DELAY_0 0.040
        PCW_UIPARAM_DDR_DQS_TO_CLK_DELAY_1 0.058
        PCW_UIPARAM_DDR_DQS_TO_CLK_DELAY_2 -0.009
        PCW_UIPARAM_DDR_DQS_TO_CLK_DELAY_3 -0.033
        PCW_UIPARAM_DDR_TRAIN_WRITE_LEVEL  1
        PCW_UIPARAM_DDR_TRAIN_READ_GATE    1
        PCW_UIPARAM_DDR_TRAIN_DATA_EYE     1
    }
}
