vim.bo.commentstring = '; %s'
vim.bo.comments = ':;,:#'
vim.bo.expandtab = true
vim.b.undo_ftplugin = 'setlocal commentstring< comments< expandtab< | lua vim.treesitter.stop()'
require('amdgpu-analyzer.parsers').highlight('llvm_mir')
