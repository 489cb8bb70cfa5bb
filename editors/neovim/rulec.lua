vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, {
  pattern = "*.rules",
  callback = function(event)
    vim.bo.filetype = "rulec"
    vim.g.rulec_client = vim.g.rulec_client
      or vim.lsp.start_client({ name = "rulec", cmd = { "rulec", "lsp" } })
    vim.lsp.buf_attach_client(event.buf, vim.g.rulec_client)
  end,
})
