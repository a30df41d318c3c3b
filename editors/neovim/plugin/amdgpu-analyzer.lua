vim.filetype.add({
  extension = { amdgcn = 'amdgpu-asm', gcn = 'amdgpu-asm', mir = 'llvm-mir' },
  pattern = vim.iter({ '.*%.[sS]', '.*%.asm', '.*%.inc' }):fold({}, function(patterns, pattern)
    patterns[pattern] = function(_, buffer)
      return require('amdgpu-analyzer.detect').filetype(buffer)
    end
    return patterns
  end),
})

vim.treesitter.language.register('amdgpu_asm', 'amdgpu-asm')
vim.treesitter.language.register('llvm_mir', 'llvm-mir')

vim.api.nvim_create_user_command('AmdgpuInstallParsers', function()
  require('amdgpu-analyzer.parsers').install()
end, { desc = 'Build the tree-sitter parsers for AMDGPU assembly and MIR' })
