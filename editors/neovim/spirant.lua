vim.filetype.add({
  extension = { mesh = "glsl", task = "glsl", glslh = "glsl", spvasm = "spvasm" },
})
vim.lsp.config("spirant", {
  cmd = { "spirant", "lsp" },
  filetypes = { "glsl", "spvasm" },
  root_markers = { "spirant.toml", ".git" },
})
vim.lsp.enable("spirant")
