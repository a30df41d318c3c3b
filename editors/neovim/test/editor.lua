-- Drives the plugin and the server as a user would. `test/run` starts it.

local plugin = vim.fn.fnamemodify(arg[0], ':p:h:h')
local fixtures = vim.fs.joinpath(plugin, '..', 'fixtures')

vim.lsp.enable('amdgpu_analyzer')
vim.o.completeopt = 'menuone,noselect'
vim.o.showmode = false
vim.opt.shortmess:append('c')

---@param what string
---@param condition fun(): any
local function eventually(what, condition)
  if not vim.wait(30000, function()
    return condition() and true or false
  end, 10) then
    error('timed out waiting for ' .. what, 2)
  end
end

---@param buffer integer?
---@return string
local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true), '\n')
end

---@param expected string
local function expect_text(expected)
  eventually(expected, function()
    return text():find(expected, 1, true)
  end)
end

---@param count integer
local function expect_errors(count)
  eventually(count .. ' errors', function()
    return #vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR }) == count
  end)
end

---@param name string
local function edit(name)
  vim.cmd('silent %bwipeout!')
  vim.cmd.edit({
    vim.fs.joinpath(fixtures, name),
    mods = { silent = true },
    magic = { file = false },
  })
end

---@param name string
local function open(name)
  edit(name)
  eventually('the server', function()
    return vim.fn.exists(':AmdgpuTarget') == 2
  end)
end

---@param needle string
local function go_to(needle)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search('\\V' .. needle, 'c') > 0, needle .. ' is not in the buffer')
end

---@param expected string
local function expect_hover(expected)
  vim.lsp.buf.hover()
  eventually('a hover', function()
    return vim.b.lsp_floating_preview
  end)
  local window = vim.b.lsp_floating_preview
  local shown = text(vim.api.nvim_win_get_buf(window))
  assert(shown:find(expected, 1, true), shown)
  vim.api.nvim_win_close(window, true)
end

---@param title string
local function apply_action(title)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return vim.startswith(action.title, title)
    end,
  })
end

--- Types a new line above the cursor, opens the completion menu, and accepts its first item.
---@param typed string
local function complete(typed)
  vim.keymap.set('i', '<F2>', function()
    eventually('the completion menu', function()
      return vim.fn.pumvisible() == 1
    end)
  end)
  vim.api.nvim_feedkeys(vim.keycode('O' .. typed .. '<C-x><C-o><F2><C-n><C-y><Esc>'), 'tx', false)
end

---@type [string, fun()][]
local tests = {}

---@param name string
---@param body fun()
local function test(name, body)
  table.insert(tests, { name, body })
end

test('only AMDGPU files get our file types', function()
  local expected = {
    ['x86.s'] = 'asm',
    ['saxpy.s'] = 'amdgpu-asm',
    ['untargeted.s'] = 'amdgpu-asm',
    ['lanes.mir'] = 'llvm-mir',
  }
  for name, filetype in pairs(expected) do
    edit(name)
    assert(vim.bo.filetype == filetype, name .. ' is ' .. vim.bo.filetype)
  end
end)

