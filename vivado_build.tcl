# Builds a profile with Vivado 2022.1 to 2025.x; docs/vivado.md has the options.
#
#   vivado -mode batch -source vivado_build.tcl -tclargs --profile pynq-z2
#
# These scripts keep to Tcl 8.5, which is what Vivado 2022.1 has.

namespace eval aesha3 {
    variable root [file dirname [file normalize [info script]]]
    variable boards {}
}

foreach script [concat {
    bd/generated.tcl bd/files.tcl bd/clocks.tcl bd/request.tcl bd/checks.tcl bd/i_table.tcl
    bd/design.tcl bd/activity.tcl bd/power.tcl bd/outputs.tcl bd/implement.tcl bd/overlay.tcl
    bd/out_of_context.tcl ip_repo/package.tcl
} [glob -directory $aesha3::root -tails bd/boards/*.tcl]] {
    source -notrace [file join $aesha3::root $script]
}

proc aesha3::main {root boards hash_cores i_table arguments} {
    if {"--help" in $arguments} {
        puts [usage $root $boards]
        return
    }
    set request [read_request $root $boards $hash_cores $arguments]
    dict set request i_table $i_table
    check_version [version -short]

    set mode [dict get $request mode]
    set work [dict get $request work]
    say "building [dict get $request profile] in $work"
    file delete -force $work
    set sources [stage_sources $root $work/src]
    # Vivado keeps temporary files in the current folder, whose path may not suit it.
    cd $work
    if {$mode eq "ooc"} {
        return [find_highest_clock $request [stage_wrapper $root $request $sources]]
    }

    package_ip $sources [dict get $request board part] $work
    set published $root/ip_repo/aesha3_1.0
    file delete -force $published
    file copy $work/ip $published
    say "packaged the IP in $published"
    if {$mode eq "ip-only"} {
        return
    }

    if {$mode eq "project-only"} {
        set folder [project_folder $work [dict get $request clock]]
        create_system $request [dict get $request clock] $folder
        return [say "open $folder/system.xpr"]
    }
    build_overlay $request
}

if {[catch {
    aesha3::main $aesha3::root $aesha3::boards $aesha3::hash_cores $aesha3::i_table $argv
} problem]} {
    # A failure that no check of ours raised needs its trace.
    if {$errorCode ne "AESHA3"} {
        puts stderr $errorInfo
    }
    puts stderr "ERROR: aesha3: $problem"
    exit 1
}
