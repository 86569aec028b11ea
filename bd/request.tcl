# Turns the command line and a profile into a checked request. Nothing here changes a file.

proc aesha3::profile_names {root} {
    set names {}
    foreach path [glob -directory $root/overlays -tails *.ini] {
        lappend names [file rootname $path]
    }
    return [lsort $names]
}

# Returns a profile's file: from the root for one of ours, and in full for a user's own.
proc aesha3::profile_path {root name} {
    if {[regexp -nocase {[^./\\]\.ini$} $name]} {
        if {![file isfile $name]} {
            fail "there is no file [file normalize $name]"
        }
        return [file normalize $name]
    }
    set names [profile_names $root]
    if {$name ni $names} {
        set cause [expr {$name eq "" ? "--profile is missing" : "unknown profile '$name'"}]
        fail "$cause; the profiles are [join $names {, }], or give the path of an .ini file"
    }
    return overlays/$name.ini
}

proc aesha3::board_names {boards} {
    return [join [lsort [dict keys $boards]] {, }]
}

# A board that is `like` another takes from it every key that it leaves out.
proc aesha3::board_values {boards name} {
    set board [dict get $boards $name]
    if {[dict exists $board like]} {
        return [dict merge [board_values $boards [dict get $board like]] $board]
    }
    return $board
}

proc aesha3::usage {root boards} {
    return "vivado -mode batch -source vivado_build.tcl -tclargs --profile NAME \[OPTION...\]
  --profile NAME   an .ini file, or one of [join [profile_names $root] {, }]
  --board NAME     in place of the profile's board: [board_names $boards]
  --clock MHZ      in place of the profile's clock, and no other
  --clock max      search for the highest clock
  --jobs N         runs at once (4)
  --work FOLDER    where Vivado works, in place of build/
  --ip-only        stop after packaging the IP
  --project-only   stop after creating the project
  --ooc \[core|ip\]  implement the core or the IP alone, and search for its highest clock"
}

proc aesha3::read_options {arguments} {
    set options {profile "" board "" clock "" jobs 4 work "" mode overlay unit core}
    while {[llength $arguments]} {
        set arguments [lassign $arguments option]
        if {[regexp {^(--(?:profile|board|clock|jobs|work|ooc))=(.*)$} $option -> option value]} {
            set arguments [linsert $arguments 0 $value]
        }
        set name [string range $option 2 end]
        if {$option in {--profile --board --clock --jobs --work}} {
            set arguments [lassign $arguments value]
            if {$value eq "" || [string match --* $value]} {
                fail "$option needs a value"
            }
            dict set options $name $value
        } elseif {$option ni {--ip-only --project-only --ooc}} {
            fail "unknown option '$option'; --help lists the options"
        } elseif {[dict get $options mode] ni [list overlay $name]} {
            fail "$option cannot go with --[dict get $options mode]"
        } else {
            dict set options mode $name
        }
        if {$option eq "--ooc" && [regexp {^[^-]} [lindex $arguments 0]]} {
            set arguments [lassign $arguments unit]
            if {$unit ni {core ip}} {
                fail "--ooc takes core or ip, not '$unit'"
            }
            dict set options unit $unit
        }
    }
    if {![regexp {^[1-9][0-9]{0,2}$} [dict get $options jobs]]} {
        fail "--jobs must be 1 to 999, not '[dict get $options jobs]'"
    }
    return $options
}

# Returns the options with `board`, `parameters`, `resources`, the clocks, and the folders `work`,
# `outputs` and `activity`.
proc aesha3::read_request {root boards hash_cores arguments} {
    set options [read_options $arguments]
    set path [profile_path $root [dict get $options profile]]
    set file [file join $root $path]
    set profile [read_profile $file $path]
    set own_board [string tolower [dict get $profile profile board]]
    if {![dict exists $boards $own_board]} {
        fail "$path: board '$own_board' has no file in bd/boards; there are [board_names $boards]"
    }
    set board [string tolower [dict get $options board]]
    if {$board eq ""} {
        set board $own_board
    } elseif {![dict exists $boards $board]} {
        fail "unknown board '$board'; the boards are [board_names $boards]"
    }
    set is_moved [expr {$board ne $own_board}]

    set request $options
    dict set request path $path
    dict set request board [board_values $boards $board]
    dict set request resources [dict get $profile resources]
    dict set request parameters \
        [choose_parameters $root $path $hash_cores [dict get $profile parameters]]
    dict set request core [dict get $hash_cores [dict get $request parameters HASH_CORE]]

    check_hash_core $request $board
    set clocks [choose_clocks $request $path [dict get $profile profile clock_mhz] $is_moved]
    set request [dict merge $request $clocks]

    set outputs [file rootname $file]
    dict set request activity $outputs/activity
    # The work folder is emptied, so its name must be no more than a name.
    set name [regsub -all {[^A-Za-z0-9_-]} [file tail $outputs] _]
    if {$is_moved} {
        append outputs /$board
        append name -on-$board
    }
    set mode [dict get $options mode]
    if {$mode eq "ooc"} {
        set folder [dict get {core ooc ip ooc-ip} [dict get $options unit]]
        append outputs /$folder
        append name -$folder
    } elseif {$mode eq "ip-only"} {
        append name -$mode
    }
    dict set request outputs $outputs
    dict set request work [work_folder $root [dict get $options work] $name]
    return $request
}

