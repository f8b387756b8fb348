//! Checks a provider's package against the lock file, and finds its program.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use base64::Engine;
use rawzip::{CompressionMethod, ZipArchive};
use sha2::{Digest, Sha256};

use super::failure;
use crate::error::{Error, Result};

/// Bytes that a zip file may unpack to. The largest providers are near 1.5 GB.
const UNPACKED_SIZE: u64 = 8 << 30;

/// The directory of the first package that matches a hash. A zip file is unpacked below `scratch`.
pub fn verified(packages: &[PathBuf], hashes: &[String], scratch: &Path) -> Result<PathBuf> {
    if hashes.is_empty() {
        return Err(failure("not started: the lock file has no hash for it"));
    }
    let mut causes = Vec::new();
    for (index, package) in packages.iter().enumerate() {
        match verify(package, hashes, &scratch.join(index.to_string())) {
            Ok(directory) => return Ok(directory),
            Err(error) => causes.push(format!("{}: {error}", package.display())),
        }
    }
    Err(failure(format!("not started: {}", causes.join("; "))))
}

fn verify(package: &Path, hashes: &[String], spare: &Path) -> Result<PathBuf> {
    let mismatch = || failure("the package matches no hash in the lock file");
    let has_h1 = hashes.iter().any(|hash| hash.starts_with("h1:"));
    let directory = if package.is_file() {
        // Read once, so that what is hashed is what is unpacked.
        let zip = fs::read(package)?;
        let matches = hashes.contains(&format!("zh:{}", hex(&Sha256::digest(&zip))));
        if matches || has_h1 {
            unpack(&zip, spare)?;
        }
        if matches {
            return Ok(spare.into());
        }
        spare
    } else {
        package
    };
    if has_h1 && hashes.contains(&h1(directory)?) {
        Ok(directory.into())
    } else {
        Err(mismatch())
    }
}

/// The hash of a listing of every file's hash and name.
fn h1(directory: &Path) -> Result<String> {
    let mut files = Vec::new();
    let mut pending = vec![(String::new(), directory.to_owned())];
    while let Some((prefix, folder)) = pending.pop() {
        for entry in folder.read_dir()? {
            let entry = entry?;
            let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
            if entry.file_type()?.is_dir() {
                pending.push((name + "/", entry.path()));
            } else if entry.path().is_file() && !name.contains('\n') {
                files.push((name, entry.path()));
            } else {
                // A pipe would never end, and a line break could forge a line of the listing.
                return Err(failure(format!("{name:?} cannot be hashed")));
            }
        }
    }
    files.sort();
    let mut listing = Sha256::new();
    for (name, path) in files {
        listing.update(format!("{}  {name}\n", file_hash(&path)?));
    }
    let hash = base64::engine::general_purpose::STANDARD.encode(listing.finalize());
    Ok(format!("h1:{hash}"))
}

fn file_hash(path: &Path) -> io::Result<String> {
    let mut file = BufReader::with_capacity(256 << 10, File::open(path)?);
    let mut hash = Sha256::new();
    while let chunk @ [_, ..] = file.fill_buf()? {
        hash.update(chunk);
        let length = chunk.len();
        file.consume(length);
    }
    Ok(hex(&hash.finalize()))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn unpack(zip: &[u8], directory: &Path) -> Result<()> {
    fn damaged<E>(_: E) -> Error {
        failure("the zip archive is cut short or damaged")
    }
    let zip = ZipArchive::from_slice(zip).map_err(damaged)?;
    fs::create_dir(directory)?;
    let mut room = UNPACKED_SIZE;
    let mut records = zip.entries();
    while let Some(record) = records.next_entry().map_err(damaged)? {
        let name = String::from_utf8_lossy(record.file_path().as_ref()).into_owned();
        let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if !Path::new(&name).components().all(stays_inside) {
            return Err(failure(format!("the entry {name:?} leaves the package")));
        }
        if record.is_dir() {
            continue;
        }
        let size = record.uncompressed_size_hint();
        room = room
            .checked_sub(size)
            .ok_or_else(|| failure("the package is larger than the limit of 8 GiB"))?;
        let entry = zip.get_entry(record.wayfinder()).map_err(damaged)?;
        let contents: Box<dyn Read> = match record.compression_method() {
            CompressionMethod::DEFLATE => {
                Box::new(flate2::bufread::DeflateDecoder::new(entry.data()))
            }
            _ => Box::new(entry.data()),
        };
        let path = directory.join(name);
        fs::create_dir_all(path.parent().unwrap_or(directory))?;
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o700);
        let mut file = options.write(true).create_new(true).open(path)?;
        let mut contents = BufReader::with_capacity(256 << 10, contents.take(size));
        io::copy(&mut contents, &mut file)?;
    }
    Ok(())
}

/// The first file called `terraform-provider-TYPE`, alone or followed by `_` or `.`.
pub fn program(directory: &Path, type_name: &str) -> Result<PathBuf> {
    let stem = format!("terraform-provider-{type_name}");
    let entries = directory.read_dir();
    let entries = entries.map_err(|error| Error::from(error).within(directory.display()))?;
    let programs = entries.flatten().filter(|entry| {
        let name = entry.file_name();
        let suffix = name.to_str().and_then(|name| name.strip_prefix(&stem));
        suffix.is_some_and(|suffix| suffix.is_empty() || suffix.starts_with(['_', '.']))
            && entry.path().is_file()
    });
    let first = programs.map(|entry| entry.path()).min();
    first.ok_or_else(|| failure(format!("{} has no {stem}", directory.display())))
}
