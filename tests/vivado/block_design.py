"""A block design as the Tcl built it, and the rules that it must keep. Paths are `cell/name`."""

from dataclasses import dataclass, field

from vivado import catalogue
from vivado.catalogue import AXI, STREAM, require


@dataclass
class Cell:
    vlnv: str
    settings: dict
    names: dict | None = None  # this IP's entry in vivado-names.json
    packaged: object = None  # the standin.Core, for IP that is not the vendor's

    @property
    def kind(self):
        return self.vlnv.split(":")[2]

    @property
    def shape(self):
        if self.packaged:
            return catalogue.packaged_shape(self.packaged.verilog, self.settings)
        return catalogue.shape(self.kind, self.settings)

    def check_name(self, category, name):
        known = not self.names or name in {*self.names[category], *catalogue.ACP_NAMES}
        require(known, f"{self.kind} has no {name}")

    def configure(self, key, value):
        name = key.removesuffix(".VALUE_SRC")
        if self.packaged:
            require(name in self.settings, f"{self.kind} has no CONFIG.{name}")
            legal = self.packaged.legal.get(name, [value])
            require(value in legal, f"{value} is out of range for {name}")
        elif self.names:
            known = {known.lower() for known in self.names["config"]}
            require(name.lower() in known, f"{self.kind} has no CONFIG.{name}")
        require("ACT_" not in name and "DIVISOR" not in name, f"CONFIG.{name} is derived")
        if key == name:
            self.settings[key] = value


@dataclass
class Mapping:
    space: str
    segment: str
    offset: int
    size: int


@dataclass
class BlockDesign:
    name: str
    cells: dict = field(default_factory=dict)
    drivers: dict = field(default_factory=dict)  # input pin: output pin
    links: dict = field(default_factory=dict)  # slave bus: master bus
    mappings: list = field(default_factory=list)
    validated: bool = False

    def cell(self, path):
        name = path.partition("/")[0]
        require(name in self.cells, f"no cell {name}")
        return self.cells[name]

    def pin(self, path):
        """Return the pin's role, and whether it is an output."""
        cell, name = self.cell(path), path.partition("/")[2]
        cell.check_name("pins", name)
        shape = cell.shape
        require(name in shape.inputs | shape.outputs, f"no pin {path}")
        return (shape.inputs | shape.outputs)[name], name in shape.outputs

    def bus(self, path):
        cell, name = self.cell(path), path.partition("/")[2]
        cell.check_name("interface_pins", name)
        require(name in cell.shape.buses, f"no interface {path}")
        return cell.shape.buses[name]

    def owner(self, path, what):
        """Return the bus that has an address `segment` or `space`."""
        cell, (cell_name, _, name) = self.cell(path), path.partition("/")
        cell.check_name(f"address_{what}s", name)
        buses = [key for key, bus in cell.shape.buses.items() if getattr(bus, what) == name]
        require(buses, f"no address {what} {path}")
        return f"{cell_name}/{buses[0]}"

    def connect_pins(self, *pins):
        load, driver = sorted(pins, key=lambda pin: self.pin(pin)[1])
        role = self.pin(load)[0]
        fits = (self.pin(load), self.pin(driver)) == ((role, False), (role, True))
        require(fits, f"{driver} cannot drive {load}")
        require(load not in self.drivers, f"{load} has two drivers")
        self.drivers[load] = driver

    def connect_buses(self, *buses):
        slave, master = sorted(buses, key=lambda bus: self.bus(bus).master)
        ends = self.bus(slave), self.bus(master)
        fits = ends[0].kind == ends[1].kind and ends[0].master != ends[1].master
        require(fits, f"{master} cannot drive {slave}")
        require(
            {*buses}.isdisjoint([*self.links, *self.links.values()]), f"{buses}: connected twice"
        )
        self.links[slave] = master

    def reachable(self, master):
        """Return the slaves that a master reaches, through any interconnects."""
        slaves = set()
        for slave in (slave for slave, driver in self.links.items() if driver == master):
            if self.bus(slave).segment:
                slaves.add(slave)
                continue
            for name, bus in self.cell(slave).shape.buses.items():
                if bus.master:
                    slaves |= self.reachable(f"{slave.partition('/')[0]}/{name}")
        return slaves

    def assign(self, new):
        slave = self.owner(new.segment, "segment")
        reaches = self.reachable(self.owner(new.space, "space"))
        require(slave in reaches, f"no path from {new.space} to {new.segment}")
        aligned = new.size >= 4096 and new.size.bit_count() == 1 and new.offset % new.size == 0
        require(aligned, f"{new.segment} is misaligned")
        if window := catalogue.REGISTER_WINDOWS.get(self.cell(new.space).kind):
            require(new.offset in window, f"{new.segment} is outside the port's window")
        for old in (old for old in self.mappings if old.space == new.space):
            apart = old.offset + old.size <= new.offset or new.offset + new.size <= old.offset
            require(apart, f"{new.segment} overlaps {old.segment}")
        self.mappings.append(new)

    def validate(self):
        linked = {*self.links, *self.links.values()}
        mapped = {(each.space, self.owner(each.segment, "segment")) for each in self.mappings}
        for name, cell in self.cells.items():
            for pin, role in cell.shape.inputs.items():
                require(f"{name}/{pin}" in self.drivers, f"unconnected {role} {name}/{pin}")
            for key, bus in cell.shape.buses.items():
                path = f"{name}/{key}"
                # A design with no DMA leaves our streams open.
                optional = cell.packaged and bus.kind == STREAM
                require(path in linked or optional, f"unconnected interface {path}")
                if cell.packaged:
                    require(key in cell.packaged.clocked, f"{path} has no associated clock")
                for slave in self.reachable(path) if bus.kind == AXI and bus.space else ():
                    require((f"{name}/{bus.space}", slave) in mapped, f"{slave} has no address")
            if cell.kind in catalogue.CLOCK_KEYS:
                cell.settings |= catalogue.solve_clock(cell.kind, cell.settings)
        for slave, master in self.links.items():
            if self.bus(slave).kind == STREAM:
                same = self.bus(slave).bits == self.bus(master).bits
                require(same, f"stream widths differ between {master} and {slave}")
        for load, driver in self.drivers.items():
            if self.pin(load)[0] == "reset" and self.cell(load).kind != "proc_sys_reset":
                require(self.cell(driver).kind == "proc_sys_reset", f"{load} is asynchronous")
        self.validated = True
