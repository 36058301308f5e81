//! `TextEncoder`, `TextDecoder`, `atob` and `btoa`.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use boa_engine::native_function::NativeFunctionPointer;
use boa_engine::object::builtins::{AlignedVec, JsArrayBuffer, JsUint8Array};
use boa_engine::{
    Context, JsArgs, JsData, JsNativeError, JsObject, JsResult, JsStr, JsString, JsValue, js_string,
};
use boa_gc::{Finalize, Trace};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::{marked, named_error};
use crate::repairs::class::Class;
use crate::repairs::native::{record, string, text_argument, type_error};
use crate::repairs::refusal::unsupported;

/// The web's Base64, which may lack its padding and have bits to spare.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub(super) fn btoa(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = text_argument(args, 0, context)?;
    match text.chars().map(u8::try_from).collect::<Result<Vec<_>, _>>() {
        Ok(bytes) => Ok(string(BASE64.encode(bytes))),
        Err(_) => Err(named_error("InvalidCharacterError", "Invalid character".into(), context)),
    }
}

pub(super) fn atob(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut text = text_argument(args, 0, context)?;
    text.retain(|character| !character.is_ascii_whitespace());
    let half_padded = text.ends_with('=') && !text.len().is_multiple_of(4);
    let Some(bytes) = BASE64.decode(text).ok().filter(|_| !half_padded) else {
        let message = "The string to be decoded is not correctly encoded.";
        return Err(named_error("InvalidCharacterError", message.into(), context));
    };
    Ok(JsString::from(JsStr::latin1(&bytes)).into())
}

#[derive(Trace, Finalize, JsData)]
pub(super) struct TextEncoder;

impl Class for TextEncoder {
    const NAME: &'static str = "TextEncoder";
    const METHODS: &'static [(&'static str, usize, NativeFunctionPointer)] =
        &[("encode", 0, encode), ("encodeInto", 2, encode_into)];
    const GETTERS: &'static [(&'static str, NativeFunctionPointer)] =
        &[("encoding", |_, _, _| Ok(string("utf-8")))];

    fn construct(_: &[JsValue], _: &mut Context) -> JsResult<Self> {
        Ok(Self)
    }
}

fn encode(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let absent = args.get_or_undefined(0).is_undefined();
    let text = if absent { String::new() } else { text_argument(args, 0, context)? };
    let buffer =
        JsArrayBuffer::from_byte_block(AlignedVec::from_slice(0, text.as_bytes()), context)?;
    Ok(JsUint8Array::from_array_buffer(buffer, context)?.into())
}

fn encode_into(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = text_argument(args, 0, context)?;
    let target = JsUint8Array::from_object(args.get_or_undefined(1).to_object(context)?)?;
    let text = &text[..text.floor_char_boundary(target.length(context)?)];
    for (index, byte) in text.bytes().enumerate() {
        target.set(index, byte, true, context)?;
    }
    Ok(record(
        [("read", text.encode_utf16().count().into()), ("written", text.len().into())],
        context,
    ))
}

#[derive(Trace, Finalize, JsData)]
pub(super) struct TextDecoder {
    // Neither this nor the next holds a JavaScript value.
    #[unsafe_ignore_trace]
    encoding: &'static Encoding,
    /// Holds the start of a character that the last piece of a stream ended in.
    #[unsafe_ignore_trace]
    stream: Option<Decoder>,
    fatal: bool,
    keeps_mark: bool,
}

impl Class for TextDecoder {
    const NAME: &'static str = "TextDecoder";
    const METHODS: &'static [(&'static str, usize, NativeFunctionPointer)] =
        &[("decode", 0, decode)];
    const GETTERS: &'static [(&'static str, NativeFunctionPointer)] = &[
        ("encoding", |this, _, _| {
            Ok(string(Self::this(this)?.borrow().data().encoding.name().to_ascii_lowercase()))
        }),
        ("fatal", |this, _, _| Ok(Self::this(this)?.borrow().data().fatal.into())),
        ("ignoreBOM", |this, _, _| Ok(Self::this(this)?.borrow().data().keeps_mark.into())),
    ];

    fn construct(args: &[JsValue], context: &mut Context) -> JsResult<Self> {
        let absent = args.get_or_undefined(0).is_undefined();
        let label = if absent { "utf-8".to_owned() } else { text_argument(args, 0, context)? };
        // For the other encodings Node uses ICU's tables, which are not the web's.
        let encoding = Encoding::for_label(label.as_bytes())
            .filter(|encoding| [UTF_8, UTF_16LE, UTF_16BE, WINDOWS_1252].contains(encoding));
        let instead = "Use utf-8, utf-16le, utf-16be or windows-1252.";
        let refusal = || unsupported(format_args!("The encoding \"{label}\""), instead);
        Ok(Self {
            encoding: encoding.ok_or_else(refusal)?,
            stream: None,
            fatal: flag(args, "fatal", context)?,
            keeps_mark: flag(args, "ignoreBOM", context)?,
        })
    }
}

impl TextDecoder {
    /// The text so far, or `None` if the decoder is fatal and the bytes are malformed.
    fn decode(&mut self, bytes: &[u8], last: bool) -> Option<String> {
        let mut decoder = self.stream.take().unwrap_or_else(|| match self.keeps_mark {
            true => self.encoding.new_decoder_without_bom_handling(),
            false => self.encoding.new_decoder_with_bom_removal(),
        });
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len())?);
        if self.fatal {
            let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, last);
            (result == DecoderResult::InputEmpty).then_some(())?;
        } else {
            // With room for the worst case, it reads everything.
            let _ = decoder.decode_to_string(bytes, &mut text, last);
        }
        self.stream = (!last).then_some(decoder);
        Some(text)
    }
}

/// An option in the second argument.
fn flag(args: &[JsValue], name: &str, context: &mut Context) -> JsResult<bool> {
    let Some(options) = args.get_or_undefined(1).as_object() else { return Ok(false) };
    Ok(options.get(js_string!(name), context)?.to_boolean())
}

fn decode(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let last = !flag(args, "stream", context)?;
    let bytes = match args.get_or_undefined(0) {
        input if input.is_undefined() => Vec::new(),
        input => bytes(&input.to_object(context)?, context)?,
    };
    let decoder = TextDecoder::this(this)?;
    let text = decoder.borrow_mut().data_mut().decode(&bytes, last);
    text.map(string).ok_or_else(|| {
        let name = decoder.borrow().data().encoding.name().to_ascii_lowercase();
        let message = format!("The encoded data was not valid for encoding {name}");
        let code = ("code", "ERR_ENCODING_INVALID_ENCODED_DATA");
        marked(JsNativeError::typ().with_message(message), code, context)
    })
}

/// The bytes of a buffer, or those that a view of one shows.
fn bytes(source: &JsObject, context: &mut Context) -> JsResult<Vec<u8>> {
    if let Ok(buffer) = JsArrayBuffer::from_object(source.clone()) {
        return Ok(buffer.to_vec().unwrap_or_default());
    }
    let mut size = |name| source.get(name, context)?.to_u32(context).map(|size| size as usize);
    let (start, length) = (size(js_string!("byteOffset"))?, size(js_string!("byteLength"))?);
    let buffer = source.get(js_string!("buffer"), context)?.into_object();
    let buffer = buffer.and_then(|buffer| JsArrayBuffer::from_object(buffer).ok());
    buffer
        .and_then(|buffer| buffer.data()?.get(start..start + length).map(<[u8]>::to_vec))
        .ok_or_else(|| type_error("decode needs an ArrayBuffer or a view such as a Uint8Array"))
}
