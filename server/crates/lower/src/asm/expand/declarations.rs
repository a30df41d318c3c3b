//! What a file says of its target and its kernels: attributes, descriptors and metadata.

use amdgpu_isa::Target;
use amdgpu_program::{Finding, Origin, Span};
use amdgpu_syntax::asm::{LineKind, TokenKind};

use super::{Attribute, Declaration, Event, Expander, Field, SourceLine, Value};
use crate::asm::directive::{Block, Directive};
use crate::asm::{rules, target};

#[derive(Clone, PartialEq)]
pub struct OpenBlock {
    /// Without its expansion.
    pub origin: Origin,
    kind: Block,
    place: YamlPlace,
}

#[derive(Clone, Copy, PartialEq)]
enum YamlPlace {
    Elsewhere,
    BeforeKernels,
    /// With the column of each kernel's dash.
    Kernel(u32),
    /// In the list under `.reqd_workgroup_size`.
    Dimensions(u32),
}

/// For both versions of the descriptor.
fn field_named(name: &str) -> Option<Field> {
    Some(match name.trim_start_matches(".amdhsa_") {
        "next_free_vgpr" | "workitem_vgpr_count" => Field::NextFreeVgpr,
        "next_free_sgpr" | "wavefront_sgpr_count" => Field::NextFreeSgpr,
        "accum_offset" => Field::AccumOffset,
        "group_segment_fixed_size" | "workgroup_group_segment_byte_size" => Field::LdsBytes,
        "private_segment_fixed_size" | "workitem_private_segment_byte_size" => Field::ScratchBytes,
        "reserve_vcc" => Field::ReserveVcc,
        "reserve_flat_scratch" => Field::ReserveFlatScratch,
        "reserve_xnack_mask" => Field::ReserveXnackMask,
        "workgroup_processor_mode" | "enable_wgp_mode" => Field::WorkgroupProcessorMode,
        _ => return None,
    })
}

