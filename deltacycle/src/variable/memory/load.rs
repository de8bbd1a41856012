//! Filling a memory from a list or a file.

use std::fs;
use std::panic::Location;
use std::path::Path;

use super::{Address, Memory};
use crate::kernel::{Error, ErrorKind, Site};
use crate::value::Value;
use crate::value::readmem::{Radix, parse};

impl<T: Value> Memory<T> {
    /// [`deposit`](Self::deposit)s `words` one after the other, the first at `start`.
    ///
    /// ```
    /// let rom = deltacycle::Memory::<u32>::new(1024);
    /// rom.load(0x10, [0x0000_0013, 0x0010_0073]);
    /// assert_eq!(rom.get(0x11), 0x0010_0073);
    /// ```
    #[track_caller]
    pub fn load(&self, start: impl Address, words: impl IntoIterator<Item = T>) {
        let site = Location::caller();
        let start = self.check(start, "written", site);
        // Gathered first, since the iterator may read this memory, and a list that is too long must change nothing.
        let mut checked = Vec::new();
        for (word, address) in words.into_iter().zip(start..=u64::MAX) {
            checked.push((self.check(address, "written", site), word));
        }
        self.deposit_all("load", checked, site);
    }

    /// [`deposit`](Self::deposit)s the words of a file as Verilog's `$readmemh` reads it: hex words between spaces
    /// or on lines of their own, `@address` to move on, and `//` or `/* */` comments. Other words keep their values.
    ///
    /// ```no_run
    /// let rom = deltacycle::Memory::<u32>::new(1024);
    /// rom.load_hex("firmware.hex")?;
    /// # Ok::<(), deltacycle::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the file cannot be read, or holds anything but words that fit at addresses that exist. The error gives the
    /// path, the line and the cause, and the memory is unchanged.
    #[track_caller]
    #[doc(alias = "readmemh")]
    pub fn load_hex(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.load_file("load_hex", path.as_ref(), Radix::Hex, Location::caller())
    }

    /// As [`load_hex`](Self::load_hex), for the binary digits of `$readmemb`. Addresses are still hex.
    ///
    /// # Errors
    /// As for `load_hex`.
    #[track_caller]
    #[doc(alias = "readmemb")]
    pub fn load_bin(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.load_file("load_bin", path.as_ref(), Radix::Binary, Location::caller())
    }

    fn load_file(&self, what: &str, path: &Path, radix: Radix, site: Site) -> Result<(), Error> {
        let refusal = |summary| {
            self.error(ErrorKind::MemoryFile, summary, site).detail(format!("{} is unchanged", self.describe()))
        };
        let bytes = fs::read(path).map_err(|cause| {
            let error = refusal(format!("cannot read {}: {cause}", path.display()));
            match std::env::current_dir() {
                Ok(directory) if path.is_relative() => error.fix(format!("paths start from {}", directory.display())),
                _ => error,
            }
        })?;
        // Lossily, since a comment may be in any encoding.
        let words = parse(&String::from_utf8_lossy(&bytes), radix, self.contents.depth)
            .map_err(|error| refusal(format!("{}:{}: {}", path.display(), error.line(), error.cause())))?;
        self.deposit_all(what, words, site);
        Ok(())
    }
}
