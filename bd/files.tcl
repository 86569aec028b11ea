# Messages and text files.

proc aesha3::say {message} {
    puts "aesha3: $message"
}

proc aesha3::warn {message} {
    say "warning: $message"
}

proc aesha3::fail {message} {
    return -code error -errorcode AESHA3 $message
}

proc aesha3::read_text {path} {
    set channel [open $path]
    fconfigure $channel -encoding utf-8
    set text [read $channel]
    close $channel
    return [string trimleft $text \ufeff]
}

proc aesha3::write_text {path text} {
    file mkdir [file dirname $path]
    set channel [open $path w]
    fconfigure $channel -encoding utf-8
    puts $channel $text
    close $channel
}

# Returns a dictionary of sections, with their names and keys in lower case.
proc aesha3::read_ini {path} {
    set sections {}
    foreach line [split [read_text $path] \n] {
        set line [string trim [regsub {(^|\s)[#;].*} $line ""]]
        if {$line eq "" || [regexp {^\[\s*(.*\S)\s*\]$} $line -> section]} {
            continue
        }
        if {![info exists section] || ![regexp {^(\w+)\s*[=:]\s*(.*)$} $line -> key value]} {
            fail "$path: expected \[section\] or key = value, not '$line'"
        }
        set where [string tolower [list $section $key]]
        if {[dict exists $sections {*}$where]} {
            fail "$path: $key is given twice in \[$section\]"
        }
        dict set sections {*}$where [string trim $value {"'}]
    }
    return $sections
}

# Vivado's own scripts break on spaces and other unusual characters in a project's path.
proc aesha3::is_plain_path {path} {
    return [regexp {^[A-Za-z0-9_./:~+-]+$} $path]
}

# Returns a folder that this build may empty: under `parent` if that is given, or else under
# build/, or else, if Vivado could not work there, under the temporary folder.
proc aesha3::work_folder {root parent name} {
    set candidates [list [file join $parent aesha3-$name]]
    if {$parent eq ""} {
        set candidates [list $root/build/$name]
        set unique aesha3-$name-[clock seconds]-[pid]
        foreach variable {TMPDIR TEMP} {
            if {[info exists ::env($variable)]} {
                lappend candidates [file join $::env($variable) $unique]
            }
        }
        lappend candidates /tmp/$unique
    }
    foreach candidate $candidates {
        if {[is_plain_path [file normalize $candidate]]} {
            return [file normalize $candidate]
        }
    }
    fail "Vivado cannot work in '$parent': give --work a path of letters, digits and _ . + -"
}
