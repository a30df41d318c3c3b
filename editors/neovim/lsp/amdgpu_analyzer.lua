---@type vim.lsp.Config
return {
  cmd = { 'amdgpu-analyzer', 'server' },
  filetypes = { 'amdgpu-asm', 'llvm-mir' },
  root_markers = { 'amdgpu-analyzer.toml', '.git' },
  on_attach = function(_, buffer)
    require('amdgpu-analyzer').create_commands(buffer)
  end,
}
