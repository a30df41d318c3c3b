// One 16x16x16 tile of a matrix product, with two bugs that the assembler accepts.
.amdgcn_target "amdgcn-amd-amdhsa--gfx942:xnack-"

.set v_a, 2
.set v_b, 4
.set v_c, 8

.globl tile
.p2align 8
.type tile,@function
tile:
  s_load_dwordx4 s[4:7], s[0:1], 0x0
  s_load_dwordx2 s[8:9], s[0:1], 0x10
  v_lshlrev_b32 v1, 3, v0
  v_lshlrev_b32 v0, 4, v0
  s_waitcnt lgkmcnt(0)
  global_load_dwordx2 v[v_a:v_a+1], v1, s[4:5]
  global_load_dwordx2 v[v_b:v_b+1], v1, s[6:7]
  s_waitcnt vmcnt(1)
  v_mfma_f32_16x16x16_f16 v[v_c:v_c+3], v[v_a:v_a+1], v[v_b:v_b+1], 0
  s_nop 3
  global_store_dwordx4 v0, v[v_c:v_c+3], s[8:9]
  s_endpgm

.rodata
.p2align 6
.amdhsa_kernel tile
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 24
  .amdhsa_next_free_vgpr 12
  .amdhsa_next_free_sgpr 10
  .amdhsa_accum_offset 12
.end_amdhsa_kernel
