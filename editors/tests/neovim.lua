-- Drives the server from Neovim, set up by the lines that the README gives.
-- Run: nvim --clean --headless -l editors/tests/neovim.lua, with `spirant` on PATH.

local tests = vim.fs.dirname(vim.fs.abspath(arg[0]))
local TIMEOUT_MS = 30000

local function read(path)
  return table.concat(vim.fn.readfile(path), "\n")
end

local function expect(actual, expected)
  local message = ("expected %s, got %s"):format(vim.inspect(expected), vim.inspect(actual))
  assert(vim.deep_equal(actual, expected), message)
end

-- Neovim deletes its temporary folder when it ends.
local project = vim.fn.tempname()
vim.fn.mkdir(project)
for name in vim.fs.dir(tests .. "/project") do
  assert(vim.uv.fs_copyfile(tests .. "/project/" .. name, project .. "/" .. name))
end

local setup = tests .. "/../neovim/spirant.lua"
assert(read(tests .. "/../README.md"):find(read(setup), 1, true), "the README has other lines")
assert(vim.fn.executable("spirant") == 1, "`spirant` is not on PATH")

-- A second Neovim takes keys as it would from a user, which a script's own cannot.
local editor = vim.fn.jobstart(
  { vim.v.progpath, "--clean", "--embed", "--headless", "-n", "-u", setup, "shade.frag" },
  { rpc = true, cwd = project, env = { XDG_STATE_HOME = project } }
)

local function press(keys)
  vim.rpcrequest(editor, "nvim_input", keys)
end

local function ask(expression)
  return vim.rpcrequest(editor, "nvim_exec_lua", "return " .. expression, {})
end

local function wait_for(what, expression)
  local function holds()
    -- An editor that waits at a prompt answers nothing else.
    if vim.rpcrequest(editor, "nvim_get_mode").blocking then
      press("<CR>")
      return false
    end
    return ask(expression) == true
  end
  assert(vim.wait(TIMEOUT_MS, holds, 20), "timed out waiting for " .. what)
  io.write("ok: ", what, "\n")
end

wait_for("the server", "#vim.lsp.get_clients({ bufnr = 0, name = 'spirant' }) == 1")
for _, extension in ipairs({ "vert", "comp", "rgen", "rcall", "task", "mesh", "glsl" }) do
  expect(ask(("vim.filetype.match({ filename = 'a.%s' })"):format(extension)), "glsl")
end

press("/sun.color<CR>2wcwcolour<Esc>")
wait_for("a diagnostic", "#vim.diagnostic.get(0) > 0")
local diagnostic = ask("vim.diagnostic.get(0)[1]")
expect({ diagnostic.lnum, diagnostic.col, diagnostic.end_col }, { 12, 22, 28 })
assert(diagnostic.message:find("`colour`"), diagnostic.message)

press(":set completeopt=menuone,noselect<CR>ciw<C-x><C-o>")
wait_for("the members", "vim.fn.pumvisible() == 1")
local offered = vim.tbl_map(function(item)
  return item.word
end, ask("vim.fn.complete_info().items"))
expect(offered, { "direction", "color", "intensity" })
press("<C-n><C-n><C-y><Esc>")
wait_for("a member to mend the error", "#vim.diagnostic.get(0) == 0")
expect(ask("vim.fn.getline(13)"), "    result = vec4(sun.color * amount, 1.0);")

press("gg/lambert<CR>:lua vim.lsp.buf.rename('diffuse')<CR>")
wait_for("a rename", "vim.fn.search('amount = diffuse(', 'nw') == 9")
ask("vim.cmd('silent wall')")
expect(vim.fn.readfile(project .. "/lighting.glsl")[8], "float diffuse(Light light, vec3 normal) {")

ask("vim.lsp.buf.code_action({ context = { only = { 'source' } }, apply = true })")
wait_for("the SPIR-V", "vim.bo.filetype == 'spvasm' and vim.fn.search('OpEntryPoint', 'nw') > 0")

press(":qall!<CR>")
expect(vim.fn.jobwait({ editor }, TIMEOUT_MS), { 0 })
