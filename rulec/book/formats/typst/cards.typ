// What is printed to play with: poker-sized cards, boards, and sheets to fill in.

#import "blocks.typ": column-head, grey, hairline, ink, small-label, tones, words

#let (across, down) = (3, 3)

#let marked(mark) = if mark.label != "" { small-label(mark.label, tones.at(mark.tone).colour) + " " }

#let face(deck, card) = {
  set par(leading: 0.42em, spacing: 0.65em)
  text(size: 0.75em, small-label(deck.noun, grey))
  block(above: 0.55em, below: 0.55em, text(size: 1.5em, weight: "bold", fill: ink, card.title))
  line(length: 100%, stroke: 0.9pt + ink)
  for sentence in card.wording.split("\n").filter(it => it != "") { par(sentence) }
  for it in card.rules { par(marked(it.mark) + words(it.text)) }
  for (name, value) in card.figures {
    block(spacing: 0.48em, text(fill: luma(60), name) + " " + h(1fr) + box(strong(value)))
  }
}

#let foot(card) = text(size: 8pt, marked(card.mark) + text(fill: ink)[See #card.see.join(", ")])

// Type shrinks until the card's words fit, so that nothing is cut off.
#let fitted(body) = layout(space => {
  let fits(size) = measure(text(size: size, body), width: space.width).height <= space.height - 3mm
  let size = (12pt, 11pt, 10pt, 9pt, 8pt, 6.5pt, 5pt).find(fits)
  text(size: if size == none { 4pt } else { size }, body)
})

#let sheet(cards) = align(center + horizon, grid(
  columns: (2.5in,) * across,
  rows: (3.499in,) * down,
  align: left + top,
  ..cards.map(((deck, card)) => grid.cell(
    stroke: (paint: luma(140), thickness: 0.4pt, dash: "dashed"),
    inset: 4.5mm,
    grid(rows: (1fr, auto), row-gutter: 2mm, fitted(face(deck, card)), foot(card)),
  )),
))

#let sheets(decks) = {
  let cards = decks.map(deck => deck.cards.map(card => (deck, card))).sum(default: ())
  cards.chunks(across * down).map(sheet)
}

// The last table has blank rows down to the foot of the page.
#let to-fill-in(it, more) = table(
  columns: (auto,) + (1fr,) * (it.header.cells.len() - 1),
  rows: (auto, 7.5mm),
  align: horizon,
  stroke: (x, y) => if y == 0 { (bottom: 0.9pt + ink) } else { hairline },
  ..it.header.cells.map(cell => text(size: 9.5pt, column-head(cell))),
  ..it.rows.map(row => row.cells.map(words)).flatten(),
  ..([],) * (more * it.header.cells.len()),
)

#let printout(it, edition) = block(width: 100%, height: 100%, inset: 8mm, if it.svg != "" {
  layout(space => align(center + horizon, rotate(90deg, reflow: true, image(
    bytes(it.svg), format: "svg", alt: it.title, width: space.height,
  ))))
} else {
  for (place, each) in it.tables.enumerate() {
    block(above: 1.4em, below: 0.6em, text(size: 14pt, fill: ink, words(each.title)))
    if place + 1 < it.tables.len() { to-fill-in(each, 0) } else {
      block(height: 1fr, layout(space => {
        let spare = space.height - measure(to-fill-in(each, 0), width: space.width).height
        to-fill-in(each, calc.max(0, calc.floor(spare / 7.5mm)))
      }))
    }
  }
  block(above: 0.6em, text(size: 9pt, fill: grey, edition))
})
