# Creates a Vitis platform from a build's XSA, and builds the application. Up to Vitis 2023.1:
#
#   xsct sw/baremetal/vitis_build.tcl BUILD [WORKSPACE]

# `name` is a folder in overlays/, or the path of any other that a build wrote.
proc build {here name {workspace ""}} {
    set root [file dirname [file dirname $here]]
    set outputs [file join $root overlays $name]
    if {![file isdirectory $outputs]} {
        set outputs [file normalize $name]
    }
    set xsa $outputs/aesha3.xsa
    if {![file isfile $xsa] || ![file isfile $outputs/aesha3.hwh]} {
        error "no build $name has aesha3.xsa and .hwh; run vivado_build.tcl first"
    }
    set handoff [open $outputs/aesha3.hwh]
    set is_ultrascale [string match *zynq_ultra_ps_e* [read $handoff]]
    close $handoff
    set processor [expr {$is_ultrascale ? "psu_cortexa53_0" : "ps7_cortexa9_0"}]
    if {$workspace eq ""} {
        set workspace $root/build/vitis/[file tail $outputs]
    }
    set workspace [file normalize $workspace]
    if {[regexp {\s} $workspace]} {
        error "Vitis cannot work in $workspace; name a workspace with no spaces"
    }
    if {[file exists $workspace]} {
        error "$workspace exists; delete it, or name another workspace"
    }

    # Vitis sees only copies, so the checkout's own path may have spaces.
    set inputs $workspace/inputs
    file mkdir $inputs/src
    file copy $xsa $inputs
    foreach part {baremetal/app c/include c/jobs c/driver c/ports/baremetal} {
        file copy {*}[glob -directory $root/sw/$part {*.[ch]}] $inputs/src
    }

    setws $workspace
    platform create -name aesha3_platform -hw $inputs/aesha3.xsa -proc $processor -os standalone
    platform generate
    app create -name aesha3_app -platform aesha3_platform -domain standalone_domain \
        -template {Empty Application(C)}
    importsources -name aesha3_app -path $inputs/src
    app config -name aesha3_app -set compiler-optimization {Optimize more (-O2)}
    app build -name aesha3_app

    # A failed build raises no error.
    set elf $workspace/aesha3_app/Debug/aesha3_app.elf
    if {![file isfile $elf]} {
        error "the build made no $elf; see the messages above"
    }
    puts "Built $elf"
}

if {[llength $argv] ni {1 2}} {
    puts stderr "usage: xsct vitis_build.tcl BUILD \[WORKSPACE\]"
    exit 1
}
if {[catch {build [file dirname [file normalize [info script]]] {*}$argv} message]} {
    puts stderr "aesha3: $message"
    exit 1
}
