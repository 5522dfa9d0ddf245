//! `--dump-config`.

use crate::run::{Ran, install, project, python, run};

#[test]
fn defaults_are_filled_in_and_secrets_masked() {
    let workspace = project();
    let entry =
        "command: scripted\nargs: [--token, abc]\nenv: {MY_KEY: def, A: b}\nconfiguration: {x: {password: ghi}}";
    workspace.write("c.yml", python(entry).replace(".py", "PY"));
    let expected = "\
# Values that look secret are masked as ***. Put them back before you use this.
- id: lsp
  name: '@deepseek-ai/dsh-lsp'
- id: lsp-stdio
  name: '@deepseek-ai/dsh-lsp-stdio'
  config:
    servers:
      # from c.yml:6
      py:
        command: scripted
        args:
        - --token
        - '***'
        env:
          A: b
          MY_KEY: '***'
        extensionToLanguage:
          .py: python
        initializationOptions: null
        configuration:
          x:
            password: '***'
        maxMessageBytes: 16000000
        maxStderrBytes: 1000000
        maxDocumentBytes: 4000000
        shutdownTimeoutMs: 5000
        killGraceMs: 2000
        lingerMs: 0
- id: tool-lsp
  name: '@deepseek-ai/dsh-tool-lsp'
  # from c.yml:2
  config:
    maxLocations: 100
    maxResultChars: 16000
    timeoutMs: 60000
";
    assert_eq!(run(&workspace, "--dump-config --config c.yml").stdout, expected);
}

#[test]
fn a_dump_loads_again_as_the_same_config() {
    let workspace = project();
    for program in ["pyright-langserver", "ty", "rust-analyzer", "clangd"] {
        install(&workspace, program, "");
    }
    let awkward = r##"command: scripted
args: ["a: b", "#", "", "1", "null", "x\n\n y\n", "é\e", "!!js x"]"##;
    workspace.write("cordis.yml", python(awkward));
    let values = |dump: &str| serde_yaml::from_str::<serde_json::Value>(dump).unwrap();
    let first = run(&workspace, "--dump-config --trust").says(0, &["# from preset", "# Answered by name"]).stdout;
    let second = Ran::of(workspace.symwalk().args(["--dump-config", "--config", "-"]), &first).never("warning").stdout;
    assert_eq!(values(&first), values(&second));
    let servers = &values(&first)[1]["config"]["servers"];
    assert_eq!(servers["py"]["args"], values(awkward)["args"]);
    assert_eq!(servers["pyright"]["extensionToLanguage"], serde_json::json!({".pyi": "python", ".pyw": "python"}));
}

#[test]
fn only_secrets_are_masked_and_a_mask_is_not_loaded_in_silence() {
    let workspace = project();
    let options = "{password: 88880018, secrets: {a: hunter2}, keywordCase: upper, semanticTokens: full}";
    let entry =
        format!("command: scripted\nenv: {{X_AUTH: hunter2, CREDENTIALS: hunter2}}\ninitializationOptions: {options}");
    workspace.write("c.yml", python(&entry));
    let dump = run(&workspace, "--dump-config --config c.yml").says(0, &["keywordCase: upper", "semanticTokens: full"]);
    workspace.write("dump.yml", dump.never("hunter2").never("88880018").stdout);
    run(&workspace, "check --config dump.yml").says(0, &["holds the mask ***", "4 warnings"]);
}
