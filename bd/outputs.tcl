# What a build leaves in overlays/.

# Puts the files of `from` in place of the last build's, none of which may stay beside them.
proc aesha3::replace_outputs {from to} {
    # Copying can fail halfway, so it comes first.
    set incoming $to/.incoming
    file delete -force $incoming
    file mkdir $incoming
    file copy {*}[glob -directory $from *] $incoming
    foreach name {
        aesha3.bit aesha3.hwh aesha3.xsa
        utilization.rpt utilization_hierarchical.rpt timing.rpt power.rpt
    } {
        file delete $to/$name
    }
    file rename {*}[glob -directory $incoming *] $to
    file delete $incoming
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
        warn "no power report: $problem"
    }
}
