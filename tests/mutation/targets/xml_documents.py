"""The XML comparator. A document is a template, and a change gives one field another value."""

from .. import content
from ..content import BOM, beyond, other_digit, real, within
from ..model import Sample, target
from ..specs import compare

_TEMPLATE = """\
{declaration}{stylesheet}<{p}:plant xmlns:{p}="{space}" xmlns:{t}="{types}" \
xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
  <{tag} {attributes}>{label}</{tag}>{between}
  <part xsi:type="{t}:{kind}"/>
  <rows>{rows}</rows>
  <note>{note}</note>
  <value at="{at}" of="{of}">{value}</value>{tail}
  {empty}
</{p}:plant>
"""


class Document:
    def __init__(self, rng):
        self.tag, self.label, self.first, self.second, self.name = content.words(rng, 5)
        self.id, self.value, self.at = rng.randint(10, 10**6), real(rng), real(rng)
        self.rows = [f"<row>{word}</row>" for word in content.words(rng, rng.randint(2, 5))]
        self.fields = {
            "declaration": "",
            "stylesheet": '<?xml-stylesheet href="day.xsl"?>',
            "p": "p",
            "space": "urn:plant:1",
            "t": "t",
            "types": "urn:types:1",
            "tag": self.tag,
            "attributes": f'id="{self.id}" name="{self.name}"',
            "label": f"{self.label} &amp; é",
            "between": "",
            "kind": "Pump",
            "rows": "".join(self.rows),
            "note": f"{self.first} <b>{self.second}</b> <i>now</i> here",
            "at": self.at,
            "of": f"node{self.id}",
            "value": self.value,
            "tail": "",
            "empty": "<empty/>",
        }

    def __call__(self, **changes):
        return _TEMPLATE.format_map(self.fields | changes).encode()


@target("xml")
def exact(rng, form):
    new = Document(rng)
    number, name, note = new.id, new.name, new.fields["note"]
    return Sample(
        compare(form, rng.choice(("a.xml", "a.html", "a.htm")), new()),
        new(),
        significant={
            "a digit in a text": new(value=other_digit(rng, repr(new.value))),
            "a digit in an attribute": new(attributes=f'id="{number + 1}" name="{name}"'),
            "a sign": new(value=-new.value),
            "the name of an element": new(tag=new.tag.title()),
            "an element enters a namespace": new(tag=f"p:{new.tag}"),
            "the name of an attribute": new(attributes=f'Id="{number}" name="{name}"'),
            "an attribute enters a namespace": new(attributes=f'p:id="{number}" name="{name}"'),
            "an attribute is lost": new(attributes=f'id="{number}"'),
            "an empty attribute is added": new(empty='<empty a=""/>'),
            "a namespace": new(space="urn:plant:2"),
            "the namespace of a prefixed value": new(types="urn:types:2"),
            "a prefixed value": new(kind="Valve"),
            "a processing instruction": new(stylesheet='<?xml-stylesheet href="night.xsl"?>'),
            "a processing instruction is lost": new(stylesheet=""),
            "a processing instruction is added": new(between="<?page break?>"),
            "the space before an inline element": new(note=note.replace(" <b>", "<b>")),
            "the space between inline elements": new(note=note.replace("> <", "><")),
            "the space after an inline element": new(note=note.replace("> here", ">here")),
            "a word moves out of an element": new(note=note.replace("now</i>", "</i>now")),
            "a text after an element": new(tail="stray"),
            "a no-break space in an empty element": new(empty="<empty>\u00a0</empty>"),
            "an element becomes a comment": new(empty="<!-- <empty/> -->"),
            **content.reshaped(rng, new.rows, "row", lambda rows: new(rows="".join(rows))),
            **content.damaged(rng, new()),
        },
        free={
            "a prefix": new(p="other"),
            "the prefix of a prefixed value": new(t="other"),
            "the order of attributes": new(attributes=f"name='{name}'  id='{number}'"),
            "indentation": new().replace(b"\n  ", b"\n\t\t"),
            "no indentation": new().replace(b"\n  ", b""),
            "rows are indented": new(rows="\n    ".join(["", *new.rows, ""])),
            "a comment": new(between="<!-- checked -->"),
            "a comment within a text": new(label=f"{new.label}<!-- x --> &amp; é"),
            "CDATA": new(label=f"<![CDATA[{new.label} & é]]>"),
            "character references": new(label=f"{new.label} &#38; &#xe9;"),
            "an end tag for an empty element": new(empty="<empty></empty>"),
            "a declaration": new(declaration='<?xml version="1.0" encoding="UTF-8"?>\n'),
            "CRLF": new().replace(b"\n", b"\r\n"),
            "a BOM": BOM + new(),
        },
    )


@target("xml-tolerance")
def tolerance(rng, form):
    new, rtol = Document(rng), 10.0 ** rng.randint(-9, -2)
    return Sample(
        compare(form, "a.xml", new(), rtol=rtol),
        new(),
        significant={
            "a text beyond tolerance": new(value=beyond(rng, new.value, rtol)),
            "an attribute beyond tolerance": new(at=beyond(rng, new.at, rtol)),
            "a number becomes NaN": new(value="NaN"),
            "a number is lost": new(value=""),
            "a digit in a word": new(of=f"node{new.id + 1}"),
        },
        free={
            "a text within tolerance": new(value=within(rng, new.value, rtol)),
            "an attribute within tolerance": new(at=within(rng, new.at, rtol)),
        },
    )


@target("xml-ignore")
def ignore(rng, form):
    new = Document(rng)
    paths = ["//value/@at", f"/p:plant/{new.tag}/text()", "//note/b", "//empty"]
    note = new.fields["note"]
    return Sample(
        compare(form, "a.xml", new(), ignore=paths),
        new(),
        significant={
            "the attribute beside an ignored one": new(of="other"),
            "the text beside an ignored attribute": new(value=-new.value),
            "an attribute beside an ignored text": new(attributes='id="0"'),
            "the text before an ignored element": new(note=f"not {note}"),
            "the text after an ignored element": new(note=note.replace("</b>", "</b> not")),
            "the namespace of a prefixed value": new(types="urn:types:2"),
            "a processing instruction is lost": new(stylesheet=""),
        },
        free={
            "an ignored attribute": new(at="other"),
            "an ignored text": new(label="other"),
            "an ignored element": new(empty='<empty a="1"><b/></empty>'),
        },
    )
