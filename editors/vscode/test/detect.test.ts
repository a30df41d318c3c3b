import assert from "node:assert/strict";
import { test } from "node:test";
import { hasSharedExtension, isAmdgpu } from "../src/detect";

test("AMDGPU assembly is recognised", () => {
  for (const text of [
    '\t.amdgcn_target "amdgcn-amd-amdhsa--gfx942"\r\n',
    "kernel:\n  s_endpgm\n",
    "kernel:\n  S_ENDPGM\n",
    ".macro clear x\n  v_mov_b32 v[\\x], 0\n.endm\n",
    "kernel.o:\tfile format elf64-amdgpu\n",
  ]) {
    assert.ok(isAmdgpu(text), text);
  }
});

test("other assembly is left alone", () => {
  for (const text of [
    "main:\n  call v_add_f32\n  ret\n",
    "  fadd v0.4s, v1.4s, v2.4s\n",
    "  vadd.vv v1, v2, v3\n",
    "# Not for .amdgcn_target or s_endpgm\n",
    "v_table: .long 1\n",
  ]) {
    assert.ok(!isAmdgpu(text), text);
  }
  assert.ok(!hasSharedExtension("/notes/kernel.md"));
});
