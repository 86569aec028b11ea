# The block design, on one clock. What differs between boards is in boards/.
#
#   PS -> control -+-> axi_intc_0 -> PS
#                  |     ^   irq
#                  +-> aesha3_0
#                  |     ^  v   streams
#                  +-> axi_dma_0 -> memory -> PS

# Returns the cell. A type needs no version, which may change with Vivado's.
proc aesha3::add_cell {name type {settings {}}} {
    set cell [create_bd_cell -type ip -vlnv $type $name]
    configure $cell $settings
    return $cell
}

# All at once, because Vivado judges the values together.
proc aesha3::configure {cell settings} {
    dict for {key value} $settings {
        lappend properties CONFIG.$key $value
    }
    if {[dict size $settings]} {
        set_property -dict $properties $cell
    }
}

proc aesha3::connect_pins {driver args} {
    foreach pin $args {
        connect_bd_net [get_bd_pins $driver] [get_bd_pins $pin]
    }
}

proc aesha3::connect_bus {master slave} {
    connect_bd_intf_net [get_bd_intf_pins $master] [get_bd_intf_pins $slave]
}

# A pin of a connected bus takes the constant in place of the bus's signal.
proc aesha3::tie_pin {pin bits} {
    set name [string tolower [file tail $pin]]_value
    add_cell $name xilinx.com:ip:xlconstant \
        [list CONST_WIDTH [string length $bits] CONST_VAL [expr "0b$bits"]]
    connect_pins $name/dout $pin
}

proc aesha3::add_interconnect {name type masters slaves clock reset} {
    add_cell $name $type [list NUM_SI [llength $masters] NUM_MI [llength $slaves]]
    foreach {side buses} [list S $masters M $slaves] {
        set index -1
        foreach bus $buses {
            lappend ports [format %s%02d $side [incr index]]
            connect_bus $bus $name/[lindex $ports end]_AXI
        }
    }
    set pins {aclk aresetn}
    if {[string match *:axi_interconnect* $type]} {
        set pins {ACLK ARESETN}
        foreach port $ports {
            lappend pins ${port}_ACLK ${port}_ARESETN
        }
    }
    foreach {clock_pin reset_pin} $pins {
        connect_pins $clock $name/$clock_pin
        connect_pins $reset $name/$reset_pin
    }
}

proc aesha3::map {space segment offset range} {
    assign_bd_address -offset [format 0x%08X $offset] -range [format 0x%08X $range] \
        -target_address_space [get_bd_addr_spaces $space] $segment -force
}

proc aesha3::add_processor {board mhz} {
    set ps [add_cell ps xilinx.com:ip:[dict get $board processor]]
    apply_bd_automation -rule xilinx.com:bd_rule:[dict get $board processor] \
        -config [dict get $board automation] $ps
    # Rounded up, because Vivado takes the next lower clock for a request that is just short.
    set request [format %g [expr {ceil($mhz * 1000) / 1000}]]
    configure $ps [dict merge [dict get $board settings] [list \
        [dict get $board clock_keys source] [dict get $board pll] \
        [dict get $board clock_keys request] $request]]
}

# Returns the settings that the drivers rely on.
proc aesha3::add_dma {stream_bits port_bits} {
    set memory_bits [expr {max($stream_bits, $port_bits)}]
    set settings [list \
        c_include_sg 0 c_sg_length_width 26 c_addr_width 32 \
        c_m_axi_mm2s_data_width $memory_bits c_m_axis_mm2s_tdata_width $stream_bits \
        c_m_axi_s2mm_data_width $memory_bits c_s_axis_s2mm_tdata_width $stream_bits]
    # The receiving widths are automatic until they are claimed.
    set dma [add_cell axi_dma_0 xilinx.com:ip:axi_dma {
        c_m_axi_s2mm_data_width.VALUE_SRC USER c_s_axis_s2mm_tdata_width.VALUE_SRC USER
    }]
    configure $dma [dict merge $settings {
        c_sg_include_stscntrl_strm 0 c_mm2s_burst_size 64 c_s2mm_burst_size 64
    }]
    return $settings
}

