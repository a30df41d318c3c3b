((ir) @injection.content
  (#set! injection.language "llvm"))
