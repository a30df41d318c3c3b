.amdgcn_target "amdgcn-amd-amdhsa--gfx942:xnack+"
k:
  s_load_dwordx4 s[4:7], s[0:1], 0x0
  s_mov_b32 m0, 0
  buffer_load_dword v1, s[4:7], 0 offen offset:4 sc0 lds
.L1:
  ds_read2_b32 v[2:3], v0 offset1:1
  v_mfma_f32_16x16x16_f16 a[0:3], v[2:3], v[4:5], a[0:3] cbsz:1
  v_accvgpr_read_b32 v6, a1
  v_mov_b32_dpp v7, v6 quad_perm:[1,0,3,2] row_mask:0xf
  v_add_f32_sdwa v1, -|v1|, v2 dst_sel:WORD_1
  s_setreg_b32 hwreg(HW_REG_MODE, 0, 4), s3
  s_cmp_lt_u32 s8, 2
  s_cbranch_scc1 .L1
  s_waitcnt vmcnt(0) & lgkmcnt(1)
  s_getpc_b64 s[10:11]
  s_add_u32 s10, s10, 1f-.
  s_addc_u32 s11, s11, 0
  s_swappc_b64 s[12:13], s[10:11]
  s_cbranch_execz 2
  .long 0xbf800000
  s_endpgm
1: s_setpc_b64 s[12:13]
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 8
  .amdhsa_accum_offset 4
.end_amdhsa_kernel
