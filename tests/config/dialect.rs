//! What DSH users really have.

use crate::run::{Ran, project, provider, python, row, run};
use crate::support::Workspace;

/// The ids in a dump, each with its source.
#[track_caller]
fn servers(workspace: &Workspace, flags: &str) -> Vec<String> {
    let dump = run(workspace, &format!("--dump-config {flags}")).says(0, &[]).stdout;
    let lines = Vec::from_iter(dump.lines());
    let server = |pair: &[&str]| Some(format!("{} {}", pair[1].trim(), pair[0].strip_prefix("      # from ")?));
    lines.windows(2).filter_map(server).collect()
}

#[test]
fn groups_nest_and_pass_disabled_on() {
    let workspace = project();
    let [a, b, c, d] = [("a", ".a"), ("b", ".b"), ("c", ".c"), ("d", ".d")].map(|(id, extension)| row(id, extension));
    let old = d.replace("lsp-stdio", "lsp-local");
    let text = format!(
        "- name: cordis:group\n  group: true\n  config:\n  - {a}\n  \
         - {{name: '@deepseek-ai/cordis-plugin-group', group: true, disabled: true, config: [{b}]}}\n\
         - {{name: '@deepseek-ai/dsh-agent-preset', config: {{plugins: [{c}]}}}}\n- {old}\n\
         - {{id: a, name: other, disabled: !!js boom(), config: {{servers: !!js boom()}}}}\n"
    );
    workspace.write("c.yml", text);
    assert_eq!(servers(&workspace, "--config c.yml"), ["a: c.yml:4", "c: c.yml:6", "d: c.yml:7"]);
}

#[test]
fn an_isolated_group_is_no_conflict_and_is_checked_too() {
    let workspace = project();
    let group =
        format!("{{name: 'cordis:group', group: true, isolate: {{lsp: true}}, config: [{}]}}", row("inner", ".py"));
    workspace.write("c.yml", format!("- {group}\n- {}\n", row("outer", ".py")));
    assert_eq!(provider(&workspace, "a.py", "--config c.yml"), "outer");
    run(&workspace, "check --config c.yml").says(0, &["inner (c.yml:1) verified", "inner is never asked here"]);
}

#[test]
fn includes_are_relative_and_have_their_own_patches() {
    let workspace = project();
    let patches = format!("[{{id: b, disabled: true}}, {{insert: [{}]}}]", row("c", ".c"));
    workspace
        .write("c.yml", format!("- name: cordis:include\n  config: {{path: ./sub/one.yml, patches: {patches}}}\n"));
    let next = "{name: '@deepseek-ai/cordis-plugin-include', config: {path: two.json}}";
    workspace.write("sub/one.yml", format!("- {}\n- {next}\n", row("b", ".b")));
    let json: serde_json::Value = serde_yaml::from_str(&format!("[{}]", row("a", ".a"))).unwrap();
    workspace.write("sub/two.json", format!("{json:#}").replace("  ", "\t"));
    workspace.write("outer.yml", "- {id: a, disabled: true}\n");
    assert_eq!(servers(&workspace, "--config c.yml --patch outer.yml"), ["a: sub/two.json:7", "c: c.yml:2"]);
}

#[test]
fn patches_apply_in_order_and_replace_keys_whole() {
    let workspace = project();
    workspace.write("c.yml", format!("- {}\n- {{id: g, name: 'cordis:group', group: true}}\n", row("a", ".a")));
    workspace.write("1.yml", format!("- {{id: g, insert: [{}]}}\n- insert: [{}]\n", row("b", ".b"), row("c", ".c")));
    let renamed = row("z", ".z").replace("id: z", "id: b");
    workspace.write(
        "2.yml",
        format!("- {renamed}\n- {{id: a, name: other, disabled: true}}\n- {{id: cc}}\n- {{disabled: true}}\n"),
    );
    let flags = "--patch 1.yml --config c.yml --patch 2.yml";
    assert_eq!(servers(&workspace, flags), ["a: c.yml:1", "z: 2.yml:1", "c: 1.yml:2"]);
    let skipped = ["2.yml:2: this patch is skipped: the row \"a\" is", "2.yml:3: ", "write `id: c`", "2.yml:4: "];
    run(&workspace, &format!("--dump-config {flags}")).says(0, &skipped);
    workspace.write("a.z", crate::run::SOURCE);
    run(&workspace, "--patch 1.yml --config c.yml query def a.z:5:7 --patch 2.yml --json")
        .says(0, &["\"provider\":\"z\""]);
}

#[test]
fn a_patch_file_can_be_the_whole_config() {
    let workspace = project();
    let text = format!("- {{id: llm, config: {{}}}}\n- insert: [{}]\n", row("a", ".py"));
    workspace.write("p.yml", &text);
    for flags in ["--config p.yml", "--patch p.yml"] {
        assert_eq!(servers(&workspace, flags), ["a: p.yml:2"]);
        run(&workspace, &format!("--dump-config {flags}")).never("warning");
    }
    Ran::of(workspace.symwalk().args(["--config", "-", "--dump-config"]), text).says(0, &["# from <stdin>:2"]);
}

