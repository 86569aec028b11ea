"""The stand-in is only worth what it refuses."""

import pytest

DESIGN, Z2, ZCU104 = "bd/design.tcl", "bd/boards/pynq-z2.tcl", "bd/boards/zcu104.tcl"
PACKAGE = "ip_repo/package.tcl"


def refusal(checkout, file, old, new):
    checkout.edit(file, old, new)
    vivado = checkout.build(profile="zcu104" if file == ZCU104 else "pynq-z2")
    assert vivado.status == 1
    assert checkout.files("*.bit") == set()
    return vivado.log.splitlines()[-1]


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (DESIGN, "save_bd_design", "store_bd_design", "unknown command"),
        (DESIGN, "-top -import", "-top -imports", "unknown option -imports"),
        (DESIGN, "    validate_bd_design\n", "", "not validated"),
        (DESIGN, "ip:axi_dma", "ip:axi_dmac", "unknown IP"),
        (DESIGN, "ip:proc_sys_reset", "ip:proc_sys_reset:4.0", "unknown IP"),
        (DESIGN, "    update_ip_catalog\n", "", "unknown IP aesha3"),
        (DESIGN, "aesha3_0/aclk", "aesha3_0/clk", "no pin aesha3_0/clk"),
        (DESIGN, " axi_dma_0/m_axi_s2mm_aclk", "", "unconnected clock axi_dma_0/m_axi_s2mm_aclk"),
        (DESIGN, "aesha3_0/aresetn ", "", "unconnected reset aesha3_0/aresetn"),
        (DESIGN, "connect_pins aesha3_0/irq", "# ", "unconnected interrupt"),
        (DESIGN, " {C_IRQ_CONNECTION 1}", "", "no pin axi_intc_0/irq"),
        (DESIGN, "connect_bus aesha3_0/m_axis", "# ", "unconnected interface"),
        (DESIGN, "$reset aesha3_0", "$ps(clock) aesha3_0", "cannot drive aesha3_0/aresetn"),
        (DESIGN, "reset/peripheral_aresetn", "$ps(reset)", "is asynchronous"),
        (DESIGN, "mm2s_tdata_width $stream_bits", "mm2s_tdata_width 32", "stream widths differ"),
        (DESIGN, "$base + 0x10000", "$base", "overlaps"),
        (DESIGN, "$base + 0x10000", "$base + 0x1000", "misaligned"),
        (DESIGN, " axi_dma_0/Data_S2MM", "", "has no address"),
        (DESIGN, "aesha3:1.0 $parameters", "aesha3:1.0 {AES_LANES 11}", "out of range"),
        (DESIGN, "aesha3:1.0 $parameters", "aesha3:1.0 {LANES 1}", "no CONFIG.LANES"),
        (Z2, "0x40000000", "0xA0000000", "outside the port's window"),
        (Z2, "PCW_ENET0_PERIPHERAL_ENABLE        1", "", "the booted PLL would give 76.92"),
        (Z2, "PCW_QSPI_PERIPHERAL_ENABLE         1", "", "the booted PLL would give 76.92"),
        (Z2, "ARCACHE 1010", "ARCACHE 10", "cannot drive ps/S_AXI_ACP_ARCACHE"),
        (Z2, "ACP/ACP_DDR", "HP0/HP0_DDR", "no address segment"),
        (Z2, "PCW_USE_M_AXI_GP0 ", "PCW_FCLK0_PERIPHERAL_DIVISOR0 ", "is derived"),
        (ZCU104, "PSU__USE__M_AXI_GP1      0", "", "unconnected clock ps/maxihpm1_fpd_aclk"),
        (PACKAGE, "{s_axi s_axis m_axis} {", "{s_axi s_axis} {", "no associated clock"),
        (
            PACKAGE,
            "add_files -norecurse $sources",
            "add_files [lindex $sources 1]",
            "left aesha3.sv",
        ),
        (PACKAGE, "top aesha3_ip", "top aesha3_regs", "one Verilog module"),
        ("ip_repo/aesha3_ip.v", "wire aclk", "wire tick", "did not infer the interface aclk"),
        ("ip_repo/aesha3_ip.v", "// 0 to 10: ", "// ", "needs a comment"),
        ("bd/files.tcl", "return $sections", "return [lmap x $sections {set x}]", "lmap"),
    ],
)
def test_a_mistake_is_caught(checkout, file, old, new, message):
    assert message in refusal(checkout, file, old, new)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (DESIGN, "c_mm2s_burst_size", "c_mm2s_burst_length", "no CONFIG.c_mm2s_burst_length"),
        (Z2, "DDR_PARTNO", "DDR_PART_NO", "no CONFIG.PCW_UIPARAM_DDR_PART_NO"),
        (ZCU104, "PSU__USE__IRQ0", "PSU_USE_IRQ0", "no CONFIG.PSU_USE_IRQ0"),
        (ZCU104, "pl_resetn0", "pl_reset0", "zynq_ultra_ps_e has no pl_reset0"),
        (ZCU104, "SAXIGP2/HP0", "SAXIGP0/HP0", "zynq_ultra_ps_e has no SAXIGP0/HP0_DDR_LOW"),
    ],
)
def test_a_name_that_no_real_design_has_is_caught(checkout, file, old, new, message):
    if not checkout.names:
        pytest.skip("no vivado-names.json in the test data; set AESHA3_TEST_DATA to its folder")
    assert message in refusal(checkout, file, old, new)
