# Compares the I-Tables of the open netlist with the generated entries.
#
# Vivado may put a table's 16 bits on any data or parity pins of one RAM or several, in any bank of
# 1,024 addresses. So the comparison is by column: one bit of every entry, in order of address.

proc aesha3::hex_to_bits {hex} {
    binary scan [binary format H* $hex] B* bits
    return [string reverse $bits]
}

# Returns the columns of `bits`, which holds words of `width` bits. A bank's rest is left out.
proc aesha3::bit_columns {bits width} {
    set columns {}
    set bank [expr {1024 * $width}]
    for {set end $bank} {$width && $end <= [string length $bits]} {incr end $bank} {
        for {set pin 0} {$pin < $width} {incr pin} {
            set column ""
            for {set at [expr {$end - $bank + $pin}]} {$at < $end} {incr at $width} {
                append column [string index $bits $at]
            }
            lappend columns $column
        }
    }
    return $columns
}

# Returns, for each table, its RAMs: each a port width, data bits and parity bits.
proc aesha3::read_tables {prefix} {
    set tables {}
    foreach {type rows} {RAMB18* 64 RAMB36* 128} {
        set cells [primitives $type $prefix*u_table*]
        if {![llength $cells]} {
            continue
        }
        foreach cell $cells a [get_property READ_WIDTH_A $cells] \
                b [get_property READ_WIDTH_B $cells] data [read_init $cells INIT $rows] \
                parity [read_init $cells INITP [expr {$rows / 8}]] {
            regexp {^.*u_table} $cell table
            dict lappend tables $table [list [expr {max($a, $b)}] $data $parity]
        }
    }
    return $tables
}

# Returns each cell's bits from its properties `name`_00 onwards, lowest first.
proc aesha3::read_init {cells name rows} {
    set contents {}
    for {set row 0} {$row < $rows} {incr row} {
        set index -1
        foreach value [get_property [format %s_%02X $name $row] $cells] {
            if {![regexp {^256'h([[:xdigit:]]{1,64})$} $value -> hex]} {
                error "cannot read the value '$value'"
            }
            set zeros [string repeat 0 [expr {64 - [string length $hex]}]]
            dict append contents [incr index] [hex_to_bits $zeros$hex]
        }
    }
    return [dict values $contents]
}

# The four are the S-box and its inverse, each for inner rounds and for the last.
proc aesha3::quarters {column} {
    foreach start {0 256 512 768} {
        lappend quarters [string range $column $start [expr {$start + 255}]]
    }
    return $quarters
}

# Tells whether a quarter of any of `columns` is right and in its place, which chance cannot do.
proc aesha3::is_in_address_order {columns expected} {
    foreach column $columns {
        foreach wanted $expected {
            foreach quarter [quarters $column] right [quarters $wanted] {
                if {$quarter eq $right && [string match *1* $right]} {
                    return 1
                }
            }
        }
    }
    return 0
}

# Returns `right`, `wrong`, `empty`, or `unknown` for a layout that allows no verdict.
proc aesha3::judge_table {rams expected} {
    foreach wanted $expected {
        lappend reordered [lsort [quarters $wanted]]
    }
    set contents ""
    set missing $expected
    set has_strays 0
    foreach ram $rams {
        lassign $ram width data parity
        append contents $data $parity
        # A port of 9 bits or more has a parity bit for each byte.
        set columns [concat [bit_columns $data [expr {$width - $width / 9}]] \
            [bit_columns $parity [expr {$width / 9}]]]
        foreach column $columns {
            set missing [lsearch -all -inline -not -exact $missing $column]
            if {$column in $expected || [regexp {^(0+|1+)$} $column]} {
                continue
            }
            set has_strays 1
            if {[lsort [quarters $column]] ni $reordered
                    && [is_in_address_order $columns $expected]} {
                return wrong
            }
        }
    }
    if {![string match *1* $contents]} {
        return empty
    }
    return [expr {$has_strays || [llength $missing] ? "unknown" : "right"}]
}

# Checks the tables whose names start with `prefix`. `entries` are hexadecimal.
proc aesha3::check_tables {entries prefix} {
    if {[catch {read_tables $prefix} tables]} {
        return [warn "the I-Tables are not checked: $tables"]
    }
    if {![dict size $tables]} {
        return [warn "the I-Tables are not checked: no block RAM is named u_table"]
    }
    foreach entry $entries {
        append bits [hex_to_bits $entry]
    }
    set expected [bit_columns $bits 16]

    # Tables that are alike are judged once.
    dict for {table rams} $tables {
        dict lappend alike $rams $table
    }
    dict for {rams names} $alike {
        set which "[llength $names] of [dict size $tables] I-Tables"
        set first [lindex $names 0]
        switch [judge_table $rams $expected] {
            right {say "all [llength $entries] entries are right in $which"}
            wrong {fail "synthesis put wrong entries in $which, such as $first"}
            empty {fail "synthesis emptied the ROM of $which, such as $first"}
            unknown {warn "$which are not checked: the layout of $first is not recognised"}
        }
    }
}
