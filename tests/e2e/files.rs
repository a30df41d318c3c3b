//! `--fix` loses nothing, and input that cannot be read is refused with its cause.

use std::fs;

use crate::folder::Folder;
use crate::kernels::{missing_wait, with_wait};

#[test]
fn a_byte_order_mark_and_bytes_that_are_not_utf8_survive() {
    let dress = |text: String| {
        let text = text.replace('\n', "\r\n");
        let (head, tail) = text.split_once("v3, v1, v1").unwrap();
        [b"\xef\xbb\xbf", head.as_bytes(), b"v3, v1, v1 ; caf\xe9 \xff\xc3\xa9", tail.as_bytes()]
            .concat()
    };
    let folder = Folder::new(&[]);
    folder.write("k.s", dress(missing_wait()));
    assert_eq!(folder.run("check k.s --fix").status, 0);
    assert_eq!(fs::read(folder.path("k.s")).unwrap(), dress(with_wait()));
}

#[test]
fn a_read_only_file_is_left_whole() {
    let folder = Folder::new(&[("k.s", &missing_wait())]);
    let mut permissions = fs::metadata(folder.path("k.s")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("k.s"), permissions).unwrap();
    let output = folder.run("check k.s --fix");
    assert!(output.status == 2 && output.stderr.contains("read-only"), "{output:?}");
    assert_eq!(folder.read("k.s"), missing_wait());
}

#[test]
fn utf16_and_huge_files_are_refused() {
    let folder = Folder::new(&[]);
    folder.write(
        "wide.s",
        missing_wait().encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    fs::File::create(folder.path("huge.s")).unwrap().set_len(1 << 30).unwrap();
    let output = folder.run("check wide.s huge.s");
    assert!(
        output.status == 2 && output.stderr.contains("UTF-16") && output.stderr.contains("256 MiB")
    );
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Command;

    use super::*;
    use crate::folder::PROGRAM;
    use crate::kernels::TARGET;

    #[test]
    fn permissions_and_links_survive() {
        let folder = Folder::new(&[("real.s", &missing_wait())]);
        fs::set_permissions(folder.path("real.s"), fs::Permissions::from_mode(0o751)).unwrap();
        symlink("real.s", folder.path("link.s")).unwrap();
        assert_eq!(folder.run("check link.s --fix").status, 0);
        assert_eq!(folder.read("real.s"), with_wait());
        assert!(folder.path("link.s").is_symlink());
        assert_eq!(
            fs::metadata(folder.path("real.s")).unwrap().permissions().mode() & 0o777,
            0o751
        );
    }

    #[test]
    fn a_link_out_of_the_folder_is_checked_but_not_fixed() {
        let folder = Folder::new(&[("outside.s", &missing_wait()), ("src/notes.txt", "")]);
        symlink("../outside.s", folder.path("src/link.s")).unwrap();
        assert_eq!(folder.check("src --fix").len(), 1);
        assert_eq!(folder.read("outside.s"), missing_wait());
    }

    /// A limit on file size stands in for a full disk, and its signal for a kill.
    #[test]
    fn a_write_that_fails_or_is_killed_leaves_the_old_file() {
        let text = missing_wait() + &"; padding\n".repeat(1000);
        for (on_signal, status, files) in [("trap '' XFSZ", Some(2), 1), ("ulimit -c 0", None, 2)] {
            let folder = Folder::new(&[("k.s", &text)]);
            let script = format!("{on_signal}; ulimit -f 2; exec \"$0\" check --fix \"$1\"");
            let output = Command::new("sh")
                .args(["-c", &script, PROGRAM])
                .arg(folder.path("k.s"))
                .output()
                .unwrap();
            assert_eq!((output.status.code(), folder.read("k.s")), (status, text.clone()));
            assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), files);
        }
    }

    #[test]
    fn devices_and_pipes_are_refused() {
        let folder = Folder::new(&[(
            "k.s",
            &format!("{TARGET}.include \"pipe.s\"\n.include \"/dev/zero\"\n"),
        )]);
        assert!(Command::new("mkfifo").arg(folder.path("pipe.s")).status().unwrap().success());
        let output = folder.run("check pipe.s /dev/zero");
        assert_eq!((output.status, output.stderr.matches("not a regular file").count()), (2, 2));
        assert_eq!(
            folder.run("check k.s --format json").stdout.matches("not a regular file").count(),
            2
        );
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn endless_input_is_refused_within_a_gigabyte() {
        for (text, cause) in [
            (".rept 1000000000\ns_nop 0\n.endr", "past the limit"),
            (".macro m\nm\n.endm\nm", "endless recursion"),
            (".include \"k.s\"", "cycle"),
            ("v_mov_b32 v[0:4000000000], 0", "out of range"),
        ] {
            let folder = Folder::new(&[("k.s", &format!("{TARGET}{text}\n"))]);
            let output = Command::new("sh")
                .args(["-c", "ulimit -v 1048576; exec \"$0\" check \"$1\"", PROGRAM])
                .arg(folder.path("k.s"))
                .output()
                .unwrap();
            assert_eq!(output.status.code(), Some(1), "{output:?}");
            assert!(String::from_utf8(output.stdout).unwrap().contains(cause), "{text}");
        }
    }
}
