-- `.s` files belong to every architecture, so only their text tells whether they are ours.

local M = {}

-- Generated kernels can start with thousands of lines of metadata and symbols.
local LINES_READ = 10000

local MARKERS = {
  [[^\s*\.(amdgcn|amdhsa|amdgpu|hsa_code_object)_]],
  [[^\s*s_(endpgm|waitcnt|wait_\a+cnt|nop\s+\d)]],
  [[^\s*(s|v|ds|buffer|flat|global|scratch)_\w+\s+[vsa](\d+,|\[)]],
  [[file format elf64-amdgpu]],
}

---@param buffer integer?
---@return string? filetype Nil leaves the file to Neovim's own detection.
function M.filetype(buffer)
  if not buffer then
    return nil
  end
  local marker = vim.regex([[\v\c]] .. table.concat(MARKERS, '|'))
  for line = 0, math.min(vim.api.nvim_buf_line_count(buffer), LINES_READ) - 1 do
    if marker:match_line(buffer, line) then
      return 'amdgpu-asm'
    end
  end
end

return M
