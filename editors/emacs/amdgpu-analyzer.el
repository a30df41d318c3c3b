;;; amdgpu-analyzer.el --- AMDGPU assembly and LLVM MIR through Eglot -*- lexical-binding: t -*-

;; Package-Requires: ((emacs "29.1"))

;;; Commentary:

;; Load this file.  For a .s file, run `amdgpu-asm-mode', or in a project whose
;; assembly is AMDGPU's put this in .dir-locals.el:
;;
;;   ((auto-mode-alist . (("\\.s\\'" . amdgpu-asm-mode))))

;;; Code:

(require 'asm-mode)
(require 'eglot)

(define-derived-mode amdgpu-asm-mode asm-mode "AMDGPU"
  "Major mode for AMDGPU assembly."
  (eglot-ensure))

(define-derived-mode llvm-mir-mode prog-mode "MIR"
  "Major mode for LLVM MIR."
  (setq-local comment-start ";" indent-tabs-mode nil)
  (eglot-ensure))

(add-to-list 'auto-mode-alist '("\\.\\(amd\\)?gcn\\'" . amdgpu-asm-mode))
(add-to-list 'auto-mode-alist '("\\.mir\\'" . llvm-mir-mode))
(add-to-list 'eglot-server-programs
             '((amdgpu-asm-mode llvm-mir-mode) . ("amdgpu-analyzer" "server")))

(provide 'amdgpu-analyzer)
;;; amdgpu-analyzer.el ends here
