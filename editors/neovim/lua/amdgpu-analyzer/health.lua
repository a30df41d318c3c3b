local M = {}

local function check_server()
  vim.health.start('Server')
  local command = vim.lsp.config.amdgpu_analyzer.cmd
  if type(command) ~= 'table' then
    vim.health.info('`cmd` is a function, so the program is not checked')
  elseif vim.fn.executable(command[1]) == 0 then
    vim.health.error(('`%s` was not found'):format(command[1]), {
      'Run `cargo install --locked --path server` in the repository.',
      'Or give its path as `cmd`: see :help amdgpu-analyzer-settings',
    })
  else
    local result = vim.system({ command[1], '--version' }, { text = true }):wait(5000)
    if result.code == 0 then
      vim.health.ok(('%s at %s'):format(vim.trim(result.stdout), vim.fn.exepath(command[1])))
    else
      vim.health.error(('`%s --version` failed: %s'):format(command[1], result.stderr))
    end
  end

  if vim.lsp.is_enabled('amdgpu_analyzer') then
    vim.health.ok('Enabled')
  else
    vim.health.warn('Not enabled', "Add `vim.lsp.enable('amdgpu_analyzer')` to init.lua.")
  end
end

local function check_buffers()
  vim.health.start('Attached buffers')
  for _, client in ipairs(vim.lsp.get_clients({ name = 'amdgpu_analyzer' })) do
    for buffer in pairs(client.attached_buffers) do
      local name, target = vim.fn.bufname(buffer), require('amdgpu-analyzer').target(buffer)
      if target then
        vim.health.ok(('%s: %s'):format(name, target))
      else
        vim.health.warn(name .. ' has no target, so it is not checked', 'Run :AmdgpuTarget')
      end
    end
  end
end

local function check_parsers()
  vim.health.start('Highlighting')
  for language in vim.spairs(require('amdgpu-analyzer.parsers').grammars) do
    if
      vim.treesitter.language.add(language) and vim.treesitter.query.get(language, 'highlights')
    then
      vim.health.ok(language .. ' parser and queries')
    else
      vim.health.warn(language .. ' parser is not installed', 'Run :AmdgpuInstallParsers')
    end
  end
end

function M.check()
  if vim.fn.has('nvim-0.11.2') == 0 then
    return vim.health.error('amdgpu-analyzer needs Neovim 0.11.2 or later')
  end
  check_server()
  check_buffers()
  check_parsers()
end

return M