proc aesha3::create_design {board mhz parameters} {
    create_bd_design system
    add_processor $board $mhz
    add_cell reset xilinx.com:ip:proc_sys_reset
    add_cell aesha3_0 aesha3:ip:aesha3:1.0 $parameters
    set dma_settings [add_dma [dict get $parameters STREAM_BITS] [dict get $board memory_bits]]
    # PYNQ finds an interrupt only behind this controller. The setting gives it a plain output.
    add_cell axi_intc_0 xilinx.com:ip:axi_intc {C_IRQ_CONNECTION 1}

    dict for {role pin} [dict get $board pins] {
        set ps($role) ps/$pin
    }
    set reset reset/peripheral_aresetn
    connect_pins $ps(clock) $ps(control_clock) $ps(memory_clock) reset/slowest_sync_clk \
        aesha3_0/aclk axi_intc_0/s_axi_aclk \
        axi_dma_0/s_axi_lite_aclk axi_dma_0/m_axi_mm2s_aclk axi_dma_0/m_axi_s2mm_aclk
    connect_pins $ps(reset) reset/ext_reset_in
    connect_pins $reset aesha3_0/aresetn axi_dma_0/axi_resetn axi_intc_0/s_axi_aresetn
    connect_pins aesha3_0/irq axi_intc_0/intr
    connect_pins axi_intc_0/irq $ps(interrupt)

    connect_bus axi_dma_0/M_AXIS_MM2S aesha3_0/s_axis
    connect_bus aesha3_0/m_axis axi_dma_0/S_AXIS_S2MM
    set type xilinx.com:ip:[dict get $board interconnect]
    add_interconnect control $type $ps(control) \
        {aesha3_0/s_axi axi_dma_0/S_AXI_LITE axi_intc_0/s_axi} $ps(clock) $reset
    add_interconnect memory $type {axi_dma_0/M_AXI_MM2S axi_dma_0/M_AXI_S2MM} $ps(memory) \
        $ps(clock) $reset
    dict for {pin bits} [dict get $board tied_pins] {
        tie_pin ps/$pin $bits
    }

    set base [dict get $board register_base]
    map ps/Data [get_bd_addr_segs -of_objects [get_bd_intf_pins aesha3_0/s_axi]] $base 0x1000
    map ps/Data [get_bd_addr_segs axi_dma_0/S_AXI_LITE/Reg] [expr {$base + 0x10000}] 0x10000
    map ps/Data [get_bd_addr_segs axi_intc_0/S_AXI/Reg] [expr {$base + 0x20000}] 0x10000
    foreach space {axi_dma_0/Data_MM2S axi_dma_0/Data_S2MM} {
        map $space [get_bd_addr_segs ps/[dict get $board ddr_segment]] 0 [dict get $board ddr_bytes]
    }

    validate_bd_design
    check_settings aesha3_0 $parameters
    check_settings axi_dma_0 $dma_settings
    save_bd_design
}

# Each clock has a project of its own, so that nothing made for another is used again.
proc aesha3::project_folder {work mhz} {
    return $work/[clock_name $mhz]mhz
}

proc aesha3::handoff_file {folder} {
    return $folder/system.gen/sources_1/bd/system/hw_handoff/system.hwh
}

# Leaves the project in `folder` open and ready to run.
proc aesha3::create_system {request mhz folder} {
    set board [dict get $request board]
    create_project system $folder -part [dict get $board part]
    if {[dict exists $board board_part]} {
        set pattern [dict get $board board_part]
        set found [get_board_parts -quiet -latest_file_version $pattern]
        if {![llength $found]} {
            fail "Vivado has no board files for $pattern; install them from Tools > Vivado Store"
        }
        set_property board_part [lindex $found end] [current_project]
    }
    set_property ip_repo_paths [list [dict get $request work]/ip] [current_project]
    update_ip_catalog

    create_design $board $mhz [dict get $request parameters]
    set design [get_files system.bd]
    # Synthesised alone, as is the default, our IP would not know its clock.
    set_property synth_checkpoint_mode None $design
    generate_target all $design
    if {[catch {check_clock [handoff_file $folder] $board $mhz} problem]} {
        fail "$problem; the PS's clocks are in $folder/system.xpr"
    }
    make_wrapper -files $design -top -import
    set_property top system_wrapper [current_fileset]
    update_compile_order -fileset sources_1
    set_property strategy Performance_ExplorePostRoutePhysOpt [get_runs impl_1]
}
