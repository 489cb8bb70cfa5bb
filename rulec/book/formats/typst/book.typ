// The pages of a book, of a notice of changes and of a table card. `job` comes from pdf.py.

#import "blocks.typ": balanced, blocks, grey, hairline, ink, small-label, tag, words
#import "cards.typ": printout, sheets

#let job = json(bytes(sys.inputs.job))
#let book = job.book
#let gutter = 1.6cm
#let has-pieces = book.decks != () or book.printouts != ()
#let cut-outs = (
  anchor: "cards",
  number: "",
  title: ((text: if book.printouts == () { "Cards to cut out" } else { "Cards and sheets to play with" }, style: "plain", link: "", change: ""),),
  sections: (),
)

#set document(title: book.title, description: book.edition, date: none)
#set page(paper: if job.paper == "a4" { "a4" } else { "us-letter" })
#set text(font: "Libertinus Serif", size: job.size * 1pt, lang: "en", hyphenate: false)
#set par(leading: 0.55em, spacing: 0.9em)
#set list(marker: text(fill: ink)[•])
#show "\t": " "
// A word wider than the page may break anywhere.
#show regex("\S{45,}"): it => it.text.clusters().map(box).join(h(0pt))

#let titled(section) = {
  if section.number != "" { section.number + h(0.6em) }
  words(section.title)
}

// A heading's own text goes to the bookmarks, and `look` goes on the page.
#let headed(section, level, above, look) = {
  show heading: it => block(sticky: true, above: above, below: 9pt, look)
  let name = (section.number, section.title.map(span => span.text).join(default: ""))
  [#heading(level: level, name.filter(each => each != "").join(" · "))#label(section.anchor)]
}

#let clause(section) = {
  headed(section, 2, 21pt, {
    set text(size: 1.06 * job.size * 1pt, fill: ink)
    layout(_ => if measure(section.number).width < gutter - 2mm {
      pad(left: -gutter, grid(
        columns: (gutter, 1fr),
        section.number, words(section.title) + tag(section.mark),
      ))
    } else { titled(section) + tag(section.mark) })
  })
  blocks(section.blocks, margin: gutter)
}

#let chapter(section) = {
  headed(section, 1, 34pt, {
    if section.number != "" {
      block(below: 9pt, text(size: 11pt, small-label(section.number, grey)))
    }
    block(above: 0pt, below: 9pt, text(size: 20pt, weight: "regular", fill: ink, words(section.title)))
    block(above: 0pt, inset: (bottom: 4pt), line(length: 100%, stroke: 0.7pt + ink))
  })
  let is-picture = section.blocks.any(it => it.kind in ("diagram", "entries"))
  let own = blocks(section.blocks)
  let opening = if section.sections == () { own } else { block(width: 100%, sticky: true, own) }
  let body = if section.blocks != () { opening } + section.sections.map(clause).join()
  pad(left: if is-picture { 0pt } else { gutter }, body)
}

#let running-head = context {
  let here-on = query(heading.where(level: 1)).filter(it => it.location().page() <= here().page())
  let opens-page = it => it.location().page() < here().page() or it.location().position().y < 4cm
  let current = here-on.filter(opens-page)
  set text(size: 9pt, fill: grey)
  grid(columns: (1fr, auto), smallcaps(book.title), if current != () { emph(current.last().body) })
}

#let running-foot = context {
  set text(size: 9pt, fill: grey)
  grid(columns: (1fr, auto), book.edition, counter(page).display())
}

#let contents = {
  let entry(section, look) = link(label(section.anchor), context look(
    str(counter(page).at(label(section.anchor)).first()),
  ))
  block(below: 9pt, text(size: 20pt, fill: ink)[Contents])
  block(above: 0pt, below: 12pt, line(length: 100%, stroke: 0.7pt + ink))
  set text(size: 10pt)
  set par(spacing: 0.55em, leading: 0.4em)
  let major(section) = entry(section, page => text(fill: ink, weight: "bold", grid(
    columns: (1fr, 1.5em),
    align: (left, right + bottom),
    titled(section), page,
  )))
  let minor(section) = block(spacing: 0.55em, entry(section, page => grid(
    columns: (3.8em, 1fr, 1.5em),
    align: (left, left, right + bottom),
    section.number, words(section.title) + box(width: 1fr, text(fill: luma(160), repeat[ .])), page,
  )))
  let lines = (book.sections + if has-pieces { (cut-outs,) } else { () }).map(section => {
    let inner = section.sections.map(minor)
    block(above: 1.2em, below: 0.55em, breakable: false, major(section) + inner.at(0, default: []))
    inner.slice(calc.min(1, inner.len())).join()
  })
  balanced(2, lines.join(), gutter: 1cm)
}

#let masthead(size) = {
  block(below: 0.4 * size, text(size: size, fill: ink, par(leading: 0.3em, book.title)))
  line(length: 100%, stroke: 1.2pt + ink)
  block(above: 0.8em, text(size: 1.05em, fill: grey, book.edition))
}

#let cover = page(header: none, footer: none, margin: (x: 3.4cm, y: 3cm), {
  v(2fr)
  block(below: 1.4em, text(size: 14pt, small-label("Rulebook", grey)))
  masthead(40pt)
  v(1.6em)
  text(size: 12.5pt, blocks(book.preface))
  v(3fr)
  block(below: 0.9em, sticky: true, small-label("How to read this book", ink))
  text(size: 10pt, blocks(book.key))
})

#if book.layout in ("card", "leaflet") {
  set page(margin: (x: 1.3cm, top: 1.3cm, bottom: 1.8cm), columns: 2, footer: running-foot)
  set columns(gutter: 7mm)
  set par(leading: 0.45em, spacing: 0.85em)
  place(top, scope: "parent", float: true, clearance: 1em, block(
    width: 100%,
    stroke: (bottom: 1.2pt + ink),
    inset: (bottom: 8pt),
    text(size: 20pt, fill: ink, book.title) + h(1fr) + text(size: 12pt, small-label(if book.layout == "card" { "Table card" } else { "Rules" }, grey)),
  ))
  blocks(book.preface)
  for section in book.sections {
    show heading: it => block(sticky: true, above: 1.1em, below: 0.55em, text(
      size: 1.08 * job.size * 1pt,
      fill: ink,
      titled(section) + tag(section.mark),
    ))
    [#heading(section.number)#label(section.anchor)]
    blocks(section.blocks)
  }
  block(breakable: false, above: 1.2em, stroke: (top: hairline), inset: (top: 0.7em), text(
    size: 0.85em,
    blocks(book.key),
  ))
} else {
  set page(margin: (x: 2.7cm, top: 2.6cm, bottom: 2.4cm), footer: running-foot)
  set page(header: running-head) if book.layout == "book"
  if book.layout == "book" {
    cover
    contents
  } else {
    masthead(28pt)
    block(above: 1.6em, text(size: 10pt, blocks(book.key)))
    blocks(book.preface)
  }
  for section in book.sections {
    // The primer has its own pages, to be handed round.
    let is-apart = book.layout == "book" and section.anchor == "how-to-play"
    if is-apart or section.anchor == "glossary" { pagebreak(weak: true) }
    if is-apart { text(size: 0.95em, chapter(section)) } else { chapter(section) }
    if is-apart { pagebreak(weak: true) }
  }
  if has-pieces {
    set page(header: none, footer: none, margin: 0.25in)
    place(headed(cut-outs, 1, 0pt, none))
    let pages = sheets(book.decks) + book.printouts.map(it => printout(it, book.edition))
    pages.join(pagebreak(weak: true))
  }
}

#context [#metadata(counter(page).final().first()) <pages>]
