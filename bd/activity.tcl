# Carries the activity that `aesha3 activity` recorded on the RTL over to Vivado's netlist.
#
# Synthesis renames most nets, so read_saif alone would match few. But it names each flip-flop after
# its signal. So the net that a flip-flop drives gets that signal's activity, any other net that
# kept its name gets its own, and Vivado works out the logic between them.

# Returns the SAIF's `duration`, and its `counts`: by each net's path in the IP, its time at 1 and
# its toggles.
proc aesha3::read_recording {path} {
    lassign {} duration scopes counts
    foreach line [split [string map {\\ ""} [read_text $path]] \n] {
        lassign [string map {( " " ) " "} $line] word value low - high - - - toggles
        if {$value eq "T0"} {
            dict set counts [lindex $scopes end]$word [list $high $toggles]
        } elseif {$word eq "INSTANCE" && [llength $scopes] > 2} {
            lappend scopes [lindex $scopes end]$value/
        } elseif {$word in {SAIFILE INSTANCE NET}} {
            lappend scopes [lindex $scopes end]
        } elseif {$word eq "DURATION"} {
            set duration $value
        } elseif {[string trim $line] eq ")"} {
            set scopes [lrange $scopes 0 end-1]
        }
    }
    if {[llength $scopes] || ![dict size $counts] || ![regexp {^[1-9]\d*$} $duration]} {
        fail "$path is cut off, or is not from aesha3 activity"
    }
    return [list duration $duration counts $counts]
}

# For each kind of build, patterns that turn the start of a netlist's name into a path in the IP.
# The registers of the tops in hw/ooc stand for the ports that they drive.
proc aesha3::path_patterns {unit} {
    return [dict get {
        overlay {^system_i/aesha3_0/inst/ {}}
        core    {^u_core/ u_top/u_core/  {^(\w+)_q\M} {u_top/u_core/\1_i}}
        ip      {
            ^aesha3_0/                             {}
            {^inputs_q\[(aresetn|m_axis_tready)\]} {\1}
            {^inputs_q\[s_axis\]\[(\w+)\]}         {s_axis_\1}
            {^inputs_q\[(\w+)\]}                   {s_axi_\1}
        }
    } $unit]
}

# Returns "" for a name outside the IP.
proc aesha3::path_in_ip {name patterns} {
    foreach {pattern replacement} $patterns {
        if {[regsub $pattern $name $replacement path]} {
            return [regsub -all {genblk\d+\.} $path ""]
        }
    }
    return ""
}

# Returns the recorded signal that a flip-flop holds, or "". Vivado puts the generate blocks that
# assign a signal before its name, wherever it is declared, and indexes a vector of one bit.
proc aesha3::held_signal {path counts} {
    while {1} {
        foreach name [list $path [regsub {\[0\]$} $path ""]] {
            if {[dict exists $counts $name]} {
                return $name
            }
        }
        if {![regsub {[^./]+\.([^./]+)$} $path {\1} path]} {
            return ""
        }
    }
}

# Returns `signals`, the recorded signal of each net of the open netlist that has one; the number of
# `registers` in the IP; and the names of those that are `unmatched`.
proc aesha3::match_nets {counts patterns} {
    lassign {0} registers signals unmatched
    foreach net [get_property NAME [get_nets -hierarchical]] {
        set path [path_in_ip $net $patterns]
        if {[dict exists $counts $path]} {
            dict set signals $net $path
        }
    }
    foreach cell [primitives FD* *] {
        set name [get_property NAME $cell]
        # A copy of a register is as good as the register. One that is inverted or retimed is not.
        regsub {_reg((?:\[\w+\])*)(?:__\d+|_rep(?:lica)?(?:_+\d+)?|_lopt_replica(?:_\d+)?)*$} \
            $name {\1} signal
        set path [path_in_ip $signal $patterns]
        if {$path eq ""} {
            continue
        }
        incr registers
        set signal [held_signal $path $counts]
        set net [get_nets -quiet -of_objects [get_pins -of_objects $cell -filter {DIRECTION == OUT}]]
        if {$signal ne "" && [llength $net]} {
            dict set signals [get_property NAME $net] $signal
        } else {
            lappend unmatched $name
        }
    }
    return [list signals $signals registers $registers unmatched $unmatched]
}

proc aesha3::saif_name {name} {
    return [regsub -all {\W} $name {\\&}]
}

# Writes a recording under the netlist's names, as if it had lasted `ps` picoseconds.
proc aesha3::write_saif {path recording signals ps} {
    set scale [expr {double($ps) / [dict get $recording duration]}]
    set instances {}
    dict for {net signal} $signals {
        lassign [dict get $recording counts $signal] high toggles
        set high [expr {round($high * $scale)}]
        regexp {^(.*/)([^/]+)$} bench/dut/$net -> instance name
        dict lappend instances $instance \
            "([saif_name $name] (T0 [expr {$ps - $high}]) (T1 $high) (TX 0) (TC $toggles))"
    }
    set lines [list (SAIFILE {(SAIFVERSION "2.0")} {(DIRECTION "backward")} {(DIVIDER /)} \
        {(TIMESCALE 1 ps)} "(DURATION $ps)"]
    set open ""
    foreach instance [lsort [dict keys $instances]] {
        while {![string equal -length [string length $open] $open $instance]} {
            regsub {[^/]+/$} $open "" open
            lappend lines )
        }
        foreach name [split [string range $instance [string length $open] end-1] /] {
            lappend lines "(INSTANCE [saif_name $name]"
        }
        lappend lines (NET {*}[dict get $instances $instance] )
        set open $instance
    }
    foreach level [split $open /] {
        lappend lines )
    }
    write_text $path [join $lines \n]
}
