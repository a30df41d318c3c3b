.amdgcn_target "amdgcn-amd-amdhsa--gfx1250"
k:
  s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2
  s_set_vgpr_msb 0x41
  v_add_co_u32 v0, vcc_lo, v1, v2
  v_add_co_ci_u32 v1, vcc_lo, 0, v3, vcc_lo
  global_load_async_to_lds_b32 v1, v[2:3], off th:TH_LOAD_NT scope:SCOPE_SYS
  s_wait_loadcnt_dscnt 0x101
  s_barrier_signal -1
  s_barrier_wait -1
  v_movrels_b32 v1, v2
  s_wait_xcnt 0
  s_endpgm
