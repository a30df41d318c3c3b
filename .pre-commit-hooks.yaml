- id: amdgpu-analyzer
  name: amdgpu-analyzer
  description: Find missing waits and wait states in AMDGPU assembly and LLVM MIR
  # pre-commit's `rust` language cannot install from a workspace's root.
  language: system
  entry: amdgpu-analyzer check
  files: \.(s|S|asm|gcn|amdgcn|mir)$
  require_serial: true
