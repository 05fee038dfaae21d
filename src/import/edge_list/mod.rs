//! Edge lists: `from to [weight]` on each line.

mod layout;
mod words;

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::Path;

use super::raster::Source;
use super::symbols;
use crate::base::names::folded;
use crate::io::{decimal, text};
use crate::network::NetworkBuilder;
use crate::{Edges, Error, Network, Result, TerrainOptions};
use layout::Layout;
use words::{edge, fitting, lines, separator, split};

/// The note that lets names differ in letter case alone.
const EXACT_NAMES: &str = "# case-sensitive";

/// Files with these extensions are something else, whatever they hold.
const OTHER_EXTENSIONS: [&str; 7] = ["toml", "yaml", "yml", "xyz", "asc", "map", "pgm"];

impl Network {
    /// Reads an edge list: on each line two names and, unless it is 1, a weight. Under a header, the columns may come
    /// in any order, among others.
    ///
    /// # Errors
    /// If the file cannot be read, or has a line that is not an edge: none is skipped.
    pub fn open(path: impl AsRef<Path>, edges: Edges) -> Result<Self> {
        let path = path.as_ref();
        let text = text::read(path)?;
        let network = read(&text, edges)
            .and_then(|(draft, warnings)| draft.finish(edges, Some(path.to_owned()), warnings));
        network.map_err(|error| error.in_file(path))
    }

    /// Whether a file starts like an edge list. So does a table of heights with two or three columns.
    pub fn recognises(path: impl AsRef<Path>) -> bool {
        // A pipe can be read only once.
        path.as_ref().is_file() && Source::open(path.as_ref()).is_ok_and(|source| recognises(&source))
    }
}

pub(super) fn recognises(source: &Source) -> bool {
    let is_other =
        |own: &std::ffi::OsStr| OTHER_EXTENSIONS.iter().any(|other| own.eq_ignore_ascii_case(other));
    if source.is_binary()
        || source.path.extension().is_some_and(is_other)
        || symbols::recognises(source, &TerrainOptions::new())
    {
        return false;
    }
    let head = source.head_text();
    let is_setting =
        |line: &str| line.contains('=') || line.starts_with("ncols") || line.starts_with("NCOLS");
    let count = lines(&head).count();
    count > 0
        && !lines(&head).take(2).any(|(_, line)| is_setting(line))
        && (2 * fitting(&head, separator(&head)) >= count || Layout::has_columns(&head))
}

fn read(text: &str, edges: Edges) -> Result<(NetworkBuilder, Vec<String>)> {
    let text = &*text.replace(['\u{a0}', '\u{202f}'], " ");
    let (layout, mut draft) = (Layout::of(text)?, NetworkBuilder::default());
    check_notes(text, layout.separator)?;
    let mark = layout.rows(text).find_map(|row| decimal::mark_shown(layout.weight(&row)?));
    let is_weighted = layout.rows(text).any(|row| layout.weight(&row).is_some());
    let mut names =
        Names { is_exact: text.lines().any(|line| line.trim() == EXACT_NAMES), ..Names::default() };
    for row in layout.rows(text) {
        let added = layout.edge(&row, is_weighted, edges).and_then(|fields| {
            let (ends, weight) = edge(&fields, mark)?;
            ends.iter().try_for_each(|name| names.add(name, row.line))?;
            draft.add(ends, weight, Some(row.line))
        });
        added.map_err(|error| error.at_line(row.line))?;
    }
    let Some(first) = layout.rows(text).next().filter(|row| !layout.has_header() && row.fields.len() == 2)
    else {
        return Ok((draft, Vec::new()));
    };
    let others = || layout.rows(text).skip(1);
    let [nodes, count] = [0, 1].map(|at| first.fields[at].parse::<usize>().ok());
    if count == Some(others().count()) && nodes > Some(2) {
        let ends: HashSet<_> = others().flat_map(|row| row.fields.into_iter().take(2)).collect();
        if Some(ends.len()) <= nodes {
            return Err(Error::input("this line may be an edge, or may count the nodes and the edges")
                .fix("If it counts them, start it with #. If it is an edge, put the header `from to` above it.")
                .at_line(first.line));
        }
    }
    let is_word = |name: &Cow<str>| name.chars().all(char::is_alphabetic) && name.len() > 1;
    let is_apart = others().count() > 1
        && first.fields.iter().all(is_word)
        && !others().any(|row| row.fields.iter().take(2).any(|name| first.fields.contains(name)));
    let line = first.line;
    let warning = format!(
        "Line {line} is read as an edge, and no other joins its nodes. If it is a header, start it with #."
    );
    Ok((draft, Vec::from_iter(is_apart.then_some(warning))))
}

