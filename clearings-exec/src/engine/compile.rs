//! Turns a routine's TypeScript or JavaScript into a script that Boa runs correctly.

use std::path::{Path, PathBuf};

use clearings_core::{Failure, FailureCode, Program};
use oxc::allocator::Allocator;
use oxc::ast::ast;
use oxc::codegen::{Codegen, CodegenOptions, CommentOptions};
use oxc::diagnostics::Diagnostics;
use oxc::parser::{ParseOptions, Parser};
use oxc::semantic::{Scoping, SemanticBuilder};
use oxc::span::SourceType;
use oxc::transformer::{TransformOptions, Transformer};

use super::linkage::{self, MODULE};
use super::positions::{self, Lines};
use crate::repairs::rewrites::{self, HELPERS};

/// Names that mean a type, unless the source declares them.
const TYPE_NAMES: [&str; 8] =
    ["string", "number", "boolean", "bigint", "object", "any", "unknown", "Record"];

/// Compiles a routine, or says what is wrong with it and on which line.
///
/// The code is one function expression. It takes the `clearings` module and the rewrites' helpers, runs the source's top
/// level, and returns the default export.
pub(crate) fn compile(source: &str) -> Result<Program, Failure> {
    let source = source.trim_prefix('\u{feff}');
    let lines = Lines::new(source);
    let allocator = Allocator::default();

    let (mut program, mut scoping) = parse(&allocator, source, &lines)?;
    let awaits = linkage::check(&program, &scoping, &lines)?;
    if program.source_type.is_typescript() {
        let stripped = Transformer::new(&allocator, Path::new(""), &TransformOptions::default())
            .build_with_scoping(scoping, &mut program);
        first_error(&stripped.diagnostics, &lines)?;
        scoping = SemanticBuilder::new().build(&program).semantic.into_scoping();
    }
    let linkage = linkage::unlink(&allocator, &mut program, &scoping, &lines)?;

    let mut scoping = SemanticBuilder::new().build(&program).semantic.into_scoping();
    let warnings = rewrites::apply(&allocator, &mut program, &mut scoping)
        .iter()
        .map(|warning| format!("line {}: {}", lines.line(warning.span.start), warning.advice))
        .collect();

    program.hashbang = None;
    program.directives.clear();
    let printed = Codegen::new()
        .with_options(CodegenOptions {
            // Not minified: that prints strings as templates, which Boa joins anew at each use.
            comments: CommentOptions::disabled(),
            indent_width: 0,
            source_map_path: Some(PathBuf::new()),
            ..CodegenOptions::default()
        })
        .with_scoping(Some(scoping))
        .build(&program);

    // The header takes exactly one line, which `positions` relies on.
    let kind = if awaits { "async function" } else { "function" };
    let code = format!(
        "({kind}({MODULE},{HELPERS}){{{}\n{}return {}}})",
        linkage.bindings, printed.code, linkage.main
    );
    let tokens = printed.map.iter().flat_map(|map| map.get_tokens());
    let positions = positions::encode(tokens.map(|token| {
        (token.get_dst_line() + 2, token.get_dst_col() + 1, token.get_src_line() + 1)
    }));
    Ok(Program { code, positions, imports: linkage.imports, warnings })
}

/// Reads the source as JavaScript if it can be, since TypeScript takes `f(a < b, c > (d))` for a
/// generic call. JavaScript takes `new Set<string>(x)` for comparisons, which its names give away.
pub(super) fn parse<'a>(
    allocator: &'a Allocator,
    source: &'a str,
    lines: &Lines,
) -> Result<(ast::Program<'a>, Scoping), Failure> {
    let parse_as = |source_type| {
        let options = ParseOptions {
            parse_regular_expression: true,
            preserve_parens: false,
            ..ParseOptions::default()
        };
        let parsed = Parser::new(allocator, source, source_type).with_options(options).parse();
        first_error(&parsed.diagnostics, lines)?;
        let built = SemanticBuilder::new_compiler()
            .with_enum_eval(true)
            .with_check_syntax_error(true)
            .build(&parsed.program);
        first_error(&built.diagnostics, lines)?;
        let scoping = built.semantic.into_scoping();
        Ok((parsed.program, scoping))
    };
    let names_a_type = |scoping: &Scoping| {
        scoping.root_unresolved_references().keys().any(|name| TYPE_NAMES.contains(&name.as_str()))
    };
    match parse_as(SourceType::mjs()) {
        Ok(parsed) if !names_a_type(&parsed.1) => Ok(parsed),
        _ => parse_as(SourceType::ts().with_module(true)),
    }
}

fn first_error(diagnostics: &Diagnostics, lines: &Lines) -> Result<(), Failure> {
    let Some(error) = diagnostics.errors().next() else { return Ok(()) };
    // Other labels point back at context, such as the bracket left open or the first declaration.
    let offset = error.labels.iter().map(|label| (label.primary(), label.offset())).max();
    let line = lines.line(offset.map_or(0, |(_, offset)| offset));
    let message = format!("SyntaxError: {} (line {line})", error.message.trim_end_matches('.'));
    let hint = error.help.as_ref().map(ToString::to_string);
    Err(Failure { code: FailureCode::Exception, message, hint })
}
