# One build of the block design, at one clock.

proc aesha3::finish_run {run jobs folder args} {
    launch_runs $run -jobs $jobs {*}$args
    # Whether this raises on a failed run depends on the version.
    catch {wait_on_run $run}
    if {[get_property PROGRESS [get_runs $run]] ne "100%"} {
        set cause [get_property STATUS [get_runs $run]]
        foreach log [lsort [glob -nocomplain -directory $folder */runme.log]] {
            if {[regexp -line {^ERROR: .*} [read_text $log] line]} {
                set cause "$line (in $log)"
                break
            }
        }
        fail "$run failed: $cause"
    }
}

proc aesha3::synthesise {request runs ip} {
    finish_run synth_1 [dict get $request jobs] $runs
    set log $runs/synth_1/runme.log
    if {[regexp -line {\[Synth 8-6896\].*aesha3\.sv} [read_text $log]]} {
        fail "synthesis dropped an initial block, which empties a ROM; see Synth 8-6896 in $log"
    }
    open_run synth_1
    check_netlist $request $ip/
    close_design
}

# PYNQ needs no platform, so a failure to write one is not worth the bitstream.
proc aesha3::write_platform {path} {
    if {[catch {write_hw_platform -fixed -include_bit -force -file $path} problem]} {
        file delete $path
        warn "no aesha3.xsa, which only Vitis needs: $problem"
    }
}

# Returns the timing. `folder`/outputs gets the reports, and the overlay too if timing is met.
proc aesha3::implement {request mhz folder} {
    set runs $folder/system.runs
    set outputs $folder/outputs
    set ip system_i/aesha3_0
    create_system $request $mhz $folder
    synthesise $request $runs $ip

    # Vivado writes a bitstream whether or not timing is met, and a bad one must not be found.
    set bitstream $runs/impl_1/system_wrapper.bit
    if {[catch {
        finish_run impl_1 [dict get $request jobs] $runs -to_step write_bitstream
        open_run impl_1
        write_reports $outputs $ip
        close_design
        read_timing $outputs/timing.rpt
    } timing details]} {
        file delete $bitstream
        return -options $details $timing
    }
    if {[dict get $timing met]} {
        file copy [handoff_file $folder] $outputs/aesha3.hwh
        file copy $bitstream $outputs/aesha3.bit
        write_platform $folder/aesha3.xsa
        if {[file exists $folder/aesha3.xsa]} {
            file rename $folder/aesha3.xsa $outputs
        }
    } else {
        file delete $bitstream
    }
    close_project
    return $timing
}
