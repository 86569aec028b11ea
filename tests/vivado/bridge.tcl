# Runs a script as `vivado -source` would, and passes each command that Tcl lacks to standin.py.
#
# A call is a line on stdout: @, then for each word its text and its list elements, in hex, with
# commas between. The answer on stdin is `text`, `list` or `error`, then words in hex.

proc pack {text} {binary encode hex [encoding convertto utf-8 $text]}
proc unpack {hex} {encoding convertfrom utf-8 [binary decode hex $hex]}

proc forward {args} {
    set words [lmap word $args {
        set elements [expr {[string is list $word] ? $word : [list $word]}]
        join [lmap text [list $word {*}$elements] {pack $text}] ,
    }]
    puts "@[join $words]"
    flush stdout
    set values [lmap hex [lassign [split [gets stdin]] kind] {unpack $hex}]
    switch $kind {
        text {return [lindex $values 0]}
        list {return $values}
        default {error [lindex $values 0]}
    }
}

fconfigure stdout -encoding utf-8
interp create vivado
vivado alias unknown forward
vivado alias exit exit
vivado eval {
    # Vivado 2022.1 has Tcl 8.5.
    foreach command {try throw lmap tailcall coroutine zlib} {rename $command {}}
    foreach {command part} {string cat dict map file tempfile} {
        set parts [namespace ensemble configure $command -map]
        namespace ensemble configure $command -map [dict remove $parts $part]
    }
    rename source plain_source
    proc source {args} {uplevel 1 [list plain_source [lindex $args end]]}
}
lassign [lmap hex $argv {unpack $hex}] script
vivado eval [list set argv [lmap hex [lrange $argv 1 end] {unpack $hex}]]
vivado eval [list source $script]
