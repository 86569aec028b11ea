"""The table of proofs. docs/proofs.md says what each one means."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto

Edit = tuple[str, str, str]
"""A file, a text that it contains once, and what replaces that text."""


class Method(Enum):
    PDR = auto()  # property-directed reachability
    MERGE = auto()  # the same, after merging signals that are proved equal
    INDUCTION = auto()  # over four cycles at most, with its base case
    SAT = auto()  # for logic with no registers
    BDD = auto()  # the same, if it is mostly XORs
    CONE = auto()  # no path in the netlist from `secrets` to any output but `outlets`


@dataclass(frozen=True)
class Proof:
    name: str
    top: str
    files: tuple[str, ...]  # in properties/
    bugs: dict[str, Edit]
    method: Method = Method.PDR
    parameters: dict[str, int] = field(default_factory=dict)
    abstract: tuple[str, ...] = ()  # modules whose outputs may be anything in any cycle
    edits: tuple[Edit, ...] = ()
    secrets: tuple[str, ...] = ()
    outlets: tuple[str, ...] = ()
    quick: bool = True


def sweep(proof: Proof, parameter: str, *values: int) -> list[Proof]:
    """Return the proof once for each value. Only the first can be a quick one."""
    return [
        replace(
            proof,
            name=f"{proof.name}-{value}",
            parameters={**proof.parameters, parameter: value},
            quick=proof.quick and value == values[0],
        )
        for value in values
    ]


def edit(module: str, old: str, new: str) -> Edit:
    return f"aesha3_{module}.sv", old, new


ENGINES = ("aesha3_cipher_engine", "aesha3_tap", "aesha3_sponge_engine", "aesha3_core")
ARITHMETIC = tuple(
    f"aesha3_{name}"
    for name in (
        "ram", "mux4", "counter_block", "i_table", "aes_entry", "aes_mix", "unified_xor", "parity",
        "sixie", "absorb", "split_theta", "split_chi", "keccak_round",
    )
)  # fmt: skip


def shell(name: str, bugs: dict[str, Edit]) -> Proof:
    """Return a proof on the real top level, with the engines and the RAMs' contents left free."""
    files = ("first_reset.sv", f"{name}.sv")
    return Proof(name, "aesha3_top", files, bugs, abstract=(*ENGINES, "aesha3_ram"))


