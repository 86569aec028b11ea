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
    bd/files.tcl bd/request.tcl bd/checks.tcl bd/design.tcl bd/implement.tcl bd/out_of_context.tcl
    ip_repo/package.tcl
} [glob -directory $aesha3::root -tails bd/boards/*.tcl]] {
    source -notrace [file join $aesha3::root $script]
}

proc aesha3::main {root boards arguments} {
    if {"--help" in $arguments} {
        puts [usage $root]
        return
    }
    set request [read_request $root $boards $arguments]
    check_version [version -short]

    set mode [dict get $request mode]
    set work [dict get $request work]
    say "building [dict get $request profile] in $work"
    if {$mode in {overlay ooc}} {
        remove_outputs [dict get $request outputs]
    }
    file delete -force $work
    set sources [stage_sources $root $work/src]
    # Vivado keeps temporary files in the current folder, whose path may not suit it.
    cd $work
    if {$mode eq "ooc"} {
        return [find_highest_clock $request $sources]
    }

    package_ip $sources [dict get $request board part] $work
    set published $root/ip_repo/aesha3_1.0
    file delete -force $published
    file copy $work/ip $published
    say "packaged the IP in $published"
    if {$mode eq "ip-only"} {
        return
    }

    create_system $request
    if {$mode eq "project-only"} {
        return [say "open $work/project/system.xpr"]
    }
    implement $request
}

if {[catch {aesha3::main $aesha3::root $aesha3::boards $argv} problem]} {
    # A failure that no check of ours raised needs its trace.
    if {$errorCode ne "AESHA3"} {
        puts stderr $errorInfo
    }
    puts stderr "ERROR: aesha3: $problem"
    exit 1
}
