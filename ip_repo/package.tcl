# Packages the IP for Vivado's catalogue. Run by vivado_build.tcl.

# Returns each parameter's `default`, legal `values`, their `rule` in words and its `meaning`,
# all from its line in the top level.
proc aesha3::declared_parameters {top} {
    set declaration {(\w+) *= *(\d+),? *// *(\d+ to \d+|(?:\d+, )*\d+ or \d+): (.+)$}
    foreach line [regexp -all -inline -line {^\s*parameter .*$} [read_text $top]] {
        if {![regexp $declaration $line -> name default rule meaning]} {
            fail "$top: '[string trim $line]' needs a comment like '// 1 to 10: meaning'"
        }
        set values [regexp -all -inline {\d+} $rule]
        if {[scan $rule "%d to %d" low high] == 2} {
            for {set values {}} {$low <= $high} {incr low} {
                lappend values $low
            }
        }
        dict set parameters $name [list default $default values $values rule $rule meaning $meaning]
    }
    return $parameters
}

# Writes the SystemVerilog as one file and the top level as another, and returns the two paths.
# Given many files, the packager reorders them, and drops any that the default parameters leave idle.
proc aesha3::stage_sources {root folder} {
    set names [regexp -all -inline {\S+} [read_text $root/hw/rtl/sources.f]]
    set joined "// Generated from hw/rtl/sources.f by vivado_build.tcl. Do not edit.\n"
    foreach name [lrange $names 0 end-1] {
        append joined "\n// $name\n" [read_text $root/$name]
    }
    write_text $folder/aesha3.sv $joined
    file copy $root/[lindex $names end] $folder/aesha3_ip.v
    return [list $folder/aesha3.sv $folder/aesha3_ip.v]
}

# Writes the IP to `work`/ip.
proc aesha3::package_ip {sources part work} {
    create_project packager $work/packager -part $part
    add_files -norecurse $sources
    set_property top aesha3_ip [current_fileset]
    update_compile_order -fileset sources_1
    ipx::package_project -root_dir $work/ip -vendor aesha3 -library ip -taxonomy /UserIP -import_files

    set core [ipx::current_core]
    foreach {property value} {
        name aesha3
        version 1.0
        display_name "aesha3 AES and SHA-3 coprocessor"
        description "Runs AES and SHA-3 jobs from AXI4-Stream or from a register window"
        vendor_display_name aesha3
        auto_family_support_level level_2
    } {
        set_property $property $value $core
    }

    foreach group {xilinx_anylanguagesynthesis xilinx_anylanguagebehavioralsimulation} {
        foreach source $sources {
            set files [ipx::get_file_groups $group -of_objects $core]
            if {[ipx::get_files *[file tail $source] -of_objects $files] eq ""} {
                fail "the packager left [file tail $source] out of $group"
            }
        }
    }

    # Buses are inferred from the ports' names. FREQ_HZ stays unset, so that any clock will do.
    if {[ipx::get_bus_interfaces irq -of_objects $core] eq ""} {
        ipx::infer_bus_interface irq xilinx.com:signal:interrupt_rtl:1.0 $core
    }
    foreach bus {aclk aresetn s_axi s_axis m_axis} {
        if {[ipx::get_bus_interfaces $bus -of_objects $core] eq ""} {
            fail "the packager did not infer the interface $bus"
        }
    }
    foreach bus {s_axi s_axis m_axis} {
        ipx::associate_bus_interfaces -busif $bus -clock aclk $core
    }
    ipx::associate_bus_interfaces -clock aclk -reset aresetn $core

    # It is inferred with s_axi, at the 4 KiB that the address ports span.
    set map [ipx::get_memory_maps s_axi -of_objects $core]
    if {$map eq ""} {
        fail "the packager did not infer a memory map for s_axi"
    }
    set_property usage register [ipx::get_address_blocks -of_objects $map]

    dict for {name about} [declared_parameters [lindex $sources end]] {
        set parameter [ipx::get_user_parameters $name -of_objects $core]
        set_property description [dict get $about meaning] $parameter
        set_property value_validation_type list $parameter
        set_property value_validation_list [dict get $about values] $parameter
    }

    ipx::create_xgui_files $core
    ipx::update_checksums $core
    ipx::save_core $core
    close_project
}
