// Sheets of cards to cut out. Every deck has the same size of card.

#import "blocks.typ": grey, ink, small-label, tones

#let (across, down) = (4, 5)

#let face(deck, card) = {
  set par(leading: 0.4em, spacing: 0.6em)
  text(size: 0.72em, small-label(deck.noun, grey))
  block(above: 0.5em, below: 0.55em, text(size: 1.25em, weight: "bold", fill: ink, card.title))
  line(length: 100%, stroke: 0.7pt + ink)
  block(below: 0.7em, text(size: 0.92em, emph(card.wording)))
  set text(size: 0.88em)
  for (name, value) in card.figures {
    block(spacing: 0.48em, text(fill: luma(60), name) + " " + h(1fr) + box(strong(value)))
  }
  set text(size: 0.88em)
  block(above: 0.9em, {
    if card.mark.label != "" { small-label(card.mark.label, tones.at(card.mark.tone).colour) + " " }
    if card.see != () { text(fill: ink)[See clause #card.see.join(", ")] }
  })
}

// Type shrinks until the card's words fit, so that nothing is cut off.
#let fitted(body) = layout(space => {
  let fits(size) = measure(text(size: size, body), width: space.width).height <= space.height
  let size = (11.5pt, 10.5pt, 9.5pt, 8pt, 6.5pt, 5pt).find(fits)
  text(size: if size == none { 4pt } else { size }, body)
})

#let sheet(deck, cards) = {
  block(below: 0.8em, sticky: true, text(fill: grey)[
    #strong(deck.title), from clause #deck.clause. Cut along the dashed lines.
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

#let sheets(decks) = {
  let pages = decks.map(deck => deck.cards.chunks(across * down).map(cards => sheet(deck, cards)))
  pages.flatten().join(pagebreak(weak: true))
}
