//! Reads and validates the directory of a ZIP archive, on rawzip.

use crate::bindings::prelude::*;
use rawzip::extra_fields::{ExtraFieldId, ExtraFields};
use rawzip::time::ZipDateTimeKind;
use rawzip::{ErrorKind, ReaderAt, ZipFileHeaderRecord, ZipLocalFileHeader, ZipLocator};
use std::io;
use std::os::fd::BorrowedFd;

/// The length limit of a name, a comment, or the extra fields of a header.
const MAX_FIELD_LENGTH: u64 = 0xffff;
const END_RECORD_LENGTH: usize = 22;
/// The end record, its comment, and the padding that tools such as bsdtar append.
const MAX_TRAILER_LENGTH: u64 = 2 * MAX_FIELD_LENGTH;
/// An upper bound of the memory that entries take for each byte of the central directory.
const MEMORY_PER_DIRECTORY_BYTE: u64 = 16;

/// Bytes that JavaScript receives as a Latin-1 string, which is much smaller than a `Buffer`.
struct ByteString(Vec<u8>);

impl IntoJs<'static> for ByteString {
    fn into_js(self, ctx: &Ctx) -> rquickjs::Result<Value> {
        JsString::latin1(&self.0).into_js(ctx)
    }
}

/// One entry; `ZipRecord` in builtins/types/zlib.d.ts describes the fields.
struct Record {
    numbers: [(&'static str, f64); 13],
    strings: [(&'static str, ByteString); 5],
}

impl IntoJs<'static> for Record {
    fn into_js(self, ctx: &Ctx) -> rquickjs::Result<Value> {
        let object = Object::new(ctx.clone())?;
        for (key, number) in self.numbers {
            object.set(key, number)?;
        }
        for (key, string) in self.strings {
            object.set(key, string)?;
        }
        Ok(object.into_value())
    }
}

/// `[records, archive comment, offset of the central directory]`.
pub(super) struct Directory(Vec<Record>, ByteString, f64);

impl IntoJs<'static> for Directory {
    fn into_js(self, ctx: &Ctx) -> rquickjs::Result<Value> {
        List((self.0, self.1, self.2)).into_js(ctx)
    }
}

struct Descriptor(i32);

impl ReaderAt for Descriptor {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        // A damaged archive can name an offset that `pread` rejects.
        if offset > 1 << 62 {
            return Ok(0);
        }
        // SAFETY: `ZipFile.open` keeps the descriptor, which is not negative, open until this call has finished.
        Ok(rustix::io::pread(unsafe { BorrowedFd::borrow_raw(self.0) }, buffer, offset)?)
    }
}

pub(super) fn read_buffer(archive: Bytes) -> Result<Directory> {
    read_directory(&&*archive, archive.len() as u64)
}

pub(super) fn read_file(fd: i32, length: f64) -> Result<Directory> {
    read_directory(&Descriptor(fd), length as u64)
}

fn create_invalid_error(reason: &str) -> Error {
    Error::coded("ERR_ZIP_INVALID_ARCHIVE", ["invalid ZIP archive: ", reason].concat())
}

fn convert_error(error: rawzip::Error) -> Error {
    create_invalid_error(match error.into_kind() {
        ErrorKind::IO(error) if error.raw_os_error().is_some() => return Error::system(error, "read", None),
        ErrorKind::MissingEndOfCentralDirectory => "no end of central directory record found",
        ErrorKind::InvalidEndOfCentralDirectory => "end of central directory record is invalid",
        ErrorKind::InvalidSignature { .. } => "header signature is invalid",
        _ => "a header is truncated or out of bounds",
    })
}

/// Reads a 16-bit field that rawzip does not expose.
fn read_field(reader: &dyn ReaderAt, offset: u64) -> Result<u16> {
    let mut bytes = [0; 2];
    reader.read_exact_at(&mut bytes, offset).map_err(|error| convert_error(error.into()))?;
    Ok(u16::from_le_bytes(bytes))
}

fn validate_disk_number(reader: &dyn ReaderAt, offset: u64) -> Result<()> {
    match read_field(reader, offset)? {
        0 | 0xffff => Ok(()),
        _ => Err(Error::coded(
            "ERR_ZIP_UNSUPPORTED_FEATURE",
            "unsupported ZIP feature: multi-disk archives are not supported",
        )),
    }
}

fn validate_local_header(central: &ZipFileHeaderRecord, local: &ZipLocalFileHeader) -> Result<()> {
    let has_same_content = local.flags().has_data_descriptor()
        || (local.crc32() == central.crc32()
            && local.compressed_size_hint() == central.compressed_size_hint()
            && local.uncompressed_size_hint() == central.uncompressed_size_hint());
    if local.compression_method() != central.compression_method() {
        Err(create_invalid_error("local and central compression methods disagree"))
    } else if local.flags().is_encrypted() != central.flags().is_encrypted() {
        Err(create_invalid_error("local and central encryption flags disagree"))
    } else if !has_same_content {
        Err(create_invalid_error("local and central header crc-32 or sizes disagree"))
    } else {
        Ok(())
    }
}

/// Copies `fields` without the ZIP64 field, whose content depends on where the entry is written.
fn copy_extra_fields(fields: ExtraFields) -> ByteString {
    let mut bytes = Vec::new();
    for (id, data) in fields.filter(|(id, _)| *id != ExtraFieldId::ZIP64) {
        bytes.extend_from_slice(&id.as_u16().to_le_bytes());
        bytes.extend_from_slice(&(data.len() as u16).to_le_bytes());
        bytes.extend_from_slice(data);
    }
    ByteString(bytes)
}

/// The name in an Info-ZIP Unicode Path field, if its checksum is that of the header's name.
fn find_unicode_path(header: &ZipFileHeaderRecord) -> Option<Vec<u8>> {
    let (_, data) = header.extra_fields().find(|(id, _)| *id == ExtraFieldId::INFO_ZIP_UNICODE_PATH)?;
    let checksum = super::flate::crc32(0, header.file_path().as_bytes());
    Some(data.strip_prefix(&[1])?.strip_prefix(&checksum.to_le_bytes())?.to_vec())
}

fn get_utc_milliseconds(time: ZipDateTimeKind) -> Option<f64> {
    let ZipDateTimeKind::Utc(time) = time else { return None };
    Some(time.to_unix() as f64 * 1000.0 + f64::from(time.nanosecond() / 1_000_000))
}

/// Where the search for the end record starts, backwards. rawzip takes the last signature, which may be text in the
/// archive's comment, so a record whose comment ends exactly at `length` is preferred.
fn find_search_start(reader: &dyn ReaderAt, length: u64, buffer: &mut [u8]) -> Result<u64> {
    let tail = &mut buffer[..length.min(MAX_FIELD_LENGTH + END_RECORD_LENGTH as u64) as usize];
    reader.read_exact_at(tail, length - tail.len() as u64).map_err(|error| convert_error(error.into()))?;
    let comment_length = tail.windows(END_RECORD_LENGTH).rev().enumerate().position(|(comment_length, record)| {
        record.starts_with(b"PK\x05\x06") && record.ends_with(&(comment_length as u16).to_le_bytes())
    });
    Ok(length - comment_length.unwrap_or(0) as u64)
}

fn read_directory(reader: &dyn ReaderAt, length: u64) -> Result<Directory> {
    let mut buffer = vec![0; length.clamp(1024, 3 * MAX_FIELD_LENGTH) as usize];
    let mut local_buffer = vec![0; length.min(2 * MAX_FIELD_LENGTH) as usize];
    let search_start = find_search_start(reader, length, &mut buffer)?;
    let archive = ZipLocator::new()
        .max_search_space(MAX_TRAILER_LENGTH)
        .locate_in_reader(reader, &mut buffer, search_start)
        .map_err(|(_, error)| convert_error(error))?;
    let (directory_offset, end_record_offset) = (archive.directory_offset(), archive.eocd_offset());
    validate_disk_number(reader, end_record_offset + 4)?;
    validate_disk_number(reader, end_record_offset + 6)?;
    let directory_length = end_record_offset.saturating_sub(directory_offset);
    if directory_length > 1 << 20 && directory_length > platform::memory::limit() / MEMORY_PER_DIRECTORY_BYTE {
        let message = "ZIP archive structure exceeds the allowed size: the central directory does not fit in memory";
        return Err(Error::range_error(message).with_code("ERR_ZIP_ARCHIVE_TOO_LARGE"));
    }

    let create_overlap_error =
        || create_invalid_error("an entry overlaps the next entry or the central directory (possible zip bomb)");
    let (mut records, mut ranges) = (Vec::new(), std::collections::BinaryHeap::new());
    let mut total_length = 0u64;
    let mut headers = archive.entries(&mut buffer);
    while let Some(header) = headers.next_entry().map_err(convert_error)? {
        let position = header.central_directory_offset();
        validate_disk_number(reader, position + 34)?;
        let entry = archive.get_entry(header.wayfinder()).map_err(convert_error)?;
        let local = entry.local_header(&mut local_buffer).map_err(convert_error)?;
        validate_local_header(&header, &local)?;
        // Only the checksum is compared, because writers disagree on the width of the sizes that follow it.
        let descriptor = entry.reader().data_descriptor().map_err(convert_error)?;
        if descriptor.is_some_and(|descriptor| descriptor.crc32() != header.crc32()) {
            return Err(create_invalid_error("data descriptor and central header crc-32 disagree"));
        }
        let (offset, (data_offset, data_end)) = (header.local_header_offset(), entry.compressed_data_range());
        // Checked here too, so that entries which share one large local header cannot multiply it in memory.
        total_length = total_length.saturating_add(data_end - offset);
        if total_length > directory_offset {
            return Err(create_overlap_error());
        }
        if header.uncompressed_size_hint() >= 1 << 53 {
            return Err(create_invalid_error("an entry's size exceeds the safe integer range"));
        }
        ranges.push((offset, data_end));
        let dos_time = header.last_modified_dos();
        let time = get_utc_milliseconds(header.last_modified()).or(get_utc_milliseconds(local.last_modified()));
        records.push(Record {
            numbers: [
                ("versionMadeBy", header.version_made_by().as_u16().into()),
                ("versionNeeded", read_field(reader, position + 6)?.into()),
                ("flags", header.flags().bits().into()),
                ("method", header.compression_method().as_u16().into()),
                ("dosTime", (u32::from(dos_time.packed_date()) << 16 | u32::from(dos_time.packed_time())).into()),
                ("time", time.unwrap_or(f64::NAN)),
                ("crc32", header.crc32().into()),
                ("compressedSize", header.compressed_size_hint() as f64),
                ("size", header.uncompressed_size_hint() as f64),
                ("internalAttributes", read_field(reader, position + 36)?.into()),
                ("externalAttributes", header.external_attributes().into()),
                ("offset", offset as f64),
                ("dataOffset", data_offset as f64),
            ],
            strings: [
                ("rawName", ByteString(header.file_path().as_bytes().to_vec())),
                ("unicodePath", ByteString(find_unicode_path(&header).unwrap_or_default())),
                ("rawComment", ByteString(header.comment().as_bytes().to_vec())),
                ("centralExtra", copy_extra_fields(header.extra_fields())),
                ("localExtra", copy_extra_fields(local.extra_fields())),
            ],
        });
    }
    // Some writers let the 16-bit count wrap around instead of using ZIP64.
    let (count, declared_count) = (records.len() as u64, archive.entries_hint());
    if count != declared_count && count & 0xffff != declared_count {
        return Err(create_invalid_error("central directory record count is inconsistent with its size"));
    }
    let mut next_offset = directory_offset;
    while let Some((start, end)) = ranges.pop() {
        if end > next_offset {
            return Err(create_overlap_error());
        }
        next_offset = start;
    }
    let mut comment = vec![0; archive.comment().remaining() as usize];
    reader.read_exact_at(&mut comment, archive.comment().position()).map_err(|error| convert_error(error.into()))?;
    Ok(Directory(records, ByteString(comment), directory_offset as f64))
}
