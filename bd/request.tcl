# Turns the command line and a profile into a checked request. Nothing here changes a file.

proc aesha3::profile_names {root} {
    set names {}
    foreach path [glob -directory $root/overlays -tails *.ini] {
        lappend names [file rootname $path]
    }
    return [lsort $names]
}

proc aesha3::usage {root} {
    return "vivado -mode batch -source vivado_build.tcl -tclargs --profile NAME \[OPTION...\]
  --profile NAME   [join [profile_names $root] {, }]
  --clock MHZ      in place of the profile's clock
  --jobs N         runs at once (4)
  --work FOLDER    where Vivado works, in place of build/
  --ip-only        stop after packaging the IP
  --project-only   stop after creating the project
  --ooc            implement the core alone, and search for its highest clock"
}

proc aesha3::read_options {arguments} {
    set options {profile "" jobs 4 work "" mode overlay}
    while {[llength $arguments]} {
        set arguments [lassign $arguments option]
        if {[regexp {^(--(?:profile|clock|jobs|work))=(.*)$} $option -> option value]} {
            set arguments [linsert $arguments 0 $value]
        }
        set name [string range $option 2 end]
        if {$option in {--profile --clock --jobs --work}} {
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
    }
    if {![regexp {^[1-9][0-9]{0,2}$} [dict get $options jobs]]} {
        fail "--jobs must be 1 to 999, not '[dict get $options jobs]'"
    }
    return $options
}

# Returns the options with `board`, `clock` in MHz, `parameters`, `resources`, `work` and `outputs`.
proc aesha3::read_request {root boards arguments} {
    set options [read_options $arguments]
    set name [dict get $options profile]
    set names [profile_names $root]
    if {$name ni $names} {
        set cause [expr {$name eq "" ? "--profile is missing" : "unknown profile '$name'"}]
        fail "$cause; the profiles are [join $names {, }]"
    }
    set path overlays/$name.ini
    set profile [read_profile $root $path]
    set board [string tolower [dict get $profile profile board]]
    if {![dict exists $boards $board]} {
        fail "$path: board '$board' has no file in bd/boards"
    }

    set request [dict merge [list clock [dict get $profile profile clock_mhz]] $options]
    dict set request board [dict get $boards $board]
    dict set request resources [dict get $profile resources]
    dict set request parameters [choose_parameters $root $path [dict get $profile parameters]]

    # The DSP cores instantiate one family's primitive.
    set core [dict get $request parameters HASH_CORE]
    set has [dict get $request board dsp_slice]
    foreach {dsp_core needs} {7 DSP48E1 8 DSP48E2} {
        if {$core == $dsp_core && $has ne $needs} {
            fail "$path: HASH_CORE $core needs $needs slices, and the $board has $has"
        }
    }

    set clock [dict get $request clock]
    if {![regexp {^[1-9][0-9]{0,2}(\.[0-9]+)?$} $clock]} {
        set source [expr {[dict exists $options clock] ? "--clock" : "$path: clock_mhz"}]
        fail "$source must be a number of MHz below 1000, not '$clock'"
    }
    set outputs $root/overlays/$name
    set mode [dict get $options mode]
    if {$mode eq "ooc"} {
        append outputs /ooc
    } else {
        dict set request clock [fabric_clock [dict get $request board] $clock]
    }
    if {$mode in {ooc ip-only}} {
        append name -$mode
    }
    dict set request outputs $outputs
    dict set request work [work_folder $root [dict get $options work] $name]
    return $request
}

# Returns a profile's sections. A setting in the wrong place would leave the default in force.
proc aesha3::read_profile {root path} {
    set profile [dict merge {profile {} parameters {} resources {}} [read_ini $root/$path]]
    foreach section [dict keys [dict remove $profile profile parameters resources]] {
        fail "$path: unknown section \[$section\]; there are profile, parameters and resources"
    }
    foreach key [dict keys [dict remove [dict get $profile profile] description board clock_mhz]] {
        fail "$path: $key does not belong in \[profile\]"
    }
    foreach {section key} {profile board profile clock_mhz resources bram36} {
        if {![dict exists $profile $section $key]} {
            fail "$path has no $key in \[$section\]"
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
proc aesha3::choose_parameters {root path wanted} {
    set declared [declared_parameters $root/ip_repo/aesha3_ip.v]
    dict for {name about} $declared {
        dict set chosen $name [dict get $about default]
    }
    dict for {name value} $wanted {
        set name [string toupper $name]
        if {![dict exists $declared $name]} {
            fail "$path: the IP has no parameter $name"
        }
        if {$value ni [dict get $declared $name values]} {
            fail "$path: $name must be [dict get $declared $name rule], not '$value'"
        }
        dict set chosen $name $value
    }
    # The catalogue checks each parameter alone, so this would fail only in synthesis.
    set lanes [dict get $chosen AES_LANES]
    if {[dict get $chosen HASH_CORE] == 10 && $lanes != 4} {
        fail "$path: AES_LANES must be 4 with HASH_CORE 10, not '$lanes'"
    }
    return $chosen
}

# Returns the exact clock that `mhz` stands for. PYNQ sets only the divisors of a running PLL.
proc aesha3::fabric_clock {board mhz} {
    set pll [dict get $board pll_mhz]
    set lowest [expr {int(ceil(double($pll) / [dict get $board highest_mhz]))}]
    for {set divisor $lowest} {$divisor < 64} {incr divisor} {
        set clock [expr {double($pll) / $divisor}]
        if {abs($clock - $mhz) < 0.1} {
            return $clock
        }
        lappend misses [list [format %.4g $clock] [expr {abs($clock - $mhz)}]]
    }
    lassign [lsort -real -index 1 $misses] first second
    set nearest [join [lsort -real [list [lindex $first 0] [lindex $second 0]]] " and "]
    fail "the board's $pll MHz PLL cannot clock the design at $mhz MHz; the nearest are $nearest"
}