impl Expander<'_> {
    pub(super) fn declare(&mut self, source: &SourceLine, directive: Directive) {
        let line = &source.parsed.line;
        let tokens = line.tokens().iter();
        let words = tokens.filter(|token| token.kind != TokenKind::Punctuation);
        let mut words = words.map(|token| token.text(line.statement()).trim_matches('"'));
        match directive {
            Directive::Global => words.for_each(|name| self.attribute(name, Attribute::Global)),
            Directive::Type | Directive::HsaKernel => {
                let Some(name) = words.next() else {
                    return self.reject(source, &rules::DIRECTIVE, "expected a name");
                };
                if words.next_back().is_none_or(|kind| matches!(kind, "function" | "STT_FUNC")) {
                    self.attribute(name, Attribute::Function);
                }
            }
            Directive::Target => self.declare_target(source, words.next().unwrap_or_default()),
            Directive::Isa => {
                let numbers: Vec<u32> = words.map_while(|word| word.parse().ok()).collect();
                if let [major, minor, stepping] = numbers[..] {
                    self.declare_target(source, &format!("gfx{major}{minor}{stepping:x}"));
                }
            }
            Directive::Open(kind) => {
                let origin = self.origin(source);
                let kernel = (kind == Block::Descriptor).then(|| self.sole_name(source)).flatten();
                if kernel.is_some() || kind == Block::KernelCode {
                    self.output.push(Event::Descriptor { kernel, origin });
                }
                let origin = Origin { expansion: None, ..origin };
                self.mode.block = Some(OpenBlock { origin, kind, place: YamlPlace::Elsewhere });
            }
            _ => {}
        }
    }

    /// For `.file 1 "folder" "name"`, where the folder may be left out.
    pub(super) fn note_source_file(&mut self, source: &SourceLine) {
        let line = &source.parsed.line;
        let mut words = line.tokens().iter().map(|token| token.text(line.statement()));
        if line.head() == ".file"
            && let Some(Ok(number)) = words.next().map(str::parse)
            && let Some(name) = words.take(2).rfind(|word| word.starts_with('"'))
        {
            self.output.push(Event::SourceFile { number, name: name.trim_matches('"').into() });
        }
    }

    fn attribute(&mut self, name: &str, attribute: Attribute) {
        self.output.push(Event::Attribute(self.caches.names.intern(name), attribute));
    }

    fn declare_target(&mut self, source: &SourceLine, text: &str) {
        match target::without_triple(text).parse::<Target>() {
            Ok(target) => self.output.targets.push(Declaration::Processor(target)),
            Err(why) => self.reject(source, &rules::TARGET, why),
        }
    }

    /// Whether the line belongs to a descriptor or to metadata.
    pub(super) fn read_block_line(&mut self, source: &SourceLine) -> bool {
        let Some(OpenBlock { kind, .. }) = self.mode.block else { return false };
        let line = &source.parsed.line;
        match (kind, source.parsed.directive) {
            (_, Some(Directive::Close(closed))) if closed == kind => self.mode.block = None,
            (Block::Metadata, _) => self.read_yaml(source),
            _ if matches!(line.kind(), LineKind::Empty | LineKind::Hash) => return true,
            (Block::Descriptor, Some(Directive::Field)) => self.read_field(source),
            (Block::KernelCode, _) if line.kind() == LineKind::Assignment => {
                self.read_field(source)
            }
            (Block::Descriptor, None) if line.head().starts_with(".amdhsa_") => {
                self.reject_unknown(source);
            }
            _ => {
                self.abandon_block();
                return false;
            }
        }
        self.print(format_args!("{:1$}{2}", "", source.indent as usize, line.text()));
        true
    }

    pub(super) fn abandon_block(&mut self) {
        if let Some(OpenBlock { origin, kind, .. }) = self.mode.block.take() {
            let message = match kind {
                Block::Metadata => "the directive that ends this metadata is missing",
                _ => "this descriptor is not ended after its last field",
            };
            self.report(Finding::new(&rules::DIRECTIVE, origin, message));
            self.output.go_blind();
        }
    }

    fn read_field(&mut self, source: &SourceLine) {
        let name = source.parsed.line.head();
        let field = field_named(name);
        if field.is_none() && !name.contains("wavefront_size") {
            return;
        }
        let Some(operands) = self.operands(source) else { return };
        let [expression] = &operands[..] else {
            return self.reject(source, &rules::DIRECTIVE, "expected one expression");
        };
        let origin = self.piece(source, expression.span);
        match (field, self.value_or_deferred(source, expression)) {
            (Some(field), Some(value)) => self.output.push(Event::Field { field, value, origin }),
            (None, Some(Value::Number(value))) => {
                self.output.targets.push(Declaration::Lanes(match (name, value) {
                    ("wavefront_size", power) => 1 << power.clamp(0, 6),
                    (_, 0) => 64,
                    _ => 32,
                }));
            }
            _ => {}
        }
    }

    /// Reads the few keys that matter from block-style YAML, a line at a time.
    fn read_yaml(&mut self, source: &SourceLine) {
        let Some(OpenBlock { place, .. }) = &mut self.mode.block else { return };
        let text = source.parsed.line.text();
        let item = text.strip_prefix("- ").map(str::trim_start);
        let (key, value) = item.unwrap_or(text).split_once(':').unwrap_or(("", item.unwrap_or("")));
        let value = value.split('#').next().unwrap_or_default().trim().trim_matches(['\'', '"']);
        let column = match *place {
            _ if key == "amdhsa.kernels" => return *place = YamlPlace::BeforeKernels,
            _ if key.starts_with("amdhsa.") => return *place = YamlPlace::Elsewhere,
            YamlPlace::BeforeKernels if item.is_some() => source.indent,
            YamlPlace::Elsewhere | YamlPlace::BeforeKernels => return,
            YamlPlace::Kernel(column) | YamlPlace::Dimensions(column) => column,
        };
        let in_dimensions = key == ".reqd_workgroup_size"
            || key.is_empty() && matches!(place, YamlPlace::Dimensions(_));
        *place =
            if in_dimensions { YamlPlace::Dimensions(column) } else { YamlPlace::Kernel(column) };
        if item.is_some() && source.indent == column {
            self.output.push(Event::Metadata);
        }
        let numbers = value.split(['[', ',', ']']).filter_map(|it| it.trim().parse::<i64>().ok());
        let field = match key {
            _ if in_dimensions => Field::RequiredWorkgroupSize,
            ".max_flat_workgroup_size" => Field::MaxWorkgroupSize,
            ".wavefront_size" => {
                return numbers.for_each(|it| self.output.targets.push(Declaration::Lanes(it)));
            }
            ".symbol" => {
                let name = self.caches.names.intern(value.strip_suffix(".kd").unwrap_or(value));
                return self.output.push(Event::MetadataOf(name));
            }
            _ => return,
        };
        let span = source.indented(Span { start: 0, end: text.len() as u32 });
        let origin = Origin { span, ..self.origin(source) };
        numbers.for_each(|it| {
            self.output.push(Event::Field { field, value: Value::Number(it), origin })
        });
    }
}