# The catalogue checks each parameter alone, so these would fail only in synthesis.
proc aesha3::check_hash_core {request board_name} {
    dict with request {}
    set number [dict get $parameters HASH_CORE]
    set lanes [dict get $parameters AES_LANES]
    set only_lanes [dict get $core aes_lanes]
    if {$only_lanes && $lanes != $only_lanes} {
        fail "$path: AES_LANES must be $only_lanes with HASH_CORE $number, not '$lanes'"
    }
    set needs [dict get $core dsp]
    set has [dict get $board dsp_slice]
    if {$needs ni [list "" $has]} {
        fail "$path: HASH_CORE $number needs $needs slices, and the $board_name has $has"
    }
}

# Returns the first `clock` in MHz. An overlay also gets the `clocks` that it may try, and whether
# to `climb` from one that is met. A profile that `is_moved` to another board starts at the
# highest clock there that is not above its own.
proc aesha3::choose_clocks {request path profile_mhz is_moved} {
    set asked [dict get $request clock]
    set is_fixed [expr {$asked ni {"" max}}]
    lassign [list $profile_mhz "$path: clock_mhz must be"] mhz rule
    if {$is_fixed} {
        lassign [list $asked "--clock must be max or"] mhz rule
    }
    if {![regexp {^[1-9][0-9]{0,2}(\.[0-9]+)?$} $mhz]} {
        fail "$rule a number of MHz below 1000, not '$mhz'"
    }
    if {[dict get $request mode] eq "ooc"} {
        return [list clock $mhz]
    }

    set board [dict get $request board]
    if {$is_moved && !$is_fixed} {
        set limit [expr {min($mhz + 0.1, [dict get $board rated_mhz])}]
        set mhz [lindex [concat [fabric_clocks $board $limit] $mhz] 0]
    }
    set mhz [fabric_clock $board $mhz]
    if {$asked eq "max"} {
        set clocks [fabric_clocks $board [dict get $board rated_mhz]]
        return [list clock [expr {min($mhz, [lindex $clocks 0])}] clocks $clocks climb 1]
    }
    return [list clock $mhz clocks [expr {$is_fixed ? $mhz : [fabric_clocks $board $mhz]}] climb 0]
}

# Returns a profile's sections. A setting in the wrong place would leave the default in force.
proc aesha3::read_profile {file path} {
    set profile [dict merge {profile {} parameters {} resources {}} [read_ini $file]]
    foreach section [dict keys [dict remove $profile profile parameters resources]] {
        fail "$path: unknown section \[$section\]; there are profile, parameters and resources"
    }
    foreach key [dict keys [dict remove [dict get $profile profile] description board clock_mhz]] {
        fail "$path: $key does not belong in \[profile\]; there are description, board and clock_mhz"
    }
    foreach key {board clock_mhz} {
        if {![dict exists $profile profile $key]} {
            fail "$path has no $key in \[profile\]"
        }
    }
    dict for {key count} [dict get $profile resources] {
        if {![dict exists [resource_cells] $key] || ![regexp {^[0-9]+(\.[0-9]+)?$} $count]} {
            fail "$path: '$key = $count' is no count of [join [dict keys [resource_cells]] { or }]"
        }
    }
    return $profile
}

# Returns every parameter of the top level: the profile's value, or else the default.
proc aesha3::choose_parameters {root path hash_cores wanted} {
    set declared [declared_parameters $root/ip_repo/aesha3_ip.v]
    dict for {name about} $declared {
        dict set chosen $name [dict get $about default]
    }
    dict for {name value} $wanted {
        set name [string toupper $name]
        if {![dict exists $declared $name]} {
            fail "$path: the IP has no parameter $name; there are [join [dict keys $declared] {, }]"
        }
        if {[regexp {^\+?0*([0-9]+)$} $value -> digits]} {
            set value $digits
        } elseif {$name eq "HASH_CORE"} {
            set value [core_number $path $hash_cores $value]
        } elseif {[dict get $declared $name values] eq {0 1}
                && [regexp -nocase {^(yes|no|on|off|true|false)$} $value]} {
            set value [string is true $value]
        }
        if {$value ni [dict get $declared $name values]} {
            fail "$path: $name must be [dict get $declared $name rule], not '$value'"
        }
        dict set chosen $name $value
    }
    return $chosen
}

# Returns the HASH_CORE that `text` names in words.
proc aesha3::core_number {path hash_cores text} {
    dict for {number core} $hash_cores {
        if {[letters $text] in [list [letters [dict get $core name]] [letters [dict get $core words]]]} {
            return $number
        }
        lappend names [string tolower [dict get $core name]]
    }
    fail "$path: HASH_CORE must be 0 to $number, or one of [join $names {, }], not '$text'"
}

proc aesha3::letters {text} {
    return [regsub -all {[\s_-]} [string tolower $text] ""]
}
