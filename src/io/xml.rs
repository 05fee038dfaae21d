//! Walking the elements of XML, and making text safe to put in it. No entity that a file defines is expanded.

use std::fmt::Display;

use quick_xml::events::{BytesStart, Event};

use crate::{Error, Result};

/// An element's start tag.
pub(crate) struct Element<'a> {
    tag: BytesStart<'a>,
    pub line: usize,
}

impl Element<'_> {
    /// With no namespace.
    pub fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    /// Whether it has this name, in any letter case.
    pub fn is(&self, name: &str) -> bool {
        self.name().eq_ignore_ascii_case(name)
    }

    /// In lower case, with no space around it.
    pub fn attribute(&self, name: &str) -> Option<String> {
        let found = self.tag.attributes().flatten().find(|given| given.key.0.eq_ignore_ascii_case(name))?;
        Some(found.value.trim().to_ascii_lowercase())
    }
}

/// Calls `visit(path, text)` at the end of each element. The path runs from the root to the element itself.
/// `damaged` words a fault in the XML, given its line.
pub(crate) fn elements(
    xml: &str,
    damaged: fn(&dyn Display, usize) -> Error,
    mut visit: impl FnMut(&[Element], &str) -> Result<()>,
) -> Result<()> {
    let mut reader = quick_xml::Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut path, mut text, mut counted, mut line) = (Vec::new(), String::new(), 0, 1);
    loop {
        let offset = (reader.buffer_position() as usize).clamp(counted, xml.len());
        line += xml.get(counted..offset).map_or(0, |passed| passed.matches('\n').count());
        counted = offset;
        match reader.read_event().map_err(|error| damaged(&error, line))? {
            Event::Start(tag) => {
                path.push(Element { tag, line });
                text.clear();
            }
            Event::Text(part) => text.push_str(&part.xml10_content()),
            Event::CData(part) => text.push_str(&part.xml10_content()),
            Event::GeneralRef(name) => {
                let entity = format!("&{};", name.xml10_content());
                text.push_str(quick_xml::escape::unescape(&entity).as_deref().unwrap_or(&entity));
            }
            Event::End(_) if !path.is_empty() => {
                visit(&path, text.trim())?;
                path.pop();
                text.clear();
            }
            Event::Eof if path.is_empty() => return Ok(()),
            Event::Eof => return Err(damaged(&"it ends too soon", line)),
            _ => {}
        }
    }
}

/// A user's text as an element's content. XML cannot hold most control characters, so each becomes a space.
pub(crate) fn escaped(text: &str) -> String {
    let allowed = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    quick_xml::escape::partial_escape(allowed).into_owned()
}
