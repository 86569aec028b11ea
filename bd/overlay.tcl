# Builds the overlay at one clock after another, and keeps the fastest that meets timing.

# The request's `clock` is the first to try, and `clocks` holds all that it may, highest first.
proc aesha3::build_overlay {request} {
    dict with request {}
    set first $clock
    set best ""
    set misses 0
    while {1} {
        set folder [project_folder $work $clock]
        if {[catch {implement $request $clock $folder} timing details]} {
            if {$best eq ""} {
                return -options $details $timing
            }
            catch {close_project}
            warn "the search ends at [clock_name $clock] MHz: $timing"
            break
        }
        set met [dict get $timing met]
        set clocks [open_clocks $clocks $clock $met]
        set verdict "[clock_name $clock] MHz ([describe_slack $timing])"
        if {$met} {
            say "met $verdict"
            replace_outputs $folder/outputs $outputs
            set best $clock
        } else {
            set problem "timing is not met at $verdict; see $folder/outputs/timing.rpt"
            if {$best eq "" && (![llength $clocks] || [incr misses] == 5)} {
                fail "$problem[advise_clock $board $clock $timing]"
            }
            say $problem
        }
        if {![llength $clocks] || ($met && !$climb)} {
            break
        }
        set clock [allowed_clock $clocks $clock $timing]
        say "building again at [clock_name $clock] MHz"
    }
    if {$best < $first} {
        warn "the overlay runs at [clock_name $best] MHz, because [clock_name $first] MHz was\
            missed; --clock [clock_name $best] builds it at once"
    }
    estimate_workloads $request [project_folder $work $best]/outputs $best
    say "wrote $outputs/aesha3.bit, which runs at [clock_name $best] MHz"
}

# Returns the end of the message for a miss at `mhz`.
proc aesha3::advise_clock {board mhz timing} {
    set lower [open_clocks [fabric_clocks $board $mhz] $mhz 0]
    if {![llength $lower]} {
        return ""
    }
    return ", or try --clock [clock_name [allowed_clock $lower $mhz $timing]]"
}