/// The names so far, each by its [`folded`] form, with its own spelling and its first line.
#[derive(Default)]
struct Names {
    spellings: foldhash::HashMap<String, (String, usize)>,
    is_exact: bool,
}

impl Names {
    /// Refuses a name that differs from an earlier one only in letter case or spacing.
    fn add(&mut self, name: &str, line: usize) -> Result<()> {
        let (known, first) = self.spellings.entry(folded(name)).or_insert_with(|| (name.to_owned(), line));
        if self.is_exact || known == name {
            return Ok(());
        }
        Err(Error::input(format!(
            "`{name}` differs only in letter case or spacing from `{known}` in line {first}"
        ))
        .fix(format!(
            "If they are one node, spell them alike. If they are two, add the line `{EXACT_NAMES}`."
        )))
    }
}

/// Refuses a note that starts with the name of a node, as it may be an edge.
fn check_notes(text: &str, separator: char) -> Result<()> {
    if !text.contains(['#', '%']) {
        return Ok(());
    }
    let is_marked = |name: &Cow<str>| name.starts_with(['#', '%']);
    let ends = lines(text).filter_map(|(_, line)| split(line, separator).into_iter().nth(1));
    let marked: HashSet<Cow<str>> = ends.filter(is_marked).collect();
    let starts_with_one = |(_, line): &(usize, &str)| {
        line.starts_with(['#', '%'])
            && split(line, separator).first().is_some_and(|name| marked.contains(name))
    };
    (1..).zip(text.lines().map(str::trim)).find(starts_with_one).map_or(Ok(()), |(line, _)| {
        Err(Error::input("this line starts as a note does, but with the name of a node")
            .fix("If it is an edge, put its first name in double quotes. If it is a note, start it with //.")
            .at_line(line))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edges(text: &str) -> Result<String> {
        let network = read(text, Edges::Directed)?.0.finish(Edges::Directed, None, Vec::new())?;
        Ok(network
            .edges()
            .map(|(from, to, weight)| format!("{from}>{to}:{weight}"))
            .collect::<Vec<_>>()
            .join(" "))
    }

    #[test]
    fn a_list_reads_the_same_however_it_was_saved() {
        for text in [
            "a b 2.5\nb 7\n",
            "# roads\n\n  a\tb   2.5  # long\n% more\nb 7 1e0",
            "From,To,Weight\na,b,2.5\n,,\nb,7,1\n",
            "a, b, 2.5\nb, 7\n",
            "sep=;\nsource;target;cost\na;b;2,5\nb;7;1\n",
            "a b 2,5\nb 7 1,0\n",
            "\"a\",\"b\",\"2,5\"\n\"b\",\"7\"\n",
            "a|b|2.5\nb|7\n",
            ",source,target,weight\n0,a,b,2.5\n1,b,7,1.0\n",
            "\tsource\ttarget\tname\tweight\n0\ta\tb\t\t2.5\n1\tb\t7\tOld Road\t1\n",
            "Roads of the county,,,\n\nsource,target,weight,\na,b,2.5,0\nb,7,1,1\n",
            ",0,1,2\n0,a,b,2.5\n1,b,7,1\n",
            "0,a,b,2.5\n1,b,7,1\n",
            "lanes,weight,to,name,from\n2,2.5,b,x,a\n1,1,7,,b\n",
            "u,v,key,length,lanes\na,b,0,2.5,2\nb,7,0,1,1\n",
            "Source,Target,Type,Id,Label,Weight\na,b,Directed,0,,2.5\nb,7,Directed,1,,1\n",
            "\"from\" \"to\" \"weight\"\n\"1\" \"a\" \"b\" 2.5\n\"2\" \"b\" \"7\" 1\n",
            "a b {'weight': 2.5}\nb 7 {'name': 'x, y', 'weight': np.float64(1.0)}\n",
            "a,b,{'length': 2.5}\nb,7,{'length': 1}\n",
        ] {
            assert_eq!(edges(text).unwrap(), "a>b:2.5 b>7:1", "{text}");
        }
        for text in
            ["Old Mill,New Mill,-1\n", "Old Mill\tNew Mill\t\u{2212}1\n", "\"Old Mill\" \"New Mill\" -1\n"]
        {
            assert_eq!(edges(text).unwrap(), "Old Mill>New Mill:-1", "{text}");
        }
        assert_eq!(edges("0,0 0,1\n0,1 1,1\n").unwrap(), "0,0>0,1:1 0,1>1,1:1");
        assert_eq!(edges("Old Mill,Ford,5\n").unwrap(), "Old Mill>Ford:5");
        assert_eq!(edges("u;v;w\na;b;1,5\na;c;1.200\n").unwrap(), "a>b:1.5 a>c:1200");
        for text in [
            "a b {}\nb c {}\n",
            ",source,target\n0,a,b\n1,b,c\n",
            "from,to,name\na,b,x\nb,c,y\n",
            "a,b,\nb,c,\n",
        ] {
            assert_eq!(edges(text).unwrap(), "a>b:1 b>c:1", "{text}");
        }
        assert_eq!(edges("a,Old\u{a0}Mill\nOld Mill,b\n").unwrap(), "a>Old Mill:1 Old Mill>b:1");
        assert_eq!(edges("# case-sensitive\na A\n").unwrap(), "a>A:1");
        assert_eq!(edges("from to\n3 2\n1 2\n2 3\n").unwrap(), "3>2:1 1>2:1 2>3:1");
        assert_eq!(edges("start end\n").unwrap(), "start>end:1");
    }

    #[test]
    fn a_line_that_is_no_edge_is_an_error_on_that_line() {
        for (text, line, cause) in [
            ("a b\nc\n", 2, "one word"),
            ("a b\n\na b 1 2\n", 3, "4 words"),
            ("a b 1\nb c far\n", 2, "`far` is not a number"),
            ("a b 1\nb c nan\n", 2, "not a number"),
            ("a,b,1\nb,c,#N/A\n", 2, "`#N/A` is not a number"),
            ("from,to,weight\na,b,\nb,c,\n", 2, "no weight"),
            ("a,b,2\nb,c,\n", 2, "no weight"),
            ("a\tb\t2\nb\tc\t\n", 2, "no weight"),
            ("a b {'weight': 2}\nb c {}\n", 2, "no weight"),
            ("from,to,length,time\na,b,1,2\n", 1, "`length`, `time`"),
            ("from,to,name,lanes\na,b,x,2\n", 1, "`lanes`"),
            ("from,to,weight\na,b,1,5\nb,c,2\n", 2, "4 words"),
            ("source,target,type\na,b,Undirected\n", 2, "directed = true"),
            ("dock yard\nDock gate\n", 2, "letter case"),
            ("3 2\n1 2\n2 3\n", 1, "count the nodes"),
            ("a,#2,1\n#2,c,1\n", 2, "as a note"),
            ("a b 1\nb c 1e13\n", 2, "within"),
            ("a;b;1,234\n", 1, "thousands"),
            ("a,b\n,c\nc,d\n", 2, "no name"),
            ("a b\n1 -> 2\n", 2, "`->`"),
            ("Roads of the county\na b\n", 1, "a title"),
        ] {
            let error = edges(text).unwrap_err();
            assert!(error.line() == Some(line) && error.to_string().contains(cause), "{text}: {error}");
        }
        assert!(edges("# nothing\n").unwrap_err().to_string().contains("no edges"));
    }

    #[test]
    fn a_line_that_may_be_misread_is_warned_of() {
        let warnings = |text| read(text, Edges::Directed).unwrap().1;
        assert!(warnings("here,there\na,b\nb,c\n")[0].starts_with("Line 1 is read as an edge"));
        assert!(warnings("1 2\n2 3\n3 4\n").is_empty());
    }
}
