# symwalk's presets: the first choice of server for each language. This is also a valid config to copy from.
- id: lsp
  name: '@deepseek-ai/dsh-lsp'

- id: lsp-rust
  name: '@deepseek-ai/dsh-lsp-stdio'
  config:
    servers:
      rust-analyzer:
        command: rust-analyzer
        extensionToLanguage: {'.rs': rust}
        # Nobody reads diagnostics here, and a query computes what it needs sooner than priming computes everything.
        initializationOptions: &rust
          checkOnSave: false
          cachePriming: {enable: false}
        configuration: *rust

- id: lsp-python
  name: '@deepseek-ai/dsh-lsp-stdio'
  config:
    servers:
      pyright:
        command: pyright-langserver
        args: ['--stdio']
        extensionToLanguage: {'.py': python, '.pyi': python}

- id: lsp-typescript
  name: '@deepseek-ai/dsh-lsp-stdio'
  config:
    servers:
      typescript-language-server:
        command: typescript-language-server
        args: ['--stdio']
        extensionToLanguage:
          '.ts': typescript
          '.mts': typescript
          '.cts': typescript
          '.tsx': typescriptreact
          '.js': javascript
          '.mjs': javascript
          '.cjs': javascript
          '.jsx': javascriptreact
        # The syntax server answers from one file while the project loads. Typing acquisition downloads packages.
        initializationOptions:
          disableAutomaticTypingAcquisition: true
          tsserver: {useSyntaxServer: never}

- id: lsp-go
  name: '@deepseek-ai/dsh-lsp-stdio'
  config:
    servers:
      gopls:
        command: gopls
        extensionToLanguage: {'.go': go}

- id: lsp-c
  name: '@deepseek-ai/dsh-lsp-stdio'
  config:
    servers:
      clangd:
        command: clangd
        # Without these it stops at 1,000 references and 100 implementations, and does not say so.
        args: ['--limit-references=0', '--limit-results=0']
        extensionToLanguage:
          '.c': c
          '.h': c
          '.cc': cpp
          '.cpp': cpp
          '.cxx': cpp
          '.hh': cpp
          '.hpp': cpp
          '.hxx': cpp
        # clangd parses a file anew on each open.
        lingerMs: 60000

- id: lsp-lua
  name: '@deepseek-ai/dsh-lsp-stdio'
  config:
    servers:
      lua-language-server:
        command: lua-language-server
        extensionToLanguage: {'.lua': lua}

- id: tool
  name: '@deepseek-ai/dsh-tool-lsp'