AXI_LITE = shell(
    "axi_lite",
    {"RESET is never answered": edit("control", "wr_ack = reset_taken_q", "wr_ack = 1'b0")},
)
STREAM_IN = shell(
    "stream_in",
    {"TREADY with no room": edit("inlet", "stream_ready_o = room &&", "stream_ready_o =")},
)
STREAM_OUT = shell(
    "stream_out",
    {"a beat does not wait": edit("outlet", "stream_valid_o && stream_ready_i", "stream_valid_o")},
)
TLAST = shell(
    "tlast",
    {
        "TLAST after every job": edit("framer", "beat.last && ticket.ends_batch", "beat.last"),
        "no TLAST on a refusal": edit("parser", "reports || job_o.last", "job_o.last"),
    },
)
WINDOW = shell(
    "window",
    {"shows the stream's results": edit("outlet", "data_o = window_valid ?", "data_o = valid ?")},
)
SOFT_RESET = Proof(
    "soft_reset",
    "aesha3_top",
    ("soft_reset.sv",),
    {"a squeeze goes on": edit("sponge_stager", "state_q <= IDLE;", "")},
    abstract=ARITHMETIC,
)
FIFO = Proof(
    "fifo",
    "fifo_proof",
    ("first_reset.sv", "fifo.sv"),
    {"writes when full": edit("fifo", ".write_i        (push)", ".write_i (in_valid_i)")},
    method=Method.INDUCTION,
)
PACKER = Proof(
    "packer",
    "packer_proof",
    ("first_reset.sv", "packer.sv"),
    {"takes a piece during a spill": edit("byte_packer", "advance && !spill_q", "advance")},
    method=Method.INDUCTION,
)
HEADERS_ONLY = Proof(
    "headers_only",
    "headers_only_proof",
    ("first_reset.sv", "headers_only.sv"),
    {
        "judges every word": edit(
            "parser", "opened_q <= take_header;", "opened_q <= take_header; fault_o <= fault;"
        ),
        "gives data as a header": edit(
            "parser", "hash_header_o =", "hash_header_o = take_field ||"
        ),
    },
    method=Method.MERGE,
)
TAP_HEADERS_ONLY = Proof(
    "headers_only-tap",
    "tap_headers_only_proof",
    ("first_reset.sv", "tap_headers_only.sv"),
    {
        "decodes every entry": edit("tap", "(item_valid && item.is_header)", "(item_valid)"),
        "queues data as a header": edit("tap", "is_header: header_valid_i", "is_header: 1'b1"),
    },
    method=Method.INDUCTION,
    abstract=("aesha3_ram",),
)
NO_PATH = Proof(
    "no_path",
    "aesha3_top",
    (),
    {
        "a key bit delays the key": edit(
            "key_scheduler", "key_ready_o = (", "key_ready_o = !history_q[3][0] && ("
        )
    },
    method=Method.CONE,
    # The two ways that are meant to exist. The `headers_only` proofs and `window` cover them.
    edits=(
        edit("parser", "assign header = word_i;", ""),
        edit("tap", "assign header = item.beat.data;", ""),  # the same headers, queued
        edit("top", ".window_data_i (window_out)", ".window_data_i ()"),
    ),
    secrets=("s_axis_tdata", "window_in"),
    outlets=("m_axis_tdata",),
    quick=False,
)
SLOTS = Proof(
    "slots",
    "slots_proof",
    ("first_reset.sv", "slots.sv"),
    {
        "a running slot starts again": edit("slot_scheduler", " & ~running_q", ""),
        "a full queue takes a block": edit("slot_scheduler", " && !full_q[held_slot]", ""),
    },
    method=Method.INDUCTION,
    abstract=("aesha3_keccak_round", "aesha3_absorb"),
)
KECCAK_ROUND = Proof(
    "round",
    "round_proof",
    ("fips202.sv", "round.sv"),
    {"rho is off by one": edit("tables_pkg", "9'h12c", "9'h12d")},
    method=Method.SAT,
)
I_TABLE = Proof(
    "i_table",
    "i_table_proof",
    ("fips197.sv", "i_table.sv"),
    {"one wrong entry": edit("tables_pkg", "16'h5301", "16'h5303")},
    method=Method.INDUCTION,
)
COLUMN = Proof(
    "column",
    "column_proof",
    ("fips197.sv", "column.sv"),
    {"q from the wrong row": edit("aes_pkg", "rotate_rows(q, 3)", "rotate_rows(q, 1)")},
    method=Method.BDD,
)

PROOFS = [
    NO_PATH,  # the longest, so that the others run beside it
    AXI_LITE,
    *sweep(STREAM_IN, "STREAM_BITS", 64, 32, 128),
    *sweep(STREAM_OUT, "STREAM_BITS", 64, 32, 128),
    *sweep(TLAST, "STREAM_BITS", 64, 32, 128),
    WINDOW,
    *sweep(SOFT_RESET, "AES_LANES", 4, 10),
    replace(SOFT_RESET, name="soft_reset-ring", parameters={"HASH_CORE": 5}, quick=False),
    replace(SOFT_RESET, name="soft_reset-base", parameters={"HASH_CORE": 9}, quick=False),
    replace(
        SOFT_RESET,
        name="soft_reset-groestl",
        parameters={"HASH_CORE": 10},
        bugs={
            "a result stays": edit("groestl", "      result_valid_o <= 1'b0;\n    end", "    end")
        },
        quick=False,
    ),
    *sweep(SLOTS, "CORE", 5, 1, 2, 3, 4),
    FIFO,
    *sweep(PACKER, "BYTES", 8, 16, 2),
    *sweep(HEADERS_ONLY, "HASH_CORE", 0, 5, 10),
    TAP_HEADERS_ONLY,
    *sweep(KECCAK_ROUND, "SIXIE", 1, 0),
    I_TABLE,
    COLUMN,
]
