"""The check of the I-Tables, in each way that a netlist may hold them."""

import pytest

from vivado.results import OUTPUTS, failure, outputs, warnings
from vivado.roms import I_TABLE, ram

LAYOUTS = {
    "RAMB18E1": lambda table: [ram(table)],
    "RAMB18E2": lambda table: [ram(table, kind="RAMB18E2")],
    "one for each port": lambda table: [ram(I_TABLE), ram(table) | {"READ_WIDTH_A": 0}],
    "a byte each": lambda table: [
        ram([word & 255 for word in table]),
        ram([word >> 8 for word in table], 9),
    ],
    "nine bits and seven": lambda table: [
        ram([word & 511 for word in table], 9),
        ram([word >> 9 for word in table], 9),
    ],
    "in the parity bits": lambda table: [ram([word << 2 for word in table])],
    "bits reversed": lambda table: [ram([int(f"{word:016b}"[::-1], 2) for word in table])],
    "RAMB36, wide": lambda table: [ram(table, 36, "RAMB36E1")],
    "RAMB36, upper bank": lambda table: [ram([0] * 1024 + table, 18, "RAMB36E2")],
}
UNKNOWN = {
    "addresses reversed": [ram(I_TABLE[::-1])],
    "top address bits swapped": [
        ram(I_TABLE[:256] + I_TABLE[512:768] + I_TABLE[256:512] + I_TABLE[768:])
    ],
    "inverted": [ram([word ^ 0xFFFF for word in I_TABLE])],
    "split by address": [ram(I_TABLE[:512], 36), ram(I_TABLE[512:], 36)],
    "a byte in LUTs": [ram([word & 255 for word in I_TABLE])],
    "values in binary": [ram(I_TABLE) | {"INIT_00": "256'b1"}],
    "other properties": [{"REF_NAME": "RAMB18E5"}],
    "no block RAM": [],
}


def test_the_model_writes_an_s_box_as_vivado_does():
    row = "256'h007600AB00D700FE002B00670001003000C5006F006B00F2007B0077007C0063"
    assert ram(I_TABLE)["INIT_00"] == row


@pytest.mark.parametrize("layout", LAYOUTS)
def test_right_entries_pass(checkout, layout):
    vivado = checkout.build(table=LAYOUTS[layout](I_TABLE))
    assert vivado.status == 0
    assert "all 1024 entries are right in 32 of 32 I-Tables" in vivado.log


@pytest.mark.parametrize(("address", "bit"), [(0, 15), (600, 8), (1023, 0)])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_wrong_bit_in_one_table_is_an_error(checkout, layout, address, bit):
    table = I_TABLE.copy()
    table[address] ^= 1 << bit
    message = failure(checkout.build(last_table=LAYOUTS[layout](table)))
    assert "wrong entries in 1 of 32 I-Tables" in message
    assert message.endswith("g_table[31].u_table")
    assert outputs(checkout) == set()


@pytest.mark.parametrize(
    "table",
    [I_TABLE[:512] + [0] * 512, I_TABLE[:256] * 4, I_TABLE[:16] + [0] * 240 + I_TABLE[256:]],
    ids=["no inverse", "the S-box throughout", "a loop cut short"],
)
def test_a_miscomputed_table_is_an_error(checkout, table):
    assert "wrong entries in 32 of 32" in failure(checkout.build(table=[ram(table)]))


@pytest.mark.parametrize("layout", UNKNOWN)
def test_an_unknown_layout_is_a_warning(checkout, layout):
    vivado = checkout.build(table=UNKNOWN[layout])
    assert (vivado.status, outputs(checkout)) == (0, OUTPUTS)
    assert "not checked" in warnings(vivado)[-1]