test('both grammars install and highlight', function()
  vim.cmd('silent AmdgpuInstallParsers')
  for name, instruction in pairs({ ['saxpy.s'] = 'v_mul_f32', ['lanes.mir'] = 'S_BRANCH' }) do
    edit(name)
    go_to(instruction)
    assert(not assert(vim.treesitter.get_parser()):parse()[1]:root():has_error(), name)
    assert(#vim.treesitter.get_captures_at_cursor(0) > 0, name .. ' is not highlighted')
  end
end)

test('assembly: diagnostic, hover and quick fix', function()
  open('saxpy.s')
  expect_errors(2)
  vim.diagnostic.jump({ count = 1, severity = vim.diagnostic.severity.ERROR })
  expect_hover('vmcnt')
  apply_action('Insert s_waitcnt vmcnt(1)')
  expect_text('  s_waitcnt vmcnt(1)\n  v_mul_f32')
  expect_errors(1)
end)

test('assembly: fix all', function()
  open('saxpy.s')
  expect_errors(2)
  vim.cmd.AmdgpuFixAll()
  expect_text('  s_waitcnt vmcnt(0)\n  v_add_f32')
  expect_errors(0)
end)

test('assembly: completion', function()
  open('saxpy.s')
  go_to('s_endpgm')
  complete('  v_readfirstl')
  expect_text('v_readfirstlane_b32')
end)

test('assembly: rename', function()
  open('saxpy.s')
  go_to('v_x]')
  vim.lsp.buf.rename('v_input')
  expect_text('.set v_input, 2')
  assert(not text():find('v_x'), text())
end)

test('MIR: diagnostic, hover and quick fix', function()
  open('lanes.mir')
  expect_errors(2)
  go_to('V_READLANE_B32')
  expect_hover('wait states')
  apply_action('Insert S_NOP 3')
  expect_text('    S_NOP 3\n    $sgpr1 = V_READLANE_B32')
  expect_errors(1)
end)

test('MIR: fix all', function()
  open('lanes.mir')
  expect_errors(2)
  vim.cmd.AmdgpuFixAll()
  expect_text('    S_NOP 3\n    $sgpr3 = V_READLANE_B32')
  expect_errors(0)
end)

test('MIR: completion', function()
  open('lanes.mir')
  go_to('S_ENDPGM')
  complete('    S_SETPRI')
  expect_text('S_SETPRIO')
end)

test('MIR: rename', function()
  open('pressure.mir')
  go_to('%1')
  vim.lsp.buf.rename('tile')
  expect_text('%tile:vreg_512 = IMPLICIT_DEF')
  expect_text('implicit %tile')
end)

test('fuse to VOPD', function()
  open('fuse.s')
  go_to('v_mul_f32')
  apply_action('Fuse to VOPD')
  expect_text('v_dual_mul_f32 v0, v4, v9')
end)

test('a target can be set', function()
  open('untargeted.s')
  assert(vim.list_contains(vim.fn.getcompletion('AmdgpuTarget gfx9', 'cmdline'), 'gfx942'))
  vim.cmd.AmdgpuTarget('gfx942')
  expect_errors(1)
  assert(require('amdgpu-analyzer').target() == 'gfx942')
end)

test('a macro call expands', function()
  open('fuse.s')
  go_to('clear 12')
  vim.cmd.AmdgpuExpand()
  assert(vim.trim(text()) == 'v_mov_b32 v12, 0', text())
end)

test('go to the peak', function()
  open('pressure.mir')
  go_to('S_ENDPGM')
  vim.cmd('silent AmdgpuPeak')
  assert(vim.api.nvim_get_current_line():find('V_MOV_B32'), vim.api.nvim_get_current_line())
  expect_hover('33 VGPRs')
end)

test('semantic tokens, inlay hints and lenses', function()
  open('saxpy.s')
  go_to('v_x]')
  eventually('a token', function()
    return ((vim.lsp.semantic_tokens.get_at_pos() or {})[1] or {}).type == 'enumMember'
  end)
  vim.lsp.inlay_hint.enable(true, { bufnr = 0 })
  eventually('hints', function()
    return vim.iter(vim.lsp.inlay_hint.get({ bufnr = 0 })):any(function(hint)
      return hint.inlay_hint.label == 'v2'
    end)
  end)
  vim.lsp.codelens.enable(true, { bufnr = 0 })
  eventually('lenses', function()
    return #vim.lsp.codelens.get({ bufnr = 0 }) == 2
  end)
end)

test('the health check and the help page', function()
  open('saxpy.s')
  vim.cmd('silent checkhealth amdgpu-analyzer')
  expect_text('llvm_mir parser and queries')
  assert(not text():find('ERROR') and not text():find('WARNING'), text())
  vim.cmd.helptags(vim.fs.joinpath(plugin, 'doc'))
  vim.cmd.help(':AmdgpuFixAll')
  expect_text('Apply every safe fix')
end)

-- Neovim exits with success if a test leaves it waiting for a key.
local guard = vim.api.nvim_create_autocmd('VimLeavePre', {
  callback = function()
    os.exit(1)
  end,
})
local failures = 0
for _, case in ipairs(tests) do
  local name, body = unpack(case)
  if name:find(arg[1] or '') then
    local passed, failure = xpcall(body, debug.traceback)
    io.stdout:write(passed and 'ok   ' or 'FAIL ', name, '\n')
    if not passed then
      io.stdout:write(failure, '\n', text(), '\n')
      failures = failures + 1
    end
  end
end
vim.api.nvim_del_autocmd(guard)
vim.cmd(failures == 0 and 'qall!' or 'cquit!')
