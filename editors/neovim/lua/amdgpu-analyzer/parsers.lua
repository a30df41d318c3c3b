-- Builds the repository's two grammars into Neovim's data folder, each with its queries.

local M = {}

--- Each parser's folder under `tree-sitter-mir/`.
---@type table<string, string>
M.grammars = { amdgpu_asm = 'asm', llvm_mir = 'mir' }

---@return string
local function repository()
  local this_file = debug.getinfo(1, 'S').source:sub(2)
  return vim.fn.fnamemodify(vim.uv.fs_realpath(this_file) or this_file, ':h:h:h:h:h')
end

---@param grammar string The grammar's folder.
---@param library string
local function compile(grammar, library)
  local sources = vim.fs.joinpath(grammar, 'src')
  local command = vim.split(vim.env.CC or 'cc', ' ', { trimempty = true })
  -- A running Neovim may have the old library mapped, so it is replaced and never rewritten.
  local fresh = library .. '.new'
  vim.list_extend(command, { '-shared', '-fPIC', '-O1', '-I', sources, '-o', fresh })
  for name in vim.fs.dir(sources) do
    if vim.endswith(name, '.c') then
      table.insert(command, vim.fs.joinpath(sources, name))
    end
  end
  local result = vim.system(command):wait()
  assert(result.code == 0, result.stderr)
  assert(vim.uv.fs_rename(fresh, library))
end

function M.install()
  local site = vim.fs.joinpath(vim.fn.stdpath('data'), 'site')
  vim.fn.mkdir(vim.fs.joinpath(site, 'parser'), 'p')
  for language, folder in pairs(M.grammars) do
    local grammar = vim.fs.joinpath(repository(), 'tree-sitter-mir', folder)
    compile(grammar, vim.fs.joinpath(site, 'parser', language .. '.so'))

    local from = vim.fs.joinpath(grammar, 'queries')
    local to = vim.fs.joinpath(site, 'queries', language)
    vim.fn.mkdir(to, 'p')
    for name in vim.fs.dir(from) do
      assert(vim.uv.fs_copyfile(vim.fs.joinpath(from, name), vim.fs.joinpath(to, name)))
    end
  end
  -- Neovim caches which runtime folders exist.
  vim.opt.runtimepath:append(site)
  vim.notify('Installed the AMDGPU assembly and MIR parsers in ' .. site)
end

--- Highlights the current buffer, if its parser is installed.
---@param language string
function M.highlight(language)
  if vim.treesitter.language.add(language) then
    vim.treesitter.start(0, language)
  end
end

return M
