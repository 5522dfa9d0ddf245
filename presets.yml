# What stands behind the first choices of cordis.yml.

# Tried in this order for an extension whose first choice is not installed, or does not start.
servers:
  basedpyright:
    command: basedpyright-langserver
    args: [--stdio]
    extensionToLanguage: {'.py': python, '.pyi': python}
  ty:
    command: ty
    args: [server]
    extensionToLanguage: {'.py': python, '.pyi': python}
  pylsp:
    command: pylsp
    extensionToLanguage: {'.py': python, '.pyi': python}
  tsc:
    # TypeScript 7 has a server of its own, and no tsserver.js for typescript-language-server to run.
    command: tsc
    args: [--lsp, --stdio]
    extensionToLanguage:
      {'.ts': typescript, '.mts': typescript, '.cts': typescript, '.tsx': typescriptreact,
       '.js': javascript, '.mjs': javascript, '.cjs': javascript, '.jsx': javascriptreact}
  intelephense:
    command: intelephense
    args: [--stdio]
    extensionToLanguage: {'.php': php}

# Debian and Ubuntu put the version in the name.
otherNames:
  clangd: clangd-23 clangd-22 clangd-21 clangd-20 clangd-19 clangd-18 clangd-17 clangd-16

# A program with this file beside it has no server. Most TypeScript projects have such a tsc.
tooOldBeside:
  tsc: ../lib/tsserver.js

# How to get each command.
install:
  rust-analyzer: rustup component add rust-analyzer rust-src
  pyright-langserver: npm install -g pyright
  basedpyright-langserver: pip install basedpyright
  ty: pip install ty
  pylsp: pip install python-lsp-server
  typescript-language-server: npm install -g typescript-language-server typescript@5
  tsc: npm install -g typescript@7
  gopls: go install golang.org/x/tools/gopls@latest
  clangd: apt install clangd
  lua-language-server: conda install -c conda-forge lua-language-server
  intelephense: npm install -g intelephense
