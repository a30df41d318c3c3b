//! Reads source files within limits, and replaces them without losing a byte.

use std::fs::{self, File, Metadata};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::time::SystemTime;

use amdgpu_check::Input;
use amdgpu_lower::Text;
use ropey::{Rope, RopeBuilder};

const BYTE_ORDER_MARK: &str = "\u{feff}";

const BLOCK_BYTES: u64 = 60_000;

/// A byte that is not UTF-8 is held as this private-use character plus the byte.
const RAW_BYTES: u32 = 0x10_FE00;

/// What it takes to turn a text back into the bytes that it came from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Encoding {
    has_mark: bool,
    has_raw_bytes: bool,
}

impl Encoding {
    pub fn decode(input: impl BufRead) -> io::Result<(Text, Self)> {
        let mut input = input.take(Input::MAX_BYTES as u64 + 1);
        let (mut text, mut block) = (RopeBuilder::new(), Vec::new());
        read_lines(&mut input, &mut block)?;
        if block[..block.len().min(1024)].contains(&0) {
            return Err(io::Error::other(
                "it holds NUL bytes, so it is binary or UTF-16; save it as UTF-8",
            ));
        }
        let has_mark = block.starts_with(BYTE_ORDER_MARK.as_bytes());
        let mut rest = &block[if has_mark { BYTE_ORDER_MARK.len() } else { 0 }..];
        let mut has_raw_bytes = false;
        while !rest.is_empty() {
            if let Ok(lines) = str::from_utf8(rest) {
                text.append(lines);
            } else {
                text.append(&with_raw_bytes(rest));
                has_raw_bytes = true;
            }
            read_lines(&mut input, &mut block)?;
            rest = &block;
        }
        match input.limit() {
            0 => Err(too_large()),
            _ => Ok((text.finish().into(), Self { has_mark, has_raw_bytes })),
        }
    }

    pub fn encode(self, text: &Rope) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(text.len_bytes() + BYTE_ORDER_MARK.len());
        bytes.extend(if self.has_mark { BYTE_ORDER_MARK.as_bytes() } else { &[] });
        if !self.has_raw_bytes {
            text.chunks().for_each(|chunk| bytes.extend(chunk.as_bytes()));
            return bytes;
        }
        for character in text.chars() {
            match raw_byte(character) {
                Some(byte) => bytes.push(byte),
                None => bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        bytes
    }
}

/// A block at a time spares a second copy of the file, whose fresh pages would cost more than reading it.
fn read_lines(input: &mut impl BufRead, block: &mut Vec<u8>) -> io::Result<()> {
    block.clear();
    input.take(BLOCK_BYTES).read_to_end(block)?;
    input.read_until(b'\n', block).map(drop)
}

fn with_raw_bytes(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        let raw = |&byte: &u8| char::from_u32(RAW_BYTES + u32::from(byte));
        text.extend(chunk.invalid().iter().filter_map(raw));
    }
    text
}

pub fn raw_byte(character: char) -> Option<u8> {
    u8::try_from(u32::from(character).checked_sub(RAW_BYTES)?).ok().filter(|byte| !byte.is_ascii())
}

/// Tells whether a file has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(u64, Option<SystemTime>);

impl Stamp {
    pub fn of(path: &Path) -> io::Result<Self> {
        Ok(Self::from(&fs::metadata(path)?))
    }

    fn from(metadata: &Metadata) -> Self {
        Self(metadata.len(), metadata.modified().ok())
    }
}

fn too_large() -> io::Error {
    io::Error::other(format!("it is over the limit of {} MiB", Input::MAX_BYTES >> 20))
}

/// Refuses what could block or never end.
pub fn open(path: &Path) -> io::Result<impl BufRead + use<>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is a folder, a device or a pipe, not a regular file"));
    }
    if metadata.len() > Input::MAX_BYTES as u64 {
        return Err(too_large());
    }
    Ok(BufReader::new(File::open(path)?.take(metadata.len())))
}

pub fn read(path: &Path) -> io::Result<Text> {
    Ok(Encoding::decode(open(path)?)?.0)
}

/// Writes beside the file and renames, so that any failure leaves the old file whole.
pub fn replace(path: &Path, read_at: Stamp, bytes: &[u8]) -> io::Result<()> {
    // Renaming over a symbolic link would replace the link.
    let path = fs::canonicalize(path)?;
    let metadata = fs::metadata(&path)?;
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut new = tempfile::Builder::new()
        .prefix(".amdgpu-analyzer-")
        .tempfile_in(path.parent().unwrap_or(&path))?;
    new.write_all(bytes)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and only a member may give it to a group.
        let _ = fchown(&new, Some(metadata.uid()), Some(metadata.gid()))
            .or_else(|_| fchown(&new, None, Some(metadata.gid())));
    }
    new.as_file().set_permissions(metadata.permissions())?;
    new.as_file().sync_all()?;
    if Stamp::of(&path)? != read_at {
        return Err(io::Error::other("it changed while it was being checked"));
    }
    new.persist(&path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_cut_no_character_and_no_line_end() {
        for (padding, last) in itertools::iproduct!(0..5, [&b"z"[..], b"\xff"]) {
            let text = "x".repeat(padding) + &"€\r\n".repeat(BLOCK_BYTES as usize / 2);
            let bytes = [BYTE_ORDER_MARK.as_bytes(), text.as_bytes(), last].concat();
            let (rope, encoding) = Encoding::decode(&bytes[..]).unwrap();
            assert_eq!(rope.slice(..rope.len_chars() - 1), text);
            assert_eq!(rope.len_lines(), BLOCK_BYTES as usize / 2 + 1);
            assert!(encoding.encode(&rope) == bytes);
        }
    }
}
