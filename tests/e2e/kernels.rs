//! Small inputs that several tests share.

/// On gfx942, line 3 reads `v1` while its load is in flight.
pub const MISSING_WAIT: &str = "  \
global_load_dword v1, v0, s[0:1]
  global_load_dword v2, v0, s[0:1] offset:4
  v_add_f32 v3, v1, v1
  s_endpgm
";

pub const TARGET: &str = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942:xnack-\"\n";

/// [`MISSING_WAIT`] with its target, which moves the fault to line 4.
pub fn missing_wait() -> String {
    format!("{TARGET}{MISSING_WAIT}")
}

pub fn with_wait() -> String {
    missing_wait().replace("  v_add_f32", "  s_waitcnt vmcnt(1)\n  v_add_f32")
}

/// The code that [`MISSING_WAIT`] draws.
pub const WAIT: &str = "wait/read";
