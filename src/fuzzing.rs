//! The bodies of the targets in `fuzz/`. Each takes any bytes, and panics only on a fault of ours.
//! `fuzz/seed` writes inputs in the forms that they expect.

// By path, so that fuzzing it doesn't take building the plugin client.
#[path = "host/plugin/hcl1.rs"]
mod hcl1;

use std::collections::BTreeMap;
use std::io::{Write, sink};

use prost::bytes::Bytes;

use crate::ReviewOptions;
use crate::address::{ProviderAddress, ResourceAddress, split_provider_config};
use crate::dialect::Version;
use crate::model::json::Written;
use crate::read::config::{Config, Sources};
use crate::read::describe;
use crate::report::review;
use crate::schema::lock::{LockFile, Locked};
use crate::schema::pack::{self, Pack};
use crate::schema::{Kind, ProviderSchemas, Schemas};
use crate::value::json::{self, Reader};
use crate::value::{Misfits, Number, Type, Value, msgpack, stored, write};
use crate::{Dialect, Document, ErrorKind, JsonOptions, Options, SchemaSource, TextOptions};
use crate::{embedded, render};

/// JSON, checked against serde_json, and msgpack. A type may come first, on a line of its own.
pub fn values(data: &[u8]) {
    let typed = memchr::memchr(b'\n', data).and_then(|at| {
        let ty = Type::parse(str::from_utf8(&data[..at]).ok()?).ok()?;
        Some((Some(ty), &data[at + 1..]))
    });
    let (ty, data) = typed.unwrap_or((None, data));
    if let Ok(mut value) = msgpack::decode(data, ty.as_ref(), &mut Misfits::default()) {
        value.make_plain();
        assert_rereads(&value);
    }
    _ = msgpack::decode_with_type(data);

    let Ok(text) = str::from_utf8(data) else {
        return;
    };
    let is_valid = serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
    let skipped = Reader::new(text).skip();
    if is_valid {
        assert_eq!(skipped.unwrap(), text.trim());
    }
    match json::parse(text) {
        Err(error) => assert!(!is_valid || error.kind() == ErrorKind::Limit),
        Ok(mut value) => {
            assert!(is_valid);
            // Its tree has no room for lone surrogates, huge numbers or as much depth as ours.
            if let Ok(theirs) = serde_json::from_str::<serde_json::Value>(text) {
                let ours: serde_json::Value = serde_json::from_str(&written(&value)).unwrap();
                assert_eq!(ours, theirs);
            }
            if stored::refine(
                &mut value,
                ty.as_ref(),
                stored::Absent::Null,
                &mut Misfits::default(),
            )
            .is_ok()
            {
                assert_rereads(&value);
            }
        }
    }
}

fn written(value: &Value) -> String {
    let mut text = Vec::new();
    write::append(&mut text, value);
    String::from_utf8(text).unwrap()
}

fn assert_rereads(value: &Value) {
    let text = written(value);
    match json::parse(&text) {
        Ok(again) => assert_eq!(written(&again), text),
        Err(error) => assert_eq!(error.kind(), ErrorKind::Limit),
    }
}

/// A byte that chooses the output, then any file.
pub fn document(data: &[u8]) {
    if let [choice, file @ ..] = data {
        _ = print(*choice, file);
    }
}

/// A byte that chooses the output, then a saved plan's entries, each as `@@@NAME`, a line break and
/// its contents. They are zipped here, since a changed zip would only fail its checksums.
pub fn plan(data: &[u8]) {
    let [choice, data @ ..] = data else { return };
    let mut zip = rawzip::ZipArchiveWriter::new(Vec::new());
    for (name, contents) in entries(data) {
        let Ok((mut entry, config)) = zip.new_file(&*name).start() else {
            return;
        };
        let mut writer = config.wrap(&mut entry);
        writer.write_all(&contents).unwrap();
        let descriptor = writer.finish().unwrap().1;
        entry.finish(descriptor).unwrap();
    }
    _ = print(*choice, &zip.finish().unwrap());
}

fn entries(mut data: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut entries = Vec::new();
    while let Some(start) = memchr::memmem::rfind(data, b"@@@") {
        let mut parts = data[start + 3..].splitn(2, |&byte| byte == b'\n');
        if let (Some(name), Some(contents)) = (parts.next(), parts.next()) {
            entries.push((String::from_utf8_lossy(name).into(), contents.into()));
        }
        data = &data[..start];
    }
    entries
}

