
k.o:	file format elf64-amdgpu

Disassembly of section .text:

0000000000000000 <k>:
	ds_read_b32 v1, v0 // 000000000000: D86C0000 01000000
	s_cbranch_scc1 65533 // 000000000008: BF85FFFD <k+0x0>
	v_mov_b32_e32 v2, v1 // 00000000000C: 7E040301
	s_endpgm // 000000000010: BF810000
