# The core or the IP alone, at the highest clock that it meets. Only paths between registers are
# timed, so a top level from hw/ooc puts one on each port.

# Returns the sources with that top level, whose file has its name, last.
proc aesha3::stage_wrapper {root request sources} {
    set name aesha3_registered_[dict get $request unit].sv
    file copy $root/hw/ooc/$name [dict get $request work]/src
    return [lappend sources [dict get $request work]/src/$name]
}

# Implements it afresh for a period in ns, and returns its timing. Reports go to `folder`.
proc aesha3::try_period {request sources period folder} {
    set part [dict get $request board part]
    set wrapper [lindex $sources end]
    set generics {}
    dict for {name value} [dict get $request parameters] {
        if {[regexp "parameter +int +$name\\M" [read_text $wrapper]]} {
            lappend generics -generic $name=$value
        }
    }
    write_text $folder.xdc "create_clock -name clk -period $period \[get_ports clk_i\]"

    create_project -in_memory -part $part
    read_verilog -sv $sources
    read_xdc -mode out_of_context $folder.xdc
    set top [file rootname [file tail $wrapper]]
    synth_design -mode out_of_context -top $top -part $part {*}$generics
    check_netlist $request ""
    # With no clock buffer named, skew is left out.
    set_property HD.CLK_SRC [lindex [get_sites BUFGCTRL_*] 0] [get_ports clk_i]
    opt_design
    place_design
    phys_opt_design
    route_design
    write_reports $folder
    close_project
    return [read_timing $folder/timing.rpt]
}

# Vivado stops improving a design that passes, so slack only hints at the next period to try.
# The search ends when a period that is met and one that is missed are within 2%.
proc aesha3::find_highest_clock {request sources} {
    # That message means an emptied ROM.
    set_msg_config -id {Synth 8-6896} -new_severity ERROR
    set_param general.maxThreads [expr {min([dict get $request jobs], 8)}]

    set outputs [dict get $request outputs]
    set period [expr {1000.0 / [dict get $request clock]}]
    lassign {} met missed
    for {set trial 1} {$trial <= 10} {incr trial} {
        set period [format %.3f $period]
        set folder [dict get $request work]/trial$trial
        set timing [try_period $request $sources $period $folder]
        say "[format %.1f [expr {1000 / $period}]] MHz: [describe_slack $timing]"
        if {[dict get $timing met]} {
            lassign [list $period $folder] met best
            replace_outputs $folder $outputs
        } else {
            set missed $period
        }

        set hint [expr {$period - [dict get $timing setup]}]
        if {$missed eq ""} {
            set period [expr {min($hint, $period * 0.9)}]
        } elseif {$met eq ""} {
            set period [expr {max($hint, $period * 1.05)}]
        } elseif {$met / $missed > 1.02} {
            set period [expr {($met + $missed) / 2}]
        } else {
            break
        }
    }
    if {$met eq ""} {
        fail "no clock was met in 10 trials; see $folder/timing.rpt"
    }
    estimate_workloads $request $best [expr {1000 / $met}]
    say "highest met clock: [format %.1f [expr {1000 / $met}]] MHz; the reports are in $outputs"
}
