---@type vim.lsp.Config
return {
  cmd = { 'amdgpu-analyzer', 'server' },
  filetypes = { 'amdgpu-asm', 'llvm-mir' },
  root_markers = { 'amdgpu-analyzer.toml', '.git' },
  capabilities = { experimental = { targetStatus = true } },
  handlers = {
    ['amdgpu-analyzer/target'] = function(_, status)
      require('amdgpu-analyzer').remember_target(status)
    end,
  },
  on_attach = function(_, buffer)
    require('amdgpu-analyzer').create_commands(buffer)
  end,
}