#[test]
fn a_profile_is_its_bundles_and_then_its_patches() {
    let workspace = project();
    let write = |name: &str, text: &str| workspace.write(workspace.home().join(".dsh").join(name), text);
    let insert = |id: &str| format!("- insert: [{}]\n", row(id, &format!(".{id}")));
    write(
        "profiles/web/package.json",
        r#"{"dsh": {"profile": {"bundles": ["@deepseek-ai/dsh-base", "one", "@x/two"]}}}"#,
    );
    write("profiles/web/node_modules/one/package.json", r#"{"dsh": {"bundle": {"patch": "p.yml"}}}"#);
    write("profiles/web/node_modules/one/p.yml", &insert("a"));
    write("profiles/node_modules/@x/two/package.json", r#"{"dsh": {"bundle": {"patch": ["p.yml", "q.yml"]}}}"#);
    write("profiles/node_modules/@x/two/p.yml", &insert("b"));
    write("profiles/node_modules/@x/two/q.yml", &insert("c"));
    write("profiles/web/cordis.patch.yml", &insert("d"));
    write("cordis.patch.yml", &(insert("e") + "- {id: d, disabled: true}\n- {id: a, disabled: true}\n"));
    workspace.write("p.yml", "- {id: a, disabled: false}\n");
    let ids = servers(&workspace, "--profile web --patch p.yml");
    assert_eq!(Vec::from_iter(ids.iter().map(|server| &server[..1])), ["a", "b", "c", "e"]);
    workspace.write("p.yml", "- {id: unknown, disabled: true}\n");
    run(&workspace, "--dump-config --profile web --patch p.yml").says(0, &["no row has the id \"unknown\""]);
    run(&workspace, "check --profile wbe").says(2, &["no profile \"wbe\"", "--profile web"]);
}

#[test]
fn files_as_people_save_them_read_alike() {
    let workspace = project();
    let clean = format!(
        "# café\n{}",
        python("command: scripted\nenv: {A: 3.10, B: 0x1F, C: no}\nconfiguration:\n  text: |\n    one\n    two")
    );
    let dump = |bytes: Vec<u8>| {
        workspace.write("c.yml", bytes);
        run(&workspace, "--dump-config --config c.yml").says(0, &["c.yml:7", "A: '3.10'", "B: '0x1F'", "C: no"]).stdout
    };
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let latin1 = clean.chars().map(|c| c as u8).collect();
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = dump(clean.clone().into());
    for bytes in
        [windows.into(), utf16, latin1, clean.replace('\n', "\r").into(), clean.replace("# café", "---").into()]
    {
        assert_eq!(dump(bytes), expected);
    }
    workspace.write("c.yml", Vec::from_iter(python("command: /café").chars().map(|c| c as u8)));
    run(&workspace, "--dump-config --config c.yml").says(2, &["not valid UTF-8", "c.yml:7"]);
}

#[test]
fn configs_that_multiply_are_refused() {
    let workspace = project();
    let levels =
        (1..20).map(|n| format!("- &a{n} {{name: 'cordis:group', config: [{}]}}\n", format!("*a{},", n - 1).repeat(9)));
    workspace.write("aliases.yml", format!("- &a0 {{name: x}}\n{}", String::from_iter(levels)));
    for n in 0..20 {
        workspace.write(
            format!("{n}.yml"),
            format!("- {{name: 'cordis:include', config: {{path: {}.yml}}}}\n", n + 1).repeat(9),
        );
    }
    workspace.write("20.yml", "[]");
    workspace.write("rows.yml", "- {}\n".repeat(2_001));
    workspace.write("deep.yml", "[".repeat(900_000));
    workspace.write("large.yml", "#".repeat(1_000_001));
    for (file, message) in [
        ("aliases.yml", "aliases are expanded"),
        ("0.yml", "includes more than 100 files"),
        ("rows.yml", "more than 2000 rows"),
        ("deep.yml", "too deep"),
        ("large.yml", "is too large"),
    ] {
        run(&workspace, &format!("--dump-config --config {file}")).says(2, &[message]);
    }
}

#[test]
fn groups_with_one_isolate_label_share_a_registry() {
    let workspace = project();
    let group =
        |label, id| format!("- {{name: 'cordis:group', isolate: {{lsp: {label}}}, config: [{}]}}\n", row(id, ".py"));
    workspace.write("c.yml", group("x", "a") + &group("y", "b"));
    run(&workspace, "--dump-config --config c.yml").says(0, &[]);
    workspace.write("c.yml", group("x", "a") + &group("y", "b") + &group("x", "c"));
    run(&workspace, "--dump-config --config c.yml").says(2, &["\"a\" and \"c\" both take .py"]);
}
