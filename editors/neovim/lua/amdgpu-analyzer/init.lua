-- What the server offers beyond the standard protocol.

local M = {}

---@param buffer integer
---@return vim.lsp.Client
local function client_of(buffer)
  local client = vim.lsp.get_clients({ name = 'amdgpu_analyzer', bufnr = buffer })[1]
  return assert(client, 'amdgpu-analyzer is not attached to this buffer')
end

--- Sends one of the server's own requests about the cursor's line.
---@param method string
---@param buffer integer? The current one by default.
---@return any result
local function ask(method, buffer)
  buffer = buffer or 0
  local params = {
    textDocument = vim.lsp.util.make_text_document_params(buffer),
    position = { line = vim.fn.line('.') - 1, character = 0 },
  }
  local reply, failure =
    client_of(buffer):request_sync('amdgpu-analyzer/' .. method, params, 10000, buffer)
  assert(reply, failure)
  assert(not reply.err, reply.err and reply.err.message)
  return reply.result
end

---@param buffer integer?
---@return string? target Nil if neither the file nor a setting names one.
function M.target(buffer)
  local target = (ask('status', buffer) or {}).target
  return target ~= vim.NIL and target or nil
end

--- Sets the target until Neovim exits. Nil goes back to what each file names.
---@param target string?
function M.set_target(target)
  -- A choice for a file that names no target must leave alone the files that name theirs.
  local key = (M.target() and not ask('status').isDefault) and 'target' or 'defaultTarget'
  local client = client_of(0)
  client.settings = vim.tbl_deep_extend(
    'force',
    client.settings,
    { ['amdgpu-analyzer'] = { [key] = target or vim.NIL } }
  )
  client:notify('workspace/didChangeConfiguration', { settings = client.settings })
end

--- Shows the macro call or repeat at the cursor expanded, or else the whole file.
function M.expand()
  local expansion = ask('expand')
  if not expansion then
    return vim.notify('There is nothing to expand here')
  end
  local buffer = vim.api.nvim_create_buf(false, true)
  local lines = vim.split(expansion.text, '\n', { trimempty = true })
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines)
  vim.api.nvim_open_win(buffer, true, { vertical = true })
  vim.bo.bufhidden = 'wipe'
  vim.bo.modifiable = false
  vim.bo.filetype = 'amdgpu-asm'
end

--- Moves to the line where the most VGPRs are live in the function at the cursor.
function M.go_to_peak()
  local pressure = ask('pressure')
  if not pressure then
    return vim.notify('Register pressure needs a target and a function with code')
  end
  vim.cmd.normal({ ('%dG^'):format(pressure.peak.line + 1), bang = true })
  vim.notify(pressure.summary)
end

--- Applies every safe fix to the current buffer.
function M.fix_all()
  vim.lsp.buf.code_action({
    apply = true,
    context = { only = { 'source.fixAll' }, diagnostics = {} },
  })
end

---@param buffer integer
function M.create_commands(buffer)
  local command = vim.api.nvim_buf_create_user_command
  command(buffer, 'AmdgpuExpand', M.expand, { desc = 'Show the expansion at the cursor' })
  command(buffer, 'AmdgpuPeak', M.go_to_peak, { desc = 'Go to the peak of register pressure' })
  command(buffer, 'AmdgpuFixAll', M.fix_all, { desc = 'Apply every safe fix' })
  command(buffer, 'AmdgpuTarget', function(call)
    M.set_target(call.fargs[1])
  end, {
    desc = 'Set the target',
    nargs = '?',
    complete = function(typed)
      return vim.tbl_filter(function(name)
        return vim.startswith(name, typed)
      end, ask('status').processors)
    end,
  })
end

return M
