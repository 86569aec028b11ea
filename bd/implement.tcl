# Runs the open project, and puts the results in overlays/ only if every check passes.

proc aesha3::remove_outputs {folder} {
    foreach name {
        aesha3.bit aesha3.hwh aesha3.xsa
        utilization.rpt utilization_hierarchical.rpt timing.rpt power.rpt
    } {
        file delete $folder/$name
    }
}

proc aesha3::copy_outputs {from to} {
    file mkdir $to
    file copy -force {*}[glob -directory $from *] $to
}

# Reports on the open design. Power assumes cipher data in the cells of `scope`, or in all.
proc aesha3::write_reports {folder {scope ""}} {
    file mkdir $folder
    report_utilization -file $folder/utilization.rpt
    report_utilization -hierarchical -file $folder/utilization_hierarchical.rpt
    report_timing_summary -max_paths 10 -file $folder/timing.rpt

    # An estimate is not worth a bitstream, and one at the default activity is worse than none.
    if {[catch {
        set cells -all
        if {$scope ne ""} {
            set cells [list -hier [get_cells $scope]]
        }
        foreach type {register lut lut_ram} {
            set_switching_activity -type $type -toggle_rate 50 -static_probability 0.5 {*}$cells
        }
        set_switching_activity -type bram_enable -toggle_rate 0 -static_probability 1 {*}$cells
        report_power -file $folder/power.rpt
    } problem]} {
        say "warning: no power report: $problem"
    }
}

proc aesha3::finish_run {run jobs folder args} {
    launch_runs $run -jobs $jobs {*}$args
    # Whether this raises on a failed run depends on the version.
    catch {wait_on_run $run}
    if {[get_property PROGRESS [get_runs $run]] ne "100%"} {
        set cause [get_property STATUS [get_runs $run]]
        foreach log [lsort [glob -nocomplain -directory $folder */runme.log]] {
            if {[regexp -line {^ERROR: .*} [read_text $log] line]} {
                set cause "$line (in $log)"
                break
            }
        }
        fail "$run failed: $cause"
    }
}

proc aesha3::implement {request} {
    set work [dict get $request work]
    set jobs [dict get $request jobs]
    set outputs [dict get $request outputs]
    set runs $work/project/system.runs
    set ip system_i/aesha3_0

    finish_run synth_1 $jobs $runs
    foreach log [glob -nocomplain -directory $runs system_aesha3_0_*/runme.log] {
        if {[string match {*\[Synth 8-6896\]*} [read_text $log]]} {
            fail "synthesis dropped an initial block, which empties a ROM; see Synth 8-6896 in $log"
        }
    }
    open_run synth_1
    check_netlist $request $ip/
    close_design

    set bitstream $runs/impl_1/system_wrapper.bit
    if {[catch {
        finish_run impl_1 $jobs $runs -to_step write_bitstream
        open_run impl_1
        write_reports $work/reports $ip
        close_design
        copy_outputs $work/reports $outputs
        set timing [read_timing $outputs/timing.rpt]
        if {![dict get $timing met]} {
            fail "timing is not met ([describe_slack $timing]); see $outputs/timing.rpt,\
                or try a lower --clock"
        }
        write_hw_platform -fixed -include_bit -force -file $work/aesha3.xsa
        file copy [handoff_file $work] $outputs/aesha3.hwh
        file copy $bitstream $outputs/aesha3.bit
        file copy $work/aesha3.xsa $outputs/aesha3.xsa
    } problem details]} {
        # Vivado writes a bitstream whether or not timing is met.
        file delete $bitstream $work/aesha3.xsa $outputs/aesha3.bit $outputs/aesha3.xsa
        return -options $details $problem
    }
    say "met [format %.4g [dict get $request clock]] MHz ([describe_slack $timing])"
    say "wrote $outputs/aesha3.bit"
}
