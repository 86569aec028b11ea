# Runs a script as xsct would, with only the commands and options below: tclsh xsct.tcl SCRIPT ARG...
# It records the application in $WORKSPACE/record. VITIS_FAILS names a build that makes nothing.

proc expect {what given wanted} {
    if {$given ne $wanted} { error "$what is `$given`, not `$wanted`" }
}

proc options {arguments names} {
    expect "the option list" [lsort [dict keys $arguments]] [lsort $names]
    foreach {name value} $arguments { uplevel [list set [string range $name 1 end] $value] }
}

proc record {line} {
    set file [open $::workspace/record a]
    puts $file $line
    close $file
}

proc setws {path} { set ::workspace $path }

proc platform {action args} { "platform $action" {*}$args }
proc app {action args} { "app $action" {*}$args }

proc "platform create" {args} {
    options $args {-name -hw -proc -os}
    expect -os $os standalone
    file size $hw
    record "processor $proc"
    set ::created $name
}

proc "platform generate" {} {
    if {$::env(VITIS_FAILS) ne "platform"} { set ::generated $::created }
}

proc "app create" {args} {
    options $args {-name -platform -domain -template}
    expect -platform $platform $::generated
    expect -domain $domain standalone_domain
    expect -template $template {Empty Application(C)}
    set ::application $name
}

proc importsources {args} {
    options $args {-name -path}
    expect -name $name $::application
    foreach file [glob -tails -directory $path *] { record "source $file" }
}

proc "app config" {flag name action key value} {
    expect "app config" [list $flag $name $action $key] \
        [list -name $::application -set compiler-optimization]
    expect $key $value {Optimize more (-O2)}
    record "optimisation -O2"
}

proc "app build" {args} {
    options $args {-name}
    expect -name $name $::application
    if {$::env(VITIS_FAILS) eq "app"} return
    file mkdir $::workspace/$name/Debug
    close [open $::workspace/$name/Debug/$name.elf w]
}

set argv [lassign $argv script]
source $script
