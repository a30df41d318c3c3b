use std::path::Path;

const GRAMMARS: &[&str] = &["asm", "mir"];

fn main() {
    for grammar in GRAMMARS {
        let sources = Path::new(grammar).join("src");
        println!("cargo::rerun-if-changed={}", sources.display());
        cc::Build::new()
            .std("c11")
            .include(&sources)
            .flag_if_supported("-utf-8")
            .file(sources.join("parser.c"))
            .compile(&format!("tree-sitter-{grammar}"));
    }
}
