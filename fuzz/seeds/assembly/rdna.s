; amdgpu-analyzer: target=gfx1100
k:
  s_clause 1
  global_load_b64 v[2:3], v0, s[0:1]
  image_sample v[4:7], [v0, v1], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_2D
  v_add_f32 v0, v4, v5
  s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)
  v_mul_f32 v1, 1.5, v8
  v_dual_fmac_f32 v8, v4, v5 :: v_dual_mov_b32 v9, v8
  v_rcp_f32 v3, v1
  v_add_f16 v1.l, v3.h, v2.l
  v_wmma_f32_16x16x16_f16 v[8:15], v[0:7], v[16:23], v[8:15]
  s_waitcnt_depctr depctr_va_vdst(0)
  s_nop 3
  exp mrt0 v0, off, off, off done
  s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
  s_endpgm
