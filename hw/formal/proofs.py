"""The table of proofs. docs/proofs.md says what each one means."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto

Edit = tuple[str, str, str]
"""A file, a text that it contains once however it is spaced, and what replaces that text."""


class Method(Enum):
    PDR = auto()  # property-directed reachability
    INDUCTION = auto()  # over four cycles at most, with its base case
    MERGE = auto()  # the same, after merging signals that are proved equal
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
    starts_at_zero: bool = False  # every register, so that two copies start alike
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


def assertions_of(*modules: str) -> tuple[Edit, ...]:
    """Return the edits that bring back the assertions that these modules hide from synthesis."""
    hidden, shown = "`ifndef SYNTHESIS", "`ifdef SYNTHESIS"
    checker = edit("assert", f"{hidden} logic", f"{shown}\nlogic")
    return checker, *(edit(module, hidden, shown) for module in modules)


ENGINES = ("aesha3_cipher", "aesha3_hash", "aesha3_core")
ARITHMETIC = tuple(
    f"aesha3_{name}"
    for name in (
        "ram", "mux4", "counter_block", "i_table", "aes_entry", "aes_mix", "unified_xor", "parity",
        "sixie", "absorb", "split_theta", "split_chi", "keccak_round", "wired_round", "sbox",
    )
)  # fmt: skip
LONG_WIPE = ("first_reset.sv", "long_wipe.sv")


def shell(name: str, bugs: dict[str, Edit], *helpers: str) -> Proof:
    """Return a proof on the real top level, with the engines and the RAMs' contents left free."""
    files = ("first_reset.sv", *helpers, f"{name}.sv")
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
    {"a beat does not wait": edit("outlet", "stream_ready_i && ends_word", "ends_word")},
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
    "window_traffic.sv",
)
SELF_WIPE = shell(
    "self_wipe",
    {
        "wipes an open batch": edit("control", "holding_q || in_batch_q;", "holding_q;"),
        "never starts": edit("wiper", "used_q <= used_q || busy_i;", "used_q <= busy_i;"),
        "clears the fault": edit("top", ".reset_i(resetting)", ".reset_i(wipe.active)"),
        "shows in STATUS": edit("control", "next = resetting_o;", "next = wipe_o.active;"),
    },
)
SELF_WIPE_BYTES = replace(
    shell(
        "self_wipe_bytes",
        {
            "a byte enters as it starts": edit("inlet", "&& !closed_i", "&& !wipe_i.active"),
            "overlooks an owed result": edit("bus", "|| result_owed_i ||", "||"),
            "drops a window write": edit("control", "&& (!closed_o || resetting_o)", ""),
        },
        "window_traffic.sv",
    ),
    method=Method.INDUCTION,
)
WIPER = Proof(
    "wiper",
    "wiper_proof",
    ("first_reset.sv", "wiper.sv"),
    {"a byte stops the wipe": edit("wiper", "cycle_q == '1", "cycle_q == '1 || busy_i")},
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
SKID = Proof(
    "skid",
    "skid_proof",
    ("first_reset.sv", "skid.sv"),
    {
        "overwrites the spare entry": edit(
            "skid", "if (in_ready_o && in_valid_i)", "if (in_valid_i)"
        )
    },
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
        "judges every word": edit("header_check", "if (take_i) begin", "begin"),
        "decodes every word": edit("decode", "if (take_i) job_o", "job_o"),
    },
    method=Method.MERGE,
    starts_at_zero=True,
)
NO_PATH = Proof(
    "no_path",
    "aesha3_top",
    (),
    {
        "a key bit delays the key": edit(
            "key_scheduler",
            "key_ready_o = loading_q",
            "key_ready_o = !history_q[3][0] && loading_q",
        )
    },
    method=Method.CONE,
    edits=(
        # The two ways that are meant to exist. `headers_only` and `window` cover them.
        edit("parser", "assign header = word_i;", ""),
        edit("bus", ".window_data_i (window_out)", ".window_data_i ()"),
        # A word written to the window is as secret as a beat.
        edit("bus", ".window_data_o (window_in)", ".window_data_o ()"),
        edit("bus", "endmodule", "assign window_in = s_axis_tdata[31:0]; endmodule"),
    ),
    secrets=("s_axis_tdata",),
    outlets=("m_axis_tdata",),
    quick=False,
)
SLOTS = Proof(
    "slots",
    "slots_proof",
    ("first_reset.sv", "slots.sv"),
    {
        "a running slot starts again": edit("slot_scheduler", "& ~running_q", ""),
        "a full queue takes a block": edit("slot_scheduler", "& ~full_q", ""),
        "a result is loaded over": edit("slot_scheduler", "heads[slot].load[0]", "1'b0"),
    },
    method=Method.INDUCTION,
    abstract=("aesha3_keccak_round", "aesha3_absorb"),
)
ASSERTS_PARSER = Proof(
    "asserts-parser",
    "aesha3_top",
    ("first_reset.sv", "asserts_parser.sv"),
    {
        "room for a ticket is taken away": edit(
            "top", "ready_i(ticket_ready)", "ready_i(ticket_ready && !result_valid)"
        ),
        "an answer with no request": edit("control", "wr_ack = reset_taken_q", "wr_ack = done_q"),
    },
    abstract=("aesha3_cipher", "aesha3_sponge_engine", "aesha3_core", "aesha3_ram"),
    edits=assertions_of("parser", "regs"),
)
ASSERTS_AES = Proof(
    "asserts-aes",
    "asserts_aes_proof",
    (*LONG_WIPE, "asserts_aes.sv"),
    {
        "a key overtakes a block": edit(
            "cipher_issue", "in_i.is_key && !for_lanes_q", "in_i.is_key"
        ),
    },
    method=Method.INDUCTION,
    abstract=ARITHMETIC,
    edits=assertions_of("aes"),
)
ASSERTS_KECCAK = Proof(
    "asserts-keccak",
    "asserts_keccak_proof",
    ("first_reset.sv", "asserts_keccak.sv"),
    {"a result does not wait": edit("keccak_turn", "&& !request_i.result_ready", "&& 1'b0")},
    abstract=ARITHMETIC,
    edits=assertions_of("keccak"),
)
KECCAK_ROUND = Proof(
    "round",
    "round_proof",
    ("fips202.sv", "round.sv"),
    {"rho is off by one": edit("tables_pkg", "9'h12c", "9'h12d")},
    method=Method.SAT,
)
DOUBLE_ROUND = Proof(
    "double_round",
    "double_round_proof",
    ("fips202.sv", "double_round.sv"),
    {"one constant serves twice": edit("keccak", "iota[CHAINED-1]", "iota[0]")},
    method=Method.MERGE,
    quick=False,
)
PERMUTATION = Proof(
    "permutation",
    "permutation_proof",
    (*LONG_WIPE, "fips202.sv", "permutation.sv"),
    {
        "twelve rounds start wrong": edit("keccak", "CONSTANTS[12+i]", "CONSTANTS[i]"),
        "a digest is cut short": edit("keccak_pkg", "half < 7 ?", "half < 6 ?"),
    },
    abstract=("aesha3_parity", "aesha3_sixie", "aesha3_wired_round"),
)
STAGING = Proof(
    "staging",
    "staging_proof",
    (*LONG_WIPE, "staging.sv"),
    {
        "a lane outlives its block": edit("sponge_buffer", "(next_i || shown_q", "(shown_q"),
        "the outer context is the last": edit(
            "sponge_buffer", "open_i && target_i == ENTRY_CONTEXT", "open_i && target_i != '0"
        ),
    },
)
SERIAL = Proof(
    "serial",
    "serial_proof",
    (*LONG_WIPE, "fips197.sv", "serial.sv"),
    {
        "the last round mixes": edit("serial_aes", "shifted ^ key_q", "mixed ^ key_q"),
        "a new message takes in the last": edit("serial_aes", "_q && recycles_i)", "_q)"),
    },
    method=Method.INDUCTION,
    abstract=("aesha3_sbox", "aesha3_ram"),
)
SBOX = Proof(
    "sbox",
    "sbox_proof",
    ("fips197.sv", "sbox.sv"),
    {"the inverse's entries": edit("sbox", "I_TABLE[i]", "I_TABLE[i+768]")},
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
    WIPER,
    SELF_WIPE,
    *sweep(SELF_WIPE_BYTES, "STREAM_BITS", 64),
    *sweep(replace(SELF_WIPE_BYTES, bugs={}, quick=False), "STREAM_BITS", 32, 128),
    *sweep(SOFT_RESET, "AES_LANES", 4, 10),
    replace(SOFT_RESET, name="soft_reset-ring", parameters={"HASH_CORE": 5}, quick=False),
    replace(SOFT_RESET, name="soft_reset-base", parameters={"HASH_CORE": 9}, quick=False),
    replace(
        SOFT_RESET,
        name="soft_reset-groestl",
        parameters={"HASH_CORE": 10},
        bugs={"a result stays": edit("groestl", "result_valid_q <= 1'b0; end", "end")},
        quick=False,
    ),
    replace(
        SOFT_RESET,
        name="soft_reset-fast",
        parameters={"HASH_CORE": 11, "FAST_KEYS": 1},
        bugs={"serial AES runs on": edit("serial_aes", "{ready_o, running_o,", "{ready_o,")},
        quick=False,
    ),
    *sweep(STAGING, "BYTES", 16, 8),
    *sweep(SLOTS, "CORE", 5, 1, 2, 3, 4),
    *sweep(FIFO, "WORDS", 32, 2),
    SKID,
    *sweep(PACKER, "BYTES", 8, 16, 2),
    *sweep(HEADERS_ONLY, "HASH_CORE", 0, 5, 10),
    ASSERTS_PARSER,
    *sweep(ASSERTS_AES, "FAST_KEYS", 0),
    replace(
        ASSERTS_AES,
        name="asserts-aes-1",
        parameters={"FAST_KEYS": 1},
        bugs={"unlike blocks meet": edit("aes", "drained_q <= life_q < 5'd2", "drained_q <= 1'b1")},
    ),
    *sweep(ASSERTS_KECCAK, "SIXIE", 1, 0),
    *sweep(KECCAK_ROUND, "SIXIE", 1, 0),
    DOUBLE_ROUND,
    *sweep(PERMUTATION, "CHAINED", 1, 2),
    replace(
        PERMUTATION, name="permutation-split", parameters={"SIXIE": 0}, abstract=(), quick=False
    ),
    SERIAL,
    SBOX,
    I_TABLE,
    COLUMN,
]
