# The clocks that a board can give. PYNQ sets only the divisors of a running PLL.

# Returns them in MHz, from the highest that is not above `limit`.
proc aesha3::fabric_clocks {board limit} {
    set clocks {}
    for {set divisor 1} {$divisor < 64} {incr divisor} {
        set clock [expr {double([dict get $board pll_mhz]) / $divisor}]
        if {$clock <= $limit} {
            lappend clocks $clock
        }
    }
    return $clocks
}

# As --clock takes it.
proc aesha3::clock_name {mhz} {
    return [format %.4g $mhz]
}

# Returns the exact clock that `mhz` stands for.
proc aesha3::fabric_clock {board mhz} {
    foreach clock [fabric_clocks $board [dict get $board highest_mhz]] {
        if {abs($clock - $mhz) < 0.1} {
            return $clock
        }
        lappend misses [list [clock_name $clock] [expr {abs($clock - $mhz)}]]
    }
    lassign [lsort -real -index 1 $misses] first second
    set nearest [join [lsort -real [list [lindex $first 0] [lindex $second 0]]] " and "]
    fail "the board's [dict get $board pll_mhz] MHz PLL cannot clock the design at $mhz MHz;\
        the nearest are $nearest"
}

# Returns those of `clocks` that a result at `mhz` leaves open: above it if met, or else below.
proc aesha3::open_clocks {clocks mhz met} {
    set open {}
    foreach clock $clocks {
        if {$met ? $clock > $mhz + 0.01 : $clock < $mhz - 0.01} {
            lappend open $clock
        }
    }
    return $open
}

# Returns the highest of `clocks` that the slack at `mhz` allows, or else the lowest.
proc aesha3::allowed_clock {clocks mhz timing} {
    set slack [dict get $timing setup]
    if {[dict get $timing pulse] < 0} {
        set slack [expr {min($slack, [dict get $timing pulse])}]
    }
    foreach clock $clocks {
        # Slack is printed to a picosecond.
        if {1000 / $clock + 0.0005 >= 1000 / $mhz - $slack} {
            return $clock
        }
    }
    return [lindex $clocks end]
}
