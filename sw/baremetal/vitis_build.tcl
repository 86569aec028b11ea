# Creates a Vitis platform from a profile's XSA, and builds the application. Up to Vitis 2023.1:
#
#   xsct sw/baremetal/vitis_build.tcl PROFILE [WORKSPACE]

proc build {here profile {workspace ""}} {
    set root [file dirname [file dirname $here]]
    set processors {pynq-z2 ps7_cortexa9_0 zcu104 psu_cortexa53_0}

    foreach name [lsort [glob -tails -directory $root/overlays *.ini]] {
        lappend names [file rootname $name]
    }
    if {$profile ni $names} {
        error "unknown profile $profile; the profiles are [join $names {, }]"
    }
    set ini [open $root/overlays/$profile.ini]
    set found [regexp -line -nocase {^\s*board\s*[=:]\s*(\S+)} [read $ini] -> board]
    close $ini
    if {!$found || ![dict exists $processors $board]} {
        error "no processor is known for the board of $profile"
    }
    set xsa $root/overlays/$profile/aesha3.xsa
    if {![file isfile $xsa]} {
        error "$xsa is missing; run vivado_build.tcl for $profile first"
    }
    if {$workspace eq ""} {
        set workspace $root/build/vitis/$profile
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
    platform create -name aesha3_platform -hw $inputs/aesha3.xsa \
        -proc [dict get $processors $board] -os standalone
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
    puts stderr "usage: xsct vitis_build.tcl PROFILE \[WORKSPACE\]"
    exit 1
}
if {[catch {build [file dirname [file normalize [info script]]] {*}$argv} message]} {
    puts stderr "aesha3: $message"
    exit 1
}
