-- What the server offers beyond the standard protocol.

local M = {}

---@class amdgpu.TargetStatus
---@field uri string
---@field target string|vim.NIL|nil

---@param status amdgpu.TargetStatus
function M.remember_target(status)
  local target = status.target ~= vim.NIL and status.target or nil
  vim.b[vim.uri_to_bufnr(status.uri)].amdgpu_target = target
end

--- Asks about the cursor's position, or with `params` if given.
---@param method string
---@param params table?
---@return any result
local function ask(method, params)
  local client = vim.lsp.get_clients({ name = 'amdgpu_analyzer', bufnr = 0 })[1]
  assert(client, 'amdgpu-analyzer is not attached to this buffer')
  params = params or vim.lsp.util.make_position_params(0, client.offset_encoding)
  local reply, failure = client:request_sync('amdgpu-analyzer/' .. method, params, 10000, 0)
  assert(reply, failure)
  assert(not reply.err, reply.err and reply.err.message)
  return reply.result
end

--- Sets the current buffer's target. Nil goes back to what the file or the settings name.
---@param target string?
function M.set_target(target)
  ask('setTarget', { uri = vim.uri_from_bufnr(0), target = target or vim.NIL })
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
    desc = "Set this buffer's target",
    nargs = '?',
    complete = function(typed)
      return vim.tbl_filter(function(name)
        return vim.startswith(name, typed)
      end, ask('processors'))
    end,
  })
end

return M
