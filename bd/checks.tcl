# What Vivado lets pass with a warning or in silence, and a board would not forgive.

proc aesha3::check_version {version} {
    scan $version %d year
    if {$year < 2022} {
        fail "Vivado $version is too old; use 2022.1 to 2025.x"
    }
    if {$year > 2025} {
        warn "these scripts were written for Vivado 2022.1 to 2025.x, not $version"
    }
}

# Vivado ignores a value that it finds out of place, or replaces it during validation.
proc aesha3::check_settings {cell settings} {
    dict for {key wanted} $settings {
        set value [get_property CONFIG.$key [get_bd_cells $cell]]
        if {$value != $wanted} {
            fail "Vivado changed $key of $cell from $wanted to '$value'"
        }
    }
}

# PYNQ applies the handoff's divisors to the PLL as it was booted, whatever Vivado assumed.
proc aesha3::check_clock {handoff board mhz} {
    set text [read_text $handoff]
    dict for {name key} [dict get $board clock_keys] {
        if {![regexp "NAME=\"$key\" VALUE=\"(\[^\"\]+)\"" $text -> found($name)]} {
            fail "$handoff has no $key"
        }
    }
    if {$found(source) ne [dict get $board pll]} {
        fail "the fabric clock comes from $found(source), not [dict get $board pll]"
    }
    set booted [expr {double([dict get $board pll_mhz]) / $found(divisor0) / $found(divisor1)}]
    if {abs($booted / $found(timed) - 1) > 0.001 || abs($booted / $mhz - 1) > 0.001} {
        fail [format "asked for %.4g MHz: Vivado times %.4g MHz, and the booted PLL would give %.4g" \
            $mhz $found(timed) $booted]
    }
}

# For each key of a profile's [resources], the primitives that count and what each counts for.
proc aesha3::resource_cells {} {
    return {bram36 {RAMB36* 1 RAMB18* 0.5} dsp {DSP48E* 1}}
}

proc aesha3::primitives {type path} {
    return [get_cells -quiet -hierarchical -filter "REF_NAME =~ $type && NAME =~ $path"]
}

# Checks the open netlist's cells whose names start with `prefix`.
proc aesha3::check_netlist {request prefix} {
    dict for {resource expected} [dict get $request resources] {
        set count 0
        dict for {type weight} [dict get [resource_cells] $resource] {
            set count [expr {$count + $weight * [llength [primitives $type $prefix*]]}]
        }
        if {$count != $expected} {
            warn [format "synthesis used %g %s, but %s expects %s" \
                $count $resource [dict get $request path] $expected]
        }
    }
    # A core with AES of its own has no I-Table.
    if {[dict get $request parameters AES_LANES] && ![dict get $request core aes_lanes]} {
        check_tables [dict get $request i_table] $prefix
    }
}

# Returns `met`, and the worst `setup`, `hold` and `pulse` slack in ns, from a timing summary.
proc aesha3::read_timing {report} {
    set text [read_text $report]
    if {[regexp {checking no_clock \(([1-9][0-9]*)\)} $text -> count]} {
        fail "$count register pins have no clock; see $report"
    }
    set row ""
    regexp {WNS\(ns\)[^\n]*WPWS\(ns\)[^\n]*\n[ -]+\n([^\n]+)} $text -> row
    lassign $row setup - - - hold - - - pulse
    set met [string match "*All user specified timing constraints are met.*" $text]
    foreach slack [list $setup $hold $pulse] {
        if {![regexp {^-?[0-9]+\.[0-9]+$} $slack]} {
            fail "nothing was timed; see $report"
        }
        set met [expr {$met && $slack >= 0}]
    }
    return [list met $met setup $setup hold $hold pulse $pulse]
}

proc aesha3::describe_slack {timing} {
    dict with timing {}
    return "slack $setup ns setup, $hold hold, $pulse pulse width"
}
