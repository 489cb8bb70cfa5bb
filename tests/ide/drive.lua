-- Edits the open draft as an author would, and writes what the server answered to $REPORT.
local report = {}

local function ask(method, params)
  params.textDocument = { uri = vim.uri_from_bufnr(0) }
  local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 60000))
  assert(not answer.error, vim.inspect(answer.error))
  return answer.result
end

local function at(words)
  assert(vim.fn.search(words, "w") > 0, words)
  return vim.lsp.util.make_position_params(0, "utf-16")
end

local function await_mistakes(count)
  assert(vim.wait(30000, function() return #vim.diagnostic.get(0) == count end), "diagnostics")
end

local function apply(edits)
  vim.lsp.util.apply_text_edits(edits, vim.api.nvim_get_current_buf(), "utf-16")
end

local function drive()
  vim.api.nvim_buf_set_lines(0, -1, -1, false, {
    "  amend clause II-I",
    "     > Words.",
    '     example “🏈 é”',
    '       announce “🏈🏈 {prize pionts}”',
    "       expect   yes",
  })
  await_mistakes(1)
  local found = vim.diagnostic.get(0)[1]
  report.marked = vim.api.nvim_buf_get_lines(0, found.lnum, found.lnum + 1, true)[1]
    :sub(found.col + 1, found.end_col)

  local here = at("pionts").position
  local actions = ask("codeAction", { range = { start = here, ["end"] = here }, context = { diagnostics = {} } })
  vim.lsp.util.apply_workspace_edit(actions[1].edit, "utf-16")
  await_mistakes(0)

  report.hover = ask("hover", at("points}")).contents.value
  report.definition = ask("definition", at("points}")).uri
  report.references = #ask("references", vim.tbl_extend("force", at("points}"), { context = { includeDeclaration = true } }))
  report.outline = ask("documentSymbol", {})[1].children[1].children[1].name
  report.tokens = ask("semanticTokens/full", {}).data
  report.completion = ask("completion", at("ints}")).items[1].textEdit.newText
  apply(ask("formatting", { options = { tabSize = 4, insertSpaces = true } }))
  report.text = vim.api.nvim_buf_get_lines(0, 0, -1, true)
end

local is_done, cause = pcall(drive)
report.failure = not is_done and cause or nil
vim.fn.writefile({ vim.fn.json_encode(report) }, vim.env.REPORT)
vim.cmd("qall!")
