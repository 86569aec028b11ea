"""Writes a recorded block design as a hardware handoff file, in the form that Vivado gives it."""

from xml.etree import ElementTree
from xml.etree.ElementTree import SubElement

from vivado.catalogue import CLOCK_KEYS, PS7, STREAM

SIGNALS = {"clock": "clk", "reset": "rst", "interrupt": "INTERRUPT"}


def write(design, version, path):
    (processor,) = (cell for cell in design.cells.values() if cell.kind in CLOCK_KEYS)
    mhz = float(processor.settings[CLOCK_KEYS[processor.kind]["actual"].format(0)])
    root = ElementTree.Element("EDKSYSTEM", EDWVERSION="1.2", VIVADOVERSION=version)
    architecture = "zynq" if processor.kind == PS7 else "zynquplus"
    SubElement(root, "SYSTEMINFO", ARCH=architecture, NAME=design.name)
    SubElement(root, "EXTERNALPORTS")
    SubElement(root, "EXTERNALINTERFACES")
    modules = SubElement(root, "MODULES")
    for name, cell in design.cells.items():
        module = SubElement(modules, "MODULE", FULLNAME=f"/{name}", INSTANCE=name)
        module.attrib |= {"HWVERSION": cell.vlnv.split(":")[3], "MODTYPE": cell.kind}
        module.attrib |= {"VLNV": cell.vlnv, **({"IS_PL": "FALSE"} if cell is processor else {})}
        _add_parameters(SubElement(module, "PARAMETERS"), design, name)
        ports = SubElement(module, "PORTS")
        _add_pins(ports, design, name, round(mhz * 1e6))
        _add_buses(SubElement(module, "BUSINTERFACES"), ports, design, name)
        _add_ranges(SubElement(module, "MEMORYMAP"), design, name)
    ElementTree.indent(root)
    path.parent.mkdir(parents=True, exist_ok=True)
    ElementTree.ElementTree(root).write(path, encoding="UTF-8", xml_declaration=True)


def _net(path):
    return path.replace("/", "_")


def _peers(connections, path):
    """Return the other ends of `path`, given a dictionary from load to driver."""
    loads = [load for load, driver in connections.items() if driver == path]
    return [connections[path]] if path in connections else loads


def _limits(mapping):
    return f"0x{mapping.offset:08X}", f"0x{mapping.offset + mapping.size - 1:08X}"


def _add_parameters(parent, design, name):
    cell = design.cells[name]
    # The DMA's appear twice: as the HDL names them, and as the catalogue does.
    settings = {key.upper(): value for key, value in cell.settings.items()} | cell.settings
    for mapping in design.mappings:
        if mapping.segment.startswith(f"{name}/") and cell.kind not in CLOCK_KEYS:
            settings["C_BASEADDR"], settings["C_HIGHADDR"] = _limits(mapping)
    for key, value in settings.items():
        SubElement(parent, "PARAMETER", NAME=key, VALUE=value)


def _add_port(parent, name, is_output, driver, peers, **more):
    port = SubElement(parent, "PORT", DIR="O" if is_output else "I", NAME=name, **more)
    if peers:
        port.set("SIGNAME", _net(driver))
        connections = SubElement(port, "CONNECTIONS")
        for instance, _, pin in (peer.partition("/") for peer in peers):
            SubElement(connections, "CONNECTION", INSTANCE=instance, PORT=pin)


def _add_pins(ports, design, name, hertz):
    shape = design.cells[name].shape
    for pin, role in (shape.inputs | shape.outputs).items():
        path = f"{name}/{pin}"
        more = {"clock": {"CLKFREQUENCY": str(hertz)}, "interrupt": {"SENSITIVITY": "LEVEL_HIGH"}}
        driver, peers = design.drivers.get(path, path), _peers(design.drivers, path)
        is_output, kind = pin in shape.outputs, SIGNALS.get(role, "undef")
        _add_port(ports, pin, is_output, driver, peers, SIGIS=kind, **more.get(role, {}))


def _add_buses(parent, ports, design, name):
    for key, bus in design.cells[name].shape.buses.items():
        path = f"{name}/{key}"
        peers = _peers(design.links, path)
        types = ("TARGET", "INITIATOR") if bus.kind == STREAM else ("SLAVE", "MASTER")
        element = SubElement(parent, "BUSINTERFACE", NAME=key, TYPE=types[bus.master])
        element.set("BUSNAME", _net(design.links.get(path, path)) if peers else "__NOC__")
        element.set("VLNV", f"xilinx.com:interface:{bus.kind}:1.0")
        if bus.kind != STREAM:
            element.set("DATAWIDTH", str(bus.bits))
            continue
        SubElement(element, "PARAMETER", NAME="TDATA_NUM_BYTES", VALUE=str(bus.bits // 8))
        port_maps = SubElement(element, "PORTMAPS")
        widths = {"tdata": bus.bits, "tkeep": bus.bits // 8, "tlast": 1, "tvalid": 1, "tready": 1}
        for signal, bits in widths.items():
            pin = f"{key.lower()}_{signal}"
            SubElement(port_maps, "PORTMAP", LOGICAL=signal.upper(), PHYSICAL=pin)
            is_output = bus.master != (signal == "tready")
            others = [f"{peer.lower()}_{signal}" for peer in peers]
            driver = others[0] if others and not is_output else f"{name}/{pin}"
            span = {"LEFT": str(bits - 1), "RIGHT": "0"} if bits > 1 else {}
            _add_port(ports, pin, is_output, driver, others, SIGIS="undef", **span)


def _add_ranges(parent, design, name):
    for mapping in (each for each in design.mappings if each.space.startswith(f"{name}/")):
        instance, slave = design.owner(mapping.segment, "segment").split("/")
        base, high = _limits(mapping)
        SubElement(
            parent,
            "MEMRANGE",
            ADDRESSBLOCK=mapping.segment.rpartition("/")[2],
            BASENAME="C_BASEADDR",
            BASEVALUE=base,
            HIGHNAME="C_HIGHADDR",
            HIGHVALUE=high,
            INSTANCE=instance,
            MASTERBUSINTERFACE=design.owner(mapping.space, "space").split("/")[1],
            MEMTYPE="MEMORY" if "DDR" in mapping.segment else "REGISTER",
            SLAVEBUSINTERFACE=slave,
        )
