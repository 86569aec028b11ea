# Power estimates: one from a guess at the activity, and one for each workload that was recorded.

proc aesha3::write_power_report {path} {
    # The default depth ends above the core.
    report_power -hierarchical_depth 8 -file $path
}

# Assumes cipher data in the cells of `scope`, or in all.
proc aesha3::guess_power {path scope} {
    set cells -all
    if {$scope ne ""} {
        set cells [list -hier [get_cells $scope]]
    }
    foreach type {register lut lut_ram} {
        set_switching_activity -type $type -toggle_rate 50 -static_probability 0.5 {*}$cells
    }
    set_switching_activity -type bram_enable -toggle_rate 0 -static_probability 1 {*}$cells
    write_power_report $path
}

# Writes the request's `outputs`/power, if it has recordings, from the design that write_reports
# saved beside `reports`. It comes after the other outputs, so that it cannot cost them.
proc aesha3::estimate_workloads {request reports mhz} {
    set index [dict get $request activity]/activity.json
    if {![file exists $index]} {
        return
    }
    set folder $reports-power
    if {[catch {
        set text [read_text $index]
        set workloads [recorded_workloads $index $text [dict get $request parameters]]
        open_checkpoint $reports.dcp
        set match [report_workloads $request $workloads $folder $mhz]
        close_project
        write_text $folder/power/estimate.json "{\"mhz\": $mhz, $match, \"activity\": $text}"
        set outputs [dict get $request outputs]
        file copy $folder/power $outputs/.incoming
        file rename $outputs/.incoming $outputs/power
        say "wrote a power report for each workload in $outputs/power"
    } problem]} {
        warn "no power for each workload: $problem"
    }
}

# Returns the workloads in the `text` of an activity.json, if they were recorded with `parameters`.
proc aesha3::recorded_workloads {path text parameters} {
    # JSON of objects, strings and numbers is a Tcl dictionary, but for its punctuation.
    if {[catch {
        set index [lindex [string map {: " " , " "} $text] 0]
        set recorded [dict merge [dict get $index parameters]]
        set workloads [dict merge [dict get $index workloads]]
    }] || ![regexp {^\w+( \w+)*$} [dict keys $workloads]]} {
        fail "$path is damaged; run aesha3 activity again"
    }
    dict for {name value} $parameters {
        if {![dict exists $recorded $name] || [dict get $recorded $name] ne $value} {
            fail "$path was not recorded with $name = $value; run aesha3 activity again"
        }
    }
    return $workloads
}

# Reports on the open design, into `folder`/power. Returns how well it matched, as JSON members.
proc aesha3::report_workloads {request workloads folder mhz} {
    set unit [expr {[dict get $request mode] eq "ooc" ? [dict get $request unit] : "overlay"}]
    file mkdir $folder/power
    dict for {name workload} $workloads {
        set recording [read_recording [dict get $request activity]/$name.saif]
        if {![info exists match]} {
            set match [match_nets [dict get $recording counts] [path_patterns $unit]]
            dict with match {}
            set matched [expr {$registers - [llength $unmatched]}]
            write_text $folder/unmatched.txt [join $unmatched \n]
            check_match "recorded signals match $matched" $matched $registers $folder/unmatched.txt
        }
        # Vivado counts toggles in time, not in cycles, so the recording is retimed to this clock.
        write_saif $folder/$name.saif $recording $signals \
            [expr {round([dict get $workload cycles] * 1e6 / $mhz)}]
        reset_switching_activity -all
        read_saif -strip_path bench/dut -out_file $folder/$name.txt $folder/$name.saif
        write_power_report $folder/power/$name.rpt

        # read_saif succeeds even if it matches nothing.
        set row {Design Nets Matched[ |]+\d+% *\((\d+)/(\d+)\)}
        lassign [regexp -inline $row [read_text $folder/power/$name.rpt]] - nets total
        set nets [expr {$nets eq "" ? 0 : $nets}]
        check_match "Vivado matched $nets nets of $name.saif" $nets $registers $folder/$name.txt
        say "$name: matched $matched of the IP's $registers flip-flops, and $nets of $total nets"
    }
    return "\"registers\": $registers, \"registers_matched\": $matched"
}

# What is not matched is Vivado's guess, so a poor match is no simulated estimate.
proc aesha3::check_match {what count registers details} {
    if {!$registers || $count < 0.8 * $registers} {
        fail "$what, under 80% of the IP's $registers flip-flops; see $details"
    }
}
