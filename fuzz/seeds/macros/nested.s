.include "a.inc"
.set n, (1 << 2) - 1
.macro load to:req, from=0, rest:vararg
  ds_read_b32 v[\to], v\from \rest
.L\@\():
  .if \to > 2 && n
    .exitm
  .elseif .amdgcn.gfx_generation_number == 8
    .error "no"
  .else
    s_nop \to
  .endif
.endm
i = 0
.rept n
  load i, offset:4
  i = i + 1
.endr
.irp r, 1, 2
  use v\r
.endr
.irpc c, 01
  .ifc \c, 1
    load to=\c
  .endif
.endr
.altmacro
load %n+1, <0>
.purgem load
.ifndef x
/* a
*/ s_cbranch_scc0 -2
.endif
.pushsection .rodata
.fill 2, 4, 0
.popsection
.p2align 4
.macro use r
  v_mov_b32 v9, \r
.endm
