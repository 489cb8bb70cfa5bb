// Sheets of cards to cut out. Every deck has the same size of card, so that any can be shuffled.

#import "blocks.typ": grey, ink, small-label, tones

#let (across, down) = (4, 5)

#let face(deck, card) = {
  set par(justify: false, leading: 0.45em, spacing: 0.6em)
  text(size: 0.75em, small-label(deck.title, grey))
  block(above: 0.5em, text(size: 1.35em, weight: "bold", fill: ink, card.title))
  line(length: 100%, stroke: 0.7pt + ink)
  par(card.wording)
  if card.figures != () {
    set text(size: 0.85em)
    grid(
      columns: (auto, 1fr),
      column-gutter: 0.6em,
      row-gutter: 0.45em,
      align: (left, right),
      ..card.figures.map(((name, value)) => (text(fill: grey, name), strong(value))).flatten(),
    )
  }
  if card.mark.label != "" {
    par(text(size: 0.75em, small-label(card.mark.label, tones.at(card.mark.tone).colour)))
  }
}

// Type shrinks until the card's words fit, so that nothing is cut off.
#let fitted(body) = layout(space => {
  let fits(size) = measure(text(size: size, body), width: space.width).height <= space.height
  text(size: ((10pt, 9pt, 8pt, 7pt, 6pt, 5pt).filter(fits) + (4pt,)).first(), body)
})

#let sheets(deck) = for cards in deck.cards.chunks(across * down) {
  pagebreak(weak: true)
  block(below: 0.8em, sticky: true, text(fill: grey)[
    *#deck.title*, from clause #deck.clause. Cut along the dashed lines.
  ])
  block(height: 1fr, grid(
    columns: (1fr,) * across,
    rows: (1fr,) * down,
    ..cards.map(card => grid.cell(
      stroke: (paint: luma(140), thickness: 0.4pt, dash: "dashed"),
      block(width: 100%, height: 100%, inset: 3mm, fitted(face(deck, card))),
    )),
  ))
}