fn print(choice: u8, file: &[u8]) -> crate::Result<()> {
    let bit = |index: u8| choice >> index & 1 == 1;
    let mut options = Options {
        // No plugin starts, and the user's cache plays no part.
        schema_sources: vec![SchemaSource::Plan],
        trust_marks: bit(3),
        ..Options::default()
    };
    if bit(4) {
        options.schema_sources.push(SchemaSource::Bundle);
        let schemas = concat!(env!("CARGO_MANIFEST_DIR"), "/fuzz/corpus/schemas.json");
        options.schema_files.push(schemas.into());
    }
    let document = Document::from_bytes("input", file.into(), &options)?;
    match choice & 7 {
        form @ 0..4 => {
            let json = JsonOptions {
                infer: true,
                redact: form & 1 == 1,
                extended: form & 2 == 2,
                stable: bit(5),
                pretty: bit(6),
            };
            let mut text = Vec::new();
            let outcome = document.write_json(&mut text, &json);
            match outcome {
                Ok(()) => _ = serde_json::from_slice::<serde::de::IgnoredAny>(&text).unwrap(),
                Err(_) => assert!(text.is_empty(), "an error left half a result"),
            }
        }
        form @ (4 | 5) => {
            let text = TextOptions {
                redact: form == 5,
                color: bit(5),
                show_sensitive: bit(6),
                ..TextOptions::default()
            };
            document.write_text(sink(), &text)?;
        }
        6 => {
            let review = document.review(&ReviewOptions {
                context: bit(5).then_some(2),
                ..ReviewOptions::default()
            })?;
            review.to_text(Some(80), bit(6));
            review.to_html();
            review.to_markdown(3000)?;
        }
        _ => {
            document.has_changes()?;
            assert!(document.compare(&document)?.is_same());
            let other = include_bytes!("../golden/terraform-1.15.5/every-action/plan.json");
            let other = Document::from_bytes("other", other.into(), &options)?;
            document.compare(&other)?.to_string();
        }
    }
    Ok(())
}

/// A byte that chooses the syntax and the dialect, then a module's one file.
pub fn hcl(data: &[u8]) {
    let [choice, file @ ..] = data else { return };
    let name = ["main.tf", "main.tf.json"][usize::from(choice & 1)];
    let dialects = [
        "tofu-1.11.5",
        "terraform-1.15.5",
        "terraform-1.5.7",
        "terraform-0.13.7",
    ];
    let dialect: Dialect = dialects[usize::from(choice >> 1 & 3)].parse().unwrap();
    let sources = Sources::from_archive([
        ("tfconfig/modules.json".into(), br#"[{"Key":""}]"#.into()),
        (format!("tfconfig/m-/{name}"), file.into()),
    ]);
    if let Ok(config) = Config::load(&sources.unwrap(), dialect, &BTreeMap::new()) {
        config.variable_defaults();
        if let Ok(document) = describe::configuration(&config, &Schemas::default(), dialect) {
            Written::of(&document, &mut Vec::new());
        }
    }
}

/// Addresses, versions, numbers, types, the lock file, the CLI configuration, and what strings hold.
pub fn grammars(data: &[u8]) {
    _ = LockFile::parse(data);
    let text = &*String::from_utf8_lossy(data);
    _ = hcl1::visit(text, &mut |_, _| {});
    _ = ResourceAddress::parse(text);
    _ = split_provider_config(text);
    _ = Version::parse(text);
    _ = text.parse::<Dialect>();
    _ = embedded::yaml(text);
    _ = embedded::packed::unpack(text, embedded::Layer::default());
    if let Some(address) = ProviderAddress::parse(text, "example.test") {
        // These become parts of paths.
        for part in [address.host, address.namespace, address.name] {
            assert!(!part.starts_with('.') && !part.contains(['/', '\\']));
        }
    }
    if let Ok(ty) = Type::parse(text) {
        assert_eq!(Type::from_value(&ty.to_value()).unwrap(), ty);
    }
    if let Some(number) = Number::parse(text) {
        number.ten_digits();
        let digits = number.to_string();
        if let Ok(double) = text.parse::<f64>()
            && text.len() < 100
        {
            assert_eq!(digits.parse::<f64>().unwrap(), double);
        }
    }
}

/// `providers schema -json`, which must survive a pack, or else a pack: as it is, and as the
/// length of its header in one byte, the header and one chunk, which get their checksums here.
pub fn schemas(data: &[u8]) {
    let mut schemas = Schemas::default();
    if schemas
        .add_json(&String::from_utf8_lossy(data), None)
        .is_ok()
    {
        for provider in schemas.providers().map(String::from).collect::<Vec<_>>() {
            assert_survives_a_pack(schemas.provider_mut(&provider));
        }
        return;
    }
    let unpack = |bytes: Vec<u8>| Pack::take(&mut bytes.into())?.unpack(&[(Kind::Managed, "a")]);
    unpack(data.into());
    let [length, rest @ ..] = data else { return };
    let Some((header, chunk)) = rest.split_at_checked(usize::from(*length)) else {
        return;
    };
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(chunk).unwrap();
    let (mut header, chunk) = (header.to_vec(), encoder.finish().unwrap());
    prost::encoding::uint32::encode(5, &(chunk.len() as u32), &mut header);
    if let Some(schemas) = unpack(pack::frame(&header, &chunk)) {
        assert_survives_a_pack(&schemas);
    }
}

fn assert_survives_a_pack(schemas: &ProviderSchemas) {
    let locked = Locked {
        version: "1.0.0".into(),
        hashes: Vec::new(),
    };
    let mut bytes = Bytes::from(Pack::encode("a/b/c", &locked, schemas));
    let types: Vec<_> = schemas.iter().map(|(kind, name, _)| (kind, name)).collect();
    // Protobuf's limit on depth is lower than ours. Such a pack is only a miss.
    if let Some(found) = Pack::take(&mut bytes).unwrap().unpack(&types) {
        assert!(
            types
                .iter()
                .all(|&(kind, name)| found.get(kind, name) == schemas.get(kind, name))
        );
    }
}
