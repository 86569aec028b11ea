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
        utilization.rpt utilization_hierarchical.rpt timing.rpt power.rpt power
    } {
        file delete -force $to/$name
    }
    file rename {*}[glob -directory $incoming *] $to
    file delete $incoming
}

# Reports on the open design, in which the IP is the cell `scope` or all, and saves it as
# `folder`.dcp.
proc aesha3::write_reports {folder {scope ""}} {
    file mkdir $folder
    report_utilization -file $folder/utilization.rpt
    report_utilization -hierarchical -file $folder/utilization_hierarchical.rpt
    report_timing_summary -max_paths 10 -file $folder/timing.rpt

    # An estimate is not worth a bitstream, and one at the default activity is worse than none.
    if {[catch {
        write_checkpoint $folder.dcp
        guess_power $folder/power.rpt $scope
    } problem]} {
        warn "no power report: $problem"
    }
}
